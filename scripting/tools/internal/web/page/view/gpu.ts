/** Reports whether WebGL is drawn in software, as in many virtual machines. */
function probe(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  const name = gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|basic render/i.test(name);
}

/** With no GPU, the picture gives up some quality for speed. */
export const noGpu = probe();
