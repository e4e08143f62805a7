/** A pair of shaders. */
export class Program {
  private readonly program: WebGLProgram;
  private readonly locations = new Map<string, WebGLUniformLocation | null>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    vertexSource: string,
    fragmentSource: string,
    defines: string[] = [],
  ) {
    this.program = gl.createProgram();
    const header = `#version 300 es\n${defines.map((define) => `#define ${define}\n`).join("")}`;
    let log = "";
    for (const [type, source] of [[gl.VERTEX_SHADER, vertexSource], [gl.FRAGMENT_SHADER, fragmentSource]] as const) {
      const shader = gl.createShader(type);
      if (!shader) continue;
      gl.shaderSource(shader, header + source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`a shader did not compile: ${log}${gl.getProgramInfoLog(this.program)}`);
  }

  use(viewProjection: Float32Array): void {
    this.gl.useProgram(this.program);
    this.gl.uniformMatrix4fv(this.uniform("viewProjection"), false, viewProjection);
  }

  uniform(name: string): WebGLUniformLocation | null {
    if (!this.locations.has(name)) this.locations.set(name, this.gl.getUniformLocation(this.program, name));
    return this.locations.get(name) ?? null;
  }
}
