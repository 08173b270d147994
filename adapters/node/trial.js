// For discovery: a result, behind a letter for its type. `Returned` in trial.rs reads it.

/** @type {(value: any) => string[]} */
function basediffParts(value) {
  if (Array.isArray(value)) return value.slice(0, 3).map((_, at) => `CALL?.[${at}]`);
  const kind = Object.getPrototypeOf(value);
  const members = { ...(kind && kind !== Object.prototype && Object.getOwnPropertyDescriptors(kind)), ...Object.getOwnPropertyDescriptors(value) };
  return Object.entries(members).filter(([name]) => /^[a-z][\w$]*$/i.test(name)).flatMap(([name, member]) => {
    if (typeof member.value !== "function") return [`CALL?.${name}`];
    return member.value.length === 0 && /^(to|as|into|unwrap|bytes)/.test(name) ? [`CALL?.${name}()`] : [];
  });
}

/** @type {(input: Buffer, call: (out: Buffer) => any) => any} */
function basediffWritten(input, call) {
  const out = Buffer.alloc(4 * input.length + 64);
  const length = call(out);
  return typeof length === "number" && length >= 0 ? out.subarray(0, length) : null;
}

/** @type {(value: any) => any} */
function basediffResult(value) {
  if (value instanceof Promise) return value.then(basediffResult);
  if (typeof value === "string") return Buffer.from(`s${value}`);
  if (typeof value === "number" || typeof value === "bigint") return Buffer.from(`n${value}`);
  if (Object(value) !== value || value instanceof Error) return null;
  const items = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
  if (ArrayBuffer.isView(items) || Array.isArray(items) && items.every((it) => typeof it === "number")) {
    const numbers = /** @type {Uint8Array} */ (items);
    return numbers.every((it) => it === (it & 255)) ? Buffer.concat([Buffer.from("b"), Uint8Array.from(numbers)]) : null;
  }
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return Buffer.from([(isPlain ? "o" : "i") + require("node:util").inspect(value).slice(0, 300), ...basediffParts(value)].join("\0"));
}

void [basediffResult, basediffWritten];
