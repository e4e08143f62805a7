import type { Rgba } from "../protocol";
import { type Entity, Figure, Finish, Shape, type World } from "../world";
import { Batch } from "./batch";
import type { Eye } from "./eye";
import { box, capsule, card, type Geometry, line, wireBox, wireCapsule } from "./geometry";
import { noGpu } from "./gpu";
import type { Images } from "./images";
import { type Lighting, lightingOf, mostLights, shadowSize } from "./lighting";
import { add, scale, sub, unturned, type Vec3 } from "./math";
import { Program } from "./program";
import fragmentSource from "./shape.frag.glsl";
import vertexSource from "./shape.vert.glsl";
import { SpriteRenderer } from "./sprites";

export interface Shot {
  eye: Eye;
  selected?: Entity;
  grid: boolean;
}

/** A batch for boxes and one for spheres and capsules. */
type Pair = [box: Batch, round: Batch];

const defaultBackground: Rgba = [0.09, 0.1, 0.125, 1];
const selectionColor: Rgba = [1, 0.72, 0.3, 0.9];
/** Round shapes smaller than these radii, in pixels, get fewer triangles. */
const tiny = 4;
const small = 14;

/** Draws a world with WebGL2: one instanced call for each kind of shape, and a shadow map. */
export class Renderer {
  private readonly programs: Record<"lit" | "flat" | "glow" | "depth", Program>;
  private readonly batches: Batch[] = [];
  private readonly solids: [box: Batch, round: Batch, smallRound: Batch, tinyRound: Batch];
  private readonly glass: Pair;
  private readonly wires: Pair;
  private readonly outlines: Pair;
  private readonly lines: Batch;
  private readonly glows: Batch;
  private readonly sprites: SpriteRenderer;
  private readonly shadowTarget: WebGLFramebuffer;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    images: Images,
  ) {
    const batch = (geometry: Geometry): Batch => this.batches[this.batches.push(new Batch(gl, geometry)) - 1];
    const program = (variant: string): Program => new Program(gl, vertexSource, fragmentSource, [variant, `MOST_LIGHTS ${mostLights}`, `SHADOW_SIZE ${shadowSize}.0`]);
    this.programs = { lit: program("LIT"), flat: program("FLAT"), glow: program("GLOW"), depth: program("DEPTH") };
    this.solids = [batch(box()), batch(capsule(noGpu ? 5 : 8)), batch(capsule(3)), batch(capsule(1))];
    this.glass = [batch(box()), batch(capsule(6))];
    this.wires = [batch(wireBox()), batch(wireCapsule())];
    this.outlines = [batch(wireBox()), batch(wireCapsule())];
    this.lines = batch(line());
    this.glows = batch(card());
    this.sprites = new SpriteRenderer(gl, images);

    const shadowMap = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, shadowMap);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, shadowSize, shadowSize);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadowMap, 0);
    gl.enable(gl.CULL_FACE);
    gl.enable(gl.POLYGON_OFFSET_FILL);
  }

  render(world: World, shot: Shot): void {
    for (const batch of this.batches) batch.clear();
    this.gatherEntities(world, shot.eye);
    this.gatherDrawings(world);
    if (shot.grid) this.gatherGrid(shot.eye);
    if (shot.selected) this.gatherOutline(shot.selected);

    const { gl, programs } = this;
    const lighting = lightingOf(world, shot.eye);
    gl.enable(gl.DEPTH_TEST);
    gl.disable(gl.BLEND);
    gl.depthMask(true);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.viewport(0, 0, shadowSize, shadowSize);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.polygonOffset(2, 4);
    programs.depth.use(lighting.shadowProjection);
    draw(this.solids);

    const [red, green, blue] = world.stage.camera?.background ?? defaultBackground;
    const view = shot.eye.matrix();
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.polygonOffset(1, 1); // lines that lie on a surface win
    programs.lit.use(view);
    this.light(lighting, shot.eye);
    draw(this.solids);

    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.sprites.draw(world, shot.eye);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    programs.lit.use(view);
    draw(this.glass);
    programs.flat.use(view);
    draw([this.lines, ...this.wires]);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE);
    programs.glow.use(view);
    this.glows.draw();
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.DEPTH_TEST);
    programs.flat.use(view);
    draw(this.outlines);
  }

  private light(lighting: Lighting, eye: Eye): void {
    const { gl } = this;
    const { lit } = this.programs;
    gl.uniform3fv(lit.uniform("eye"), eye.position);
    gl.uniform3fv(lit.uniform("ambient"), lighting.ambient);
    gl.uniformMatrix4fv(lit.uniform("shadowProjection"), false, lighting.shadowProjection);
    gl.uniform1f(lit.uniform("shadowTexel"), lighting.shadowTexel);
    gl.uniform1i(lit.uniform("lightCount"), lighting.places.length / 4);
    gl.uniform4fv(lit.uniform("lightPlaces"), lighting.places);
    gl.uniform3fv(lit.uniform("lightColors"), lighting.colors);
  }

  private gatherEntities(world: World, eye: Eye): void {
    const glass: [depth: number, entity: Entity][] = [];
    for (const entity of world.entities.values()) {
      if (entity.shape === Shape.None || entity.finish === Finish.Hidden || !entity.activeInHierarchy) continue;
      if (entity.finish === Finish.Wire) {
        pick(this.wires, entity).addEntity(entity);
        continue;
      }
      if (entity.color[3] < 1) glass.push([eye.depth(entity.position), entity]);
      else if (entity.shape === Shape.Box) this.solids[0].addEntity(entity);
      else {
        const widest = Math.max(Math.abs(entity.scale[0]), Math.abs(entity.scale[1]), Math.abs(entity.scale[2]));
        const pixels = entity.half[0] * widest * Math.abs(eye.zoomAt(entity.position));
        this.solids[pixels < tiny ? 3 : pixels < small ? 2 : 1].addEntity(entity);
      }
      if (entity.emissive > 0.25) this.gatherGlow(entity, eye);
    }
    for (const [, entity] of glass.sort((a, b) => b[0] - a[0])) pick(this.glass, entity).addEntity(entity);
  }

  private gatherOutline(entity: Entity): void {
    if (entity.shape) pick(this.outlines, entity).addEntity(entity, selectionColor);
    if (entity.sprite) this.outlines[0].add(entity.position, entity.rotation, entity.sprite.half, selectionColor, 0, 0, entity.scale);
  }

  /** A halo is round, so only compact shapes get one. */
  private gatherGlow(entity: Entity, eye: Eye): void {
    const sizes = entity.half.map((half, i) => (half + (i === 1 ? entity.halfHeight : 0)) * Math.abs(entity.scale[i]));
    const longest = Math.max(...sizes);
    if (longest > 3 * Math.min(...sizes)) return;
    const radius = longest * 3.2;
    this.glows.add(sub(entity.position, scale(eye.forward, longest)), eye.rotation, [radius, radius, 1], entity.color, entity.emissive);
  }

  private gatherDrawings(world: World): void {
    for (const { figure, a, b, color } of world.drawings) {
      if (figure === Figure.Line) this.lines.add(a, unturned, sub(b, a), color);
      else if (figure === Figure.Box) this.wires[0].add(a, unturned, scale(b, 0.5), color);
      else if (figure === Figure.Sphere) this.wires[1].add(a, unturned, [b[0], b[0], b[0]], color);
    }
  }

  private gatherGrid(eye: Eye): void {
    const distance = eye.focusDistance();
    const cell = 10 ** Math.max(0, Math.floor(Math.log10(distance / 8)));
    const focus = add(eye.position, scale(eye.forward, distance));
    const [x, , z] = focus.map((part) => Math.round(part / cell / 10) * 10);
    const cells = 50;
    const piece = 5;
    const point = (i: number, k: number): Vec3 => [i * cell, 0, k * cell];
    // Each line comes in pieces, which fade with their distance from the middle.
    for (let i = -cells; i <= cells; i++) {
      for (let k = -cells; k < cells; k += piece) {
        const fade = 1 - Math.hypot(i, k + piece / 2) / cells;
        if (fade <= 0) continue;
        const ink = (index: number, axis: Vec3): Rgba => (index === 0 ? [...axis, 0.5 * fade] : [1, 1, 1, (index % 10 === 0 ? 0.2 : 0.08) * fade]);
        this.lines.add(point(x + i, z + k), unturned, point(0, piece), ink(x + i, [0.4, 0.62, 1]));
        this.lines.add(point(x + k, z + i), unturned, point(piece, 0), ink(z + i, [1, 0.42, 0.42]));
      }
    }
  }
}

function pick(pair: Pair, entity: Entity): Batch {
  return pair[entity.shape === Shape.Box ? 0 : 1];
}

function draw(batches: Batch[]): void {
  for (const batch of batches) batch.draw();
}
