import { Bags, Nuts, Path, Script } from "filbert";

export class Squirrel extends Script {
  onStart(): void {
    Nuts.each((at) => this.start(this.fetch, at));
  }

  async fetch(at: { x: number; y: number }): Promise<void> {
    const path = await Path.find(at);
    Bags.open().add(`a nut, ${path.length} tiles away`);
  }
}
