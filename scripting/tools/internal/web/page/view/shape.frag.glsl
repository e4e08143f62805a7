// One of LIT, FLAT, GLOW and DEPTH is defined.
precision highp float;

in vec3 position;
in vec3 normal;
flat in vec4 color;
flat in float emissive;

out vec4 pixel;

#ifdef LIT
uniform vec3 eye;
uniform vec3 ambient;
uniform mat4 shadowProjection;
uniform float shadowTexel; // in world units
uniform highp sampler2DShadow shadowMap;
// The first light is the sun, which casts the shadows. A place with w = 0 is the
// direction to a light; otherwise it is a position, and w is the range.
uniform int lightCount;
uniform vec4 lightPlaces[MOST_LIGHTS];
uniform vec3 lightColors[MOST_LIGHTS];

float sunlight(vec3 n) {
  vec3 at = (shadowProjection * vec4(position + n * shadowTexel * 2.0, 1.0)).xyz;
  float edge = smoothstep(0.9, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));
  at = at * 0.5 + 0.5;
  float spread = 0.9 / SHADOW_SIZE;
  float lit = 0.0;
  for (int i = 0; i < 4; i++) {
    vec2 offset = vec2(i & 1, i >> 1) * 2.0 - 1.0;
    lit += textureLod(shadowMap, vec3(at.xy + offset * spread, at.z), 0.0);
  }
  return mix(lit / 4.0, 1.0, edge);
}

void main() {
  vec3 n = normalize(normal);
  vec3 toEye = normalize(eye - position);
  vec3 diffuse = ambient * (0.75 + 0.25 * n.y + 0.08 * n.x); // brighter from above, so that shaded faces differ
  vec3 shine = vec3(0.0);
  for (int i = 0; i < lightCount; i++) {
    vec3 toLight = lightPlaces[i].xyz;
    float strength = i == 0 ? sunlight(n) : 1.0;
    if (lightPlaces[i].w > 0.0) {
      toLight -= position;
      float reach = max(0.0, 1.0 - length(toLight) / lightPlaces[i].w);
      if (reach == 0.0) continue;
      strength = reach * reach * 2.0;
      toLight = normalize(toLight);
    }
    vec3 light = lightColors[i] * strength * max(dot(n, toLight), 0.0);
    diffuse += light;
    shine += light * pow(max(dot(n, normalize(toLight + toEye)), 0.0), 48.0);
  }
  float rim = pow(1.0 - clamp(dot(n, toEye), 0.0, 1.0), 3.0);
  vec3 shaded = color.rgb * diffuse * (1.0 + 0.5 * rim) + shine * 0.1;
  vec3 glowing = color.rgb * (1.25 - 0.35 * rim) + 0.04;
  vec3 linear = mix(shaded, max(shaded, glowing), emissive);
  // Bright light rolls off instead of clipping.
  linear = min(linear, 0.7) + 0.3 * (1.0 - exp(-max(linear - 0.7, 0.0) / 0.3));
  pixel = vec4(pow(linear, vec3(1.0 / 2.2)), color.a);
}
#endif

#ifdef FLAT
void main() { pixel = color; }
#endif

#ifdef GLOW
void main() {
  float fade = max(0.0, 1.0 - length(normal.xy));
  pixel = vec4(color.rgb, color.a * emissive * fade * fade * 0.6);
}
#endif

#ifdef DEPTH
void main() { pixel = vec4(1.0); }
#endif
