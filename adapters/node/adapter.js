// @ts-check
// The adapter for Node codecs. It reads the description from the environment.
"use strict";

// The part below is shared with exported tests
/** Whether the input of each operation is a string. Where data is one, so is a decoder's result. */
const takesString = { encode: false, decode: false };

class NotBytes extends Error {}
class MemoryFault extends Error {}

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
  if (error instanceof NotBytes || error instanceof MemoryFault) return false;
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
  if (typeof value === "string" && (op === "encode" || takesString.encode)) return Buffer.from(value);
  const items = typeof value === "string" ? Array.from(value, (c) => c.charCodeAt(0)) : value;
  if (Array.isArray(items) || ArrayBuffer.isView(items)) {
    const numbers = Array.from(/** @type {ArrayLike<number>} */ (items));
    if (numbers.every((n) => Number.isInteger(n) && n >= 0 && n <= 255)) return Buffer.from(numbers);
    throw new NotBytes(`the result is not bytes: [${numbers.slice(0, 16).map(String).join(", ")}]`);
  }
  throw new NotBytes(`the result is not bytes: it has the type ${typeof value}`);
}

/** @typedef {Record<string, ((given: any) => any) & { takesWriter?: boolean }>} Calls */
/** @typedef {{ buffer?: string, offset?: string, write?: string, read?: string, again?: string }} Setting */

/**
 * A copy in a block of its own, or with an offset a view into a larger one.
 * @param {Uint8Array} bytes
 * @param {string} [offset]
 * @returns {Buffer}
 */
function placed(bytes, offset) {
  if (offset === undefined) return Buffer.from(new Uint8Array(bytes).buffer);
  const view = Buffer.from(new Uint8Array(Number(offset) + bytes.length + 16).fill(0x41).buffer, Number(offset), bytes.length);
  view.set(bytes);
  return view;
}

/**
 * Whether the bytes around a view are still as `placed` left them.
 * @param {Buffer} view
 * @returns {boolean}
 */
function isIntact(view) {
  if (view.buffer.byteLength === view.length) return true;
  const block = new Uint8Array(view.buffer);
  return block.every((byte, at) => byte === 0x41 || (at >= view.byteOffset && at < view.byteOffset + view.length));
}

/**
 * @param {Calls} calls
 * @param {string} op
 * @param {any} input
 * @param {Setting} setting
 * @returns {Promise<Buffer | null>}
 */
async function callInto(calls, op, input, setting) {
  const given = { data: input, text: input };
  const isSized = calls[`${op}_size`] && (setting.buffer ?? "stated") === "stated";
  const size = isSized ? await calls[`${op}_size`](given) : Number(setting.buffer ?? 4 * input.length + 64);
  if (typeof size !== "number" || !(size >= 0)) return null;
  const attempt = async (/** @type {number} */ filling) => {
    const out = placed(Buffer.alloc(size, filling), setting.offset);
    const value = await calls[`${op}_into`]({ ...given, out });
    if (!isIntact(out)) throw new MemoryFault("writes outside its output buffer");
    if (typeof value !== "number") return asBytes(value, op);
    if (value > out.length) throw new NotBytes(`the length returned is larger than the buffer: ${value} for ${out.length} bytes`);
    return value < 0 ? null : out.subarray(0, value);
  };
  const first = await attempt(0x5b);
  const repeats = async (/** @type {number} */ filling) => first !== null && (await attempt(filling))?.equals(first);
  // The third call tells a codec that reads `out` from one that is merely unstable.
  if (first && !(await repeats(0xa4)) && (await repeats(0x5b))) {
    throw new MemoryFault("gives a result that depends on what the output buffer held");
  }
  return first;
}

/**
 * @param {Calls[string]} call
 * @param {string} op
 * @param {Buffer[]} chunks
 * @param {Setting} setting
 * @returns {Promise<Buffer | null>}
 */
async function callStream(call, op, chunks, setting) {
  const { Readable, Writable } = await import("node:stream");
  /** @type {Uint8Array[]} */
  const parts = [];
  const keep = (/** @type {any} */ part) => parts.push(Buffer.from(asBytes(part, op) ?? []));
  // A slow writer pushes back, and looks at each part only later.
  const later = setting.write ? setImmediate : (/** @type {() => void} */ now) => now();
  const writer = call.takesWriter
    ? new Writable({ highWaterMark: Number(setting.write ?? 16384), write: (part, _, done) => void later(() => (keep(part), done())) })
    : undefined;
  const closed = writer && new Promise((resolve) => writer.on("error", resolve).on("close", resolve));
  const value = await call({ chunks, writer, get reader() { return Readable.from(chunks, { objectMode: false }); } });
  if (value instanceof Readable) {
    const size = setting.read ? Number(setting.read) : undefined;
    const readOut = () => { for (let part; (part = value.read(size)) !== null; ) keep(part); };
    await new Promise((resolve, reject) => value.on("readable", readOut).on("end", resolve).on("error", reject));
    return Buffer.concat(parts);
  }
  if (!writer) return asBytes(value, op);
  if (value === null || value === false || value instanceof Error) return null;
  // A pipe ends the writer itself.
  if (value !== writer) writer.end();
  return (await closed) ? null : Buffer.concat(parts);
}

