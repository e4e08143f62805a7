import { field, Script } from "filbert";
import { sounds } from "./sounds";

/** Sinks into the ground when it is sent "open". Try `Scene.find("Door").send("open")` in the console. */
export class Door extends Script {
  @field open = false;
  @field({ min: 0.1, max: 10 }) speed = 1.6;
  @field({ tooltip: "The height of its middle when open." }) openHeight = -1.25;

  onMessage(name: string): void {
    if (name !== "open" || this.open) return;
    this.open = true;
    sounds.rumble();
    this.emit("shake", 0.6);
    this.emit("announce", "The gate is open");
  }

  onUpdate(dt: number): void {
    const { position } = this.transform; // a live view: changing it moves the entity
    if (this.open && position.y > this.openHeight) position.y = Math.max(this.openHeight, position.y - this.speed * dt);
  }
}
