// What the passes that draw meshes share. Mirrors `render/materials.rs` and `render/draws.rs`.

const BASE_COLOUR = 0;
const NORMAL = 1;
const METALLIC_ROUGHNESS = 2;
const EMISSIVE = 3;
const OCCLUSION = 4;

struct Material {
    base_colour: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // Two rows of a transform for each texture. The first row's w picks the UV set.
    uv_rows: array<vec4f, 10>,
    unlit: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_colour_map: texture_2d<f32>;
@group(1) @binding(2) var base_colour_sampler: sampler;

// The rows of a part's transform.
struct Placement {
    @location(1) x: vec4f,
    @location(2) y: vec4f,
    @location(3) z: vec4f,
}

fn placed(placement: Placement, position: vec3f) -> vec4f {
    let point = vec4f(position, 1.0);
    return vec4f(dot(placement.x, point), dot(placement.y, point), dot(placement.z, point), 1.0);
}

fn texture_uv(slot: i32, uv_sets: vec4f) -> vec2f {
    let u = material.uv_rows[2 * slot];
    let v = material.uv_rows[2 * slot + 1];
    let uv = vec3f(select(uv_sets.xy, uv_sets.zw, u.w > 0.0), 1.0);
    return vec2f(dot(u.xyz, uv), dot(v.xyz, uv));
}
