// Start here. Run the game, change a number in any file and save: play carries on with the new code.

import { type Entity, field, Input, Save, Scene, Script } from "filbert";
import { sounds } from "./sounds";

export enum Phase {
  Ready,
  Fighting,
  Cleared,
  Won,
  Lost,
}

/** The rules. Other scripts emit what happened, and this one decides what it means. */
export class Game extends Script {
  // A @field shows in the inspector, and is stored in scenes and saved games.
  @field({ type: "int32" }) score = 0;
  @field({ type: "int32" }) best = 0;
  @field({ enum: Phase }) phase = Phase.Ready;
  @field({ type: "entity", tooltip: "Opens when the last wave is beaten." }) door: Entity | null = null;
  @field({ min: 0, max: 300, tooltip: "Each second left of these is worth 10 points." }) parSeconds = 120;
  @field({ tooltip: "Seconds since the first wave." }) clock = 0;

  get over(): boolean {
    return this.phase === Phase.Won || this.phase === Phase.Lost;
  }

  onCreate(): void {
    this.best = Save.read("best", 0);
    // A listener may be a method or a closure. Either gets its new code when you save.
    this.on("scored", this.addPoints);
    this.on("cleared", this.openDoor);
    this.on("prize", () => {
      this.addPoints(10 * Math.max(0, Math.round(this.parSeconds - this.clock)));
      this.finish(Phase.Won, sounds.victory);
    });
    this.on("died", () => this.finish(Phase.Lost, sounds.defeat));
  }

  onUpdate(dt: number): void {
    if (this.phase === Phase.Fighting || this.phase === Phase.Cleared) this.clock += dt;
    if (this.over && Input.pressed("Restart")) Scene.load(Scene.path);
  }

  private addPoints(points: number): void {
    if (this.over) return;
    this.score += points;
    if (this.phase === Phase.Ready) {
      this.phase = Phase.Fighting;
      this.emit("begin");
    }
  }

  private openDoor(): void {
    if (this.over) return;
    this.phase = Phase.Cleared;
    this.door?.send("open");
  }

  private finish(phase: Phase, tune: (player: Script) => Promise<void>): void {
    if (this.over) return;
    this.phase = phase;
    tune(this);
    if (this.score > this.best) {
      this.best = this.score;
      Save.write("best", this.best);
    }
  }
}
