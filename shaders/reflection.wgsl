// What a glossy surface reflects: its room, from a probe that `light/` has traced, and its windows, as area lights.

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

// The share of a glossy lobe that lies before an edge, less a half. The lobe's axis and the edge are directions in a
// plane, of which the axis is a unit one. A microfacet's slope is the tangent of half the angle between them, and GGX's
// slopes along one axis have the distribution 1/2 + x / (2 √(alpha² + x²)).
fn share_before(axis: vec2f, edge: vec2f, alpha: f32) -> f32 {
    let sine = axis.x * edge.y - axis.y * edge.x;
    let width = alpha * (length(edge) + dot(axis, edge));
    return 0.5 * sine * inverseSqrt(width * width + sine * sine + 1e-12);
}

// A window's radiance, and the share of a glossy lobe that it fills. `alphas` are the lobe's widths round and up.
fn window_in_lobe(window: Window, world: vec3f, level: vec2f, elevation: vec2f, alphas: vec2f) -> vec4f {
    let to_edge = unpack2x16float(window.packed.x);
    let to_middle = window.middle - world;
    let across = share_before(level, to_middle.xz + to_edge, alphas.x) - share_before(level, to_middle.xz - to_edge, alphas.x);
    // The lobe's axis meets the window's wall here, or else comes nearest to the window here.
    let turn = level.x * to_edge.y - level.y * to_edge.x;
    let place = clamp((level.y * to_middle.x - level.x * to_middle.z) / max(turn, 1e-4), -1.0, 1.0);
    let distance = length(to_middle.xz + to_edge * place);
    let heights = to_middle.y + vec2f(-window.half_height, window.half_height);
    let up = share_before(elevation, vec2f(distance, heights.y), alphas.y) - share_before(elevation, vec2f(distance, heights.x), alphas.y);
    let sky = saturate(0.2 + 3.5 * clamp(elevation.y / elevation.x, heights.x / distance, heights.y / distance));
    let shares = vec2f(1.0 - sky, sky);
    let radiance = vec3f(
        dot(unpack2x16float(window.packed.y), shares),
        dot(unpack2x16float(window.packed.z), shares),
        dot(unpack2x16float(window.packed.w), shares),
    );
    return vec4f(radiance, 1.0) * saturate(across) * saturate(up);
}

// How much a point sees of each of its probe's windows. A corner of its cell that has another probe does not count.
fn window_shares(indirect: LightmapSample, probe: u32) -> vec4f {
    let bits = textureGather(0, atlas, atlas_sampler, indirect.cell_uv, ATLAS_SPECULAR_LAYER);
    let weights = select(vec4f(), indirect.weights, ((indirect.corners >> vec4u(PROBE_SHIFT)) & vec4u(PROBE_MASK)) == vec4u(probe));
    let shares = mat4x4f(unpack4x8unorm(bits.x), unpack4x8unorm(bits.y), unpack4x8unorm(bits.z), unpack4x8unorm(bits.w));
    return shares * weights / (dot(weights, vec4f(1.0)) + 1e-9) + indirect.vertex_windows;
}

// What a surface with this `normal` reflects from a direction.
fn reflected_radiance(indirect: LightmapSample, world: vec3f, normal: vec3f, direction: vec3f, roughness: f32) -> vec3f {
    let probe = (indirect.metadata >> PROBE_SHIFT) & PROBE_MASK;
    if probe == NO_PROBE || roughness >= MAX_PROBE_ROUGHNESS {
        return fallback_reflection(direction, roughness, indirect.light);
    }
    let room = probe_reflection(probe, world, direction, roughness, indirect.light);
    // The sharpest level has the windows in it, with their frames and their view.
    var shares = select(window_shares(indirect, probe), vec4f(), roughness < LEVEL_ROUGHNESS[0]);
    let elevation = vec2f(length(direction.xz) + 1e-4, direction.y);
    let alpha = roughness * roughness;
    // At a grazing angle a lobe is narrower across its plane, which on a floor is round and on a wall is up.
    let cosine = clamp(dot(normal, direction), 0.05, 1.0);
    let alphas = alpha * mix(vec2f(1.0, cosine), vec2f(cosine, 1.0), normal.y * normal.y) / vec2f(elevation.x, 1.0);
    var windows = vec4f();
    for (var slot = 0u; dot(shares, vec4f(1.0)) > 0.02; slot++) {
        if shares.x > 0.02 {
            windows += shares.x * window_in_lobe(frame.probes[probe].windows[slot], world, direction.xz / elevation.x, elevation, alphas);
        }
        shares = vec4f(shares.yzw, 0.0);
    }
    // The part of a lobe that would pass under the surface is reflected with the rest.
    windows /= 0.5 + share_before(vec2f(1.0, 0.0), vec2f(sqrt(1.0 - cosine * cosine), cosine), alpha);
    return room * saturate(1.0 - windows.w) + windows.rgb / max(windows.w, 1.0);
}
