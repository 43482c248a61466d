// From radiance to what a display shows. `shaders/tone_mapping.wgsl` is the window's, and says what each number is for.

const float PI = 3.14159265;

uniform float exposure;
uniform vec3 whiteBalance;
uniform vec3 grade;

float luminance(vec3 colour) {
    return dot(colour, vec3(LUMINANCE_WEIGHTS));
}

vec3 localExposure(vec3 light) {
    float level = luminance(light);
    float compression = inversesqrt(1.0 + 0.5 * exposure * level);
    vec3 balance = mix(vec3(1.0), whiteBalance, clamp(1.8 * compression - 0.3, 0.0, 1.0));
    float gain = 1.3 * exposure * compression * sqrt(compression);
    float ceiling = 2.8;
#ifdef IS_CUT
    gain *= clamp(inversesqrt(1.4 * exposure * level + 1e-6), 1.0, 14.0);
    ceiling = 1.9;
#endif
    return balance * gain * ceiling * inversesqrt(ceiling * ceiling + gain * gain * level * level);
}

vec3 toneMap(vec3 exposed) {
    vec3 colour = exposed * grade;
    float darkest = min(colour.r, min(colour.g, colour.b));
    colour -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max(0.76, max(colour.r, max(colour.g, colour.b)));
    float newPeak = 1.0 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    return mix(colour * (newPeak / peak), vec3(newPeak), 1.0 - 1.0 / (0.15 * (peak - newPeak) + 1.0));
}

// A canvas does not do this itself.
vec3 toSrgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(max(linear, 1e-5), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}
