import { Color, field, Physics, Quat, Random, Scene, Script, Time, Vec3 } from "filbert";
import { Player } from "./player";
import { sounds } from "./sounds";
import { burst } from "./spark";

export interface Blow {
  damage: number;
  /** Multiplies the points, if the blow is the last. */
  bonus: number;
}

/** An enemy. Each kind is a prefab that gives this one script other values. */
export class Beetle extends Script {
  @field({ type: "int32", min: 1, max: 20 }) health = 1;
  @field({ min: 0.5, max: 10 }) speed = 2.6;
  @field({ min: 1, max: 20 }) chargeSpeed = 8.5;
  @field({ min: 0, max: 20, tooltip: "How near the player must be to be charged." }) sight = 6;
  @field({ min: 0, max: 2, tooltip: "Seconds of warning before a charge." }) warning = 0.55;
  @field({ type: "int32" }) points = 50;
  @field({ type: "prefab" }) drop = "prefabs/nut.prefab.json";

  onStart(): void {
    this.start(this.patrol);
  }

  /** A coroutine reads from top to bottom, over many steps. It ends with its script. Edit it, and it carries on in the new code. */
  private async patrol(): Promise<void> {
    while (true) {
      const near = Scene.driven?.transform.position ?? Vec3.zero;
      const spot = near.add(new Vec3(Random.range(-6, 6), 0, Random.range(-6, 6)));
      await this.run(spot, this.speed, Random.range(1, 2), () => this.prey() !== null);

      const prey = this.prey();
      if (prey) await this.charge(prey);
      else await this.wait(Random.range(0.1, 0.5));
    }
  }

  private async charge(spot: Vec3): Promise<void> {
    this.face(spot);
    this.glow(0.9);
    sounds.hiss();
    await this.wait(this.warning);
    await this.run(spot, this.chargeSpeed, 0.9);
    this.glow(0);
    await this.wait(0.9); // out of breath, and easy to land on
  }

  private async run(towards: Vec3, speed: number, seconds: number, stop?: () => boolean): Promise<void> {
    this.face(towards);
    const end = Time.elapsed + seconds;
    while (Time.elapsed < end && !stop?.()) {
      Physics.moveCharacter(this.entity, this.transform.forward.scale(speed * Time.delta).addScaled(Vec3.down, Time.delta));
      await this.nextStep();
    }
  }

  onMessage(name: string, blow: Blow): void {
    if (name !== "hit") return;
    const position = this.transform.position.clone();
    this.health -= blow.damage;
    burst(position, this.entity.mesh?.color ?? Color.white, this.health > 0 ? 3 : 8);
    sounds.crack();
    if (this.health > 0) return;
    this.emit("scored", this.points * blow.bonus);
    if (blow.bonus > 2) this.emit("announce", `Combo ×${blow.bonus - 1}`);
    this.emit("shake", 0.15);
    if (this.drop) Scene.instantiate(this.drop, { position: new Vec3(position.x, 0.6, position.z) });
    this.destroy();
  }

  /** Where the player is, if within sight. */
  private prey(): Vec3 | null {
    const player = Scene.driven;
    if (!player?.active || player.getScript(Player)?.playingDead) return null;
    if (player.transform.position.distance(this.transform.position) > this.sight) return null;
    return player.transform.position.clone();
  }

  private face(spot: Vec3): void {
    const { x, z } = spot.sub(this.transform.position);
    this.transform.rotation = Quat.fromEuler(0, Math.atan2(-x, -z), 0);
  }

  private glow(amount: number): void {
    if (this.entity.mesh) this.entity.mesh.emissive = amount;
  }
}
