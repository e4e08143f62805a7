declare module "filbert" {
  /** A script class, as a value. */
  export type ScriptType<T> = abstract new () => T;

  /** The names in a project, by kind. `sandbox types` adds them. */
  export interface ProjectNames {
    [kind: string]: string;
  }

  /** An editor offers the project's own names for each of these, and accepts any other string too. */
  export type ActionName = ProjectNames["action"] | (string & {});
  export type ScenePath = ProjectNames["scene"] | (string & {});
  export type PrefabPath = ProjectNames["prefab"] | (string & {});
  export type AssetPath = ProjectNames["asset"] | (string & {});

  /** A behaviour written in Go: its fields, by name. */
  export interface NativeBehavior {
    readonly entity: Entity;
    enabled: boolean;
    [field: string]: unknown;
  }

  /**
   * A field's type: a name, a class such as Vec3, Entity, a script or any other of the project's, `[T]` for an array,
   * `{ set: T }`, `{ map: T }` or `{ map: T, key: K }`, `{ enum: E }`, or an object of types for a record.
   * `() => Door` names a class that is not defined yet. `"any"` takes whatever can be stored.
   */
  export type FieldType =
    | FieldTypeName
    | "any"
    | { readonly prototype: unknown }
    | (() => FieldType)
    | readonly [FieldType]
    | { set: FieldType }
    | { map: FieldType; key?: FieldType }
    | { enum: object }
    | { [member: string]: FieldType };

  export interface FieldOptions {
    /** Needed where the default does not show it, or for a narrower number. */
    type?: FieldType;
    /** A TypeScript enum, or an array of strings. The value is stored by name. */
    enum?: object;
    /** Bounds for the inspector's control. They do not clamp. */
    min?: number;
    max?: number;
    step?: number;
    /** The names that stored data may still have for this field. */
    formerly?: string | string[];
    tooltip?: string;
    /** The heading under which the inspector shows it. */
    group?: string;
  }

  export interface InspectorButtonOptions {
    /** The default is the method's name. */
    label?: string;
    tooltip?: string;
    /** The heading under which the inspector shows it. */
    group?: string;
  }

  type FieldContext = ClassFieldDecoratorContext | ClassAccessorDecoratorContext;

  /** Makes a field typed, shown in the inspector, and stored in scenes and saved games. A static one is saved with the game. */
  export function field(value: unknown, context: FieldContext): void;
  export function field(options?: FieldOptions): (value: unknown, context: FieldContext) => void;

  /** Makes every live reload of its class reset a field. */
  export function transient(value: unknown, context: FieldContext): void;

  /** Gives a script's method a button in the inspector. A click during Play calls it with no arguments. */
  export function button(method: () => unknown, context: ClassMethodDecoratorContext): void;
  export function button(options?: InspectorButtonOptions): (method: () => unknown, context: ClassMethodDecoratorContext) => void;

  /** What a pending wait rejects with when its script or task ends. It is never reported. */
  export class Cancelled extends Error {}

  export interface TimerOptions {
    /** Counts time that Time.scale does not affect. */
    unscaled?: boolean;
  }

  /** A task or a tween. Awaiting it gives its result, or rejects with Cancelled. */
  export interface AwaitableTimer<T> extends Timer, Pick<Promise<T>, "then" | "catch" | "finally"> {}

  /** Any object. Written like this, it has TypeScript list the members of `this` and of a type parameter too. */
  export type TweenTarget<T> = object | (object & { [K in keyof T]: T[K] });

  /** Where a tween is to take some of a target's numbers and vectors. A vector may be given in part, as in `{ position: { y: 2 } }`. */
  export type TweenValues<T> = [T][T extends unknown ? 0 : never] extends infer Target // which keeps T from being inferred from the values
    ? unknown extends Target
      ? object
      : Target extends unknown[]
        ? Record<number, number | object>
        : { [K in keyof Target]?: TweenValue<NonNullable<Target[K]>> } & (true extends IsClosedTweenTarget<Target> ? unknown : object | Record<string, unknown>)
    : never;

  /** True for a transform, a vector or a component. Any other type may have private members, which TypeScript does not list, so a tween of it takes unknown names. */
  export type IsClosedTweenTarget<T, Known = Transform | Vec2 | Vec3 | Vec4 | Quat | Color | Components[keyof Components]> = Known extends unknown
    ? [keyof T, keyof Known] extends [keyof Known, keyof T]
      ? true
      : never
    : never;

  /** Where a tween may take one member. */
  export type TweenValue<V> = V extends number
    ? number
    : V extends Quat
      ? Quat
      : V extends Vec2 | Vec3 | Vec4 | Color
        ? { [K in keyof V as V[K] extends number ? K : never]?: number }
        : V;

  export interface TweenOptions extends TimerOptions {
    /** "In" starts slowly and "Out" ends slowly. A function turns time into progress, both from 0 to 1. The default is "linear". */
    ease?: "linear" | `${"quad" | "cubic" | "sine" | "expo" | "back" | "elastic" | "bounce"}${"In" | "Out" | "InOut"}` | ((t: number) => number);
  }

  export interface LoadGameOptions {
    /** Makes whatever play had not changed follow the code, the scene and the prefabs as they are now. */
    update?: boolean;
  }

  /** Two more hooks that a script may define. `implements SaveHooks` has the compiler check them. */
  export interface SaveHooks {
    /** Runs before a game is saved, so that the script can put its state into its @fields. */
    onBeforeSave?(): void;
    /** Runs after a game is loaded, before any onCreate, with the Save.version that the game was saved under. */
    onAfterLoad?(version: number): void;
  }

  export interface SpawnOptions {
    /** Relative to the parent. */
    position?: Vec3;
    rotation?: Quat;
    parent?: Entity | null;
    /** Values for the @fields of the root's scripts, by field name. */
    fields?: Record<string, unknown>;
  }

  export interface Ray {
    origin: Vec3;
    direction: Vec3;
  }

  export interface Hit {
    entity: Entity;
    point: Vec3;
    normal: Vec3;
    distance: number;
  }

  /** Where two solids touch. The normal points away from the other one. */
  export interface Contact {
    point: Vec3;
    normal: Vec3;
  }

  export interface Filter {
    exclude?: Entity | Entity[] | null;
    triggers?: boolean;
    /** The names of the layers to see. The default is all of them. */
    layers?: string | string[];
  }

  export interface SoundOptions {
    volume?: number;
    pitch?: number;
    loop?: boolean;
  }

  export interface ToneOptions extends SoundOptions {
    wave?: "sine" | "square" | "sawtooth" | "triangle" | "noise";
    /** The frequency that it glides to. */
    to?: number;
  }

  export interface TextOptions {
    /** In pixels of a view that is 720 high. The default is 24. */
    size?: number;
    color?: Color;
    align?: "left" | "center" | "right";
    /** Wraps lines that are longer than this share of the view's width. */
    width?: number;
  }

  export interface ImageOptions {
    /** The frames across and down a sheet. The defaults are 1. */
    columns?: number;
    rows?: number;
    /** Counts from 0, row by row, and starts again after the last. */
    frame?: number;
    flipX?: boolean;
    flipY?: boolean;
    /** A tint, which multiplies the image. */
    color?: Color;
    /** Keeps the pixels square when it is enlarged. */
    pixelArt?: boolean;
    /** Fills the rectangle, whatever the image's proportions. */
    stretch?: boolean;
  }

  export interface ButtonOptions {
    color?: Color;
    textColor?: Color;
    /** The label's, in pixels of a view that is 720 high. The default is 24. */
    size?: number;
    /** Shows it faintly, and ignores clicks. */
    disabled?: boolean;
  }
}

/** Calls a function when the running call into script has returned. */
declare function queueMicrotask(callback: () => void): void;

/** Gives a deep copy. Entities and scripts in it stay the same objects. */
declare function structuredClone<T>(value: T): T;

/** Turns text into UTF-8. */
declare class TextEncoder {
  encode(text?: string): Uint8Array;
}

/** Turns UTF-8 into text. */
declare class TextDecoder {
  constructor(label?: "utf-8" | "utf8", options?: { fatal?: boolean; ignoreBOM?: boolean });
  decode(input?: ArrayBuffer | ArrayBufferView, options?: { stream?: boolean }): string;
}

/** Turns Latin-1 text into base64, and back. */
declare function btoa(binary: string): string;
declare function atob(base64: string): string;

interface AbortSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
  onabort: (() => void) | null;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
  throwIfAborted(): void;
}

declare class AbortController {
  readonly signal: AbortSignal;
  abort(reason?: unknown): void;
}

/** For packages. The machine's environment is not in it. */
declare const process: { env: Record<string, string | undefined> };
declare const global: typeof globalThis;
declare const self: typeof globalThis;
