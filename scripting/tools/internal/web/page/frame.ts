// Reads the binary frames that frame.go writes and documents.

import type { Rgba } from "./protocol";
import type { Vec3 } from "./view/math";
import { type Cutout, type Drawing, Entity, Figure, type Sprite, type World } from "./world";

enum Changed {
  Position = 1,
  Rotation = 2,
  Scale = 4,
  Look = 8,
  Label = 16,
  Sprite = 32,
  Gone = 64,
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const alignments: CanvasTextAlign[] = ["left", "center", "right"];
/** A glide lasts a little longer than a frame, so that a late frame does not show as a halt. */
const slack = 1.25;

class Reader {
  private offset = 0;
  private readonly view: DataView;

  constructor(bytes: ArrayBuffer) {
    this.view = new DataView(bytes);
  }

  get done(): boolean {
    return this.offset >= this.view.byteLength;
  }

  byte(): number {
    return this.view.getUint8(this.offset++);
  }

  varint(): number {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  float(): number {
    this.offset += 4;
    return this.view.getFloat32(this.offset - 4, true);
  }

  unit(): number {
    this.offset += 2;
    return this.view.getInt16(this.offset - 2, true) / 32767;
  }

  vec3(): Vec3 {
    return [this.float(), this.float(), this.float()];
  }

  color(): Rgba {
    return [this.byte() / 255, this.byte() / 255, this.byte() / 255, this.byte() / 255];
  }

  text(): string {
    const length = this.varint();
    this.offset += length;
    return utf8.decode(new Uint8Array(this.view.buffer, this.offset - length, length));
  }
}

/** Applies one frame's changes to the world. */
export function applyFrame(world: World, bytes: ArrayBuffer, now: number): void {
  const reader = new Reader(bytes);
  world.glide(now);
  let moved = false;
  for (let id = 0, changed = reader.byte(); changed !== 0; changed = reader.byte()) {
    id += reader.varint();
    world.stale = true;
    if (changed === Changed.Gone) world.remove(id);
    else readEntity(world, reader, id, changed);
    moved ||= (changed & (Changed.Position | Changed.Rotation)) !== 0;
  }
  if (!reader.done) {
    const drawings = Array.from({ length: reader.varint() }, () => readDrawing(reader));
    world.setDrawings(drawings, moved ? world.interval * slack : 0);
  }
  if (moved) world.noteMovement(now);
}

function readEntity(world: World, reader: Reader, id: number, changed: number): void {
  const known = world.entities.get(id);
  const entity = known ?? new Entity(id);
  if (changed & Changed.Position) for (let i = 0; i < 3; i++) entity.nextPosition[i] = reader.float();
  if (changed & Changed.Rotation) {
    for (let i = 0; i < 4; i++) entity.nextRotation[i] = reader.unit();
    entity.turning = true;
  }
  if (changed & Changed.Scale) entity.scale = reader.vec3();
  if (changed & Changed.Look) {
    entity.shape = reader.byte();
    entity.finish = reader.byte();
    entity.half = reader.vec3();
    entity.halfHeight = reader.float();
    entity.color = reader.color();
    entity.emissive = reader.byte() / 255;
  }
  const wasShown = known?.activeInHierarchy;
  if (changed & Changed.Label) {
    const flags = reader.byte();
    entity.active = (flags & 1) !== 0;
    entity.activeInHierarchy = (flags & 2) !== 0;
    entity.scripted = (flags & 4) !== 0;
    entity.faulted = (flags & 8) !== 0;
    entity.parent = reader.varint();
    entity.after = reader.varint();
    entity.key = reader.text();
    entity.name = reader.text();
    world.entities.set(id, entity);
    world.byKey.set(entity.key, entity);
    world.outline++;
  }
  if (changed & Changed.Sprite) {
    const sprite = readSprite(reader);
    if (!sprite !== !entity.sprite) world.outline++; // its icon changes
    entity.sprite = sprite;
  }
  if (!wasShown) entity.glide(Number.POSITIVE_INFINITY);
  else if (changed & (Changed.Position | Changed.Rotation)) entity.remaining = world.interval * slack;
}

function readDrawing(reader: Reader): Drawing {
  const drawing: Drawing = { figure: reader.byte(), a: reader.vec3(), b: reader.vec3(), color: reader.color(), align: "left", text: "" };
  if (drawing.figure === Figure.Text) {
    drawing.align = alignments[reader.byte()] ?? "left";
    drawing.shrink = reader.byte() !== 0;
    drawing.text = reader.text();
  }
  if (drawing.figure === Figure.Image) {
    drawing.stretch = reader.byte() !== 0;
    drawing.cutout = readCutout(reader);
  }
  return drawing;
}

function readSprite(reader: Reader): Sprite | undefined {
  const flags = reader.byte();
  if ((flags & 1) === 0) return undefined;
  return { visible: (flags & 2) !== 0, half: [reader.float(), reader.float(), 0], color: reader.color(), order: reader.float(), cutout: readCutout(reader) };
}

function readCutout(reader: Reader): Cutout {
  return { path: reader.text(), from: [reader.float(), reader.float()], to: [reader.float(), reader.float()], pixelArt: reader.byte() !== 0 };
}
