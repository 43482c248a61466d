// An equirectangular panorama, whose middle looks along -Z.

in vec3 ray;

uniform sampler2D panorama;
// It is 0 until the stop's own picture has come, so that no room is shown under another's name.
uniform float brightness;

out vec4 shown;

void main() {
    vec2 angles = vec2(atan(-ray.x, -ray.z), atan(ray.y, length(ray.xz)));
    shown = vec4(brightness * textureLod(panorama, 0.5 - angles / vec2(6.2831853, 3.1415927), 0.0).rgb, 1.0);
}
