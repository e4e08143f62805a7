// What plain JSON cannot say about a value is in a tag, such as { "$set": [1, 2] }. docs/formats.md lists them.

import { tagNames } from "../datatypes";
import type { Json } from "../protocol";

export type Members = { [key: string]: Json };

/** Gives undefined for a value that is not an object with keys. */
export function membersOf(value: Json | undefined): Members | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
}

/** Gives "" for a value that is no tag. */
export function tagOf(value: Json | undefined): string {
  const keys = Object.keys(membersOf(value) ?? {});
  return keys.length === 1 && tagNames.includes(keys[0]) ? keys[0] : "";
}

export function contentOf(tagged: Json): Json {
  return Object.values(membersOf(tagged) ?? {})[0];
}
