import type { Editor } from "./editor";
import { takesText } from "./element";
import type { Gamepads } from "./gamepad";

const mouseButtons = ["MouseLeft", "MouseRight", "MouseMiddle"]; // in the bit order of PointerEvent.buttons
const isApple = /Mac|iP/.test(navigator.platform);

/** Sends the keyboard, the mouse and a gamepad to the game. */
export class GameInput {
  private readonly held = new Map<string, number>();
  private pointer?: [number, number, number];
  /** Whether the mouse has gone down on the game since the last release. */
  private pressing = false;

  /** ownsPointer says whether a pointer event on the surface is for the game. */
  constructor(
    private readonly editor: Editor,
    private readonly gamepads: Gamepads,
    surface: HTMLElement,
    ownsPointer: (event: PointerEvent) => boolean,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => {
      // macOS reports no release for a key that goes up while Command is down.
      if (event.key === "Meta" && isApple) this.release();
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
    for (const [name, value] of this.gamepads.read(document.hasFocus() && this.editor.feedsInput)) this.set(name, value);
  }

  /** Lets go of everything, which clicks nothing. */
  release(): void {
    if (this.held.size > 0) this.editor.connection.tell({ do: "letGo" });
    this.held.clear();
    this.pressing = false;
  }

  private press(event: KeyboardEvent): void {
    if (!this.editor.feedsInput || event.defaultPrevented || !event.code || takesText(event.target)) return;
    this.set(event.code, 1);
    // The browser keeps its own shortcuts, and a focused control its keys.
    const unclaimed = document.activeElement === document.body || document.activeElement instanceof HTMLCanvasElement;
    if (unclaimed && !event.ctrlKey && !event.altKey && !event.metaKey && !/^(Tab|F\d+)$/.test(event.code)) event.preventDefault();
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
