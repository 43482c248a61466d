// What the passes that draw meshes share. `render/resources/materials.rs` fills in the material, and
// `render/vertex_layout.rs` describes the vertices.

// glTF's metallic-roughness material.
struct MaterialUniforms {
    base_colour: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // Two rows of a transform for each texture. The first row's w picks the UV set.
    uv_rows: array<vec4f, 2 * TEXTURE_SLOTS>,
    transmission: f32,
    // Where the base colour's texture is a pattern, its repeats to a metre. Otherwise 0.
    pattern_scale: f32,
    flags: u32,
    // The square roots of the colour that stands in for a label, as bytes. The alpha is 0 if there is none.
    stand_in: u32,
}

@group(1) @binding(0) var<uniform> material: MaterialUniforms;
@group(1) @binding(1) var base_colour_map: texture_2d<f32>;
@group(1) @binding(2) var base_colour_sampler: sampler;

// The rows of the affine transform from a mesh to the world.
struct InstanceTransform {
    @location(1) x: vec4f,
    @location(2) y: vec4f,
    @location(3) z: vec4f,
}

fn has_flag(flag: u32) -> bool {
    return (material.flags & flag) != 0u;
}

fn to_world(transform: InstanceTransform, position: vec3f) -> vec4f {
    let point = vec4f(position, 1.0);
    return vec4f(dot(transform.x, point), dot(transform.y, point), dot(transform.z, point), 1.0);
}

fn texture_uv(slot: i32, uv_sets: vec4f) -> vec2f {
    let u = material.uv_rows[2 * slot];
    let v = material.uv_rows[2 * slot + 1];
    let uv = vec3f(select(uv_sets.xy, uv_sets.zw, u.w > 0.0), 1.0);
    return vec2f(dot(u.xyz, uv), dot(v.xyz, uv));
}
