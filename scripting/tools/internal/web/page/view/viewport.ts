import type { Editor } from "../editor";
import { byId, drag, setPressed, setText } from "../element";
import { Figure } from "../world";
import { Eye, Orbit } from "./eye";
import { drawScreenFigures } from "./figures";
import { Gizmo } from "./gizmo";
import { noGpu } from "./gpu";
import type { Images } from "./images";
import { length, type Vec3 } from "./math";
import { drawMarkers, markerRadius, markersOf } from "./overlay";
import { pickEntity } from "./picking";
import { Renderer } from "./renderer";

/** A press that moves less than this many pixels is a click. */
const clickSlop = 4;

/** The picture of the world, through the game's camera or the editor's, and the mouse on it. */
export class Viewport {
  /** The top canvas, which takes the pointer. */
  readonly surface = byId<HTMLCanvasElement>("surface");
  private readonly picture = byId<HTMLCanvasElement>("picture");
  private readonly pen = this.surface.getContext("2d");
  private readonly orbit = new Orbit();
  private renderer?: Renderer;
  private gameView = true;
  private orbited = false;
  private litHandle?: number;
  private width = 1;
  private height = 1;

  constructor(
    private readonly editor: Editor,
    private readonly images: Images,
  ) {
    this.startRenderer();
    this.picture.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for it back
      this.renderer = undefined;
    });
    this.picture.addEventListener("webglcontextrestored", () => this.startRenderer());
    new ResizeObserver(() => this.resize()).observe(this.surface);
    byId("view-game").onclick = () => this.setGameView(true);
    byId("view-scene").onclick = () => this.setGameView(false);
    this.surface.oncontextmenu = (event) => event.preventDefault();
    this.surface.onpointerdown = (event) => this.press(event);
    this.surface.onpointermove = (event) => this.hover(event);
    this.surface.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
  }

  /** Reports whether the game gets a pointer event. Alt keeps it for the editor. */
  gameOwns(event: MouseEvent): boolean {
    return this.gameView && this.editor.running && this.editor.feedsInput && !event.altKey;
  }

  setGameView(gameView: boolean): void {
    // Until the user has moved it, the editor's camera starts where the game's is.
    const gameEye = this.gameEye();
    if (!gameView && !this.orbited && gameEye) this.orbit.adopt(gameEye);
    this.gameView = gameView;
    setPressed(byId("view-game"), gameView);
    setPressed(byId("view-scene"), !gameView);
    byId("hint").hidden = gameView;
    this.editor.world.stale = true;
  }

  /** Tells the game the view's shape, which camera.worldToScreen needs before the pointer has ever moved. */
  sendAspect(): void {
    if (this.surface.clientHeight > 0) this.editor.connection.tell({ do: "aspect", value: this.surface.clientWidth / this.surface.clientHeight });
  }

  /** Points the editor's camera at the selection. */
  frameSelection(): void {
    const entity = this.editor.selected;
    if (!entity) return;
    this.takeOrbit();
    this.orbit.target = [...entity.position];
    this.orbit.distance = Math.max(8, 3 * (length(entity.sprite?.half ?? entity.half) + entity.halfHeight) * Math.max(...entity.scale.map(Math.abs)));
  }

  /** Where a new entity should go to be seen. */
  focus(): Vec3 {
    const eye = this.eye();
    if (this.seesFlatGame(eye)) return [Math.round(eye.position[0]), Math.round(eye.position[1]), 0];
    const [x, , z] = eye.position.map((part, i) => Math.round(part + eye.forward[i] * eye.focusDistance()));
    return [x, 0.5, z];
  }

  /** Draws the picture if it has changed, and reports whether it did. */
  draw(now: number): boolean {
    const { world, selected, running, feedsInput } = this.editor;
    world.glide(now);
    this.fit(this.surface, 1);
    // A 2D game is cheap to draw, and its pixel art would blur.
    this.fit(this.picture, noGpu && running && !world.stage.camera?.height ? 0.5 : 1);
    if (!world.stale || !this.pen) return false;
    world.stale = false;
    const eye = this.eye();
    this.renderer?.render(world, { eye, selected: this.gameView && running && feedsInput ? undefined : selected, grid: !this.gameView && !this.seesFlatGame(eye) });
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, this.surface.width, this.surface.height);
    this.pen.scale(this.surface.width / this.width, this.surface.height / this.height);
    if (this.gameView) drawScreenFigures(this.pen, world.drawings, eye, this.images);
    else drawMarkers(this.pen, markersOf(world, eye));
    this.gizmo(eye)?.draw(this.pen, this.litHandle);
    // A canvas's content is not shown, but a screen reader reads it.
    setText(this.surface, world.drawings.flatMap(({ figure, text }) => (figure === Figure.Text ? text : [])).join("\n"));
    return true;
  }

  private startRenderer(): void {
    try {
      const gl = this.picture.getContext("webgl2", { alpha: false, antialias: !noGpu });
      if (!gl) throw new Error("this browser has no WebGL2, or it is turned off");
      this.renderer = new Renderer(gl, this.images);
      this.editor.world.stale = true;
    } catch (error) {
      byId("no-picture").hidden = false;
      setText(byId("no-picture"), `The world cannot be drawn: ${(error as Error).message}.`);
    }
  }

  private resize(): void {
    this.width = Math.max(1, this.surface.clientWidth);
    this.height = Math.max(1, this.surface.clientHeight);
    this.sendAspect();
    this.draw(performance.now());
  }

  /** Gives a canvas a share of the screen's pixels. */
  private fit(canvas: HTMLCanvasElement, share: number): void {
    const [width, height] = [this.width, this.height].map((size) => Math.ceil(size * share * Math.min(devicePixelRatio, 2)));
    if (canvas.width === width && canvas.height === height) return;
    Object.assign(canvas, { width, height });
    this.editor.world.stale = true;
  }

  private gameEye(): Eye | undefined {
    const { stage, entities } = this.editor.world;
    const entity = stage.camera && entities.get(stage.camera.entity);
    return stage.camera && entity && new Eye([...entity.position], [...entity.rotation], stage.camera, this.width, this.height);
  }

  private eye(): Eye {
    return (this.gameView && this.gameEye()) || this.orbit.eye(this.width, this.height);
  }

  /** Reports whether an eye looks straight at a 2D game, which has no ground. */
  private seesFlatGame(eye: Eye): boolean {
    return eye.faceOn && Boolean(this.editor.world.stage.camera?.height);
  }

  private gizmo(eye: Eye): Gizmo | undefined {
    const entity = this.editor.selected;
    return entity && !this.gameView ? new Gizmo(eye, [...entity.position]) : undefined;
  }

  private takeOrbit(): void {
    if (this.gameView) {
      this.orbited = false;
      this.setGameView(false);
    }
    this.orbited = true;
    this.editor.world.stale = true;
  }

  private zoom(event: WheelEvent): void {
    event.preventDefault();
    if (this.gameOwns(event)) return;
    this.takeOrbit();
    this.orbit.zoom(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0012 : 0.04));
  }

  private hover(event: PointerEvent): void {
    if (event.buttons) return;
    const handle = this.gizmo(this.eye())?.handleAt(event.offsetX, event.offsetY);
    this.editor.world.stale ||= handle !== this.litHandle;
    this.litHandle = handle;
    this.surface.style.cursor = this.gameOwns(event) ? "crosshair" : handle === undefined ? "" : "move";
  }

  private press(start: PointerEvent): void {
    this.surface.focus();
    if (this.gameOwns(start)) return;
    const from: [number, number] = [start.offsetX, start.offsetY];
    const gizmo = this.gizmo(this.eye());
    const handle = start.button === 0 ? gizmo?.handleAt(...from) : undefined;
    const entity = this.editor.selection;
    let last = start;
    let joins = false;
    const move = (event: PointerEvent): void => {
      if (last === start && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < clickSlop) return;
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      if (gizmo && handle !== undefined) {
        const value = gizmo.moved(handle, from, [event.offsetX, event.offsetY], event.shiftKey ? 0.5 : 0.01);
        if (!value) return;
        void this.editor.connection.adjust({ do: "move", entity, value, joins });
        joins = true; // so that one undo takes back the whole drag
        return;
      }
      this.takeOrbit();
      if (start.button === 0 && !event.shiftKey) this.orbit.turn(dx, dy);
      else this.orbit.pan(this.eye(), dx, dy);
    };
    drag(start, move, () => last === start && start.button === 0 && this.click(...from));
  }

  private click(x: number, y: number): void {
    const { world } = this.editor;
    const eye = this.eye();
    const marker = this.gameView ? undefined : markersOf(world, eye).find((found) => Math.hypot(found.x - x, found.y - y) < markerRadius);
    const hit = pickEntity(world, eye, x, y);
    // A click on a character's ear means the character. A second one means the ear.
    let owner = hit;
    while (owner && !owner.scripted) owner = world.entities.get(owner.parent);
    const meant = owner && owner !== this.editor.selected ? owner : hit;
    this.editor.select((marker?.entity ?? meant)?.key ?? "");
  }
}
