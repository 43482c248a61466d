// From radiance to what a display shows. Each shader does this itself, so there is no intermediate image.

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, LUMINANCE_WEIGHTS);
}

// The exposure and white balance for a surface under this light.
//
// An eye adapts to each part of a view as well as to the whole. This holds back what is strongly lit,
// such as the garden beyond a window, and leaves the contrast of its own colours alone. The curve is our own.
fn local_exposure(light: vec3f) -> vec3f {
    // What the exposed light tends to, however strong it is.
    const CEILING = 2.8;
    const SECTION_CEILING = 1.9;
    const MAX_SECTION_LIFT = 14.0;

    let level = luminance(light);
    let compression = inverseSqrt(1.0 + 0.5 * frame.exposure * level);
    let balance = mix(vec3f(1.0), frame.white_balance, saturate(1.8 * compression - 0.3));
    var gain = 1.3 * frame.exposure * compression * sqrt(compression);
    var ceiling = CEILING;
    // A section shows many rooms at once, so it lifts the dark ones and holds the sunny ones back further.
    if frame.has_section_box > 0.0 {
        gain *= clamp(inverseSqrt(1.4 * frame.exposure * level + 1e-6), 1.0, MAX_SECTION_LIFT);
        ceiling = SECTION_CEILING;
    }
    gain *= ceiling * inverseSqrt(ceiling * ceiling + gain * gain * level * level);
    return select(vec3f(1.0), balance * gain, frame.is_tone_mapped > 0.0);
}

// The Khronos PBR Neutral tone mapper. Below the shoulder, a fabric keeps the colour that it was given.
fn tone_map(exposed: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    const DESATURATION = 0.15;
    var colour = exposed * frame.grade;
    let darkest = min(colour.r, min(colour.g, colour.b));
    // Takes away the 4% that every dielectric reflects, and eases into black below twice that.
    colour -= select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = max(SHOULDER, max(colour.r, max(colour.g, colour.b)));
    let headroom = 1.0 - SHOULDER;
    let new_peak = 1.0 - headroom * headroom / (peak + headroom - SHOULDER);
    let whitening = 1.0 - 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    let mapped = mix(colour * (new_peak / peak), vec3f(new_peak), whitening);
    return select(exposed, mapped, frame.is_tone_mapped > 0.0);
}
