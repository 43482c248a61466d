// What every pass knows about the frame. Mirrors `render/frame.rs`.

struct Frame {
    clip_from_world: array<mat4x4f, 2>,
    // Takes (clip x, clip y, 1) to a direction in the world.
    ray_from_clip: array<mat3x3f, 2>,
    eye: array<vec4f, 2>,
    // The near cascade, then the far one.
    shadow_from_world: array<mat4x4f, 2>,
    shadow_texel_m: vec2f,
    exposure: f32,
    // 0 where the target takes radiance as it is.
    tone_maps: f32,
    to_sun: vec3f,
    cloud_cover: f32,
    sun: vec3f,
    fade: f32,
    zenith: vec3f,
    vignette: f32,
    horizon: vec4f,
    ground: vec4f,
    ambient_above: vec4f,
    ambient_below: vec4f,
    ambient_sunward: vec3f,
    reflection_contrast: f32,
    ahead: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// Khronos's PBR Neutral tone mapper: below the shoulder, a fabric keeps the colour it was given.
fn displayed(radiance: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    const DESATURATION = 0.15;
    var colour = radiance * frame.exposure;
    let least = min(colour.r, min(colour.g, colour.b));
    colour -= select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(SHOULDER, max(colour.r, max(colour.g, colour.b)));
    let room = 1.0 - SHOULDER;
    let new_peak = 1.0 - room * room / (peak + room - SHOULDER);
    let whitening = 1.0 - 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    let mapped = mix(colour * (new_peak / peak), vec3f(new_peak), whitening);
    return select(radiance, mapped, frame.tone_maps > 0.0);
}

// The sky without sun or clouds, over a far, hazy ground.
fn backdrop(direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    let sky = mix(frame.zenith, frame.horizon.rgb, low * low * low * low);
    return mix(sky, frame.ground.rgb, sqrt(saturate(direction.y * -9.0)));
}
