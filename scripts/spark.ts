import { type Color, Random, Scene, Script, Vec3 } from "filbert";

/** Throws out a handful of sparks. They are dynamic bodies, so physics makes them fall and bounce. */
export function burst(position: Vec3, color: Color, count: number): void {
  for (let i = 0; i < count; i++) {
    const { mesh, body } = Scene.instantiate("prefabs/spark.prefab.json", { position });
    if (mesh) mesh.color = color;
    if (body) body.velocity = Random.direction().scale(4).addScaled(Vec3.up, 6);
  }
}

export class Spark extends Script {
  private life = Random.range(0.5, 0.9);

  onUpdate(dt: number): void {
    this.life -= dt;
    if (this.life <= 0) this.destroy();
    else if (this.entity.mesh) this.entity.mesh.radius = 0.2 * this.life;
  }
}
