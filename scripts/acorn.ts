import { field, Physics, Script } from "filbert";

/** What the player throws. */
export class Acorn extends Script {
  @field({ min: 1, max: 40 }) speed = 20;
  @field({ type: "int32", min: 1, max: 10 }) damage = 1;

  onStart(): void {
    this.after(0.7, this.destroy);
  }

  onUpdate(dt: number): void {
    // Sweeping the whole move means that no speed can carry it through a beetle.
    const { position, forward } = this.transform;
    const hit = Physics.sweepSphere(position, 0.25, forward, this.speed * dt, { layers: ["beetle", "default"] });
    if (hit) {
      this.send(hit.entity, "hit", { damage: this.damage, bonus: 1 });
      this.destroy();
    } else {
      this.transform.translate(forward.scale(this.speed * dt));
    }
  }
}
