// Unlit triangles: menus, rays and the teleport arc. Mirrors `render/overlay.rs`.

struct Layer {
    // To the world if IN_WORLD, or else to clip space.
    transform: mat4x4f,
    // The least and greatest x and y that are drawn, before the transform.
    crop: vec4f,
}

var<immediate> layer: Layer;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place_and_uv: vec4f,
    @location(1) colour: vec4f,
}

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) colour: vec4f,
) -> Varyings {
    var clip = layer.transform * vec4f(position, 1.0);
    if IN_WORLD {
        clip = frame.clip_from_world[view] * clip;
    }
    return Varyings(clip, vec4f(position.xy, uv), colour);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // Colours come sRGB-encoded and premultiplied, as egui makes them; the target wants them linear.
    let encoded = saturate(in.colour * textureSampleBias(picture, picture_sampler, in.place_and_uv.zw, -0.5));
    let straight = encoded.rgb / max(encoded.a, 0.001);
    let linear = select(pow((straight + 0.055) / 1.055, vec3f(2.4)), straight / 12.92, straight < vec3f(0.04045));
    let inside = all(in.place_and_uv.xy >= layer.crop.xy) && all(in.place_and_uv.xy <= layer.crop.zw);
    return vec4f(linear, 1.0) * select(0.0, encoded.a, inside);
}
