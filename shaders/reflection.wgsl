// What a surface mirrors. Mirrors `light/reflections.rs`.

const TILE = vec2f(128.0, 96.0);
const COLUMNS = 8u;
const ROUGHEST_MIRROR = 0.75;

@group(0) @binding(5) var reflections: texture_2d<f32>;
@group(0) @binding(6) var reflection_sampler: sampler;

fn turned_with_walls(v: vec3f) -> vec3f {
    return vec3f(dot(v.xz, frame.wall_turn), v.y, v.z * frame.wall_turn.x - v.x * frame.wall_turn.y);
}

// The room, as its probe sees it where the ray would leave the room's box.
fn from_probe(number: u32, world: vec3f, direction: vec3f, roughness: f32, light: vec3f) -> vec3f {
    let probe = frame.probes[number];
    let origin = turned_with_walls(world);
    let ray = turned_with_walls(direction);
    let exits = abs(select(probe.low, probe.high, ray > vec3f(0.0)) - origin) / max(abs(ray), vec3f(1e-4));
    let way = origin + ray * min(exits.x, min(exits.y, exits.z)) - probe.position;

    let upper = way.xz / dot(abs(way), vec3f(1.0));
    let lower = (1.0 - abs(upper.yx)) * select(vec2f(-1.0), vec2f(1.0), upper >= vec2f(0.0));
    // The middle and half the side of the picture with the right blur.
    var picture = select(vec3f(101.0, 53.0, 4.0), vec3f(104.0, 40.0, 7.0), roughness < 0.52);
    picture = select(picture, vec3f(112.0, 16.0, 15.0), roughness < 0.32);
    picture = select(picture, vec3f(48.0, 48.0, 47.0), roughness < 0.14);
    let tile = vec2f(vec2i(vec2u(number % COLUMNS, number / COLUMNS))) * TILE;
    let texel = tile + picture.xy + select(upper, lower, way.y < 0.0) * picture.z;
    let seen = textureSampleLevel(reflections, reflection_sampler, texel * frame.reflection_texel, 0.0).rgb;
    // Where little light arrives, as under a sofa, little of the room is in sight.
    return seen * min(1.0, 2.2 * luminance(light) / (probe.level + 1e-9));
}

// With no probe, a smooth surface shows a bright band above a darker floor.
fn from_light_alone(direction: vec3f, roughness: f32, light: vec3f) -> vec3f {
    let above = saturate(0.5 + direction.y / (0.1 + 2.0 * roughness));
    return light * (1.0 + (above * (1.7 - direction.y) - 0.6) * saturate(0.8 - roughness / ROUGHEST_MIRROR));
}

// The share of its surroundings that a surface reflects: Karis's fit to the split-sum table.
fn reflectance(f0: vec3f, roughness: f32, n_dot_v: f32) -> vec3f {
    let r = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let a = min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y;
    return f0 * (r.z - 1.04 * a) + max(r.w + 1.04 * a, 0.0);
}
