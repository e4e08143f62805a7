// The rectangles, texts and images that scripts draw on the screen.

import type { Rgba } from "../protocol";
import { type Cutout, type Drawing, Figure } from "../world";
import type { Eye } from "./eye";
import type { Images } from "./images";

/** Text sizes are in pixels of a viewport this high. */
const referenceHeight = 720;
const lineHeight = 1.25;
const words = new Intl.Segmenter(undefined, { granularity: "word" });
const letters = new Intl.Segmenter();
/** Holds one frame while it is cut out and tinted. */
const scratch = new OffscreenCanvas(1, 1);

type Box = [x: number, y: number, width: number, height: number];

function css([r, g, b, a]: Rgba): string {
  return `rgb(${r * 255} ${g * 255} ${b * 255} / ${a})`;
}

export function drawScreenFigures(pen: CanvasRenderingContext2D, drawings: Drawing[], { width, height }: Eye, images: Images): void {
  for (const drawing of drawings) {
    const { figure, a, b, cutout } = drawing;
    if (figure !== Figure.Rect && figure !== Figure.Text && !cutout) continue;
    const box: Box = [a[0] * width, a[1] * height, b[0] * width, b[1] * height];
    pen.save();
    pen.fillStyle = css(drawing.color);
    if (cutout) drawImage(pen, drawing, cutout, box, images.get(cutout.path));
    else if (figure === Figure.Text) drawText(pen, drawing, box, (b[2] * height) / referenceHeight);
    else pen.fillRect(...box);
    pen.restore();
  }
}

function drawText(pen: CanvasRenderingContext2D, { text, align, shrink }: Drawing, [x, y, width]: Box, size: number): void {
  pen.font = `600 ${size}px Inter, system-ui, sans-serif`;
  pen.textBaseline = "top";
  pen.textAlign = align;
  pen.shadowColor = "rgb(0 0 0 / 0.55)";
  pen.shadowOffsetY = Math.max(1, size / 16);
  const fits = (line: string): boolean => pen.measureText(line.trimEnd()).width <= width;
  const lines = text.split("\n").flatMap((paragraph) => (width > 0 && !shrink ? wrap(paragraph, fits) : paragraph));
  const widest = shrink ? lines.reduce((most, line) => Math.max(most, pen.measureText(line).width), 0) : 0;
  const zoom = widest > width ? width / widest : 1;
  const height = size * (1 + (lines.length - 1) * lineHeight);
  pen.translate(x, y + (height * (1 - zoom)) / 2);
  pen.scale(zoom, zoom);
  for (const [row, line] of lines.entries()) pen.fillText(line, 0, row * size * lineHeight);
}

/** Breaks between words, and inside one that is too long for a line of its own. */
function wrap(paragraph: string, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of unbreakableParts(paragraph)) {
    for (const piece of fits(word) ? [word] : Array.from(letters.segment(word), ({ segment }) => segment)) {
      if (line !== "" && !fits(line + piece)) {
        lines.push(line.trimEnd());
        line = "";
      }
      line += piece;
    }
  }
  return [...lines, line.trimEnd()];
}

/** A part ends after a space, or before a word of a language that has no spaces. Punctuation stays with its word. */
function unbreakableParts(paragraph: string): string[] {
  const unspaced = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
  const parts = [""];
  for (const { segment } of words.segment(paragraph)) {
    if (parts[parts.length - 1].endsWith(" ") || unspaced.test(segment)) parts.push(segment);
    else parts[parts.length - 1] += segment;
  }
  return parts;
}

function drawImage(pen: CanvasRenderingContext2D, { color, stretch }: Drawing, cutout: Cutout, [x, y, width, height]: Box, bitmap: ImageBitmap | undefined): void {
  if (!bitmap) return;
  const frame = cutOut(bitmap, cutout, color);
  const zoom = Math.min(width / frame.width, height / frame.height);
  const [across, down] = stretch ? [width, height] : [frame.width * zoom, frame.height * zoom];
  pen.imageSmoothingEnabled = !cutout.pixelArt;
  pen.globalAlpha = color[3];
  pen.translate(x + width / 2, y + height / 2);
  pen.scale(Math.sign(cutout.to[0] - cutout.from[0]), Math.sign(cutout.to[1] - cutout.from[1]));
  pen.drawImage(frame, -across / 2, -down / 2, across, down);
}

/** Gives a frame by itself, so that smoothing cannot reach its neighbours on the sheet. It is good until the next call. */
function cutOut(bitmap: ImageBitmap, { from, to }: Cutout, [r, g, b]: Rgba): ImageBitmap | OffscreenCanvas {
  const sizes = [bitmap.width, bitmap.height];
  const [left, top] = sizes.map((size, i) => Math.round(Math.min(from[i], to[i]) * size));
  const [width, height] = sizes.map((size, i) => Math.max(1, Math.round(Math.abs(to[i] - from[i]) * size)));
  const tinted = r + g + b < 3;
  const pen = scratch.getContext("2d");
  if (!pen || (!tinted && width === bitmap.width && height === bitmap.height)) return bitmap;
  Object.assign(scratch, { width, height }); // which clears it
  pen.drawImage(bitmap, -left, -top);
  if (tinted) {
    pen.globalCompositeOperation = "multiply";
    pen.fillStyle = css([r, g, b, 1]);
    pen.fillRect(0, 0, width, height);
    pen.globalCompositeOperation = "destination-in"; // the fill has covered the clear pixels too
    pen.drawImage(bitmap, -left, -top);
  }
  return scratch;
}
