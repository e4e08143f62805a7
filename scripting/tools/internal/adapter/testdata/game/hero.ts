// The tests find a line by the comment at its end.
import { field, Host, Script } from "filbert";
import { double } from "./rules";

export let total = 0; // first statement

export class Hero extends Script {
  @field fails = false;
  @field spins = false;
  ticks = 0;
  reads = 0;
  squares = Array.from({ length: 300 }, (_, i) => i * i);
  bag = new Map([["nuts", 3]]);
  #secret = 7;

  get costly(): number {
    return ++this.reads + this.#secret;
  }

  onStart(): void {
    console.log("héllo"); // greet
    Host.print("from the host's Go");
    this.start(this.patrol);
  }

  onUpdate(): void {
    this.ticks++; // tick
    // no statement
    const gain = double(this.ticks); // call
    total += gain; // add
    if (this.ticks % 10 === 0) console.log(`tick ${this.ticks}`);
    if (this.fails) throw new RangeError("too far"); // throw
    while (this.spins) total++; // spin
  }

  async patrol(): Promise<void> {
    for (;;) {
      const before = this.ticks; // before wait
      await this.wait(0.05); // wait
      total += this.ticks - before; // after wait
    }
  }
}
