import type { Rgba, Stage } from "./protocol";
import type { Quat, Vec3 } from "./view/math";

export enum Shape {
  None,
  Box,
  Sphere,
  Capsule,
}

/** How an entity's shape is drawn. A hidden one shows only when it is selected. */
export enum Finish {
  Solid,
  Wire,
  Hidden,
}

export enum Figure {
  Line,
  Box,
  Sphere,
  Text,
  Rect,
  Image,
}

/** A part of an image. Its places run from 0 to 1, and `from` goes at the top left. */
export interface Cutout {
  path: string;
  from: [number, number];
  to: [number, number];
  pixelArt: boolean;
}

export interface Sprite {
  visible: boolean;
  half: Vec3;
  color: Rgba;
  order: number;
  cutout: Cutout;
}

/** One call of the scripts' Draw API. */
export interface Drawing {
  figure: Figure;
  a: Vec3;
  b: Vec3;
  color: Rgba;
  align: CanvasTextAlign;
  text: string;
  cutout?: Cutout;
  stretch?: boolean;
  shrink?: boolean;
  /** The newest `a`, while the one on screen glides to it. */
  nextA?: Vec3;
}

/** A move longer than this between two frames is a jump, and is not smoothed. */
const longestGlide = 5;
/** The same for a drawing, as a share of the screen. */
const longestScreenGlide = 0.25;

export class Entity {
  key = "";
  name = "";
  parent = 0;
  /** The entity before it in the world's order, or 0. */
  after = 0;
  active = true;
  activeInHierarchy = true;
  scripted = false;
  faulted = false;

  shape = Shape.None;
  finish = Finish.Solid;
  /** Half the size of a box, or a radius three times. */
  half: Vec3 = [0, 0, 0];
  halfHeight = 0;
  color: Rgba = [1, 1, 1, 1];
  emissive = 0;
  sprite?: Sprite;

  /** The world pose on screen, which glides to the newest one. */
  readonly position: Vec3 = [0, 0, 0];
  readonly rotation: Quat = [0, 0, 0, 1];
  scale: Vec3 = [1, 1, 1];
  readonly nextPosition: Vec3 = [0, 0, 0];
  readonly nextRotation: Quat = [0, 0, 0, 1];
  /** Milliseconds until the pose on screen is the newest one. */
  remaining = 0;
  turning = false;

  constructor(readonly id: number) {}

  glide(millis: number): void {
    const share = millis >= this.remaining ? 1 : millis / this.remaining;
    this.remaining = Math.max(0, this.remaining - millis);
    const { position: p, nextPosition: np, rotation: q, nextRotation: nq } = this;
    const dx = np[0] - p[0];
    const dy = np[1] - p[1];
    const dz = np[2] - p[2];
    const t = dx * dx + dy * dy + dz * dz > longestGlide * longestGlide ? 1 : share;
    p[0] += dx * t;
    p[1] += dy * t;
    p[2] += dz * t;
    if (!this.turning) return;
    this.turning = t < 1;
    const toward = q[0] * nq[0] + q[1] * nq[1] + q[2] * nq[2] + q[3] * nq[3] < 0 ? -t : t;
    let squares = 0;
    for (let i = 0; i < 4; i++) {
      q[i] = q[i] * (1 - t) + nq[i] * toward;
      squares += q[i] * q[i];
    }
    const length = Math.sqrt(squares) || 1;
    for (let i = 0; i < 4; i++) q[i] /= length;
  }
}

/** The page's copy of the game's world. */
export class World {
  readonly entities = new Map<number, Entity>();
  readonly byKey = new Map<string, Entity>();
  drawings: Drawing[] = [];
  stage: Stage = {};
  /** Goes up when the hierarchy would look different. */
  outline = 0;
  /** Set when the picture would look different. */
  stale = true;
  /** The usual time between two frames that move something. */
  interval = 1000 / 60;
  /** Milliseconds until the drawings are at their newest places. */
  private drawingsRemaining = 0;
  private glidedAt = 0;
  private movedAt = 0;
  private ordered = { outline: 0, entities: [] as Entity[] };

  /** Lists the entities in the game's order. `entities` has them as they arrived, and an edit makes one arrive again. */
  inOrder(): readonly Entity[] {
    if (this.ordered.outline !== this.outline) {
      const following = new Map(Array.from(this.entities.values(), (entity) => [entity.after, entity]));
      this.ordered = { outline: this.outline, entities: [] };
      for (let entity = following.get(0); entity; entity = following.get(entity.id)) this.ordered.entities.push(entity);
    }
    return this.ordered.entities;
  }

  clear(): void {
    this.entities.clear();
    this.byKey.clear();
    this.drawings = [];
    this.outline++;
    this.stale = true;
  }

  remove(id: number): void {
    const entity = this.entities.get(id);
    if (entity && this.byKey.get(entity.key) === entity) this.byKey.delete(entity.key);
    this.entities.delete(id);
    this.outline++;
  }

  /**
   * Those on the screen glide just as entities do, or a label at worldToScreen would run ahead of its sprite.
   * A drawing has no identity, so it is taken for the one at its index if the list has the same figures as before.
   */
  setDrawings(drawings: Drawing[], glideMillis: number): void {
    const old = this.drawings;
    const glides = glideMillis > 0 && old.length === drawings.length && old.every(({ figure }, i) => figure === drawings[i].figure);
    this.drawings = drawings;
    this.drawingsRemaining = glides ? glideMillis : 0;
    this.stale = true;
    if (!glides) return;
    for (const [i, drawing] of drawings.entries()) {
      const { a, figure } = old[i];
      const onScreen = figure === Figure.Text || figure === Figure.Rect || figure === Figure.Image;
      if (onScreen && Math.hypot(drawing.a[0] - a[0], drawing.a[1] - a[1]) <= longestScreenGlide) [drawing.a, drawing.nextA] = [a, drawing.a];
    }
  }

  private glideDrawings(millis: number): void {
    const share = Math.min(1, millis / this.drawingsRemaining);
    this.drawingsRemaining = Math.max(0, this.drawingsRemaining - millis);
    for (const { a, nextA } of this.drawings) {
      if (nextA) for (let i = 0; i < 2; i++) a[i] += (nextA[i] - a[i]) * share;
    }
    this.stale = true;
  }

  /** Brings the poses on screen up to a time. */
  glide(now: number): void {
    const millis = now - this.glidedAt;
    if (millis <= 0) return;
    this.glidedAt = now;
    if (this.drawingsRemaining > 0) this.glideDrawings(millis);
    for (const entity of this.entities.values()) {
      if (entity.remaining === 0) continue;
      entity.glide(millis);
      this.stale = true;
    }
  }

  /** Learns the pace of movement, which follows the game's speed and the page's own. */
  noteMovement(now: number): void {
    const gap = now - this.movedAt;
    this.movedAt = now;
    if (gap < 250) this.interval += (Math.max(gap, 4) - this.interval) * 0.15;
  }
}
