import { Color, Draw, field, Input, Maze, Scene, Script, Vec3 } from "filbert";

export interface Tile {
  x: number;
  y: number;
}

export function placeOf(tile: Tile): Vec3 {
  return new Vec3(tile.x, tile.y, 0);
}

function tileAt(place: Vec3): Tile {
  return { x: Math.round(place.x), y: Math.round(place.y) };
}

/** Follows a route from tile to tile. */
abstract class Walker extends Script {
  protected route: Tile[] = [];

  get tile(): Tile {
    return tileAt(this.transform.position);
  }

  /** The search runs in Go while the game goes on, so the walker first finishes the step that it is taking. */
  protected async headFor(goal: Tile): Promise<void> {
    const from = this.route[0] ?? this.tile;
    this.route = [from];
    this.route = [from, ...(await Maze.level().path(from, goal))];
  }

  protected walk(distance: number): void {
    if (this.route.length === 0) return;
    const { position } = this.transform;
    const next = placeOf(this.route[0]);
    if (this.entity.sprite && next.x !== position.x) this.entity.sprite.flipX = next.x < position.x;
    if (position.distance(next) <= distance) this.route.shift();
    this.transform.position = position.moveTowards(next, distance);
  }
}

export class Squirrel extends Walker {
  @field({ min: 0, max: 20, tooltip: "Tiles a second." }) speed = 5;

  onUpdate(dt: number): void {
    const pointed = Input.pointerRay?.origin;
    if (pointed && Input.pressed("Go")) void this.headFor(tileAt(pointed));
    if (this.route.length === 0) this.steer(Math.sign(Input.axis("MoveX")), Math.sign(Input.axis("MoveY")));
    this.walk(this.speed * dt);
  }

  onRender(): void {
    for (const tile of this.route) Draw.box(placeOf(tile), new Vec3(0.1, 0.1, 0), Color.hex("#ffd166"));
  }

  private steer(across: number, up: number): void {
    const { x, y } = this.tile;
    if (across !== 0 && Maze.level().isOpen({ x: x + across, y })) this.route = [{ x: x + across, y }];
    else if (up !== 0 && Maze.level().isOpen({ x, y: y + up })) this.route = [{ x, y: y + up }];
  }
}

export class Fox extends Walker {
  @field({ min: 0, max: 20, tooltip: "Tiles a second." }) speed = 2.5;

  onStart(): void {
    this.every(0.5, () => this.headFor(Scene.scripts(Squirrel)[0].tile));
  }

  onUpdate(dt: number): void {
    this.walk(this.speed * dt);
  }
}
