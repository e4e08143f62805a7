// The editor's markers, which are drawn flat over the 3D picture.

import { type IconName, outlines } from "../icons";
import type { Entity, World } from "../world";
import type { Eye } from "./eye";

/** A camera or a light, which has no shape to see or to click. */
export interface Marker {
  entity: Entity;
  icon: IconName;
  x: number;
  y: number;
}

export const markerRadius = 13;

export function markersOf(world: World, eye: Eye): Marker[] {
  const { camera, lights = [] } = world.stage;
  return [...lights, ...(camera ? [camera] : [])].flatMap((part): Marker[] => {
    const entity = world.entities.get(part.entity);
    const place = entity && !entity.shape && eye.project(entity.position);
    return place ? [{ entity, icon: part === camera ? "camera" : "light", x: place[0], y: place[1] }] : [];
  });
}

export function drawMarkers(pen: CanvasRenderingContext2D, markers: Marker[]): void {
  pen.lineWidth = 1.3;
  pen.lineCap = pen.lineJoin = "round";
  for (const { icon, x, y } of markers) {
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
