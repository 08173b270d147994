// @ts-check
// The adapter for Node codecs. It reads the description from the environment.
"use strict";

// The part below is shared with exported tests
class NotBytes extends Error {}

/** The TypeErrors and RangeErrors that code has made. The engine makes its own without these globals. */
const madeByCode = new WeakSet();
for (const name of /** @type {const} */ (["TypeError", "RangeError"])) {
  /** @type {(error: Error) => Error} */
  const mark = (error) => (madeByCode.add(error), error);
  globalThis[name] = new Proxy(globalThis[name], {
    construct: (kind, parts, target) => mark(Reflect.construct(kind, parts, target)),
    apply: (kind, _, parts) => mark(kind(...parts)),
  });
}

/**
 * Whether a TypeError or RangeError was thrown on purpose.
 * @param {any} error
 * @returns {boolean}
 */
function isDeliberate(error) {
  if (madeByCode.has(error)) return true;
  // Node's own errors have a code, and most of them are about the input.
  if (error.code) return !/^ERR_(OUT_OF_RANGE|BUFFER_OUT_OF_BOUNDS|INVALID_ARG_TYPE)$/.test(error.code);
  if (!["TypeError", "RangeError"].includes(error.constructor.name)) return true;
  // An addon makes its errors as the engine does, so only their words tell them apart.
  const hasAddon = typeof require === "function" && Object.keys(require.cache).some((file) => file.endsWith(".node"));
  return hasAddon && !/^Cannot (read|set) |is not a function$|call stack|^Invalid (typed )?array length/.test(error.message);
}

/**
 * Tells a deliberate exception from an accident.
 * @param {any} error
 * @param {string[]} rejects
 * @returns {boolean}
 */
function isRejection(error, rejects) {
  if (error instanceof NotBytes) return false;
  if (rejects.length > 0) {
    const names = [error?.name, error?.code];
    for (let kind = error; kind != null; kind = Object.getPrototypeOf(kind)) {
      names.push(kind.constructor?.name);
    }
    return rejects.some((name) => names.includes(name.split(".").pop()));
  }
  if (error instanceof TypeError || error instanceof RangeError) return isDeliberate(error);
  return !(error instanceof ReferenceError || error?.name === "RuntimeError" && /wasm/.test(error.stack));
}

/**
 * The bytes that a result stands for, or null for a rejection.
 * @param {any} value
 * @param {string} op
 * @returns {Buffer | null}
 */
function asBytes(value, op) {
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length);
  if (value === null || value === undefined || value === false || value instanceof Error) return null;
  if (value instanceof ArrayBuffer) return Buffer.from(value);
  if (typeof value === "string" && op === "encode") return Buffer.from(value);
  const items = typeof value === "string" ? Array.from(value, (c) => c.charCodeAt(0)) : value;
  if (Array.isArray(items) || ArrayBuffer.isView(items)) {
    const numbers = Array.from(/** @type {ArrayLike<number>} */ (items));
    if (numbers.every((n) => Number.isInteger(n) && n >= 0 && n <= 255)) return Buffer.from(numbers);
    throw new NotBytes(`the result is not bytes: [${numbers.slice(0, 16).map(String).join(", ")}]`);
  }
  throw new NotBytes(`the result is not bytes: it has the type ${typeof value}`);
}
// end of the shared part

/** @type {(name: string) => string} */
const setting = (name) => process.env[`BASEDIFF_${name}`] ?? "";

/** @type {(line: string) => void} */
function reply(line) {
  const bytes = Buffer.from(`${line}\n`);
  for (let done = 0; done < bytes.length; ) done += require("fs").writeSync(3, bytes, done);
}

/**
 * `require` and `import` as a file in `folder` has them.
 * @param {string} folder
 * @returns {{ require: NodeJS.Require, import: (name: string) => Promise<any> }}
 */
function loadersIn(folder) {
  const file = require("path").join(folder, "codec.cjs");
  const Module = /** @type {any} */ (require("module"));
  const host = new Module(file);
  host._compile("module.exports = (name) => import(name)", file);
  return { require: Module.createRequire(file), import: host.exports };
}

/**
 * Turns `import … from "…"` statements into calls that work inside a function.
 * @param {string} code
 * @returns {string}
 */
