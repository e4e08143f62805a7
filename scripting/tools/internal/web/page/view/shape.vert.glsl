layout(location = 0) in vec3 vertex;
layout(location = 1) in vec4 normalAndEnd;
layout(location = 2) in vec4 centerAndEmissive;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 halfAndHeight;
layout(location = 5) in vec4 tint;

uniform mat4 viewProjection;

out vec3 position;
out vec3 normal;
flat out vec4 color;
flat out float emissive;

vec3 turn(vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
  vec3 local = vertex * halfAndHeight.xyz;
  local.y += normalAndEnd.w * halfAndHeight.w;
  position = centerAndEmissive.xyz + turn(local);
#ifdef GLOW
  normal = vertex;
#else
  normal = turn(normalize(normalAndEnd.xyz / max(halfAndHeight.xyz, 1e-4)));
#endif
  color = tint;
#ifdef LIT
  color.rgb = pow(tint.rgb, vec3(2.2));
#endif
  emissive = centerAndEmissive.w;
  gl_Position = viewProjection * vec4(position, 1.0);
}
