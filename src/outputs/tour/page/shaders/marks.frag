// A mark that has no picture has texture coordinates of -1.

in vec2 uv;
in vec4 colour;

uniform sampler2D picture;

out vec4 shown;

void main() {
    vec4 own = colour * mix(texture(picture, uv), vec4(1.0), step(uv.x, -0.5));
    shown = vec4(own.rgb * own.a, own.a);
}
