// Depth alone, for the prepass and the shadow map.

var<immediate> sun_clip_from_world: mat4x4f;

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    placement: Placement,
) -> @builtin(position) @invariant vec4f {
    if FROM_SUN {
        return sun_clip_from_world * placed(placement, position);
    }
    return frame.clip_from_world[view] * placed(placement, position);
}
