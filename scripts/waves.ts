import { Color, field, Random, Scene, Script, Vec3 } from "filbert";
import { sounds } from "./sounds";
import { burst } from "./spark";

interface Wave {
  beetles: number;
  runners: number;
  stags: number;
}

/** Sends beetles out of the burrows, a wave at a time, and keeps a few nuts on the ground. */
export class Waves extends Script {
  // A field can be a list of records. The inspector shows it as one.
  @field({ type: [{ beetles: "int32", runners: "int32", stags: "int32" }] })
  plan: Wave[] = [
    { beetles: 5, runners: 0, stags: 0 },
    { beetles: 6, runners: 3, stags: 0 },
    { beetles: 6, runners: 4, stags: 1 },
    { beetles: 8, runners: 6, stags: 3 },
  ];
  @field({ min: 0.1, max: 3, tooltip: "Seconds between two beetles." }) gap = 1;
  @field({ type: "int32", tooltip: "The wave in progress, from 1." }) wave = 0;

  onCreate(): void {
    this.on("begin", () => this.start(this.sendWaves));
    this.every(4, this.dropNut);
    if (this.restored && this.wave > 0) this.start(this.sendWaves); // a saved game holds fields, not coroutines
  }

  /** Edit it in the middle of a wave, and it carries on from the same beetle. */
  private async sendWaves(): Promise<void> {
    while (true) {
      await this.until(() => Scene.tagged("beetle").length === 0);
      const next = this.plan[this.wave];
      if (!next) break;
      this.wave++;
      this.emit("announce", this.wave < this.plan.length ? `Wave ${this.wave}` : "Last wave");
      sounds.horn(this);
      await this.wait(2);
      for (const kind of Random.shuffle([...kindsIn(next)])) {
        this.hatch(kind);
        await this.wait(this.gap);
      }
    }
    this.emit("cleared");
  }

  private hatch(kind: string): void {
    const player = Scene.driven?.transform.position ?? Vec3.zero;
    const burrows = Scene.tagged("burrow").map((burrow) => burrow.transform.worldPosition);
    const fair = burrows.filter((spot) => spot.distance(player) > 5);
    const position = Random.pick(fair.length > 0 ? fair : burrows).add(new Vec3(0, kind === "stag" ? 0.9 : 0.55, 0));
    Scene.instantiate(`prefabs/${kind}.prefab.json`, { position });
    burst(position, Color.hex("#7a5a42"), 4);
  }

  private dropNut(): void {
    if (this.wave === 0 || Scene.tagged("nut").length >= 3) return;
    Scene.instantiate("prefabs/nut.prefab.json", { position: new Vec3(Random.range(-5, 5), 0.6, Random.range(-7, 7)) });
  }
}

/** Names the prefab of each beetle in a wave. */
function* kindsIn(wave: Wave): Generator<string> {
  for (let i = 0; i < wave.beetles; i++) yield "beetle";
  for (let i = 0; i < wave.runners; i++) yield "runner";
  for (let i = 0; i < wave.stags; i++) yield "stag";
}
