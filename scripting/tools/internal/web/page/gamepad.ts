/** In the order of the standard mapping. */
const buttons = "A B X Y LeftBumper RightBumper LeftTrigger RightTrigger Back Start LeftStick RightStick Up Down Left Right".split(" ");
const axes = ["LeftX", "LeftY", "RightX", "RightY"];

/** Reads the first gamepad whose layout the browser knows. The dead zone is input.json's, and the engine applies it. */
export class Gamepads {
  private readonly refused = new Set<string>();

  constructor(private readonly complain: (message: string) => void) {}

  /** Gives every control's value. Unless listening, they are all at rest. */
  read(listening: boolean): [name: string, value: number][] {
    const pad = listening ? this.find() : undefined;
    return [
      ...buttons.map((name, i): [string, number] => [`Gamepad${name}`, coarse(pad?.buttons[i]?.value ?? 0)]),
      ...axes.map((name, i): [string, number] => [`Gamepad${name}`, coarse((pad?.axes[i] ?? 0) * (name.endsWith("Y") ? -1 : 1))]),
    ];
  }

  /** With any other mapping, which number is which button is a guess, and a trigger at rest can read as a stick held over. */
  private find(): Gamepad | undefined {
    const pads = (navigator.getGamepads?.() ?? []).filter((pad): pad is Gamepad => pad?.connected === true);
    for (const { id, mapping } of pads) {
      if (mapping === "standard" || this.refused.has(id)) continue;
      this.refused.add(id);
      this.complain(`The gamepad “${id}” is not used, since this browser has no standard mapping for it. Try its XInput mode, or another browser.`);
    }
    return pads.find((pad) => pad.mapping === "standard");
  }
}

/** Rounds away a stick's jitter, which would fill a recording. */
function coarse(value: number): number {
  return Math.round(value * 64) / 64;
}
