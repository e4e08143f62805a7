precision highp float;

in vec2 place;
flat in vec4 bounds;
flat in vec4 color;

uniform sampler2D image;

out vec4 pixel;

void main() {
  // Staying half a pixel inside the frame keeps its neighbours on the sheet from showing at the edges.
  vec2 margin = 0.5 / vec2(textureSize(image, 0));
  vec2 inside = min(max(place, bounds.xy + margin), bounds.zw - margin);
  pixel = textureGrad(image, inside, dFdx(place), dFdy(place)) * color;
}
