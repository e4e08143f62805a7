import { Script, Weather, field } from "filbert";

export class Kite extends Script {
  @field lift = 2;

  onUpdate(dt: number): void {
    const { position } = this.transform;
    position.y += this.lift * Weather.windAt(position.y) * dt;
  }
}
