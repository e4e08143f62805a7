import { Color, Draw, field, Scene, Script, Time } from "filbert";
import { Game, Phase } from "./game";
import { Player } from "./player";
import { Waves } from "./waves";

const gold = Color.hex("#ffd166");
const red = Color.hex("#ff5d73");
const pale = Color.hex("#d9e2f2");
const shade = Color.hex("#0d1020");

/** Everything that is written on the screen. Places run from 0 to 1, from the top left. */
export class Hud extends Script {
  @field title = "Nut Run";

  private news = "";
  private newsUntil = 0;

  onCreate(): void {
    this.on("announce", (news: string) => {
      this.news = news;
      this.newsUntil = Time.elapsed + 1.8;
    });
  }

  /** Runs once for each frame that is shown. It may read the world, but not change it. */
  onRender(): void {
    const game = this.entity.getScript(Game);
    const waves = this.entity.getScript(Waves);
    const [player] = Scene.scripts(Player);
    if (!game || !waves || !player) return;

    for (const left of [0.01, 0.76]) Draw.rect(left, 0.015, 0.23, 0.12, shade.withAlpha(0.7));
    Draw.text(`Score ${game.score}`, 0.025, 0.03, { size: 36, color: gold });
    Draw.text(`Best ${game.best}`, 0.025, 0.09, { size: 20, color: pale });
    const hearts = "♥".repeat(Math.max(0, player.health)).padEnd(player.maxHealth, "♡");
    Draw.text(hearts, 0.975, 0.03, { size: 36, color: red, align: "right" });
    Draw.text(`Acorns ${player.acorns}`, 0.975, 0.09, { size: 20, color: player.acorns > 0 ? pale : red, align: "right" });

    if (game.over) {
      const record = game.score > 0 && game.score === game.best ? ", your best yet" : "";
      banner(0.36, game.phase === Phase.Won ? "The golden filbert is yours" : "The beetles win", `${game.score} points${record}. Press R or Start to play again.`);
    } else if (game.phase === Phase.Ready) {
      banner(0.8, this.title, "Take a nut to begin.  WASD moves, Space jumps, J or a click throws.  Land on beetles!");
    } else {
      const goal = game.phase === Phase.Cleared ? "Take the golden filbert" : `Wave ${waves.wave} of ${waves.plan.length}`;
      Draw.text(goal, 0.5, 0.94, { size: 24, color: pale, align: "center" });
      if (player.playingDead) Draw.text("Playing dead: you are safe until you move. Edit a script and save it.", 0.5, 0.89, { size: 20, color: gold, align: "center" });
      const fade = Math.min(1, 2 * (this.newsUntil - Time.elapsed));
      if (fade > 0) Draw.text(this.news, 0.5, 0.2, { size: 52, color: gold.withAlpha(fade), align: "center" });
    }
  }
}

function banner(top: number, heading: string, detail: string): void {
  Draw.rect(0, top, 1, 0.16, shade.withAlpha(0.7));
  Draw.text(heading, 0.5, top + 0.025, { size: 44, color: gold, align: "center" });
  Draw.text(detail, 0.5, top + 0.105, { size: 20, color: pale, align: "center" });
}
