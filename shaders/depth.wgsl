// Depth alone, for the prepass and the shadow map.

var<immediate> sun_clip_from_world: mat4x4f;

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    transform: InstanceTransform,
) -> @builtin(position) @invariant vec4f {
    if FROM_SUN {
        return sun_clip_from_world * to_world(transform, position);
    }
    return frame.clip_from_world[view] * to_world(transform, position);
}
