// The sky, and the land beyond the model. `shaders/sky.wgsl` is the window's.

in vec3 ray;

uniform vec3 toSun, sun, zenith, horizon, cloud, ground;
uniform float cloudCover, isOvercast, stars, skyExposure, groundLight;

out vec4 shown;

float hash(vec2 cell) {
    vec3 p = fract(cell.xyx * 0.1031);
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z);
}

float valueNoise(vec2 point) {
    vec2 cell = floor(point), t = smoothstep(0.0, 1.0, point - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1.0, 0.0)), t.x), mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), t.x), t.y);
}

float clouds(vec3 direction) {
    const mat2 NEXT_OCTAVE = mat2(1.7, 1.3, -1.3, 1.7);
    vec2 a = direction.xz / (abs(direction.y) + 0.15) * 1.5 + 40.0, b = NEXT_OCTAVE * a, c = NEXT_OCTAVE * b;
    float density = 0.53 * valueNoise(a) + 0.26 * valueNoise(b) + 0.14 * valueNoise(c) + 0.07 * valueNoise(NEXT_OCTAVE * c);
    return smoothstep(0.52, 0.78, density) * clamp(direction.y * CLOUD_FADE_RATE, 0.0, 1.0) * cloudCover;
}

float starlight(vec3 direction) {
    vec2 point = direction.xz / (1.0 + abs(direction.y)) * 90.0;
    float random = hash(floor(point) + 300.0);
    float size = max(1.0 - 9.0 * distance(fract(point), vec2(0.3 + 0.4 * fract(random * 91.0), 0.5)), 0.0);
    return stars * size * max(random * 30.0 - 29.0, 0.0) * clamp(direction.y * 4.0, 0.0, 1.0);
}

void main() {
    vec3 direction = normalize(ray);
    float lowness = 1.0 - max(direction.y, 0.0), offSun = distance(direction, toSun);
    vec3 sky = mix(zenith, horizon, mix(lowness * lowness * lowness * lowness, lowness, isOvercast)) + starlight(direction);
    sky = mix(sky, cloud, clouds(direction));
    sky += sun * (6.0 * clamp((0.014 - offSun) * 400.0, 0.0, 1.0) + 0.03 / (1.0 + 300.0 * offSun * offSun));
    vec3 land = mix(ground * localExposure(vec3(groundLight)), horizon * skyExposure, 0.45 / (1.0 + 90.0 * abs(direction.y)));
    shown = vec4(toSrgb(toneMap(mix(sky * skyExposure, land, clamp(0.5 - 700.0 * direction.y, 0.0, 1.0)))), 1.0);
}
