import { Script, field } from "filbert";

export class Door extends Script {
  @field open = false;
}

export class Hero extends Script {
  @field speed = 1;
  @field total = 0;
  @field({ type: "prefab" }) shot = "";
  @field({ type: Door }) door: Door | null = null;

  onUpdate(): void {
    this.total += this.speed;
  }
}
