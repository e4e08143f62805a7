import { Audio, Color, Draw, Input, Script, UI, Vec3 } from "filbert";

export class Gallery extends Script {
  onUpdate(): void {
    const at = Input.pointerRay?.origin ?? new Vec3();
    for (const action of ["letter", "arrow", "shift", "digit", "mouse", "sound"]) {
      if (Input.pressed(action)) console.log("pressed", action, "at", Math.round(at.x), Math.round(at.y));
    }
    if (UI.button("A label that is too long", 0.05, 0.83, 0.15, 0.15, { color: Color.hex("#0000ff") })) console.log("clicked");
    if (Input.pressed("sound")) for (const file of ["hum.wav", "bad.ogg"]) Audio.play(file);
  }

  onRender(): void {
    Draw.rect(0.9, 0.9, 0.1, 0.1, new Color(1, 1, 1, 0.5));
    Draw.image("four.png", 0.6, 0.8, 0.3, 0.2, { pixelArt: true });
    Draw.line(new Vec3(-1, 1.5, 0), new Vec3(1, 1.5, 0), Color.hex("#00ff00"));
    Draw.box(new Vec3(-4, -3, 0), new Vec3(2, 1, 1), Color.hex("#ff0000"));
    Draw.sphere(new Vec3(6, -2.5, 0), 0.5, Color.hex("#0000ff"));
    Draw.text("███ ███", 0.3, 0.08, { size: 72, width: 0.2 });
    Draw.text("Far too large", 0, 2, { size: 100000 });
  }
}
