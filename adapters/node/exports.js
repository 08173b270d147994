// @ts-check
// Lists the functions that a package exports, and calls none of them. It runs as an adapter's import.

/** @typedef {{ import: string, call: string, owner: string, name: string, may_need_more: boolean, same_as?: string }} Export */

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
 * Walks breadth first, so that a function with several names gets its shortest.
 * @param {any} root
 * @param {string} statement
 * @param {string} binding
 * @param {Map<any, Map<any, string>>} seen the functions that are listed, each with its call as a method of each object
 * @returns {Export[]}
 */
function exportsOf(root, statement, binding, seen) {
  /** @type {Export[]} */
  const found = [];
  const queue = [{ value: root, path: [binding], parent: undefined }];
  const opened = new Set();
  for (const { value, path, parent } of queue) {
    const name = path[path.length - 1];
    if (typeof value === "function" && isClass(value)) {
      const instance = `new ${path.join(".")}()`;
      for (const method of seen.has(value) ? [] : methodsOf(value.prototype)) {
        const member = Object.getOwnPropertyDescriptor(value.prototype, method)?.value;
        // A method without parameters works on what its object was made of.
        const may_need_more = value.length > 0 || member?.length !== 1;
        found.push({ import: statement, call: `${instance}.${method}({})`, owner: instance, name: method, may_need_more });
      }
      seen.set(value, new Map());
    } else if (typeof value === "function") {
      // A method may do something else on another object.
      const receiver = /\bthis\b/.test(sourceOf(value)) ? parent : undefined;
      const [callee, owner, calls] = [path.join("."), path.slice(0, -1).join("."), seen.get(value) ?? new Map()];
      const [call, same_as] = [`${callee}({})`, calls.get(receiver)];
      found.push({ import: statement, call, owner, name, may_need_more: value.length > 1, same_as });
      for (const variant of same_as ? [] : variantsOf(value)) {
        found.push({ import: statement, call: `${callee}({}, "${variant}")`, owner: `${owner} ${variant}`, name, may_need_more: value.length > 2 });
      }
      seen.set(value, calls.set(receiver, same_as ?? call));
    }
    const isPlain = Object(value) === value && !Array.isArray(value) && !ArrayBuffer.isView(value) && value !== globalThis;
    if (isPlain && !opened.has(value) && path.length < DEEPEST && queue.length < MOST) {
      opened.add(value);
      for (const member of methodsOf(value)) {
        try {
          queue.push({ value: value[member], path: [...path, member], parent: value });
        } catch {
          continue;
        }
      }
    }
  }
  return found;
}

/**
 * @param {string} request JSON: for each module, its specifier and the name to bind it to
 * @returns {Promise<string>}
 */
async function listExports(request) {
  const [seen, found, failures] = [new Map(), /** @type {Export[]} */ ([]), /** @type {object[]} */ ([])];
  for (const [module, binding] of JSON.parse(request)) {
    // With a final slash, the name of one of Node's own modules means the package.
    const specifier = require("node:module").builtinModules.includes(module) ? `${module}/` : module;
    const quoted = JSON.stringify(specifier);
    try {
      const loaded = (() => { try { return require(specifier); } catch { return undefined; } })();
      // Only some releases of Node can `require` an ES module.
      const isModule = loaded === undefined || loaded[Symbol.toStringTag] === "Module";
      const statement = isModule ? `import * as ${binding} from ${quoted}` : `const ${binding} = require(${quoted})`;
      found.push(...exportsOf(isModule ? await import(specifier) : loaded, statement, binding, seen));
    } catch (error) {
      failures.push({ module, why: String(error) });
    }
  }
  return JSON.stringify({ exports: found, failures });
}

void listExports;
