// Code generated from platform.ts by `go test ./glue -update`. DO NOT EDIT.
const REPLACEMENT = 65533;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
function named(name, message) {
  return Object.assign(new Error(message), { name });
}
class TextEncoder {
  encoding = "utf-8";
  encode(text = "") {
    const bytes = [];
    for (const character of String(text)) {
      let code = character.codePointAt(0) ?? 0;
      if (code >= 55296 && code <= 57343) code = REPLACEMENT;
      const more = code < 128 ? 0 : code < 2048 ? 1 : code < 65536 ? 2 : 3;
      bytes.push([0, 192, 224, 240][more] | code >> 6 * more);
      for (let i = more - 1; i >= 0; i--) bytes.push(128 | code >> 6 * i & 63);
    }
    return new Uint8Array(bytes);
  }
}
class TextDecoder {
  encoding = "utf-8";
  fatal;
  ignoreBOM;
  // The character being read, which a stream may split between two calls.
  code = 0;
  missing = 0;
  lowest = 128;
  highest = 191;
  begun = false;
  constructor(label = "utf-8", options = {}) {
    if (!/^utf-?8$/i.test(label)) throw new RangeError(`TextDecoder: only utf-8 is supported, not ${label}`);
    this.fatal = Boolean(options.fatal);
    this.ignoreBOM = Boolean(options.ignoreBOM);
  }
  decode(input = new ArrayBuffer(0), options = {}) {
    const bytes = ArrayBuffer.isView(input) ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
    let text = "";
    for (const byte of bytes) {
      if (this.missing > 0 && (byte < this.lowest || byte > this.highest)) text += this.invalid();
      text += this.missing > 0 ? this.follow(byte) : this.lead(byte);
    }
    if (this.missing > 0 && !options.stream) text += this.invalid();
    const skipMark = !this.begun && !this.ignoreBOM && text[0] === "\uFEFF";
    this.begun = Boolean(options.stream) && (this.begun || text !== "");
    return skipMark ? text.slice(1) : text;
  }
  lead(byte) {
    if (byte < 128) return String.fromCharCode(byte);
    if (byte < 194 || byte > 244) return this.invalid();
    this.missing = byte < 224 ? 1 : byte < 240 ? 2 : 3;
    this.code = byte & 63 >> this.missing;
    this.lowest = byte === 224 ? 160 : byte === 240 ? 144 : 128;
    this.highest = byte === 237 ? 159 : byte === 244 ? 143 : 191;
    return "";
  }
  follow(byte) {
    this.code = this.code << 6 | byte & 63;
    this.lowest = 128;
    this.highest = 191;
    return --this.missing === 0 ? String.fromCodePoint(this.code) : "";
  }
  invalid() {
    this.missing = 0;
    if (this.fatal) throw new TypeError("TextDecoder: the bytes are not valid utf-8");
    return String.fromCharCode(REPLACEMENT);
  }
}
function btoa(data) {
  const binary = String(data);
  if (/[\u0100-\uffff]/.test(binary)) throw named("InvalidCharacterError", "btoa: a character is beyond Latin-1");
  let text = "";
  for (let i = 0; i < binary.length; i += 3) {
    const group = binary.charCodeAt(i) << 16 | binary.charCodeAt(i + 1) << 8 | binary.charCodeAt(i + 2);
    for (let k = 0; k < 4; k++) text += i + k > binary.length ? "=" : BASE64[group >> 18 - 6 * k & 63];
  }
  return text;
}
function atob(data) {
  const text = String(data).replace(/\s/g, "").replace(/==?$/, "");
  if (text.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(text)) throw named("InvalidCharacterError", "atob: the text is not base64");
  let binary = "";
  for (let i = 0, bits = 0; i < text.length; i++) {
    bits = bits << 6 | BASE64.indexOf(text[i]);
    if (i % 4 > 0) binary += String.fromCharCode(bits >> 6 - 2 * (i % 4) & 255);
  }
  return binary;
}
class StrongRef {
  constructor(target) {
    this.target = target;
  }
  target;
  deref() {
    return this.target;
  }
}
class IdleRegistry {
  register() {
  }
  unregister() {
    return false;
  }
}
class AbortSignal {
  aborted = false;
  reason;
  onabort = null;
  listeners = /* @__PURE__ */ new Set();
  addEventListener(type, listener) {
    if (type === "abort") this.listeners.add(listener);
  }
  removeEventListener(type, listener) {
    if (type === "abort") this.listeners.delete(listener);
  }
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
}
class AbortController {
  signal = new AbortSignal();
  abort(reason = named("AbortError", "the operation was aborted")) {
    const signal = this.signal;
    if (signal.aborted) return;
    Object.assign(signal, { aborted: true, reason });
    for (const listener of [signal.onabort, ...signal.listeners]) listener?.call(signal, { type: "abort", target: signal });
    signal.listeners.clear();
  }
}
const process = {
  env: { NODE_ENV: "production" },
  versions: {},
  nextTick: (callback, ...args) => queueMicrotask(() => callback(...args))
};
module.exports = { TextEncoder, TextDecoder, WeakRef: StrongRef, FinalizationRegistry: IdleRegistry, AbortSignal, AbortController, atob, btoa, process };
