// Unit shapes. A vertex is a position, a normal, and the end of a capsule that it
// moves with (1 or -1); a sphere is a capsule of no height.

import { add, cross, scale, unitAxes, type Vec3 } from "./math";

export interface Geometry {
  vertices: number[];
  indices: number[];
  lines: boolean;
}

export const vertexFloats = 7;
const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

export function box(): Geometry {
  const geometry: Geometry = { vertices: [], indices: [], lines: false };
  for (const [i, axis] of unitAxes.entries()) {
    for (const normal of [axis, scale(axis, -1)]) {
      const u = unitAxes[(i + 1) % 3];
      const v = cross(normal, u);
      const first = geometry.vertices.length / vertexFloats;
      for (const [a, b] of corners) geometry.vertices.push(...add(normal, add(scale(u, a), scale(v, b))), ...normal, 0);
      geometry.indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => first + corner));
    }
  }
  return geometry;
}

/** rings is the number of bands in each cap. */
export function capsule(rings: number): Geometry {
  const geometry: Geometry = { vertices: [], indices: [], lines: false };
  const sides = rings * 4;
  for (let row = 0; row < 2 * rings + 2; row++) {
    const top = row <= rings; // the equator comes twice, once for each cap
    const polar = ((top ? row : row - 1) * Math.PI) / (2 * rings);
    for (let side = 0; side < sides; side++) {
      const angle = (side * 2 * Math.PI) / sides;
      const point = [Math.sin(polar) * Math.cos(angle), Math.cos(polar), Math.sin(polar) * Math.sin(angle)];
      geometry.vertices.push(...point, ...point, top ? 1 : -1);
      const here = row * sides + side;
      const next = row * sides + ((side + 1) % sides);
      if (row > 0) geometry.indices.push(here - sides, next - sides, here, next - sides, next, here);
    }
  }
  return geometry;
}

/** A square that the vertex shader turns to face the eye. */
export function card(): Geometry {
  return { vertices: corners.flatMap(([x, y]) => [x, y, 0, 0, 0, 1, 0]), indices: [0, 1, 2, 0, 2, 3], lines: false };
}

function strokes(paths: [point: Vec3, end: number][][]): Geometry {
  const geometry: Geometry = { vertices: [], indices: [], lines: true };
  for (const path of paths) {
    for (const [i, [point, end]] of path.entries()) {
      const index = geometry.vertices.length / vertexFloats;
      geometry.vertices.push(...point, 0, 1, 0, end);
      if (i > 0) geometry.indices.push(index - 1, index);
    }
  }
  return geometry;
}

/** Scaled by "to - from", this is any line. */
export function line(): Geometry {
  return strokes([[[[0, 0, 0], 0], [[1, 1, 1], 0]]]);
}

export function wireBox(): Geometry {
  return strokes(
    unitAxes.flatMap((axis, i) =>
      corners.map(([a, b]): [Vec3, number][] => {
        const middle = add(scale(unitAxes[(i + 1) % 3], a), scale(unitAxes[(i + 2) % 3], b));
        return [[add(middle, axis), 0], [add(middle, scale(axis, -1)), 0]];
      }),
    ),
  );
}

export function wireCapsule(): Geometry {
  const [x, y, z] = unitAxes;
  const arc = (u: Vec3, v: Vec3, end: number): [Vec3, number][] =>
    Array.from({ length: 25 }, (_, i) => [add(scale(u, Math.cos((i * Math.PI) / 24)), scale(v, Math.sin((i * Math.PI) / 24))), end]);
  const ring = (u: Vec3, v: Vec3, first: number, second: number): [Vec3, number][] => [
    ...arc(u, v, first),
    ...arc(scale(u, -1), scale(v, -1), second),
    [u, first],
  ];
  return strokes([ring(x, y, 1, -1), ring(z, y, 1, -1), ring(x, z, 1, 1), ring(x, z, -1, -1)]);
}
