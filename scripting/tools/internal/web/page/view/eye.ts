import { add, along, clamp, degree, dot, forward, fromEuler, matrixOf, meetPlane, normalize, type Quat, type Ray, rotate, scale, sub, toEuler, unitAxes, up, type Vec3 } from "./math";

export interface Lens {
  /** Vertical, in degrees. */
  fov: number;
  near: number;
  far: number;
}

/** A perspective view onto a surface of some size, in CSS pixels. */
export class Eye {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
  /** Pixels that one unit covers at a depth of one. */
  readonly focal: number;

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
    this.focal = height / 2 / Math.tan((clamp(lens.fov, 1, 179) * degree) / 2);
  }

  matrix(): Float32Array {
    const near = Math.max(this.lens.near, 0.001);
    const far = Math.max(this.lens.far, near * 2);
    return matrixOf(this.position, [
      [scale(this.right, (2 * this.focal) / this.width), 0],
      [scale(this.up, (2 * this.focal) / this.height), 0],
      [scale(this.forward, (far + near) / (far - near)), (-2 * far * near) / (far - near)],
      [this.forward, 0],
    ]);
  }

  depth(point: Vec3): number {
    return dot(point, this.forward) - dot(this.position, this.forward);
  }

  /** Gives a point's place on the surface, or undefined if it is behind the eye. */
  project(point: Vec3): [number, number] | undefined {
    const offset = sub(point, this.position);
    const zoom = this.focal / this.depth(point);
    if (!(zoom > 0 && zoom < this.focal * 20)) return undefined;
    return [this.width / 2 + dot(offset, this.right) * zoom, this.height / 2 - dot(offset, this.up) * zoom];
  }

  ray(x: number, y: number): Ray {
    const aside = add(scale(this.right, x - this.width / 2), scale(this.up, this.height / 2 - y));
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
    this.distance = eye.focusDistance();
    this.target = along({ origin: eye.position, direction: eye.forward }, this.distance);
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
