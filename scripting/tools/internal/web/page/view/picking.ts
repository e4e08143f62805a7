import { type Entity, Finish, Shape, type World } from "../world";
import type { Eye } from "./eye";
import { dot, inverse, type Ray, rotate, sub, type Vec3 } from "./math";
import { spritesInOrder } from "./sprites";

/** Finds the entity at a place on the surface. A wire shape is hit only where no solid one is close behind. */
export function pickEntity(world: World, eye: Eye, x: number, y: number): Entity | undefined {
  const ray = eye.ray(x, y);
  let nearest: Entity | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const entity of world.entities.values()) {
    if (entity.shape === Shape.None || entity.finish === Finish.Hidden || !entity.activeInHierarchy) continue;
    const local = intoEntity(ray, entity);
    const [entry, exit] = entity.shape === Shape.Box ? throughBox(local, entity.half) : throughCapsule(local, entity.half[0], entity.halfHeight);
    const distance = entity.finish === Finish.Wire ? exit : entry;
    if (entry <= exit && entry > 0 && distance < least) [nearest, least] = [entity, distance];
  }
  const topSprite = spritesInOrder(world, eye).findLast(({ entity, sprite }) => {
    const [entry, exit] = throughBox(intoEntity(ray, entity), sprite.half);
    return entry <= exit && entry > 0 && entry < least;
  });
  return topSprite?.entity ?? nearest;
}

/** The direction is not made a unit again, so distances along it stay those of the world. */
function intoEntity(ray: Ray, entity: Entity): Ray {
  const into = (v: Vec3): Vec3 => rotate(inverse(entity.rotation), v).map((part, i) => part / entity.scale[i]) as Vec3;
  return { origin: into(sub(ray.origin, entity.position)), direction: into(ray.direction) };
}

/** Where a ray enters and leaves a shape. It enters after it leaves when it misses. */
type Span = [entry: number, exit: number];
const miss: Span = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

function throughSlab(origin: number, direction: number, half: number): Span {
  const [a, b] = [(-half - origin) / direction, (half - origin) / direction];
  return [Math.min(a, b), Math.max(a, b)];
}

function overlap(a: Span, b: Span): Span {
  const both: Span = [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
  return both[0] <= both[1] ? both : miss;
}

function throughBox({ origin, direction }: Ray, half: Vec3): Span {
  return half.map((size, i) => throughSlab(origin[i], direction[i], size)).reduce(overlap);
}

function throughSphere(origin: Vec3, direction: Vec3, radius: number): Span {
  const a = dot(direction, direction);
  const b = dot(origin, direction);
  const root = Math.sqrt(b * b - a * (dot(origin, origin) - radius * radius));
  return root > 0 ? [(-b - root) / a, (-b + root) / a] : miss;
}

function throughCapsule({ origin, direction }: Ray, radius: number, halfHeight: number): Span {
  const tube = throughSphere([origin[0], 0, origin[2]], [direction[0], 0, direction[2]], radius);
  const spans = [
    overlap(tube, throughSlab(origin[1], direction[1], halfHeight)),
    ...[halfHeight, -halfHeight].map((end) => throughSphere(sub(origin, [0, end, 0]), direction, radius)),
  ];
  return [Math.min(...spans.map(([entry]) => entry)), Math.max(...spans.map(([, exit]) => exit))];
}
