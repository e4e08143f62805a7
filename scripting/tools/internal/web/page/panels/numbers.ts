// The controls for numbers and for what is made of them.

import { dataTypes } from "../datatypes";
import { drag, element } from "../element";
import type { Field, Json } from "../protocol";
import { clamp, degree, fromEuler, type Quat, toEuler, type Vec3 } from "../view/math";
import { type Commit, type Control, textControl } from "./control";

export type Limits = Pick<Field, "min" | "max" | "step">;

/** Shortens a number for display. What is stored changes only when the user edits it. */
function short(value: Json): string {
  if (typeof value !== "number" || Number.isInteger(value)) return String(value);
  return Math.abs(value) < 1e-9 ? "0" : String(Number(Math.abs(value) < 0.01 ? value.toPrecision(3) : value.toFixed(3)));
}

/** Text that is no number goes as it is: 64-bit integers and "Infinity" are strings, and the engine explains the rest. */
function parse(text: string, wide: boolean): Json {
  const trimmed = text.trim();
  return wide || trimmed === "" || !Number.isFinite(Number(trimmed)) ? trimmed : Number(trimmed);
}

export function numberControl(kind: string, limits: Limits, commit: Commit): Control {
  const { held, wide } = dataTypes[kind];
  const whole = held !== "float";
  const { min = held === "unsigned" ? 0 : -Infinity, max = Infinity } = limits;
  const box = textControl(short, (text) => commit(parse(text, wide)));
  box.root.inputMode = "decimal";
  box.root.classList.add("number");
  let current: Json = 0;
  const slide = (value: number): void => {
    box.show(value);
    commit(wide ? BigInt(value).toString() : value);
  };

  const ranged = Number.isFinite(max - min) && max > min;
  const step = limits.step ?? (whole ? 1 : ranged ? 10 ** Math.floor(Math.log10((max - min) / 50)) : 0.01);
  const slider = ranged ? element("input", { type: "range", min: String(min), max: String(max), step: String(step) }) : undefined;
  const fill = (): void => slider?.style.setProperty("--fill", `${(100 * (slider.valueAsNumber - min)) / (max - min)}%`);
  slider?.addEventListener("input", () => {
    fill();
    slide(whole ? Math.round(slider.valueAsNumber) : slider.valueAsNumber);
  });

  return {
    root: slider ? element("div", "ranged", slider, box.root) : box.root,
    show(value) {
      current = value;
      box.show(value);
      if (slider && !slider.matches(":active")) slider.value = String(value);
      fill();
    },
    scrub(start) {
      const from = Number(current);
      if (!(Math.abs(from) < Number.MAX_SAFE_INTEGER)) return;
      const perPixel = ranged ? (max - min) / 200 : Math.max(whole ? 0.2 : 0.02, Math.abs(from) / 200);
      start.preventDefault();
      drag(start, (event) => {
        const value = clamp(Math.round((from + (event.clientX - start.clientX) * perPixel) / step) * step, min, max);
        slide(whole ? Math.round(value) : Number(value.toPrecision(12)));
      });
    },
  };
}

export function vectorControl(size: number, commit: Commit): Control {
  let current: Json[] = [];
  const parts = Array.from({ length: size }, (_, i) =>
    numberControl("float64", {}, (value) => {
      current = current.with(i, value);
      commit(current);
    }),
  );
  const cell = (part: Control, i: number): HTMLElement =>
    element("label", "axis", element("span", { className: `scrub ${"xyzw"[i]}`, onpointerdown: part.scrub }, "XYZW"[i]), part.root);
  return {
    root: element("div", "vector", ...parts.map(cell)),
    show(value) {
      current = value as Json[];
      for (const [i, part] of parts.entries()) part.show(current[i]);
    },
  };
}

/** Files hold a quaternion, which two sets of angles give. The one with more zeros is likelier to be what was typed: 100, 0, 0 and not 80, 180, 180. */
function plainestAngles(quat: Quat): Vec3 {
  const [x, y, z] = toEuler(quat).map((angle) => angle / degree);
  const halfTurned = (angle: number): number => (angle > 0 ? angle - 180 : angle + 180);
  const [usual, other] = [[x, y, z], [halfTurned(-x), halfTurned(y), halfTurned(z)]].map((angles) => angles.map((angle) => Number(angle.toFixed(2))) as Vec3);
  const zeros = (angles: Vec3): number => angles.filter((angle) => angle === 0).length;
  return zeros(other) > zeros(usual) ? other : usual;
}

/** Shows a quaternion as three angles in degrees. */
export function rotationControl(commit: Commit): Control {
  let angles: Vec3 = [0, 0, 0];
  const quatOf = (degrees: Vec3): Quat => fromEuler(degrees.map((angle) => angle * degree) as Vec3);
  const vector = vectorControl(3, (value) => {
    const typed = value as Vec3;
    if (!typed.every(Number.isFinite)) return commit(value);
    angles = typed;
    commit(quatOf(angles));
  });
  return {
    root: vector.root,
    show(value) {
      const quat = (value as Json[]).map(Number) as Quat;
      // Many angles give one rotation. Those that the user typed stay for as long as they do.
      const same = quatOf(angles).every((part, i) => Math.abs(part - quat[i]) < 1e-9);
      if (!same) angles = plainestAngles(quat);
      vector.show(angles);
    },
  };
}

export function colorControl(commit: Commit): Control {
  let current: Json[] = [0, 0, 0, 1];
  const hex = (value: Json): string =>
    `#${(value as Json[]).slice(0, 3).map((part) => Math.round(clamp(Number(part) || 0, 0, 1) * 255).toString(16).padStart(2, "0")).join("")}`;
  const pick = (text: string): void => {
    const parts = /^#?(\w\w)(\w\w)(\w\w)$/.exec(text.trim())?.slice(1).map((digits) => Number((Number(`0x${digits}`) / 255).toFixed(3)));
    commit(parts?.every(Number.isFinite) ? [...parts, current[3]] : text);
  };
  const swatch = element("input", { type: "color", oninput: () => pick(swatch.value) });
  const code = textControl(hex, pick);
  const alpha = numberControl("float64", { min: 0 }, (value) => commit(current.with(3, value)));
  const opacity = element("label", { className: "axis", title: "Opacity" }, element("span", { className: "scrub", onpointerdown: alpha.scrub }, "A"), alpha.root);
  return {
    root: element("div", "color", swatch, code.root, opacity),
    show(value) {
      current = value as Json[];
      if (swatch.value !== hex(value)) swatch.value = hex(value);
      code.show(value);
      alpha.show(current[3]);
    },
  };
}
