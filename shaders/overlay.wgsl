// Unlit, blended triangles in the world or on the screen. `render/passes/overlays.rs` draws them.

struct OverlayUniforms {
    // To the world if IN_WORLD, or else to clip space.
    transform: mat4x4f,
    // The least and greatest x and y that are drawn, before the transform.
    clip_rect: vec4f,
}

var<immediate> overlay: OverlayUniforms;
@group(1) @binding(0) var overlay_texture: texture_2d<f32>;
@group(1) @binding(1) var overlay_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position_and_uv: vec4f,
    @location(1) colour: vec4f,
}

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) colour: vec4f,
) -> Varyings {
    var clip = overlay.transform * vec4f(position, 1.0);
    if IN_WORLD {
        clip = frame.clip_from_world[view] * clip;
    }
    return Varyings(clip, vec4f(position.xy, uv), colour);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // A negative mip bias keeps text sharp.
    let texel = textureSampleBias(overlay_texture, overlay_sampler, in.position_and_uv.zw, -0.5);
    // Colours come sRGB-encoded and premultiplied, as egui makes them; the target wants them linear.
    let encoded = saturate(in.colour * texel);
    let straight = encoded.rgb / max(encoded.a, 0.001);
    // The sRGB transfer function, of IEC 61966-2-1.
    let linear = select(pow((straight + 0.055) / 1.055, vec3f(2.4)), straight / 12.92, straight < vec3f(0.04045));
    let inside = all(in.position_and_uv.xy >= overlay.clip_rect.xy) && all(in.position_and_uv.xy <= overlay.clip_rect.zw);
    return vec4f(linear, 1.0) * select(0.0, encoded.a, inside);
}
