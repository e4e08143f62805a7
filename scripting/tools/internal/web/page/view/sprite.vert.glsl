layout(location = 0) in vec3 center;
layout(location = 1) in vec3 halfRight;
layout(location = 2) in vec3 halfDown;
layout(location = 3) in vec4 fromAndTo;
layout(location = 4) in vec4 tint;

uniform mat4 viewProjection;

out vec2 place;
flat out vec4 bounds;
flat out vec4 color;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  place = mix(fromAndTo.xy, fromAndTo.zw, corner);
  bounds = vec4(min(fromAndTo.xy, fromAndTo.zw), max(fromAndTo.xy, fromAndTo.zw));
  color = vec4(tint.rgb * tint.a, tint.a);
  vec2 side = corner * 2.0 - 1.0;
  gl_Position = viewProjection * vec4(center + halfRight * side.x + halfDown * side.y, 1.0);
}
