import type { Entity, Sprite, World } from "../world";
import type { Eye } from "./eye";
import type { Images } from "./images";
import { rotate } from "./math";
import { Program } from "./program";
import fragmentSource from "./sprite.frag.glsl";
import vertexSource from "./sprite.vert.glsl";

/** The floats in each of the vertex shader's inputs. */
const inputSizes = [3, 3, 3, 4, 4];
const instanceFloats = inputSizes.reduce((sum, size) => sum + size);
/** The shadow map has unit 0. */
const textureUnit = 1;

/** Lists the sprites that show, in the order of the engine's World.Sprites, but as this eye sees them. */
export function spritesInOrder(world: World, eye: Eye): { entity: Entity; sprite: Sprite }[] {
  const shown: { entity: Entity; sprite: Sprite; depth: number }[] = [];
  for (const entity of world.entities.values()) {
    if (entity.sprite?.visible && entity.activeInHierarchy) shown.push({ entity, sprite: entity.sprite, depth: eye.depth(entity.position) });
  }
  return shown.sort((a, b) => a.sprite.order - b.sprite.order || b.depth - a.depth || a.entity.id - b.entity.id);
}

/** Draws sprites, with one call for each run of them that shares an image. */
export class SpriteRenderer {
  private readonly program: Program;
  private readonly vertexArray: WebGLVertexArrayObject;
  private readonly instances: WebGLBuffer;
  private readonly smooth: WebGLSampler;
  private readonly square: WebGLSampler;
  private readonly textures = new Map<string, { texture: WebGLTexture; bitmap?: ImageBitmap }>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly images: Images,
  ) {
    this.program = new Program(gl, vertexSource, fragmentSource);
    this.vertexArray = gl.createVertexArray();
    this.instances = gl.createBuffer();
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    let offset = 0;
    for (const [location, size] of inputSizes.entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, instanceFloats * 4, offset * 4);
      gl.vertexAttribDivisor(location, 1);
      offset += size;
    }
    this.smooth = this.sampler(gl.LINEAR, gl.LINEAR_MIPMAP_LINEAR);
    this.square = this.sampler(gl.NEAREST, gl.NEAREST);
  }

  /** Needs blending on and depth writes off: solid shapes hide sprites, but among sprites only the order counts. */
  draw(world: World, eye: Eye): void {
    const shown = spritesInOrder(world, eye);
    if (shown.length === 0) return;
    const { gl } = this;
    this.program.use(eye.matrix());
    gl.uniform1i(this.program.uniform("image"), textureUnit);
    gl.activeTexture(gl.TEXTURE0 + textureUnit);
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.CULL_FACE);
    const run: number[] = [];
    for (const [i, { entity, sprite }] of shown.entries()) {
      const { path, from, to, pixelArt } = sprite.cutout;
      const halfRight = rotate(entity.rotation, [sprite.half[0] * entity.scale[0], 0, 0]);
      const halfDown = rotate(entity.rotation, [0, -sprite.half[1] * entity.scale[1], 0]);
      run.push(...entity.position, ...halfRight, ...halfDown, ...from, ...to, ...sprite.color);
      const next = shown.at(i + 1)?.sprite.cutout;
      if (next?.path === path && next.pixelArt === pixelArt) continue;
      if (this.bind(path)) {
        gl.bindSampler(textureUnit, pixelArt ? this.square : this.smooth);
        gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(run), gl.STREAM_DRAW);
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, run.length / instanceFloats);
      }
      run.length = 0;
    }
    gl.enable(gl.CULL_FACE);
  }

  /** Makes an image the one to draw with, and reports whether it has arrived. */
  private bind(path: string): boolean {
    const { gl } = this;
    const bitmap = this.images.get(path);
    if (!bitmap) return false;
    const loaded = this.textures.get(path) ?? { texture: gl.createTexture() };
    gl.bindTexture(gl.TEXTURE_2D, loaded.texture);
    if (loaded.bitmap !== bitmap) {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
      gl.generateMipmap(gl.TEXTURE_2D);
      this.textures.set(path, { texture: loaded.texture, bitmap });
    }
    return true;
  }

  private sampler(enlarging: GLenum, shrinking: GLenum): WebGLSampler {
    const { gl } = this;
    const sampler = gl.createSampler();
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, enlarging);
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, shrinking);
    gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return sampler;
  }
}
