// Reads the solver's atlas. Mirrors `light/layout.rs`, `light/cuts.rs` and `light/packed.rs`.

const ATLAS_WIDTH = 1024u;
// Layers 0 and 1 take turns to hold the newest light.
const WORDS = 2;
const CUTS = 0xffffffu;
const MAY_SEE_SUN = 0x40000000u;
const NO_PROBE = 63u;

struct Sheet {
    scale_and_shift: vec4f,
    window: vec4f,
    bounds: vec4f,
    ratio: f32,
    back: f32,
}

@group(0) @binding(3) var atlas: texture_2d_array<u32>;
@group(0) @binding(4) var atlas_sampler: sampler;
@group(0) @binding(7) var<storage> sheets: array<Sheet>;

// All the light that is not straight from the sun, as the radiance that a white matt surface would return.
struct Arriving {
    light: vec3f,
    word: u32,
}

fn steps(packed: vec4u) -> vec4f {
    return bitcast<vec4f>(((packed >> vec4u(27)) + 103u) << vec4u(23));
}

fn blended(packed: vec4u, weights: vec4f) -> vec3f {
    let scale = weights * steps(packed);
    let bits = bitcast<vec4i>(packed);
    return vec3f(
        dot(vec4f(bits & vec4i(511)), scale),
        dot(vec4f((bits >> vec4u(9)) & vec4i(511)), scale),
        dot(vec4f((bits >> vec4u(18)) & vec4i(511)), scale),
    );
}

fn on_vertex(slot: u32) -> Arriving {
    let texel = vec2u(slot % ATLAS_WIDTH, slot / ATLAS_WIDTH);
    let new_and_old = vec4u(textureLoad(atlas, texel, frame.newest, 0).x, textureLoad(atlas, texel, 1 - frame.newest, 0).x, 0, 0);
    return Arriving(blended(new_and_old, vec4f(frame.light_fade, 1.0 - frame.light_fade, 0.0, 0.0)), textureLoad(atlas, texel, WORDS, 0).x);
}

// A cell's corners from its middle, in the order that a gather gives them.
const CORNER_X = vec4f(-0.5, 0.5, 0.5, -0.5);
const CORNER_Y = vec4f(0.5, 0.5, -0.5, -0.5);

// 1 for the corners on the point's own side of a line, and next to nothing for the others.
fn own_side(line: u32, point: vec2f) -> vec4f {
    let slope = f32(i32(line & 63u)) / 32.0 - 1.0;
    let normal = vec2f(1.0 - abs(slope), slope);
    let offset = (f32(i32((line >> 6u) & 63u)) - 32.0) / 62.01;
    let sides = (CORNER_X * normal.x + CORNER_Y * normal.y - offset) * (dot(normal, point) - offset);
    return select(vec4f(1e-9), vec4f(1.0), sides >= vec4f(0.0));
}

fn on_chart(in_atlas: vec2f) -> Arriving {
    let cell = floor(in_atlas);
    let point = in_atlas - cell - 0.5;
    let uv = (cell + 1.0) * frame.atlas_texel;
    let words = textureGather(0, atlas, atlas_sampler, uv, WORDS);
    var weights = (CORNER_X * 2.0 * point.x + 0.5) * (CORNER_Y * 2.0 * point.y + 0.5);
    if (words.w & CUTS) != 0u {
        weights = (weights + 0.001) * own_side(words.w, point) * own_side(words.w >> 12u, point);
        weights /= dot(weights, vec4f(1.0));
    }
    var light = blended(textureGather(0, atlas, atlas_sampler, uv, frame.newest), weights);
    if frame.light_fade < 1.0 {
        light = mix(blended(textureGather(0, atlas, atlas_sampler, uv, 1 - frame.newest), weights), light, frame.light_fade);
    }
    let pair = select(words.xy, words.zw, weights.zw > weights.xy);
    return Arriving(light, select(pair.x, pair.y, max(weights.y, weights.w) > max(weights.x, weights.z)));
}

// For what has no light of its own, or none yet. It looks the same however the eye has adapted.
fn stand_in(normal: vec3f) -> vec3f {
    return frame.stand_in * (1.0 + dot(normal, vec3f(0.09, 0.24, 0.05)));
}
