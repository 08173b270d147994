// @ts-check
// Lists the functions that a package exports, and calls none of them. It runs as an adapter's import.

/** @typedef {{ import: string, call: string, owner: string, name: string, may_need_more?: boolean, same_as?: string,
 *   route?: string, is_into?: boolean, converters?: string[] }} Export */
/** @typedef {{ modules: [string, string, string][], options: string[], codec: string,
 *   builds: { module: string, label: string, file: string, specifier: string }[] }} Request */

const DEEPEST = 4;
const MOST = 2000;
const MOST_VARIANTS = 12;

/** What a package's classes may inherit from, and is not the package's. */
const INHERITED = new Set([Object, Function, Error, Array, Map, Uint8Array, Buffer, require("node:events"), ...Object.values(require("node:stream"))]
  .flatMap((/** @type {any} */ kind) => [kind, kind.prototype]));

/** @type {(value: Function) => string} */
const sourceOf = (value) => Function.prototype.toString.call(value);

/** @type {(value: any) => boolean} */
const isClass = (value) => /^class\b/.test(sourceOf(value)) || methodsOf(value.prototype).length > 0;

/**
 * The public names of an object, and of its prototypes up to the built-in ones.
 * @param {any} object
 * @returns {string[]}
 */
function methodsOf(object) {
  const names = [];
  for (let it = object; it && !INHERITED.has(it); it = Object.getPrototypeOf(it)) {
    names.push(...Object.getOwnPropertyNames(it));
  }
  const builtIn = ["constructor", "prototype", "arguments", "caller", "length", "name"];
  return names.filter((name) => /^[a-zA-Z$][\w$]*$/.test(name) && !builtIn.includes(name));
}

/**
 * The strings that a function's second parameter may be: the labels of a `switch` in its source.
 * @param {Function} callee
 * @returns {string[]}
 */
