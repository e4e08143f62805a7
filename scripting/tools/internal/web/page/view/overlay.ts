// What is drawn flat over the 3D picture.

import { type IconName, outlines } from "../icons";
import type { Rgba } from "../protocol";
import { type Drawing, type Entity, Figure, type World } from "../world";
import type { Eye } from "./eye";

/** A camera or a light, which has no shape to see or to click. */
export interface Marker {
  entity: Entity;
  icon: IconName;
  x: number;
  y: number;
}

export const markerRadius = 13;
/** Text sizes are in pixels of a viewport this high. */
const referenceHeight = 720;

function css([r, g, b, a]: Rgba): string {
  return `rgb(${r * 255} ${g * 255} ${b * 255} / ${a})`;
}

export function drawScreenFigures(pen: CanvasRenderingContext2D, drawings: Drawing[], { width, height }: Eye): void {
  pen.textBaseline = "top";
  for (const { figure, a, b, color, align, text } of drawings) {
    if (figure !== Figure.Rect && figure !== Figure.Text) continue;
    pen.fillStyle = css(color);
    if (figure === Figure.Rect) {
      pen.fillRect(a[0] * width, a[1] * height, b[0] * width, b[1] * height);
      continue;
    }
    const size = (b[0] * height) / referenceHeight;
    pen.save();
    pen.font = `600 ${size}px Inter, system-ui, sans-serif`;
    pen.textAlign = align;
    pen.shadowColor = "rgb(0 0 0 / 0.55)";
    pen.shadowOffsetY = Math.max(1, size / 16);
    for (const [row, line] of text.split("\n").entries()) pen.fillText(line, a[0] * width, a[1] * height + row * size * 1.25);
    pen.restore();
  }
}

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
