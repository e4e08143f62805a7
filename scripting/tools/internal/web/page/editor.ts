import type { Connection } from "./connection";
import { recall, remember } from "./memory";
import type { Catalog, Status } from "./protocol";
import { type Entity, World } from "./world";

/** What the panels share: the world, the newest status and the selection. */
export class Editor {
  readonly world = new World();
  status?: Status;
  catalog: Catalog = {};
  /** The selected entity's key, which unlike its id lasts through Play, Stop and rewind. */
  selection = recall("selection");
  private readonly watchers: (() => void)[] = [];

  constructor(readonly connection: Connection) {}

  get selected(): Entity | undefined {
    return this.world.byKey.get(this.selection);
  }

  get running(): boolean {
    return this.status?.playing === true && !this.status.paused;
  }

  /** Whether the game is played in this page, and not in a window of its own. */
  get feedsInput(): boolean {
    return this.status?.playing === true && !this.status.attached;
  }

  /** Asks for the scripts and files as they are now, and for the entities that have some script. */
  async freshCatalog(script?: string): Promise<Catalog> {
    await this.connection.ask({ do: "catalog", part: script });
    return this.catalog;
  }

  select(key: string): void {
    this.selection = key;
    remember("selection", key);
    this.world.stale = true;
    this.connection.tell({ do: "select", entity: key });
    for (const watcher of this.watchers) watcher();
  }

  onSelect(watcher: () => void): void {
    this.watchers.push(watcher);
  }
}
