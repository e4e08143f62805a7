import { field, Input, Script, Time } from "filbert";

/** How far from the middle the game reaches, either way. */
export const edge = 5;

export class Player extends Script {
  @field({ min: 0, max: 20, tooltip: "Units a second. The view is 10 high." }) speed = 9;

  onUpdate(dt: number): void {
    const heading = Input.axis("MoveX");
    const { position } = this.transform;
    position.x = Math.max(-edge, Math.min(edge, position.x + heading * this.speed * dt));

    const { sprite } = this.entity;
    if (!sprite) return;
    // The sheet's first frame stands still, and the other two run.
    sprite.frame = heading === 0 ? 0 : 1 + (Math.floor(Time.elapsed * 10) % 2);
    if (heading !== 0) sprite.flipX = heading < 0;
  }
}
