import { Color, Entity, field, Input, Script, Vec3 } from "filbert";

enum Wood {
  Oak,
  Pine,
}

export class Crate extends Script {
  @field({ min: 0, max: 10 }) weight = 1;
  @field({ type: "int32" }) nails = 4;
  @field({ type: "int64" }) serial = 1n;
  @field sealed = false;
  @field({ enum: Wood }) wood = Wood.Oak;
  @field paint = new Color(1, 1, 1, 1);
  @field({ type: Entity }) owner: Entity | null = null;
  @field({ type: [Vec3] }) route: Vec3[] = [];
  @field lid = { hinges: 2 };
  pushed = false;

  onUpdate(): void {
    this.pushed = Input.held("push");
  }
}
