import { type Entity, field, Script, Time, Vec3 } from "filbert";

/** Trails its target, and shakes when asked. */
export class FollowCamera extends Script {
  @field({ type: "entity" }) target: Entity | null = null;
  @field offset = new Vec3(0, 14, 13.5);
  @field({ min: 0.5, max: 20, tooltip: "How quickly it catches up." }) stiffness = 4;

  private focus = Vec3.zero;
  private shake = 0;

  onStart(): void {
    this.focus = this.wanted();
    this.on("shake", (amount: number) => {
      this.shake = Math.max(this.shake, amount);
    });
  }

  /** Late, so that it sees where the target ended the step. */
  onLateUpdate(dt: number): void {
    this.focus = this.focus.lerp(this.wanted(), Math.min(1, this.stiffness * dt));
    this.shake = Math.max(0, this.shake - 1.5 * dt);
    this.transform.position = this.focus.add(this.offset);
    this.transform.lookAt(this.focus);
    this.transform.translate(Math.sin(Time.elapsed * 53) * this.shake * 0.4, Math.cos(Time.elapsed * 41) * this.shake * 0.4, 0);
  }

  /** Only part of the way to the target, so that most of the arena stays in view. */
  private wanted(): Vec3 {
    const { x, z } = this.target?.transform.position ?? Vec3.zero;
    return new Vec3(x * 0.55, 0, z * 0.7 - 2.5);
  }
}
