// What every pass knows about the frame. `render/frame_uniforms.rs` fills it in.

// An upright rectangle of glass. `light/windows.rs` says what each field is.
struct Window {
    middle: vec3f,
    half_height: f32,
    // Pairs of halves: the way to its right edge, and then each colour's radiance looking down and looking up.
    packed: vec4u,
}

// A reflection probe, and the box that its room is taken to be. Both are in the frame of `to_wall_frame`.
struct Probe {
    position: vec3f,
    mean_luminance: f32,
    box_min: vec3f,
    box_max: vec3f,
    windows: array<Window, WINDOWS_PER_PROBE>,
}

struct FrameUniforms {
    clip_from_world: array<mat4x4f, MAX_VIEWS>,
    // Takes (clip x, clip y, 1) to a direction in the world.
    ray_from_clip: array<mat3x3f, MAX_VIEWS>,
    eye: array<vec4f, MAX_VIEWS>,
    // The tangents of the angles to the left, bottom, right and top edges.
    fov_tangents: array<vec4f, MAX_VIEWS>,
    shadow_from_world: array<mat4x4f, SHADOW_CASCADES>,
    // For each cascade.
    shadow_texel_metres: vec2f,
    exposure: f32,
    // 1, or 0 where the target takes radiance as it is.
    is_tone_mapped: f32,
    to_sun: vec3f,
    cloud_cover: f32,
    sun_irradiance: vec3f,
    comfort_fade: f32,
    zenith: vec3f,
    vignette: f32,
    horizon: vec3f,
    sky_exposure: f32,
    ground: vec3f,
    star_brightness: f32,
    cloud: vec3f,
    // Set in every texel's metadata. It is MAY_SEE_SUN while the lightmap is for another sun.
    forced_metadata: u32,
    // Where the head looks.
    forward: vec3f,
    // From 0 to 1: how far the newest lightmap has faded in over the one before.
    lightmap_blend: f32,
    // The light on whatever has no lightmap.
    ambient: vec3f,
    // From 0 to 1: how far the first lightmap has faded in over `ambient`.
    lightmap_weight: f32,
    white_balance: vec3f,
    // 1 or 0.
    is_multisampled: f32,
    // The size of a texel, in texture coordinates.
    atlas_texel: vec2f,
    reflection_texel: vec2f,
    // The cosine and sine of the angle between the world's axes and the building's walls.
    wall_direction: vec2f,
    newest_light_layer: i32,
    // 1 or 0. With none, the box holds everything.
    has_section_box: f32,
    section_box_min: vec4f,
    section_box_max: vec4f,
    // What is behind any of these is cut away too. One that is not used is all zero.
    section_planes: array<vec4f, MAX_SECTION_PLANES>,
    // Outside this box, what has no lightmap is lit by `open_sky` from above and by the ground from below.
    indoors_min: vec4f,
    indoors_max: vec4f,
    open_sky: vec3f,
    // The luminance of the light on the ground.
    ground_light: f32,
    // The exposure and white balance that the user has set, as a gain for each channel.
    grade: vec3f,
    // From 0 to 1: how dark the lines along edges are, and their width on each face, in pixels.
    edge_darkness: f32,
    edge_width: f32,
    // 1 or 0.
    is_overcast: f32,
    // 1, or 0 where the file's own colours are wanted.
    has_our_surfaces: f32,
    probes: array<Probe, MAX_PROBES>,
}

@group(0) @binding(0) var<uniform> frame: FrameUniforms;

fn is_in_section_box(world: vec3f) -> bool {
    var is_in = true;
    if frame.has_section_box > 0.0 {
        is_in = all(world >= frame.section_box_min.xyz) && all(world <= frame.section_box_max.xyz);
        for (var i = 0u; i < u32(MAX_SECTION_PLANES); i++) {
            is_in &= dot(frame.section_planes[i], vec4f(world, 1.0)) >= 0.0;
        }
    }
    return is_in;
}
