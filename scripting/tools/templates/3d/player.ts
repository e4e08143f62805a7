import { Draw, field, Input, Script, Vec3 } from "filbert";

export class Player extends Script {
  @field({ min: 0, max: 20, tooltip: "Metres a second." }) speed = 5;

  onUpdate(dt: number): void {
    const heading = new Vec3(Input.axis("MoveX"), 0, -Input.axis("MoveY")).clampLength(1);
    this.transform.translate(heading.scale(this.speed * dt));
  }

  onRender(): void {
    Draw.text("WASD moves. Change this text in player.ts, and save.", 0.5, 0.88, { align: "center", width: 0.9 });
  }
}
