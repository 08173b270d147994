// For discovery: puts a result that is no text and no bytes into words.

/** @type {(value: any) => any} */
function basediffResult(value) {
  if (value instanceof Promise) return value.then(basediffResult);
  if (typeof value === "number" || typeof value === "bigint") return `\0basediff number ${value.toString(16)}`;
  const isBytes = ArrayBuffer.isView(value) || value instanceof ArrayBuffer || Array.isArray(value) && value.every((it) => typeof it === "number");
  if (Object(value) !== value || isBytes || value instanceof Error) return value;
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return `\0basediff ${isPlain ? "object" : "instance"} ${require("node:util").inspect(value).slice(0, 300)}`;
}

void basediffResult;
