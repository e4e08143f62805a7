import type { Editor } from "./editor";
import { takesText } from "./element";

const mouseButtons = ["MouseLeft", "MouseRight", "MouseMiddle"]; // in the bit order of PointerEvent.buttons
/** In the order of the standard gamepad mapping. */
const padButtons = "A B X Y LeftBumper RightBumper LeftTrigger RightTrigger Back Start LeftStick RightStick Up Down Left Right".split(" ");
const padAxes = ["LeftX", "LeftY", "RightX", "RightY"];
const deadZone = 0.15;

/** Sends the keyboard, the mouse and a gamepad to the game. */
export class GameInput {
  private readonly held = new Map<string, number>();
  private pointer?: [number, number, number];
  /** Whether the mouse has gone down on the game since the last release. */
  private pressing = false;

  /** ownsPointer says whether a pointer event on the surface is for the game. */
  constructor(
    private readonly editor: Editor,
    surface: HTMLElement,
    ownsPointer: (event: PointerEvent) => boolean,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => {
      // macOS reports no release for a key that goes up while Command is down.
      if (event.key === "Meta") this.release();
      else this.set(event.code, 0);
    });
    addEventListener("blur", () => this.release());
    addEventListener("focusin", (event) => takesText(event.target) && this.release());
    document.addEventListener("visibilitychange", () => this.release());

    const point = (event: PointerEvent): void => {
      const owned = ownsPointer(event);
      if (owned) {
        const box = surface.getBoundingClientRect();
        this.pointer = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height, box.width / box.height];
        if (event.type === "pointerdown") {
          surface.setPointerCapture(event.pointerId);
          this.pressing = true;
        }
      }
      // A drag that began on a panel is not a press.
      const buttons = owned && this.pressing && surface.hasPointerCapture(event.pointerId) ? event.buttons : 0;
      if (event.button >= 0) this.sendPointer();
      for (const [bit, name] of mouseButtons.entries()) this.set(name, (buttons >> bit) & 1);
    };
    for (const type of ["pointerdown", "pointermove", "pointerup"] as const) surface.addEventListener(type, point);
    surface.addEventListener("pointercancel", () => this.release());
  }

  /** Called once a frame, so that a fast mouse sends no more than the game can use. */
  poll(): void {
    this.sendPointer();
    const pad = document.hasFocus() && this.editor.feedsInput ? navigator.getGamepads?.().find((found) => found?.connected) : undefined;
    for (const [i, name] of padButtons.entries()) this.set(`Gamepad${name}`, coarse(pad?.buttons[i]?.value ?? 0));
    for (const [i, name] of padAxes.entries()) {
      const tilt = (pad?.axes[i] ?? 0) * (name.endsWith("Y") ? -1 : 1);
      this.set(`Gamepad${name}`, coarse((Math.sign(tilt) * Math.max(0, Math.abs(tilt) - deadZone)) / (1 - deadZone)));
    }
  }

  /** Lets go of everything, which clicks nothing. */
  release(): void {
    if (this.held.size > 0) this.editor.connection.tell({ do: "letGo" });
    this.held.clear();
    this.pressing = false;
  }

  private press(event: KeyboardEvent): void {
    if (!this.editor.feedsInput || event.defaultPrevented || event.metaKey || !event.code || takesText(event.target)) return;
    this.set(event.code, 1);
    // The browser keeps its own shortcuts, and a focused control its keys.
    const unclaimed = event.target === document.body || event.target instanceof HTMLCanvasElement;
    if (unclaimed && !event.ctrlKey && !event.altKey && !/^(Tab|F\d+)$/.test(event.code)) event.preventDefault();
  }

  private set(name: string, value: number): void {
    if ((this.held.get(name) ?? 0) === value) return;
    if (value === 0) this.held.delete(name);
    else this.held.set(name, value);
    this.editor.connection.tell({ do: "control", name, value });
  }

  private sendPointer(): void {
    if (this.pointer) this.editor.connection.tell({ do: "pointer", value: this.pointer });
    this.pointer = undefined;
  }
}

/** Rounds away a stick's jitter, which would fill a recording. */
function coarse(value: number): number {
  return Math.round(value * 64) / 64;
}
