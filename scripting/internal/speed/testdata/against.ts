// The same work as against.lua. Each outcome() sums up an instance's state, so that the two can be compared.
import { Script } from "filbert";

export class Move extends Script {
  vx = 1.5;
  vy = -0.25;
  vz = 3;

  onUpdate(dt: number): void {
    this.transform.translate(this.vx * dt, this.vy * dt, this.vz * dt);
  }

  outcome(): number {
    return this.transform.position.x;
  }
}

const SIGHT = 4;
const REACH = 0.5;

export class Guard extends Script {
  state: "rest" | "patrol" | "chase" | "attack" = "rest";
  timer = 0.05;
  cooldown = 0;
  x = 0;
  y = 0;
  heading = 0;
  speed = 3;
  preyX = 5;
  preyY = 1;
  hits = 0;

  onUpdate(dt: number): void {
    this.timer -= dt;
    this.cooldown = Math.max(0, this.cooldown - dt);
    switch (this.state) {
      case "rest":
        if (this.timer <= 0) this.enter("patrol", 1.5);
        break;
      case "patrol":
        this.heading += 0.5 * dt;
        this.advance(this.speed * dt);
        if (this.distanceToPrey() < SIGHT) this.enter("chase", 2);
        else if (this.timer <= 0) this.enter("rest", 0.3);
        break;
      case "chase":
        this.heading = Math.atan2(this.preyY - this.y, this.preyX - this.x);
        this.advance(2 * this.speed * dt);
        if (this.distanceToPrey() < REACH) this.enter("attack", 0.5);
        else if (this.timer <= 0) this.enter("rest", 0.3);
        break;
      case "attack":
        if (this.cooldown === 0) this.strike();
        if (this.timer <= 0) this.scarePrey();
        break;
    }
  }

  private enter(state: Guard["state"], seconds: number): void {
    this.state = state;
    this.timer = seconds;
  }

  private advance(distance: number): void {
    this.x += Math.cos(this.heading) * distance;
    this.y += Math.sin(this.heading) * distance;
  }

  private distanceToPrey(): number {
    const dx = this.preyX - this.x;
    const dy = this.preyY - this.y;
    return Math.sqrt(dx * dx + dy * dy);
  }

  private strike(): void {
    this.hits++;
    this.cooldown = 0.2;
  }

  private scarePrey(): void {
    this.preyX = this.x + 6 * Math.cos(this.heading);
    this.preyY = this.y + 6 * Math.sin(this.heading);
    this.enter("rest", 0.3);
  }

  outcome(): number {
    return Math.abs(this.x) + Math.abs(this.y) + this.hits;
  }
}

interface Target {
  id: number;
  x: number;
  y: number;
  alive: boolean;
}

const targets: Target[] = [];
for (let id = 1; id <= 50; id++) targets.push({ id, x: ((id * 37) % 101) + 0.5, y: ((id * 59) % 103) + 0.25, alive: id % 10 !== 0 });

export class Nearest extends Script {
  x = 0;
  y = 40.5;
  seen = 0;

  onUpdate(dt: number): void {
    this.x = (this.x + 90 * dt) % 100;
    let nearest: Target | undefined;
    let least = Infinity;
    for (const target of targets) {
      if (!target.alive) continue;
      const dx = target.x - this.x;
      const dy = target.y - this.y;
      const distance = dx * dx + dy * dy;
      if (distance < least) {
        least = distance;
        nearest = target;
      }
    }
    if (nearest) this.seen += nearest.id;
  }

  outcome(): number {
    return this.seen;
  }
}

// Predicts where a bouncing ball will be.
export class Loop extends Script {
  launch = 5;
  total = 0;

  onUpdate(dt: number): void {
    let height = 1;
    let speed = this.launch;
    let bounces = 0;
    for (let i = 0; i < 100; i++) {
      speed -= (9.8 + 0.1 * speed) * dt;
      height += speed * dt;
      if (height < 0) {
        height = -height;
        speed *= -0.8;
        bounces++;
      }
    }
    this.launch = (this.launch + 0.37) % 6;
    this.total += height + bounces;
  }

  outcome(): number {
    return this.total;
  }
}

const SIDE = 24;
const DIRECTIONS = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];

// Every fourth column is a wall with some gaps.
const walls: boolean[] = [];
for (let y = 0; y < SIDE; y++) {
  for (let x = 0; x < SIDE; x++) walls.push(x % 4 === 2 && (x * 3 + y) % 11 !== 0);
}

interface Visit {
  x: number;
  y: number;
  cost: number;
  estimate: number;
}

class Heap {
  readonly items: Visit[] = [];

  push(visit: Visit): void {
    const items = this.items;
    let i = items.length;
    items.push(visit);
    while (i > 0) {
      const parent = Math.floor((i - 1) / 2);
      if (items[parent].estimate <= visit.estimate) break;
      items[i] = items[parent];
      i = parent;
    }
    items[i] = visit;
  }

  pop(): Visit {
    const items = this.items;
    const top = items[0];
    const last = items.pop() as Visit;
    const count = items.length;
    if (count === 0) return top;
    let i = 0;
    while (2 * i + 1 < count) {
      let child = 2 * i + 1;
      if (child + 1 < count && items[child + 1].estimate < items[child].estimate) child++;
      if (last.estimate <= items[child].estimate) break;
      items[i] = items[child];
      i = child;
    }
    items[i] = last;
    return top;
  }
}

// Gives the cells of a shortest path from the first corner, last to first.
function findPath(goalX: number, goalY: number): number[] {
  const costs: number[] = new Array(SIDE * SIDE).fill(Infinity);
  const cameFrom: number[] = new Array(SIDE * SIDE).fill(-1);
  const open = new Heap();
  costs[0] = 0;
  open.push({ x: 0, y: 0, cost: 0, estimate: goalX + goalY });
  while (open.items.length > 0) {
    const current = open.pop();
    const cell = current.y * SIDE + current.x;
    if (current.x === goalX && current.y === goalY) {
      const path: number[] = [];
      for (let at = cell; at !== -1; at = cameFrom[at]) path.push(at);
      return path;
    }
    if (current.cost > costs[cell]) continue;
    for (const direction of DIRECTIONS) {
      const x = current.x + direction.x;
      const y = current.y + direction.y;
      if (x < 0 || y < 0 || x >= SIDE || y >= SIDE) continue;
      const next = y * SIDE + x;
      const cost = current.cost + 1;
      if (walls[next] || cost >= costs[next]) continue;
      costs[next] = cost;
      cameFrom[next] = cell;
      open.push({ x, y, cost, estimate: cost + Math.abs(goalX - x) + Math.abs(goalY - y) });
    }
  }
  return [];
}

export class Pathfinder extends Script {
  goalY = 0;
  total = 0;

  onUpdate(): void {
    this.goalY = (this.goalY + 7) % SIDE;
    for (const cell of findPath(SIDE - 1, this.goalY)) this.total += cell;
  }

  outcome(): number {
    return this.total;
  }
}

export class Waiter extends Script {
  turns = 0;

  async onStart(): Promise<void> {
    for (;;) {
      this.turns++;
      await this.nextStep();
    }
  }

  outcome(): number {
    return this.turns;
  }
}
