import { Color, Draw, Script, Vec3 } from "filbert";

export class Gallery extends Script {
  onRender(): void {
    const sheet = { columns: 2, pixelArt: true };
    Draw.image("sheet.png", ...this.box(-4.5, -1, 3, 2), { ...sheet, flipX: true });
    Draw.image("sheet.png", ...this.box(1.5, -1, 3, 2), { ...sheet, frame: 1, color: new Color(0, 1, 0), stretch: true });
    const [x, y, width] = this.box(-1, -1, 2, 0);
    Draw.text("█".repeat(9), x, y, { size: 48, width });
  }

  /** Takes a rectangle from the world to the screen. */
  private box(left: number, top: number, width: number, height: number): [number, number, number, number] {
    const from = this.entity.camera?.worldToScreen(new Vec3(left, top, 0));
    const to = this.entity.camera?.worldToScreen(new Vec3(left + width, top - height, 0));
    return from && to ? [from.x, from.y, to.x - from.x, to.y - from.y] : [0, 0, 0, 0];
  }
}
