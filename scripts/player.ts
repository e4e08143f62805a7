import { Color, type Entity, field, Input, type NativeBehavior, Physics, Quat, Scene, Script, Time, Vec3 } from "filbert";
import { sounds } from "./sounds";
import { burst } from "./spark";

/** Walking and jumping are the work of CharacterMover, a Go behaviour on the same entity. This adds the rest. */
export class Player extends Script {
  @field({ type: "int32", min: 1, max: 10 }) maxHealth = 5;
  @field({ type: "int32", min: 0, max: 10 }) health = 5;
  @field({ type: "int32", min: 0, max: 30 }) acorns = 3;
  @field({ min: 0.05, max: 1, tooltip: "Seconds between throws." }) throwDelay = 0.28;
  @field({ min: 0, max: 20, tooltip: "Upward speed after landing on a beetle." }) bounce = 10;
  @field({ min: 1, max: 60, tooltip: "Seconds without input until the player plays dead." }) patience = 3;
  @field({ type: "prefab" }) acorn = "prefabs/acorn.prefab.json";
  @field({ type: "entity", tooltip: "The part that turns and blinks." }) model: Entity | null = null;

  // Private state is not stored in files, but it does survive a reload.
  private facing = Vec3.forward;
  private nextThrow = 0;
  private safeUntil = 0;
  private combo = 0;
  private idleSeconds = 0;

  /** Beetles leave a player who keeps still alone, so there is time to go and edit a script. */
  get playingDead(): boolean {
    return this.idleSeconds >= this.patience;
  }

  private get mover(): NativeBehavior {
    const mover = this.entity.getScript("CharacterMover");
    if (!mover) throw new Error("Player needs a CharacterMover on its entity");
    return mover;
  }

  onUpdate(dt: number): void {
    const heading = new Vec3(Input.axis("MoveX"), 0, -Input.axis("MoveY"));
    if (heading.length() > 0) this.facing = heading.normalize();
    const busy = heading.length() > 0 || Input.held("Jump") || Input.held("Throw");
    this.idleSeconds = busy ? 0 : this.idleSeconds + dt;
    if (this.mover.grounded) {
      this.combo = 0;
      if (Input.pressed("Jump")) sounds.jump();
    }
    if (Input.held("Throw") && Time.elapsed >= this.nextThrow) this.throwAcorn();

    for (const beetle of Physics.overlapSphere(this.transform.position, 0.65, { layers: "beetle" })) this.meet(beetle);
    this.animate(dt, heading.length());
  }

  /** Pickups send these. */
  onMessage(name: string, amount: number): void {
    if (name === "nut") this.acorns += amount;
    if (name === "berry") this.health = Math.min(this.maxHealth, this.health + amount);
  }

  private throwAcorn(): void {
    this.nextThrow = Time.elapsed + this.throwDelay;
    if (this.acorns === 0) {
      sounds.empty();
      return;
    }
    this.acorns--;
    const position = this.transform.position;
    const [nearest] = Scene.tagged("beetle")
      .map((beetle) => beetle.transform.position.sub(position))
      .filter((offset) => offset.length() < 9)
      .sort((a, b) => a.length() - b.length());
    Scene.instantiate(this.acorn, { position, rotation: Quat.lookRotation(nearest ?? this.facing) });
    sounds.toss();
  }

  private meet(beetle: Entity): void {
    const rise = Number(this.mover.rise);
    const above = this.transform.position.y > beetle.transform.position.y + 0.25;
    if (above && rise < 0) {
      // Each stomp before touching the ground is worth more than the last.
      this.combo++;
      this.mover.rise = this.bounce;
      this.send(beetle, "hit", { damage: 2, bonus: this.combo + 1 });
      sounds.stomp(this.combo);
    } else if (!above && !this.playingDead && Time.elapsed >= this.safeUntil) {
      this.hurt();
    }
  }

  private hurt(): void {
    if (this.health === 0) return;
    this.health--;
    this.safeUntil = Time.elapsed + 1.5;
    sounds.hurt();
    burst(this.transform.position, Color.hex("#ff9d45"), this.health > 0 ? 6 : 20);
    this.emit("shake", 0.5);
    if (this.health === 0) {
      this.entity.active = false;
      this.emit("died");
    }
  }

  private animate(dt: number, pace: number): void {
    if (!this.model) return;
    const { transform } = this.model;
    transform.rotation = transform.rotation.slerp(Quat.lookRotation(this.facing), Math.min(1, 14 * dt));
    transform.position.y = Math.abs(Math.sin(Time.elapsed * 13)) * 0.12 * Math.min(1, pace);
    this.model.active = Time.elapsed >= this.safeUntil || Time.step % 10 < 6;
  }
}
