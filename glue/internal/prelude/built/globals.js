// Code generated from globals.ts by `go test ./glue -update`. DO NOT EDIT.
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);
var stdin_exports = {};
module.exports = __toCommonJS(stdin_exports);
function provide(target, name, value) {
  if (!(name in target)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}
for (const name of ["metadata", "dispose", "asyncDispose", "asyncIterator"]) {
  provide(Symbol, name, /* @__PURE__ */ Symbol.for(`Symbol.${name}`));
}
provide(globalThis, "queueMicrotask", (callback) => {
  if (typeof callback !== "function") {
    throw new TypeError("queueMicrotask: callback must be a function");
  }
  Promise.resolve().then(() => callback());
});
function cloneObject(value, seen) {
  const remember = (copy2) => {
    seen.set(value, copy2);
    return copy2;
  };
  if (value instanceof Date) return remember(new Date(value.getTime()));
  if (value instanceof RegExp) return remember(new RegExp(value.source, value.flags));
  if (value instanceof ArrayBuffer) return remember(value.slice(0));
  if (value instanceof DataView) {
    return remember(new DataView(clone(value.buffer, seen), value.byteOffset, value.byteLength));
  }
  if (ArrayBuffer.isView(value)) return remember(value.slice());
  if (value instanceof Map) {
    const copy2 = remember(/* @__PURE__ */ new Map());
    for (const [key, item] of value) copy2.set(clone(key, seen), clone(item, seen));
    return copy2;
  }
  if (value instanceof Set) {
    const copy2 = remember(/* @__PURE__ */ new Set());
    for (const item of value) copy2.add(clone(item, seen));
    return copy2;
  }
  if (value instanceof Error) return remember(Object.assign(new Error(value.message), { name: value.name }));
  const own = value[Symbol.toStringTag];
  if (own === "Entity" || own === "Script") return value;
  if (own && ["Vec2", "Vec3", "Vec4", "Quat", "Color"].includes(own)) {
    return remember(value.clone());
  }
  const copy = remember(Array.isArray(value) ? new Array(value.length) : {});
  for (const [key, item] of Object.entries(value)) {
    Object.defineProperty(copy, key, { value: clone(item, seen), writable: true, enumerable: true, configurable: true });
  }
  return copy;
}
function clone(value, seen) {
  if (typeof value === "function" || typeof value === "symbol") {
    throw new TypeError(`structuredClone: a ${typeof value} cannot be cloned`);
  }
  if (typeof value !== "object" || value === null) return value;
  return seen.has(value) ? seen.get(value) : cloneObject(value, seen);
}
provide(globalThis, "structuredClone", (value) => clone(value, /* @__PURE__ */ new Map()));
