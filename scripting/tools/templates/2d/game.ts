import { Audio, Color, Draw, field, Input, Random, Scene, Script, Time, UI, Vec3 } from "filbert";
import { edge } from "./player";

const gold = Color.hex("#ffd166");
const shade = Color.hex("#0d1020").withAlpha(0.7);
const fullLives = 3;

/** The title, the score and the falling nuts. Places on the screen run from 0 to 1, from the top left. */
export class Game extends Script {
  @field({ min: 0.1, max: 5, tooltip: "Seconds from one nut to the next." }) interval = 1.2;
  @field score = 0;
  @field lives = 0;

  private lastCatch = { place: new Vec3(), showUntil: 0 };

  get playing(): boolean {
    return this.lives > 0;
  }

  onStart(): void {
    this.every(() => this.interval, this.dropNut);
  }

  onUpdate(): void {
    if (this.playing) return;
    if (UI.button("Play", 0.4, 0.54, 0.2, 0.09, { size: 32 }) || Input.pressed("Start")) {
      this.score = 0;
      this.lives = fullLives;
    }
  }

  dropNut(): void {
    if (this.playing) Scene.instantiate("nut.prefab.json", { position: new Vec3(Random.range(-edge, edge), 6, 0) });
  }

  catchAt(place: Vec3): void {
    this.score++;
    this.lastCatch = { place, showUntil: Time.elapsed + 0.5 };
    Audio.tone(660, 0.12, { to: 990, volume: 0.3 });
  }

  onRender(): void {
    Draw.text(`Score ${this.score}`, 0.02, 0.03, { size: 36 });
    if (this.playing) this.drawPlay();
    else this.drawTitle();
  }

  private drawTitle(): void {
    Draw.rect(0.18, 0.16, 0.64, 0.52, shade);
    Draw.text("Nut Drop", 0.5, 0.21, { size: 64, color: gold, align: "center" });
    const help = "Catch the nuts with A and D. Change this text in game.ts, or paint over an image, and save.";
    Draw.text(help, 0.5, 0.35, { align: "center", width: 0.58 });
  }

  private drawPlay(): void {
    for (let i = 0; i < fullLives; i++) {
      Draw.image("images/heart.png", 0.83 + i * 0.05, 0.03, 0.045, 0.06, { columns: 2, frame: i < this.lives ? 0 : 1, pixelArt: true });
    }
    const spot = Scene.find("Camera")?.camera?.worldToScreen(this.lastCatch.place);
    if (spot && Time.elapsed < this.lastCatch.showUntil) Draw.text("+1", spot.x, spot.y - 0.1, { size: 32, color: gold, align: "center" });
  }
}
