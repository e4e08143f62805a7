// The globals that goja lacks and that scripts and packages expect.

export {};

function provide(target: object, name: string, value: unknown): void {
  if (!(name in target)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

for (const name of ["metadata", "dispose", "asyncDispose", "asyncIterator"]) {
  provide(Symbol, name, Symbol.for(`Symbol.${name}`));
}

provide(globalThis, "queueMicrotask", (callback: () => void): void => {
  if (typeof callback !== "function") {
    throw new TypeError("queueMicrotask: callback must be a function");
  }
  Promise.resolve().then(() => callback());
});

function cloneObject(value: object, seen: Map<object, unknown>): unknown {
  const remember = <T>(copy: T): T => {
    seen.set(value, copy);
    return copy;
  };
  if (value instanceof Date) return remember(new Date(value.getTime()));
  if (value instanceof RegExp) return remember(new RegExp(value.source, value.flags));
  if (value instanceof ArrayBuffer) return remember(value.slice(0));
  if (value instanceof DataView) {
    return remember(new DataView(clone(value.buffer, seen) as ArrayBuffer, value.byteOffset, value.byteLength));
  }
  if (ArrayBuffer.isView(value)) return remember((value as Uint8Array).slice());
  if (value instanceof Map) {
    const copy = remember(new Map<unknown, unknown>());
    for (const [key, item] of value) copy.set(clone(key, seen), clone(item, seen));
    return copy;
  }
  if (value instanceof Set) {
    const copy = remember(new Set<unknown>());
    for (const item of value) copy.add(clone(item, seen));
    return copy;
  }
  if (value instanceof Error) return remember(Object.assign(new Error(value.message), { name: value.name }));
  // The engine's own objects: a vector copies itself, and an entity is a reference.
  const own = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (own === "Entity" || own === "Script") return value;
  if (own && ["Vec2", "Vec3", "Vec4", "Quat", "Color"].includes(own)) {
    return remember((value as { clone(): unknown }).clone());
  }
  const copy = remember(Array.isArray(value) ? new Array<unknown>(value.length) : {});
  for (const [key, item] of Object.entries(value)) {
    Object.defineProperty(copy, key, { value: clone(item, seen), writable: true, enumerable: true, configurable: true });
  }
  return copy;
}

function clone(value: unknown, seen: Map<object, unknown>): unknown {
  if (typeof value === "function" || typeof value === "symbol") {
    throw new TypeError(`structuredClone: a ${typeof value} cannot be cloned`);
  }
  if (typeof value !== "object" || value === null) return value;
  return seen.has(value) ? seen.get(value) : cloneObject(value, seen);
}

provide(globalThis, "structuredClone", (value: unknown): unknown => clone(value, new Map()));
