import { type Entity, Scene, Script, Vec3, field } from "filbert";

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
