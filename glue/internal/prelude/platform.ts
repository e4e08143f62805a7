// What npm packages expect of a browser or of Node, as far as a repeatable game can give it.
//
// This file runs when one of its globals is first used, and by then a script may have changed any built-in.
// So its top level uses none. That rules out `export`, for which esbuild calls Object.defineProperty.

declare const module: { exports: object };

const REPLACEMENT = 0xfffd;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function named(name: string, message: string): Error {
  return Object.assign(new Error(message), { name });
}

class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    const bytes: number[] = [];
    for (const character of String(text)) {
      let code = character.codePointAt(0) ?? 0;
      if (code >= 0xd800 && code <= 0xdfff) code = REPLACEMENT;
      const more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
      bytes.push([0, 0xc0, 0xe0, 0xf0][more] | (code >> (6 * more)));
      for (let i = more - 1; i >= 0; i--) bytes.push(0x80 | ((code >> (6 * i)) & 0x3f));
    }
    return new Uint8Array(bytes);
  }
}

class TextDecoder {
  readonly encoding = "utf-8";
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  // The character being read, which a stream may split between two calls.
  private code = 0;
  private missing = 0;
  private lowest = 0x80;
  private highest = 0xbf;
  private begun = false;

  constructor(label = "utf-8", options: { fatal?: boolean; ignoreBOM?: boolean } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new RangeError(`TextDecoder: only utf-8 is supported, not ${label}`);
    this.fatal = Boolean(options.fatal);
    this.ignoreBOM = Boolean(options.ignoreBOM);
  }

  decode(input: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0), options: { stream?: boolean } = {}): string {
    const bytes = ArrayBuffer.isView(input) ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
    let text = "";
    for (const byte of bytes) {
      if (this.missing > 0 && (byte < this.lowest || byte > this.highest)) text += this.invalid();
      text += this.missing > 0 ? this.follow(byte) : this.lead(byte);
    }
    if (this.missing > 0 && !options.stream) text += this.invalid();
    const skipMark = !this.begun && !this.ignoreBOM && text[0] === "\ufeff";
    this.begun = Boolean(options.stream) && (this.begun || text !== "");
    return skipMark ? text.slice(1) : text;
  }

  private lead(byte: number): string {
    if (byte < 0x80) return String.fromCharCode(byte);
    if (byte < 0xc2 || byte > 0xf4) return this.invalid();
    this.missing = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
    this.code = byte & (0x3f >> this.missing);
    this.lowest = byte === 0xe0 ? 0xa0 : byte === 0xf0 ? 0x90 : 0x80;
    this.highest = byte === 0xed ? 0x9f : byte === 0xf4 ? 0x8f : 0xbf;
    return "";
  }

  private follow(byte: number): string {
    this.code = (this.code << 6) | (byte & 0x3f);
    this.lowest = 0x80;
    this.highest = 0xbf;
    return --this.missing === 0 ? String.fromCodePoint(this.code) : "";
  }

  private invalid(): string {
    this.missing = 0;
    if (this.fatal) throw new TypeError("TextDecoder: the bytes are not valid utf-8");
    return String.fromCharCode(REPLACEMENT);
  }
}

function btoa(data: string): string {
  const binary = String(data);
  if (/[\u0100-\uffff]/.test(binary)) throw named("InvalidCharacterError", "btoa: a character is beyond Latin-1");
  let text = "";
  for (let i = 0; i < binary.length; i += 3) {
    const group = (binary.charCodeAt(i) << 16) | (binary.charCodeAt(i + 1) << 8) | binary.charCodeAt(i + 2);
    for (let k = 0; k < 4; k++) text += i + k > binary.length ? "=" : BASE64[(group >> (18 - 6 * k)) & 63];
  }
  return text;
}

function atob(data: string): string {
  const text = String(data).replace(/\s/g, "").replace(/==?$/, "");
  if (text.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(text)) throw named("InvalidCharacterError", "atob: the text is not base64");
  let binary = "";
  for (let i = 0, bits = 0; i < text.length; i++) {
    bits = (bits << 6) | BASE64.indexOf(text[i]);
    if (i % 4 > 0) binary += String.fromCharCode((bits >> (6 - 2 * (i % 4))) & 255);
  }
  return binary;
}

/** It never lets go, since play must not depend on when garbage is collected. */
class StrongRef<T> {
  constructor(private readonly target: T) {}

  deref(): T {
    return this.target;
  }
}

class IdleRegistry {
  register(): void {}

  unregister(): boolean {
    return false;
  }
}

type AbortListener = (event: { type: "abort"; target: AbortSignal }) => void;

class AbortSignal {
  aborted = false;
  reason: unknown;
  onabort: AbortListener | null = null;
  readonly listeners = new Set<AbortListener>();

  addEventListener(type: string, listener: AbortListener): void {
    if (type === "abort") this.listeners.add(listener);
  }

  removeEventListener(type: string, listener: AbortListener): void {
    if (type === "abort") this.listeners.delete(listener);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }
}

class AbortController {
  readonly signal = new AbortSignal();

  abort(reason: unknown = named("AbortError", "the operation was aborted")): void {
    const signal = this.signal;
    if (signal.aborted) return;
    Object.assign(signal, { aborted: true, reason });
    for (const listener of [signal.onabort, ...signal.listeners]) listener?.call(signal, { type: "abort", target: signal });
    signal.listeners.clear();
  }
}

/** With no `versions.node`, so that packages take their browser paths. */
const process = {
  env: { NODE_ENV: "production" },
  versions: {},
  nextTick: (callback: (...args: unknown[]) => void, ...args: unknown[]): void => queueMicrotask(() => callback(...args)),
};

// prelude.go lists these names too.
module.exports = { TextEncoder, TextDecoder, WeakRef: StrongRef, FinalizationRegistry: IdleRegistry, AbortSignal, AbortController, atob, btoa, process };