/**
 * Calls the codec. The result is the output, null for a rejection, or undefined if it cannot be given this input.
 * @param {Calls} calls
 * @param {string} op
 * @param {Buffer[]} parts
 * @param {string} word the setting, as the adapter protocol spells it
 * @returns {Promise<Buffer | null | undefined>}
 */
async function makeCall(calls, op, parts, word) {
  /** @type {Setting} */
  const setting = word ? { [word.split("=")[0]]: word.split("=")[1] ?? "" } : {};
  const [plain, into, stream] = [calls[op], calls[`${op}_into`], calls[`${op}_chunks`]];
  const isStream = parts.length > 1 || setting.write || setting.read || !(plain || into);
  const text = (op === "encode" ? takesString.encode : takesString.decode) && !isStream ? parts[0].toString() : undefined;
  if (isStream ? !stream : text?.includes("\ufffd") && !Buffer.from(text).equals(parts[0])) return undefined;
  const chunks = text === undefined ? parts.map((part) => placed(part, setting.offset)) : [];
  const [copies, input] = [[...chunks], text ?? chunks[0]];
  let output;
  if (isStream) {
    output = await callStream(stream, op, chunks, setting);
  } else if (setting.buffer || !plain) {
    output = await callInto(calls, op, input, setting);
  } else {
    const value = plain({ data: input, text: input });
    const result = value instanceof Promise ? await value : value;
    output = asBytes(result, op);
    if (output && setting.again === "") {
      const [first, swapped] = [Buffer.from(output), placed(parts[0])];
      swapped.subarray(0, 2).reverse();
      const other = text === undefined ? swapped : swapped.toString();
      await (async () => plain({ data: other, text: other }))().catch(() => {});
      if (!asBytes(result, op)?.equals(first)) throw new MemoryFault("changes a result that it returned earlier");
    }
  }
  if (copies.some((copy, at) => !copy.equals(parts[at]) || !isIntact(copy))) throw new MemoryFault("changes its input");
  return output;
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
 * @returns {Promise<{ calls: Calls, version: string }>}
 */
async function load() {
  const local = loadersIn(setting("FOLDER") || process.cwd());
  const installed = setting("PACKAGES") ? loadersIn(setting("PACKAGES")) : local;
  let version = "";
  /** @type {(name: string) => typeof local} */
  const loadersOf = (name) => {
    if (/^[./]/.test(name)) return name.startsWith("./node_modules/") ? installed : local;
    const packageName = name.split("/").slice(0, name.startsWith("@") ? 2 : 1).join("/");
    for (const folder of installed.require.resolve.paths(name) ?? []) {
      const manifest = `${folder}/${packageName}/package.json`;
      if (!version && require("fs").existsSync(manifest)) version = require(manifest).version;
    }
    return installed;
  };
  /** @type {{ name: string, flag: string, code: string, is_body: boolean, parameters: string[] }[]} */
  const described = JSON.parse(setting("CALLS"));
  const expressions = described.map(({ flag, code, is_body, parameters }) => {
    const head = `"${flag}": ${/\bawait\b/.test(code) ? "async " : ""}({ ${parameters} }) =>`;
    return is_body ? `${head} ${code}` : `${head} (${code}\n)`;
  });
  // A long text comes in a file, as the environment has no room for it.
  const imports = setting("IMPORT_FILE") ? require("fs").readFileSync(setting("IMPORT_FILE"), "utf8") : setting("IMPORT");
  const body = `${withoutImportStatements(imports)}\n;return {${expressions.join(",")}}`;
  const run = (async () => {}).constructor("require", "importModule", body);
  const byFlag = await run(
    (/** @type {string} */ name) => loadersOf(name).require(name),
    (/** @type {string} */ name) => loadersOf(name).import(name),
  );
  const calls = Object.fromEntries(described.map(({ name, flag, parameters }) => {
    return [name, Object.assign(byFlag[flag], { takesWriter: parameters.includes("writer") })];
  }));
  return { calls, version };
}

/** @type {(error: any, rejects: string[]) => string} */
function failure(error, rejects) {
  const message = String(error instanceof Error ? `${error.name}: ${error.message}` : error);
  if (error instanceof MemoryFault) return `memory ${error.message}`;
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
  Object.assign(takesString, { encode: setting("DATA_AS") === "str", decode: setting("TEXT_AS") === "str" });
  reply(`basediff 1 ${setting("OFFERS")} ${version ? `version=${version}` : `runtime version=${process.versions.node}`}`);
  let unfinished = "";
  for await (const block of process.stdin.setEncoding("latin1")) {
    const lines = block.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const [id, op, payload = "", word = ""] = line.split(" ");
      const parts = payload.split(",").map((/** @type {string} */ part) => Buffer.from(part, "hex"));
      let answer;
      try {
        const output = op === "trial" ? await calls.encode_trial({ data: parts[0], n: Number(word.slice(2)) }) : await makeCall(calls, op, parts, word);
        answer = output === undefined ? "skip" : output ? `ok ${output.toString("hex") || "-"}` : "reject";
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
