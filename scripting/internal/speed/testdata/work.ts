import { type Entity, Scene, Script, Time, Vec3, field } from "filbert";

export class Empty extends Script {
  onUpdate(_dt: number) {}
}

export class Translate extends Script {
  onUpdate(dt: number) {
    this.transform.translate(dt, 0, 0);
  }
}

export class Nudge extends Script {
  onUpdate(dt: number) {
    this.transform.position.x += dt;
  }
}

export class Steer extends Script {
  at = new Vec3(0, 0, 0);
  velocity = new Vec3(0, 1, 0);
  target = new Vec3(100, 0, 50);

  onUpdate(dt: number) {
    const wanted = this.target.sub(this.at).normalize().scale(5);
    this.velocity = this.velocity.add(wanted.sub(this.velocity).scale(dt));
    this.at = this.at.add(this.velocity.scale(dt));
  }
}

export class Idle extends Script {
  @field hp = 10;
  @field speed = 1;
}

export class Sleeper extends Script {
  async onStart() {
    await this.wait(1e9);
  }
}

export class Resumer extends Script {
  async onStart() {
    for (;;) await this.nextStep();
  }
}

export class Talker extends Script {
  heard = 0;

  onUpdate() {
    this.send(this.entity, "ping", 1);
  }

  onMessage() {
    this.heard++;
  }
}

export class Spawner extends Script {
  private made: Entity[] = [];

  onUpdate() {
    for (const entity of this.made) entity.destroy();
    for (let i = 0; i < 1000; i++) this.made[i] = Scene.instantiate("shot.prefab.json");
  }
}

export class Closures extends Script {
  private readonly weights = [1, 2, 3, 4];
  private next = (): number => 0;

  onStart(): void {
    let count = 0;
    this.next = (): number => ++count % 4;
  }

  onUpdate(dt: number): void {
    const least = this.next();
    const sum = this.weights.filter((weight: number): boolean => weight > least).reduce((a: number, b: number): number => a + b, 0);
    this.transform.position.x += sum * dt;
  }
}

export class Privates extends Script {
  #heat = 0;
  readonly #rate = 2;

  onUpdate(dt: number): void {
    this.#heat += this.#rate * dt;
    if (this.#heat > 1) this.#heat -= 1;
  }
}

// Short statements and small functions are where a debugger's instrumentation costs most.
export class Cruncher extends Script {
  total = 0;
  onUpdate(): void {
    let sum = 0;
    for (let i = 0; i < 200; i++) {
      const low = i & 7;
      if (low > 3) sum += low;
    }
    this.total = sum;
  }
}

function fibonacci(n: number): number {
  if (n < 2) return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

export class Caller extends Script {
  total = 0;
  onUpdate(): void {
    this.total = fibonacci(10);
  }
}

// Views of the world, getters and constructors.
export class Chaser extends Script {
  goal = new Vec3(1000, 0, 500);

  onUpdate(): void {
    const gap = this.goal.sub(this.transform.position);
    if (gap.length() > 1) this.transform.translate(new Vec3(gap.x, 0, gap.z).normalize().scale(Time.delta));
  }
}

// Maps, text, patterns and literals, which goja runs either way.
export class Bookkeeper extends Script {
  readonly counts = new Map<string, number>();
  last = { kind: "coin", amount: 0 };

  onUpdate(): void {
    const { kind, amount } = this.last;
    const key = `${kind}:${amount % 4}`;
    this.counts.set(key, (this.counts.get(key) ?? 0) + key.length);
    this.last = { kind, amount: amount + 1 };
  }
}
