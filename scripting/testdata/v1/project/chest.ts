import { Assets, field, Input, Random, Save, Scene, Script, Time } from "filbert";

export class Chest extends Script {
  @field({ type: "int32" }) gold = 0;
  @field({ type: "int64" }) serial = 0n;
  @field label = "";
  @field luck = 0;

  onStart(): void {
    if (!this.restored) {
      this.label = Assets.text("label.txt").trim();
      this.gold += Save.read("bonus", 0);
    }
  }

  onUpdate(): void {
    if (Input.pressed("Open")) {
      Scene.instantiate("coin.prefab.json");
      this.luck = Random.value();
      console.log("opened at", Time.step);
    }
  }
}

export class Coin extends Script {
  @field worth = 1;
}
