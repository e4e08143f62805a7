import type { Eye } from "./eye";
import { add, along, clamp, cross, meetPlane, scale, sub, unitAxes, type Vec3 } from "./math";

type Point = [number, number];

const armPixels = 76;
const grip = 9;
const colors = ["#ff6b6b", "#7bd88f", "#66a3ff"];
/** The handle in the middle, after the three axes. It slides over the ground, or over the plane of a 2D game. */
const middle = 3;

/** The arrows that move the selected entity. */
export class Gizmo {
  private readonly center?: Point;
  private readonly tips: (Point | undefined)[];

  constructor(
    private readonly eye: Eye,
    private readonly origin: Vec3,
  ) {
    this.center = eye.project(origin);
    const arm = (armPixels * eye.depth(origin)) / eye.focal;
    this.tips = unitAxes.map((axis) => eye.project(add(origin, scale(axis, arm))));
  }

  /** Gives the handle at a place on the surface. */
  handleAt(x: number, y: number): number | undefined {
    if (!this.center) return undefined;
    const [px, py] = [x - this.center[0], y - this.center[1]];
    if (Math.hypot(px, py) < grip + 2) return middle;
    for (const [axis, tip] of this.tips.entries()) {
      if (!tip) continue;
      const [dx, dy] = [tip[0] - this.center[0], tip[1] - this.center[1]];
      const t = clamp((px * dx + py * dy) / (dx * dx + dy * dy), 0, 1.1);
      if (Math.hypot(px - t * dx, py - t * dy) < grip) return axis;
    }
    return undefined;
  }

  /** Gives the position that a drag of a handle leads to, rounded to a step, with null for a coordinate that stays. */
  moved(handle: number, from: Point, to: Point, step: number): (number | null)[] | undefined {
    const axis = unitAxes[handle];
    const fixed = this.eye.faceOn ? 2 : 1; // by the middle handle
    // An axis is dragged in the plane through it that best faces the eye.
    const normal = handle === middle ? unitAxes[fixed] : cross(axis, cross(sub(this.origin, this.eye.position), axis));
    const [start, end] = [from, to].map(([x, y]) => {
      const ray = this.eye.ray(x, y);
      const distance = meetPlane(ray, this.origin, normal);
      return distance === undefined ? undefined : along(ray, distance);
    });
    if (!start || !end) return undefined;
    const shift = sub(end, start);
    return this.origin.map((part, i) => {
      const free = handle === middle ? i !== fixed : i === handle;
      return free ? Number((Math.round((part + shift[i]) / step) * step).toFixed(2)) : null;
    });
  }

  draw(pen: CanvasRenderingContext2D, lit: number | undefined): void {
    if (!this.center) return;
    const [x, y] = this.center;
    pen.lineWidth = 2.5;
    for (const [axis, tip] of this.tips.entries()) {
      if (!tip) continue;
      const reach = Math.hypot(tip[0] - x, tip[1] - y);
      pen.save();
      pen.strokeStyle = pen.fillStyle = axis === lit ? "#fff" : colors[axis];
      pen.translate(x, y);
      pen.rotate(Math.atan2(tip[1] - y, tip[0] - x));
      pen.stroke(new Path2D(`M0 0H${reach}`));
      pen.fill(new Path2D(`M${reach + 9} 0l-13 5.5v-11z`));
      pen.restore();
    }
    pen.fillStyle = lit === middle ? "#fff" : "#f0b35e";
    pen.beginPath();
    pen.arc(x, y, 6, 0, 2 * Math.PI);
    pen.fill();
  }
}
