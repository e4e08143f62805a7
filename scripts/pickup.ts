import { Color, type Entity, field, Script, Time } from "filbert";
import { sounds } from "./sounds";
import { burst } from "./spark";

/** Something to walk into. Its collider is a trigger, which reports overlaps and blocks nothing. */
export class Pickup extends Script {
  @field({ enum: ["nut", "berry", "prize"] }) kind = "nut";
  @field({ type: "int32", tooltip: "Acorns for a nut, health for a berry." }) amount = 1;
  @field({ type: "int32" }) points = 10;

  onUpdate(dt: number): void {
    this.transform.rotate(0, 2 * dt, 0);
    this.transform.position.y += Math.cos(Time.elapsed * 3) * 0.35 * dt;
  }

  onTriggerEnter(other: Entity): void {
    if (!other.hasTag("player")) return;
    // A message goes to one entity; an event goes to whoever listens.
    this.send(other, this.kind, this.amount);
    this.emit("scored", this.points);
    this.emit(this.kind);
    sounds.pickup();
    burst(this.transform.worldPosition, this.entity.mesh?.color ?? Color.white, this.kind === "prize" ? 30 : 4);
    this.destroy();
  }
}
