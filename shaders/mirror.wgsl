// A mirror's face, before and after its reflection is drawn: see `render/passes/mirrors.rs`.

var<immediate> tint: vec4f;

@vertex
fn vertex(@builtin(view_index) view: u32, @location(0) world: vec3f) -> @builtin(position) @invariant vec4f {
    let clip = frame.clip_from_world[view] * vec4f(world, 1.0);
    return vec4f(clip.xy, select(clip.z, 0.0, IS_OPENING), clip.w);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return tint;
}
