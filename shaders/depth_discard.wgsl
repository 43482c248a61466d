// Depth with holes in it: for alpha-tested materials, and for what the section box cuts.
// The colour pass then needs no discard: it draws only where depth matches.
// Its fragment stage is in `depth_coverage.wgsl`, or for the sun in `shadow_discard.wgsl`.

var<immediate> sun_clip_from_world: mat4x4f;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv_and_alpha: vec3f,
    @location(1) world: vec3f,
}

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    transform: InstanceTransform,
    @location(6) uv_sets: vec4f,
    @location(7) colour: vec4f,
) -> Varyings {
    let uv_and_alpha = vec3f(texture_uv(BASE_COLOUR_SLOT, uv_sets), colour.a * material.base_colour.a);
    let world = to_world(transform, position);
    if FROM_SUN {
        return Varyings(sun_clip_from_world * world, uv_and_alpha, world.xyz);
    }
    return Varyings(frame.clip_from_world[view] * world, uv_and_alpha, world.xyz);
}

fn alpha_at(in: Varyings) -> f32 {
    return in.uv_and_alpha.z * textureSample(base_colour_map, base_colour_sampler, in.uv_and_alpha.xy).a;
}
