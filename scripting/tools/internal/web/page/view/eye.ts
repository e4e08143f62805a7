import { add, along, clamp, degree, dot, forward, fromEuler, matrixOf, meetPlane, normalize, type Quat, type Ray, rotate, scale, sub, toEuler, unitAxes, up, type Vec3 } from "./math";

export interface Lens {
  /** Vertical, in degrees. */
  fov: number;
  /** What an orthographic lens shows from top to bottom, in the world. */
  height?: number;
  near: number;
  far: number;
}

function halfSlope(fov: number): number {
  return Math.tan((clamp(fov, 1, 179) * degree) / 2);
}

/** A view onto a surface of some size, in CSS pixels. */
export class Eye {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
  /** Pixels that one unit covers at a depth of one. */
  readonly focal: number;
  /** Whether it looks straight along Z, as at a 2D game, which lies where Z is 0. */
  readonly faceOn: boolean;

  constructor(
    readonly position: Vec3,
    readonly rotation: Quat,
    readonly lens: Lens,
    readonly width: number,
    readonly height: number,
  ) {
    this.right = rotate(rotation, unitAxes[0]);
    this.up = rotate(rotation, up);
    this.forward = rotate(rotation, forward);
    this.focal = lens.height ? height / lens.height : height / 2 / halfSlope(lens.fov);
    this.faceOn = Math.abs(this.forward[2]) > 0.9999;
  }

  matrix(): Float32Array {
    const near = Math.max(this.lens.near, 0.001);
    const far = Math.max(this.lens.far, near * 2);
    const flat = Boolean(this.lens.height);
    return matrixOf(this.position, [
      [scale(this.right, (2 * this.focal) / this.width), 0],
      [scale(this.up, (2 * this.focal) / this.height), 0],
      [scale(this.forward, (flat ? 2 : far + near) / (far - near)), -(flat ? far + near : 2 * far * near) / (far - near)],
      flat ? [[0, 0, 0], 1] : [this.forward, 0],
    ]);
  }

  /** Gives the pixels that one unit covers at a point. */
  zoomAt(point: Vec3): number {
    return this.lens.height ? this.focal : this.focal / this.depth(point);
  }

  depth(point: Vec3): number {
    return dot(point, this.forward) - dot(this.position, this.forward);
  }

  /** Gives a point's place on the surface, or undefined if it is behind the eye. */
  project(point: Vec3): [number, number] | undefined {
    const offset = sub(point, this.position);
    if (!(this.depth(point) > 0.05)) return undefined;
    const zoom = this.zoomAt(point);
    return [this.width / 2 + dot(offset, this.right) * zoom, this.height / 2 - dot(offset, this.up) * zoom];
  }

  ray(x: number, y: number): Ray {
    const aside = add(scale(this.right, x - this.width / 2), scale(this.up, this.height / 2 - y));
    if (this.lens.height) return { origin: add(this.position, scale(aside, 1 / this.focal)), direction: this.forward };
    return { origin: this.position, direction: normalize(add(scale(this.forward, this.focal), aside)) };
  }

  /** Guesses how far away the action is: where the view meets the ground. */
  focusDistance(): number {
    const ground = meetPlane({ origin: this.position, direction: this.forward }, [0, 0, 0], up);
    return clamp(ground ?? 20, 4, 20 + 3 * Math.abs(this.position[1]));
  }
}

/** The editor's own camera, which circles a point. */
export class Orbit {
  target: Vec3 = [0, 0, 0];
  distance = 18;
  private yaw = 0.5;
  private pitch = -0.6;
  private fov = 50;

  eye(width: number, height: number): Eye {
    const rotation = fromEuler([this.pitch, this.yaw, 0]);
    const position = sub(this.target, scale(rotate(rotation, forward), this.distance));
    return new Eye(position, rotation, { fov: this.fov, near: this.distance / 100, far: 1000 + this.distance * 20 }, width, height);
  }

  /** Starts from what another eye sees. */
  adopt(eye: Eye): void {
    [this.pitch, this.yaw] = toEuler(eye.rotation);
    this.fov = eye.lens.fov;
    this.distance = eye.faceOn && eye.lens.height ? eye.depth([0, 0, 0]) : eye.focusDistance();
    this.target = along({ origin: eye.position, direction: eye.forward }, this.distance);
    // It has perspective, so it stands as far back as shows the same part of the world.
    if (eye.lens.height) this.distance = eye.lens.height / 2 / halfSlope(this.fov);
  }

  turn(dx: number, dy: number): void {
    this.yaw -= dx * 0.006;
    this.pitch = clamp(this.pitch - dy * 0.006, -Math.PI / 2, Math.PI / 2);
  }

  pan(eye: Eye, dx: number, dy: number): void {
    const unit = this.distance / eye.focal;
    this.target = add(this.target, add(scale(eye.right, -dx * unit), scale(eye.up, dy * unit)));
  }

  zoom(amount: number): void {
    this.distance = clamp(this.distance * Math.exp(amount), 0.3, 5000);
  }
}
