// Generated from storage's table by running this package's tests with -update. Do not edit.

import type { Json } from "./protocol";

/** What the inspector needs to know of a type that is not made of others. */
export interface DataType {
  held: "bool" | "signed" | "unsigned" | "float" | "text" | "vector" | "reference";
  /** An integer that is written as a string, since a number could not hold it. */
  wide: boolean;
  /** The numbers in a vector. */
  size: number;
  zero: Json;
}

export const dataTypes: Record<string, DataType> = {
  bool: { held: "bool", wide: false, size: 0, zero: false },
  int8: { held: "signed", wide: false, size: 0, zero: 0 },
  int16: { held: "signed", wide: false, size: 0, zero: 0 },
  int32: { held: "signed", wide: false, size: 0, zero: 0 },
  int64: { held: "signed", wide: true, size: 0, zero: "0" },
  uint8: { held: "unsigned", wide: false, size: 0, zero: 0 },
  uint16: { held: "unsigned", wide: false, size: 0, zero: 0 },
  uint32: { held: "unsigned", wide: false, size: 0, zero: 0 },
  uint64: { held: "unsigned", wide: true, size: 0, zero: "0" },
  float32: { held: "float", wide: false, size: 0, zero: 0 },
  float64: { held: "float", wide: false, size: 0, zero: 0 },
  string: { held: "text", wide: false, size: 0, zero: "" },
  vec2: { held: "vector", wide: false, size: 2, zero: [0,0] },
  vec3: { held: "vector", wide: false, size: 3, zero: [0,0,0] },
  vec4: { held: "vector", wide: false, size: 4, zero: [0,0,0,0] },
  quat: { held: "vector", wide: false, size: 4, zero: [0,0,0,1] },
  color: { held: "vector", wide: false, size: 4, zero: [0,0,0,1] },
  entity: { held: "reference", wide: false, size: 0, zero: null },
  prefab: { held: "text", wide: false, size: 0, zero: "" },
  asset: { held: "text", wide: false, size: 0, zero: "" },
};

export const tagNames: string[] = ["$any", "$ref", "$objects", "$pairs", "$absent", "$undefined", "$number", "$bigint", "$utf16", "$date", "$entity", "$script", "$set", "$map", "$object", "$bare", "$vec2", "$vec3", "$vec4", "$quat", "$color", "$Int8Array", "$Int16Array", "$Int32Array", "$Uint8Array", "$Uint8ClampedArray", "$Uint16Array", "$Uint32Array", "$Float32Array", "$Float64Array"];
