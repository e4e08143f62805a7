import type { Light, Rgba } from "../protocol";
import type { World } from "../world";
import type { Eye } from "./eye";
import { noGpu } from "./gpu";
import { add, cross, dot, length, matrixOf, normalize, rotate, scale, sub, unitAxes, up, type Vec3 } from "./math";

export const mostLights = 12;
export const shadowSize = noGpu ? 1024 : 2048;

/** The uniforms of the lit shader. */
export interface Lighting {
  ambient: Vec3;
  places: number[];
  colors: number[];
  shadowProjection: Float32Array;
  shadowTexel: number;
}

const defaultSun = normalize([0.45, 0.8, 0.4]);

function radiance([r, g, b]: Rgba, intensity: number): Vec3 {
  return scale([Math.max(r, 0) ** 2.2, Math.max(g, 0) ** 2.2, Math.max(b, 0) ** 2.2], Math.max(intensity, 0));
}

/** Gathers the scene's lights. A scene with none gets daylight, and one with no ambient light a little. */
export function lightingOf(world: World, eye: Eye): Lighting {
  const lights = world.stage.lights ?? [];
  const ofType = (type: Light["type"]): { place: Vec3; color: Vec3; range: number }[] =>
    lights.flatMap((light) => {
      const entity = light.type === type && world.entities.get(light.entity);
      if (!entity) return [];
      const color = radiance(light.color, light.intensity);
      if (type === "point") return { place: entity.position, color, range: Math.max(light.range, 0.001) };
      return { place: rotate(entity.rotation, unitAxes[2]), color, range: 0 };
    });

  const suns = ofType("directional");
  if (suns.length === 0) suns.push({ place: defaultSun, color: lights.length === 0 ? [0.95, 0.9, 0.8] : [0, 0, 0], range: 0 });
  const focus = add(eye.position, scale(eye.forward, eye.focusDistance()));
  const points = ofType("point").sort((a, b) => length(sub(a.place, focus)) - length(sub(b.place, focus)));
  const used = [...suns, ...points].slice(0, mostLights);
  const ambients = ofType("ambient").map((light) => light.color);
  return {
    ambient: ambients.length > 0 ? ambients.reduce(add) : [0.26, 0.29, 0.36],
    places: used.flatMap((light) => [...light.place, light.range]),
    colors: used.flatMap((light) => light.color),
    ...shadowBox(suns[0].place, focus, eye.focusDistance()),
  };
}

/** Fits the shadow map around the action. Its size and place move in whole steps, or shadows would crawl. */
function shadowBox(toSun: Vec3, focus: Vec3, distance: number): Pick<Lighting, "shadowProjection" | "shadowTexel"> {
  const radius = 1.3 ** Math.ceil(Math.log(Math.max(16, distance * 1.4)) / Math.log(1.3));
  const shadowTexel = (2 * radius) / shadowSize;
  const x = normalize(cross(Math.abs(toSun[1]) > 0.99 ? unitAxes[2] : up, toSun));
  const y = cross(toSun, x);
  const center = [x, y].reduce((point, axis) => sub(point, scale(axis, dot(focus, axis) % shadowTexel)), focus);
  const shadowProjection = matrixOf(center, [
    [scale(x, 1 / radius), 0],
    [scale(y, 1 / radius), 0],
    [scale(toSun, -0.5 / radius), 0],
    [[0, 0, 0], 1],
  ]);
  return { shadowProjection, shadowTexel };
}
