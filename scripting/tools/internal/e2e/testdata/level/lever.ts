import { button, field, Script, Vec3 } from "filbert";

export class Door extends Script {}

export class Portcullis extends Door {}

export class Handle {
  @field({ group: "Grip" }) width = 2;
}

export class Lever extends Script {
  @field force = 1;
  @field({ type: "float64" }) delay: number | null = null;
  @field({ type: Door }) door: Door | null = null;
  @field({ type: "prefab" }) spark = "";
  @field({ group: "Movement", min: 0, max: 10 }) speed = 2;
  @field({ group: "Movement", type: Vec3 }) pivot: Vec3 | null = null;
  @field handle = new Handle();
  pulls = 0;

  @button({ label: "Pull it" })
  pull(): void {
    this.pulls++;
  }

  @button({ group: "Debug" })
  snap(): void {
    throw new Error("the lever has snapped");
  }
}
