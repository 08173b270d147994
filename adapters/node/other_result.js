// For discovery: puts a result that is no text and no bytes into words.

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
  if (typeof value === "number" || typeof value === "bigint") return `\0basediff number ${value.toString(16)}`;
  const isBytes = ArrayBuffer.isView(value) || value instanceof ArrayBuffer || Array.isArray(value) && value.every((it) => typeof it === "number");
  if (Object(value) !== value || isBytes || value instanceof Error) return value;
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return [`\0basediff ${isPlain ? "object" : "instance"} ${require("node:util").inspect(value).slice(0, 300)}`, ...basediffParts(value)].join("\0");
}

void [basediffResult, basediffWritten];