function withoutImportStatements(code) {
  const statement = /(^|[;\n])\s*import\s+(?:([\w$]+)\s*,?\s*)?(?:\*\s*as\s+([\w$]+)|(\{[^}]*\}))?\s*(?:from\s*)?(["'][^"']+["'])/g;
  return code.replace(statement, (_, before, main, whole, parts, name) => {
    const patterns = [main && `{ default: ${main} }`, whole, parts?.replace(/\s+as\s+/g, ": ")].filter(Boolean);
    const load = `await import(${name});`;
    return before + (patterns.map((pattern) => `const ${pattern} = ${load}`).join("") || load);
  }).replace(/\bimport\(/g, "importModule(");
}

/**
 * Runs the imports, and compiles each expression to a function.
 * @returns {Promise<{ calls: Record<string, Function | undefined>, version: string }>}
 */
async function load() {
  const local = loadersIn(process.cwd());
  const installed = setting("PACKAGES") ? loadersIn(setting("PACKAGES")) : local;
  let version = "";
  /** @type {(name: string) => typeof local} */
  const loadersOf = (name) => {
    if (/^[./]/.test(name)) return local;
    const packageName = name.split("/").slice(0, name.startsWith("@") ? 2 : 1).join("/");
    for (const folder of installed.require.resolve.paths(name) ?? []) {
      const manifest = `${folder}/${packageName}/package.json`;
      if (!version && require("fs").existsSync(manifest)) version = require(manifest).version;
    }
    return installed;
  };
  const expressions = [["encode", "data"], ["decode", "text"], ["encode_chunks", "chunks"], ["decode_chunks", "chunks"]]
    .map(([name, parameter]) => [name, parameter, setting(name.toUpperCase()).trim().replace(/;$/, "")])
    .filter(([, , code]) => code)
    .map(([name, parameter, code]) => `"--${name}": ${/\bawait\b/.test(code) ? "async " : ""}(${parameter}) => (${code}\n)`);
  const body = `${withoutImportStatements(setting("IMPORT"))}\n;return {${expressions.join(",")}}`;
  const run = (async () => {}).constructor("require", "importModule", body);
  const calls = await run(
    (/** @type {string} */ name) => loadersOf(name).require(name),
    (/** @type {string} */ name) => loadersOf(name).import(name),
  );
  return { calls, version: version || process.versions.node };
}

/** @type {(error: any, rejects: string[]) => string} */
function failure(error, rejects) {
  const message = String(error instanceof Error ? `${error.name}: ${error.message}` : error);
  let verb = "reject";
  if (!isRejection(error, rejects)) {
    // The expression itself names something that does not exist.
    const misspelt = /is not (defined|a function)$/.test(message) && /^.*\n\s*at (Object\.)?--/.test(error.stack);
    verb = misspelt ? "setup-error" : "crash";
  }
  return `${verb} ${message.slice(0, 300).replace(/\s+/g, " ")}`;
}

/** @returns {Promise<void>} */
async function main() {
  const { calls, version } = await load();
  const rejects = setting("REJECTS").split(",").filter(Boolean);
  const takesStr = setting("TEXT_AS") === "str";
  reply(`basediff 1 ${setting("OFFERS")} version=${version}`);
  let unfinished = "";
  for await (const block of process.stdin.setEncoding("latin1")) {
    const lines = (unfinished + block).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const [id, op, payload = ""] = line.split(" ");
      // A buffer of its own, so that a codec which uses `.buffer` sees the input alone.
      const chunks = payload.split(",").map((word) => Buffer.from(new Uint8Array(Buffer.from(word, "hex")).buffer));
      const whole = chunks.length === 1 ? calls[`--${op}`] : undefined;
      const call = whole ?? calls[`--${op}_chunks`];
      const text = whole && takesStr && op === "decode" ? chunks[0].toString() : undefined;
      if (!call || (text?.includes("\ufffd") && !Buffer.from(text).equals(chunks[0]))) {
        reply(`${id} skip`);
        continue;
      }
      let answer;
      try {
        const value = call(text ?? (whole ? chunks[0] : chunks));
        const result = asBytes(value instanceof Promise ? await value : value, op);
        answer = result ? `ok ${result.toString("hex") || "-"}` : "reject";
      } catch (error) {
        answer = failure(error, rejects);
      }
      reply(`${id} ${answer}`);
    }
  }
  process.exit(0);
}

main().catch((error) => {
  console.error(`${error?.name}: ${String(error?.message).split("\nRequire stack")[0]}`);
  process.exit(1);
});
