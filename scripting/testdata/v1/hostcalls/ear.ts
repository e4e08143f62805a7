import { Script, field } from "filbert";

export class Ear extends Script {
  @field total = 0;

  hear(how: string, ...args: unknown[]) {
    console.log(how, JSON.stringify(args));
  }

  onDestroy() {
    console.log("total", this.total);
  }
}
