// Reads the sun's cascaded shadow map, which `render/passes/shadows.rs` draws.

@group(0) @binding(1) var shadow_map: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

// A point in a cascade's clip space. The normal offset keeps a surface from shadowing itself.
fn shadow_clip(cascade: i32, world: vec3f, normal: vec3f) -> vec3f {
    const NORMAL_OFFSET_TEXELS = 1.5;
    let lifted = world + normal * NORMAL_OFFSET_TEXELS * frame.shadow_texel_metres[cascade];
    return (frame.shadow_from_world[cascade] * vec4f(lifted, 1.0)).xyz;
}

// With a margin for the filter.
fn is_in_cascade(clip: vec3f) -> bool {
    return all(abs(clip - vec3f(0.0, 0.0, 0.5)) < vec3f(0.995, 0.995, 0.495));
}

// 1 in the sun and 0 in shadow.
fn sun_visibility(world: vec3f, normal: vec3f) -> f32 {
    const TEXEL = 1.0 / f32(SHADOW_MAP_SIDE);
    let near = shadow_clip(NEAR_CASCADE, world, normal);
    let is_near = is_in_cascade(near);
    let clip = select(shadow_clip(FAR_CASCADE, world, normal), near, is_near);
    let uv = clip.xy * 0.5 + 0.5;
    let cascade = select(i32(FAR_CASCADE), i32(NEAR_CASCADE), is_near);
    // Percentage-closer filtering: four bilinear taps in a turned square round off the texels' steps.
    var lit = 0.0;
    var tap = vec2f(0.9, 0.35) * TEXEL;
    for (var i = 0; i < 4; i++) {
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + tap, cascade, clip.z);
        tap = vec2f(-tap.y, tap.x);
    }
    return select(1.0, lit / 4.0, is_in_cascade(clip));
}
