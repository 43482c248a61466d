// The fragment stage of a surface that hides what is behind it.

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let shading = shade(in, is_front);
    if IS_WHITE {
        return vec4f(with_marks(in, tone_map(shading.diffuse)), 1.0);
    }
    let lit = tone_map(shading.diffuse + shading.specular + shading.emitted);
    return vec4f(with_marks(in, select(lit, shading.base.rgb, has_flag(UNLIT_FLAG))), 1.0);
}
