// Puts what a headset's lenses hide at the near plane, so that nothing is shaded there.

@vertex
fn vertex(@builtin(view_index) view: u32, @location(0) corner: vec3f) -> @builtin(position) vec4f {
    // Its z is the eye that it belongs to. In the other, the triangle shrinks to nothing.
    let fov = frame.fov_tangents[view];
    let clip = (2.0 * corner.xy - fov.xy - fov.zw) / (fov.zw - fov.xy) * vec2f(1.0, -1.0);
    return vec4f(select(vec2f(0.0), clip, u32(corner.z) == view), 1.0, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
