// Depth from the sun, with every door shut, as the lightmap has them.

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 ownUv;
layout(location = 5) in uvec4 numbers;

uniform mat4 shadowFromWorld;

out vec2 uv;
flat out vec2 layerAndCutoff;

void main() {
    uv = ownUv;
    layerAndCutoff = vec2(materialRow(numbers.x, 2u).x, materialRow(numbers.x, 0u).w);
    gl_Position = shadowFromWorld * vec4(position, 1.0);
}
