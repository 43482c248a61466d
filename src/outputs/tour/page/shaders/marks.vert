layout(location = 0) in vec3 position;
layout(location = 1) in vec2 ownUv;
layout(location = 2) in vec4 ownColour;

uniform mat4 clipFromWorld;

out vec2 uv;
out vec4 colour;

void main() {
    uv = ownUv;
    colour = ownColour;
    gl_Position = clipFromWorld * vec4(position, 1.0);
}
