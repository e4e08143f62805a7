import { field, Scene, Script } from "filbert";
import { Game } from "./game";
import { Player } from "./player";

const ground = -4;

export class Nut extends Script {
  @field({ min: 0, max: 20, tooltip: "Units a second." }) speed = 4;

  onUpdate(dt: number): void {
    const [game] = Scene.scripts(Game);
    const [player] = Scene.scripts(Player);
    const { position } = this.transform;
    position.y -= this.speed * dt;

    const caught = position.distance(player.transform.position) < 1.2;
    if (game.playing && !caught && position.y > ground) return;
    this.entity.destroy();
    if (!game.playing) return;
    if (caught) game.catchAt(position.clone());
    else game.lives--;
  }
}
