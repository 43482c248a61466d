// One triangle over the whole target, at the far plane, with each pixel's direction in the world.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(view_index) view: u32) -> Varyings {
    let clip = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Varyings(vec4f(clip, 0.0, 1.0), frame.ray_from_clip[view] * vec3f(clip, 1.0));
}