function variantsOf(callee) {
  const source = callee.length < 2 ? "" : sourceOf(callee);
  return [...source.matchAll(/\bcase\s*["']([\w-]+)["']/g)].map((match) => match[1]).slice(0, MOST_VARIANTS);
}

/**
 * Whether a function may take this many arguments. Its `length` leaves out those with a default.
 * @param {Function} callee
 * @param {number} count
 * @returns {boolean}
 */
function mayTake(callee, count) {
  const source = sourceOf(callee);
  const parameters = (/^class\b/.test(source) ? /\bconstructor\(([^)]*)/ : /^[^(>]*\(([^)]*)/).exec(source)?.[1] ?? "";
  return callee.length >= count || parameters.split(",").filter((it) => it.trim()).length >= count || /\.\.\./.test(parameters) || /\barguments\b/.test(source);
}

/**
 * What an argument beside the input may be. `$WORD` and `$OWN` stand for each string that may select an encoding.
 * @param {string[]} options
 * @returns {string[]}
 */
function settingsOf(options) {
  const values = (/** @type {string} */ key) => /variant|alphabet|encoding|type|format|base$|^case$/i.test(key) ? ["$OWN"] : ["true", "false"];
  return ["true", "false", "$WORD", ...options.flatMap((key) => values(key).map((value) => `{ ${key}: ${value} }`))];
}

/**
 * Calls of a function with more than its input.
 * @param {Export} plain
 * @param {Function} callee
 * @param {string[]} settings
 * @param {string[]} packers the functions beside it that may make its input
 * @returns {Export[]}
 */
function guessesOf(plain, callee, settings, packers) {
  const guess = (/** @type {string} */ list, setting = "") => ({
    ...plain, call: plain.call.replace("{}", () => list), owner: `${plain.owner} ${setting}`.trimEnd(), route: "guess", is_into: /\bout\b/.test(list),
  });
  if (!mayTake(callee, 2) || plain.same_as) return [];
  const options = settings.filter((it) => /^\{.*(true|false) \}$/.test(it));
  return [
    ...["{}, out, 0", "out, {}", ...(mayTake(callee, 3) ? ["{}, 0, {}.length"] : [])].map((list) => guess(list)),
    ...settings.map((it) => guess(`{}, ${it}`, it)),
    ...(callee.length === 1 ? [] : [guess("$WORD, {}", "$WORD")]),
    ...packers.map((packer) => guess(`"bc", ${packer}({})`)),
    ...(mayTake(callee, 3) ? variantsOf(callee) : []).flatMap((variant) => options.map((it) => guess(`{}, "${variant}", ${it}`, `${variant} ${it}`))),
  ];
}

/**
 * Calls of the methods of what a class or a function makes of one argument, or of none.
 * @param {string} maker
 * @param {string[]} settings
 * @param {string[]} methods
 * @param {string} statement
 * @returns {Export[]}
 */
function madeBy(maker, settings, methods, statement) {
  return settings.flatMap((it) => methods.map((name) => (
    { import: statement, call: `${maker}(${it}).${name}({})`, owner: `${maker}(${it})`, name, route: "guess" }
  )));
}

/**
 * Walks breadth first, so that a function with several names gets its shortest.
 * @param {any} root
 * @param {string} statement
 * @param {string} binding
 * @param {Map<any, Map<any, string>>} seen the functions that are listed, each with its call as a method of each object
 * @param {Request} request
 * @param {boolean} isFurther the module's name suggests no codec
 * @returns {Export[]}
 */
function exportsOf(root, statement, binding, seen, request, isFurther) {
  const [settings, codec] = [settingsOf(request.options), new RegExp(request.codec, "i")];
  /** @type {Export[]} */
  const found = [];
  const queue = [{ value: root, path: [binding], parent: undefined, grandparent: undefined, isFar: false }];
  const opened = new Set();
  for (const { value, path, parent, grandparent, isFar } of queue) {
    const [name, first] = [path[path.length - 1], found.length];
    if (typeof value === "function" && isClass(value)) {
      const instance = `new ${path.join(".")}()`;
      for (const method of seen.has(value) ? [] : methodsOf(value.prototype)) {
        const member = Object.getOwnPropertyDescriptor(value.prototype, method)?.value;
        // A method without parameters works on what its object was made of.
        const may_need_more = value.length > 0 || member?.length !== 1;
        found.push({ import: statement, call: `${instance}.${method}({})`, owner: instance, name: method, may_need_more });
        found.push(...madeBy(`new ${path.join(".")}`, mayTake(value, 1) ? settings : [], [method], statement));
      }
      if (!seen.has(value) && value.prototype instanceof require("node:stream").Transform) {
        const call = `${instance}.end({}).toArray().then((parts) => Buffer.concat(parts.map((part) => Buffer.from(part))))`;
        found.push({ import: statement, call, owner: path.slice(0, -1).join("."), name, route: "guess" });
      }
      seen.set(value, new Map());
    } else if (typeof value === "function") {
      // A method may do something else on another object.
      const receiver = /\bthis\b/.test(sourceOf(value)) ? parent : undefined;
      // Each entry point may be a bundle with its own copy of a function.
      const copy = /base\d|hex/i.test(name) ? `${name} ${sourceOf(value)}` : value;
      const [callee, owner] = [path.join("."), path.slice(0, -1).join(".")];
      const calls = seen.get(value) ?? (isFurther ? seen.get(copy) : undefined) ?? new Map();
      const [call, same_as] = [`${callee}({})`, calls.get(receiver)];
      // A checksum may be over values that the functions beside it make of bytes, and turn back.
      const beside = (/** @type {RegExp} */ shape) => /^(en|de)code/.test(name) ? methodsOf(parent).filter((it) => shape.test(it)).slice(0, 3).map((it) => `${owner}.${it}`) : [];
      const converters = beside(/^from[A-Z]/).map((it) => `((part) => part && ${it}(part))(CALL)`);
      const plain = { import: statement, call, owner, name, may_need_more: value.length > 1, same_as, converters };
      found.push(plain, ...guessesOf(plain, value, settings, beside(/^to[A-Z]/)), ...throughHex(plain, grandparent, path.slice(0, -2).join(".")));
      if (!same_as && (path.length === 1 || name === "default" || /^base/i.test(name) || /^(get|create|make|new)/.test(name) && codec.test(name))) {
        found.push(...madeBy(callee, mayTake(value, 1) ? ["", "$WORD"] : [""], ["encode", "decode"], statement));
      }
      for (const variant of same_as ? [] : variantsOf(value)) {
        found.push({ import: statement, call: `${callee}({}, "${variant}")`, owner: `${owner} ${variant}`, name, may_need_more: value.length > 2 });
      }
      seen.set(value, calls.set(receiver, same_as ?? call)).set(copy, calls);
    }
    if (isFar) found.slice(first).forEach((it) => it.route ??= "indirect");
    // What is named after a codec is opened a little further.
    const isNear = path.length < DEEPEST && queue.length < MOST;
    const isReached = isNear || (codec.test(name) && path.length < DEEPEST + 2 && queue.length < 2 * MOST);
    const isPlain = Object(value) === value && !Array.isArray(value) && !ArrayBuffer.isView(value) && value !== globalThis;
    if (isPlain && !opened.has(value) && isReached) {
      opened.add(value);
      for (const member of methodsOf(value)) {
        try {
          queue.push({ value: value[member], path: [...path, member], parent: value, grandparent: parent, isFar: !isNear });
        } catch {
          continue;
        }
      }
    }
  }
  return found;
}

/**
 * @param {string} specifier
 * @param {string} binding
 * @returns {Promise<{ statement: string, value: any }>}
 */
async function loadModule(specifier, binding) {
  const quoted = JSON.stringify(specifier);
  const loaded = (() => { try { return require(specifier); } catch { return undefined; } })();
  // Only some releases of Node can `require` an ES module.
  if (loaded === undefined || loaded[Symbol.toStringTag] === "Module") {
    return { statement: `import * as ${binding} from ${quoted}`, value: await import(specifier) };
  }
  return { statement: `const ${binding} = require(${quoted})`, value: loaded };
}

/**
 * Calls through the package's codec for hex, for a function that may take or give a type of the package's own.
 * @param {Export} plain
 * @param {any} codecs the object that holds its owner
 * @param {string} path the path of that object
 * @returns {Export[]}
 */
function throughHex(plain, codecs, path) {
  const hex = methodsOf(codecs).find((it) => /^hex$/i.test(it));
  const isPair = hex && typeof codecs[hex]?.parse === "function" && typeof codecs[hex].stringify === "function";
  if (!isPair || !["parse", "stringify"].includes(plain.name)) return [];
  const call = plain.name === "parse"
    ? `Buffer.from(${path}.${hex}.stringify(${plain.call}), "hex")`
    : plain.call.replace("{}", () => `${path}.${hex}.parse({}.toString("hex"))`);
  return [{ ...plain, call, route: "guess" }];
}

/**
 * @param {string} json for each module, its specifier, the name to bind it to and its route; and the package's options
 * @returns {Promise<string>}
 */
async function listExports(json) {
  /** @type {Request} */
  const request = JSON.parse(json);
  const [seen, found, failures] = [new Map(), /** @type {Export[]} */ ([]), /** @type {object[]} */ ([])];
  const builds = [];
  const isWorthGuessing = new RegExp(`${request.codec}|^(to|from|parse|stringify|default)`, "i");
  for (const [module, binding, route] of request.modules) {
    // With a final slash, the name of one of Node's own modules means the package.
    const specifier = require("node:module").builtinModules.includes(module) ? `${module}/` : module;
    try {
      const { statement, value } = await loadModule(specifier, binding);
      for (const build of request.builds.filter((it) => it.module === module)) {
        const other = await loadModule(build.specifier, binding).catch(() => undefined);
        builds.push({ ...build, of: statement, import: other?.statement });
      }
      for (const it of exportsOf(value, statement, binding, seen, request, route !== "direct")) {
        if (it.route !== "guess" || isWorthGuessing.test(it.name)) found.push({ route, ...it });
      }
    } catch (error) {
      failures.push({ module, why: String(error) });
    }
  }
  return JSON.stringify({ exports: found, failures, builds });
}

void listExports;
