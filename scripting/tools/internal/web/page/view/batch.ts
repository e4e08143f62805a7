import type { Rgba } from "../protocol";
import type { Entity } from "../world";
import { type Geometry, vertexFloats } from "./geometry";
import type { Quat, Vec3 } from "./math";

const instanceFloats = 16;
const unscaled: Vec3 = [1, 1, 1];

/** Every copy of one geometry in a frame, drawn with one call. */
export class Batch {
  private count = 0;
  private uploaded = false;
  private data = new Float32Array(64 * instanceFloats);
  private readonly vertexArray: WebGLVertexArrayObject;
  private readonly instances: WebGLBuffer;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly geometry: Geometry,
  ) {
    this.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(geometry.indices), gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(geometry.vertices), gl.STATIC_DRAW);
    this.attribute(0, 3, vertexFloats, 0, 0);
    this.attribute(1, 4, vertexFloats, 3, 0);
    this.instances = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    for (let i = 0; i < 4; i++) this.attribute(2 + i, 4, instanceFloats, 4 * i, 1);
  }

  clear(): void {
    this.count = 0;
    this.uploaded = false;
  }

  addEntity(entity: Entity, color = entity.color): void {
    this.add(entity.position, entity.rotation, entity.half, color, entity.emissive, entity.halfHeight, entity.scale);
  }

  add(position: Vec3, rotation: Quat, half: Vec3, color: Rgba, emissive = 0, halfHeight = 0, scale = unscaled): void {
    const at = this.count++ * instanceFloats;
    if (at === this.data.length) {
      const grown = new Float32Array(at * 2);
      grown.set(this.data);
      this.data = grown;
    }
    const data = this.data;
    // The shapes are symmetric, and a mirrored one would be inside out.
    for (let i = 0; i < 3; i++) {
      data[at + i] = position[i];
      data[at + 8 + i] = half[i] * Math.abs(scale[i]);
    }
    data[at + 3] = emissive;
    data[at + 11] = halfHeight * Math.abs(scale[1]);
    for (let i = 0; i < 4; i++) {
      data[at + 4 + i] = rotation[i];
      data[at + 12 + i] = color[i];
    }
  }

  draw(): void {
    if (this.count === 0) return;
    const gl = this.gl;
    gl.bindVertexArray(this.vertexArray);
    if (!this.uploaded) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
      gl.bufferData(gl.ARRAY_BUFFER, this.data, gl.STREAM_DRAW, 0, this.count * instanceFloats);
      this.uploaded = true;
    }
    gl.drawElementsInstanced(this.geometry.lines ? gl.LINES : gl.TRIANGLES, this.geometry.indices.length, gl.UNSIGNED_SHORT, 0, this.count);
  }

  private attribute(location: number, size: number, stride: number, offset: number, divisor: number): void {
    this.gl.enableVertexAttribArray(location);
    this.gl.vertexAttribPointer(location, size, this.gl.FLOAT, false, stride * 4, offset * 4);
    this.gl.vertexAttribDivisor(location, divisor);
  }
}
