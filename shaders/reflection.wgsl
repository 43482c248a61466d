// What a glossy surface reflects: its room, from a probe that `light/` has traced, or else a guess.

@group(0) @binding(5) var reflections: texture_2d<f32>;
@group(0) @binding(6) var reflection_sampler: sampler;

// Of each level's octahedral map within a probe's tile, in texels. The half side leaves out the border.
const LEVEL_MIDDLE_X = vec4f(REFLECTION_LEVEL_X) + vec4f(REFLECTION_LEVEL_SIDE) / 2.0;
const LEVEL_MIDDLE_Y = vec4f(REFLECTION_LEVEL_Y) + vec4f(REFLECTION_LEVEL_SIDE) / 2.0;
const LEVEL_HALF_SIDE = vec4f(REFLECTION_LEVEL_SIDE) / 2.0 - 1.0;
// The roughness below which each of the first three levels is used.
const LEVEL_ROUGHNESS = vec3f(0.14, 0.32, 0.52);

// Turns about Y, so that the building's walls lie along the axes, as the probes' boxes do.
fn to_wall_frame(v: vec3f) -> vec3f {
    return vec3f(dot(v.xz, frame.wall_direction), v.y, v.z * frame.wall_direction.x - v.x * frame.wall_direction.y);
}

// From a direction to a square from -1 to 1, whose middle is straight up: Cigolle et al. 2014,
// "A Survey of Efficient Representations for Independent Unit Vectors".
fn octahedral_encode(direction: vec3f) -> vec2f {
    let upper = direction.xz / dot(abs(direction), vec3f(1.0));
    let lower = (1.0 - abs(upper.yx)) * select(vec2f(-1.0), vec2f(1.0), upper >= vec2f(0.0));
    return select(upper, lower, direction.y < 0.0);
}

// The middle and the half side of the level that is blurred to suit.
fn level_for(roughness: f32) -> vec3f {
    var level = vec3f(LEVEL_MIDDLE_X[3], LEVEL_MIDDLE_Y[3], LEVEL_HALF_SIDE[3]);
    level = select(level, vec3f(LEVEL_MIDDLE_X[2], LEVEL_MIDDLE_Y[2], LEVEL_HALF_SIDE[2]), roughness < LEVEL_ROUGHNESS[2]);
    level = select(level, vec3f(LEVEL_MIDDLE_X[1], LEVEL_MIDDLE_Y[1], LEVEL_HALF_SIDE[1]), roughness < LEVEL_ROUGHNESS[1]);
    return select(level, vec3f(LEVEL_MIDDLE_X[0], LEVEL_MIDDLE_Y[0], LEVEL_HALF_SIDE[0]), roughness < LEVEL_ROUGHNESS[0]);
}

// What the probe sees where the ray leaves the room's box. This is box projection: Lagarde and Zanuttini 2012,
// "Local Image-based Lighting with Parallax-corrected Cubemaps".
fn probe_reflection(index: u32, world: vec3f, direction: vec3f, roughness: f32, light: vec3f) -> vec3f {
    let probe = frame.probes[index];
    let origin = to_wall_frame(world);
    let ray = to_wall_frame(direction);
    let exits = abs(select(probe.box_min, probe.box_max, ray > vec3f(0.0)) - origin) / max(abs(ray), vec3f(1e-4));
    let from_probe = origin + ray * min(exits.x, min(exits.y, exits.z)) - probe.position;

    let level = level_for(roughness);
    let tile = vec2f(vec2i(vec2u(index % REFLECTION_COLUMNS, index / REFLECTION_COLUMNS)));
    let texel = tile * vec2f(REFLECTION_TILE_WIDTH, REFLECTION_TILE_HEIGHT) + level.xy + octahedral_encode(from_probe) * level.z;
    let radiance = textureSampleLevel(reflections, reflection_sampler, texel * frame.reflection_texel, 0.0).rgb;
    // Specular occlusion: where little light arrives, as under a sofa, little of the room is in sight.
    return radiance * min(1.0, 2.2 * luminance(light) / (probe.mean_luminance + 1e-9));
}

// With no probe, a smooth surface shows a bright band above a darker floor.
fn fallback_reflection(direction: vec3f, roughness: f32, light: vec3f) -> vec3f {
    let above = saturate(0.5 + direction.y / (0.1 + 2.0 * roughness));
    return light * (1.0 + (above * (1.7 - direction.y) - 0.6) * saturate(0.8 - roughness / MAX_PROBE_ROUGHNESS));
}
