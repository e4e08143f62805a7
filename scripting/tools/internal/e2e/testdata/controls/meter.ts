import { Draw, Input, Script } from "filbert";

export class Meter extends Script {
  private taps = 0;

  onUpdate(): void {
    if (Input.pressed("Tap")) this.taps++;
    Draw.text(`taps ${this.taps} tilt ${Input.axis("Tilt")}`, 0.1, 0.1);
  }
}
