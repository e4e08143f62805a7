// The editor's markers, which are drawn flat over the 3D picture.

import { type IconName, outlines } from "../icons";
import type { Entity, World } from "../world";
import { Eye } from "./eye";
import { along } from "./math";

type Point = [number, number];

/** A camera or a light, which has no shape to see or to click. */
export interface Marker {
  entity: Entity;
  icon: IconName;
  x: number;
  y: number;
  /** The corners of what a 2D camera shows. */
  frame?: Point[];
}

export const markerRadius = 13;

export function markersOf(world: World, eye: Eye): Marker[] {
  const { camera, lights = [] } = world.stage;
  return [...lights, ...(camera ? [camera] : [])].flatMap((part): Marker[] => {
    const entity = world.entities.get(part.entity);
    if (!entity || entity.shape) return [];
    const frame = part === camera ? frameOf(new Eye(entity.position, entity.rotation, camera, eye.width, eye.height), eye) : undefined;
    // A 2D camera is right in front of the middle of the action, so its marker goes in a corner of its frame.
    const place = frame ? frame[0].map((at) => at + markerRadius + 6) : eye.project(entity.position);
    return place ? [{ entity, icon: part === camera ? "camera" : "light", x: place[0], y: place[1], frame }] : [];
  });
}

/** Gives the outline of a 2D camera's view, from its top left, if the eye looks at it face on. */
function frameOf(camera: Eye, eye: Eye): Point[] | undefined {
  if (!camera.lens.height || !camera.faceOn || !eye.faceOn) return undefined;
  const corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, y]) => eye.project(along(camera.ray(x * camera.width, y * camera.height), camera.depth([0, 0, 0]))));
  return corners.every((corner) => corner !== undefined) ? corners : undefined;
}

export function drawMarkers(pen: CanvasRenderingContext2D, markers: Marker[]): void {
  pen.lineWidth = 1.3;
  pen.lineCap = pen.lineJoin = "round";
  for (const { icon, x, y, frame = [] } of markers) {
    pen.strokeStyle = "rgb(215 218 226 / 0.6)";
    pen.beginPath();
    for (const corner of frame) pen.lineTo(...corner);
    pen.closePath();
    pen.stroke();
    pen.fillStyle = "rgb(16 17 21 / 0.7)";
    pen.beginPath();
    pen.arc(x, y, markerRadius, 0, 2 * Math.PI);
    pen.fill();
    pen.save();
    pen.translate(x - 8, y - 8);
    pen.strokeStyle = icon === "light" ? "#f5d67b" : "#d7dae2";
    pen.stroke(new Path2D(outlines[icon]));
    pen.restore();
  }
}
