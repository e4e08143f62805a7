// The parts of the "filbert" module that are not calls into Go.

interface Decoration {
  name: string;
  isStatic: boolean;
  /** The options of a field, or null for a transient. */
  options: object | null;
}

const KEY = "filbert.decorations";

function record(context: ClassMemberDecoratorContext, options: object | null): void {
  const what = options ? "@field" : "@transient";
  if (context.kind !== "field" && context.kind !== "accessor") {
    throw new TypeError(`${what} goes on a field, and ${String(context.name)} is a ${context.kind}`);
  }
  if (typeof context.name !== "string") {
    throw new TypeError(`${what} cannot go on a field whose key is a symbol`);
  }
  // A copy, because the inherited list is the base class's.
  const inherited = (context.metadata[KEY] ?? []) as Decoration[];
  context.metadata[KEY] = [...inherited, { name: context.name, isStatic: context.static, options }];
}

type Decorator = (value: unknown, context: ClassMemberDecoratorContext) => void;

export function field(options?: object, context?: ClassMemberDecoratorContext): Decorator | undefined {
  if (context) {
    record(context, {});
    return undefined;
  }
  return (_value, later) => record(later, options ?? {});
}

export function transient(_value?: unknown, context?: ClassMemberDecoratorContext): Decorator | undefined {
  if (context) {
    record(context, null);
    return undefined;
  }
  return (_later, later) => record(later, null);
}

const BUTTONS_KEY = "filbert.buttons";

function recordButton(context: ClassMemberDecoratorContext, options: object): void {
  if (context.kind !== "method") {
    throw new TypeError(`@button goes on a method, and ${String(context.name)} is a ${context.kind}`);
  }
  if (typeof context.name !== "string" || context.private || context.static) {
    throw new TypeError(`@button cannot go on ${String(context.name)}: the method must not be static, #private or keyed by a symbol`);
  }
  const inherited = (context.metadata[BUTTONS_KEY] ?? []) as Decoration[];
  context.metadata[BUTTONS_KEY] = [...inherited, { name: context.name, isStatic: false, options }];
}

export function button(options?: object, context?: ClassMemberDecoratorContext): Decorator | undefined {
  if (context) {
    recordButton(context, {});
    return undefined;
  }
  return (_value, later) => recordButton(later, options ?? {});
}

export class Cancelled extends Error {
  override name = "Cancelled";

  constructor() {
    super("the wait was cancelled");
  }
}
