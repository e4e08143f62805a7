export type Vec3 = [number, number, number];
export type Quat = [number, number, number, number];

export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

export const unitAxes: Vec3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
export const [, up] = unitAxes;
export const forward: Vec3 = [0, 0, -1];
export const unturned: Quat = [0, 0, 0, 1];
export const degree = Math.PI / 180;

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const sub = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, k: number): Vec3 => [a[0] * k, a[1] * k, a[2] * k];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec3, b: Vec3): Vec3 => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
export const inverse = (q: Quat): Quat => [-q[0], -q[1], -q[2], q[3]];
export const along = (ray: Ray, distance: number): Vec3 => add(ray.origin, scale(ray.direction, distance));

export function rotate(q: Quat, v: Vec3): Vec3 {
  const axis: Vec3 = [q[0], q[1], q[2]];
  return add(v, scale(cross(axis, add(cross(axis, v), scale(v, q[3]))), 2));
}

/** Angles are in radians: yaw about Y, then pitch about X, then roll about Z. */
export function fromEuler([pitch, yaw, roll]: Vec3): Quat {
  const [sx, sy, sz] = [pitch, yaw, roll].map((angle) => Math.sin(angle / 2));
  const [cx, cy, cz] = [pitch, yaw, roll].map((angle) => Math.cos(angle / 2));
  return [sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz, cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz];
}

export function toEuler(q: Quat): Vec3 {
  const [x, y, z] = unitAxes.map((axis) => rotate(q, axis));
  const pitch = Math.asin(clamp(-z[1], -1, 1));
  // Looking straight up or down, yaw and roll are the same turn.
  if (Math.abs(z[1]) > 0.9999999) return [pitch, Math.atan2(-x[2], x[0]), 0];
  return [pitch, Math.atan2(z[0], z[2]), Math.atan2(x[1], y[1])];
}

/** Gives the distance along a ray to a plane, or undefined if it is not ahead. */
export function meetPlane(ray: Ray, point: Vec3, normal: Vec3): number | undefined {
  const distance = dot(sub(point, ray.origin), normal) / dot(ray.direction, normal);
  return distance > 0 && distance < 1e5 ? distance : undefined;
}

/** Makes a column-major matrix from rows that each take a point p to axis·(p - origin) + offset. */
export function matrixOf(origin: Vec3, rows: [axis: Vec3, offset: number][]): Float32Array {
  const matrix = new Float32Array(16);
  for (const [row, [axis, offset]] of rows.entries()) {
    for (let column = 0; column < 3; column++) matrix[column * 4 + row] = axis[column];
    matrix[12 + row] = offset - dot(axis, origin);
  }
  return matrix;
}
