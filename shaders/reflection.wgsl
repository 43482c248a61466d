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
    let origin = clamp(to_wall_frame(world), probe.box_min, probe.box_max);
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

// From 0 to 1: how far a direction is above a cell's horizons. `light/specular.rs` describes the bits.
fn above_horizon(bits: vec4u, weights: vec4f, normal: vec3f, direction: vec3f) -> f32 {
    let across = cross(select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(normal.y) > LEVEL_NORMAL_Y), normal);
    let level = vec2f(dot(direction, across), dot(direction, cross(normal, across)));
    // The way round a diamond is near enough to the angle, and far cheaper.
    let quarters = level.y / (abs(level.x) + abs(level.y) + 1e-9);
    let place = select(2.0 - quarters, 4.0 + quarters, level.x >= 0.0) * (HORIZON_SECTORS / 4.0);
    let sector = u32(i32(place));
    let before = vec4f(vec4i((bits >> vec4u(sector % HORIZON_SECTORS * HORIZON_BITS)) & vec4u(HORIZON_STEPS)));
    let after = vec4f(vec4i((bits >> vec4u((sector + 1u) % HORIZON_SECTORS * HORIZON_BITS)) & vec4u(HORIZON_STEPS)));
    let horizon = mix(dot(before, weights), dot(after, weights), fract(place));
    return saturate(1.0 + 0.7 * (max(dot(direction, normal), 0.0) * HORIZON_STEPS - 1.2 * horizon));
}

// What a surface with this `normal` reflects from a direction.
fn reflected_radiance(indirect: LightmapSample, world: vec3f, normal: vec3f, direction: vec3f, roughness: f32) -> vec3f {
    // What hides the room is near, and so lit much as the surface is. This is its albedo.
    const NEAR_ALBEDO = 0.6;
    let probe = (indirect.metadata >> PROBE_SHIFT) & PROBE_MASK;
    if probe == NO_PROBE || roughness >= MAX_PROBE_ROUGHNESS {
        return fallback_reflection(direction, roughness, indirect.light);
    }
    var radiance = probe_reflection(probe, world, direction, roughness, indirect.light);
    let bits = textureGather(0, atlas, atlas_sampler, indirect.cell_uv, ATLAS_SPECULAR_LAYER);
    let blends = vec4f(vec4i(bits >> vec4u(PROBE_BLEND_SHIFT))) / (2 * PROBE_BLEND_STEPS + 1);
    if dot(blends, indirect.weights) > 0.005 {
        let firsts = (indirect.corners >> vec4u(PROBE_SHIFT)) & vec4u(PROBE_MASK);
        let is_own = firsts == vec4u(probe);
        let counts = blends * indirect.weights > vec4f(1e-4);
        let others = select(vec4u(), select(firsts, (bits >> vec4u(SECOND_PROBE_SHIFT)) & vec4u(PROBE_MASK), is_own), counts);
        let other = min(max(max(others.x, others.y), max(others.z, others.w)), MAX_PROBES - 1);
        let share = dot(select(1.0 - blends, blends, is_own), select(vec4f(), indirect.weights, counts));
        radiance = mix(radiance, probe_reflection(other, world, direction, roughness, indirect.light), share);
    }
    return mix(NEAR_ALBEDO * indirect.light, radiance, above_horizon(bits, indirect.weights, normal, direction));
}
