import { Audio, Color, Draw, field, Input, Maze, Scene, Script, UI } from "filbert";
import { Fox, placeOf, Squirrel } from "./walkers";

const gold = Color.hex("#ffd166");
const shade = Color.hex("#0d1020").withAlpha(0.85);
const pieces = { ".": "nut.prefab.json", S: "squirrel.prefab.json", F: "fox.prefab.json" };

export class Nut extends Script {}

export class Game extends Script {
  @field score = 0;
  private headline = "Nut Maze";

  onUpdate(): void {
    const [squirrel] = Scene.scripts(Squirrel);
    if (squirrel) this.referee(squirrel);
    else if (UI.button("Play", 0.4, 0.56, 0.2, 0.1, { size: 32 }) || Input.pressed("Start")) this.begin();
  }

  onRender(): void {
    Draw.image("sheet.png", 0.01, 0, 0.05, 0.08, { columns: 3, frame: 2, pixelArt: true });
    Draw.text(`${this.score}`, 0.06, 0.015, { size: 36, color: gold });
    if (Scene.scripts(Squirrel).length > 0) return;
    Draw.rect(0.22, 0.24, 0.56, 0.48, shade);
    Draw.text(this.headline, 0.5, 0.28, { size: 64, color: gold, align: "center" });
    Draw.text("Gather the nuts and dodge the fox. Click a tile or use the arrow keys. Edit game.ts while you play.", 0.5, 0.41, { align: "center", width: 0.5 });
  }

  private begin(): void {
    this.score = 0;
    for (const [mark, prefab] of Object.entries(pieces)) {
      Maze.level().each(mark, (tile) => void Scene.instantiate(prefab, { position: placeOf(tile) }));
    }
  }

  private referee(squirrel: Squirrel): void {
    const touches = (other: Script): boolean => other.transform.position.distance(squirrel.transform.position) < 0.6;
    const nuts = Scene.scripts(Nut);
    for (const nut of nuts.filter(touches)) {
      nut.entity.destroy();
      this.score++;
      Audio.tone(660, 0.12, { to: 990, volume: 0.3 });
    }
    if (nuts.length === 0) this.end("You win!", 880);
    else if (Scene.scripts(Fox).some(touches)) this.end("Caught!", 110);
  }

  private end(headline: string, note: number): void {
    this.headline = headline;
    Audio.tone(440, 0.6, { to: note, wave: "triangle" });
    for (const piece of [...Scene.scripts(Nut), ...Scene.scripts(Squirrel), ...Scene.scripts(Fox)]) piece.entity.destroy();
  }
}
