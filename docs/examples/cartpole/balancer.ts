import { field, MuJoCo, Random, Script } from "filbert";

// Edit these while it plays. With all four at 0, the pole falls.
const gains = { lean: 40, spin: 8, offset: 2, speed: 3 };

/** Keeps the pole upright by pushing the cart under it. */
export class Balancer extends Script {
  @field({ min: 0, max: 3, tooltip: "How hard the pole is knocked every two seconds." }) knock = 0.5;

  onStart(): void {
    if (!this.restored) MuJoCo.setJointPosition(this.entity, "pivot", 0.15);
    this.every(2, this.disturb);
  }

  onUpdate(): void {
    const rig = this.entity;
    const force =
      gains.lean * MuJoCo.sensor(rig, "lean") +
      gains.spin * MuJoCo.jointVelocity(rig, "pivot") +
      gains.offset * MuJoCo.jointPosition(rig, "rail") +
      gains.speed * MuJoCo.jointVelocity(rig, "rail");
    MuJoCo.setControl(rig, "push", force);
  }

  disturb(): void {
    const rig = this.entity;
    if (Math.abs(MuJoCo.sensor(rig, "lean")) > 1) MuJoCo.reset(rig);
    const spin = MuJoCo.jointVelocity(rig, "pivot") + Random.range(-this.knock, this.knock);
    MuJoCo.setJointVelocity(rig, "pivot", spin);
  }
}
