// Code generated from filbert.ts by `go test ./glue -update`. DO NOT EDIT.
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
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
__export(stdin_exports, {
  Cancelled: () => Cancelled,
  button: () => button,
  field: () => field,
  transient: () => transient
});
module.exports = __toCommonJS(stdin_exports);
const KEY = "filbert.decorations";
function record(context, options) {
  const what = options ? "@field" : "@transient";
  if (context.kind !== "field" && context.kind !== "accessor") {
    throw new TypeError(`${what} goes on a field, and ${String(context.name)} is a ${context.kind}`);
  }
  if (typeof context.name !== "string") {
    throw new TypeError(`${what} cannot go on a field whose key is a symbol`);
  }
  const inherited = context.metadata[KEY] ?? [];
  context.metadata[KEY] = [...inherited, { name: context.name, isStatic: context.static, options }];
}
function field(options, context) {
  if (context) {
    record(context, {});
    return void 0;
  }
  return (_value, later) => record(later, options ?? {});
}
function transient(_value, context) {
  if (context) {
    record(context, null);
    return void 0;
  }
  return (_later, later) => record(later, null);
}
const BUTTONS_KEY = "filbert.buttons";
function recordButton(context, options) {
  if (context.kind !== "method") {
    throw new TypeError(`@button goes on a method, and ${String(context.name)} is a ${context.kind}`);
  }
  if (typeof context.name !== "string" || context.private || context.static) {
    throw new TypeError(`@button cannot go on ${String(context.name)}: the method must not be static, #private or keyed by a symbol`);
  }
  const inherited = context.metadata[BUTTONS_KEY] ?? [];
  context.metadata[BUTTONS_KEY] = [...inherited, { name: context.name, isStatic: false, options }];
}
function button(options, context) {
  if (context) {
    recordButton(context, {});
    return void 0;
  }
  return (_value, later) => recordButton(later, options ?? {});
}
class Cancelled extends Error {
  name = "Cancelled";
  constructor() {
    super("the wait was cancelled");
  }
}
