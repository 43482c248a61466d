// The sun's own rays: its shadow map, and its highlight.

const PI = 3.14159265;

@group(0) @binding(1) var shadow_map: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

// Looked up a little off the surface, so that it does not shadow itself.
fn shadow_point(cascade: i32, world: vec3f, normal: vec3f) -> vec3f {
    let lifted = world + normal * 1.5 * frame.shadow_texel_m[cascade];
    return (frame.shadow_from_world[cascade] * vec4f(lifted, 1.0)).xyz;
}

fn in_cascade(point: vec3f) -> bool {
    return all(abs(point - vec3f(0.0, 0.0, 0.5)) < vec3f(0.995, 0.995, 0.495));
}

// 1 in the sun and 0 in shadow.
fn sunlit(world: vec3f, normal: vec3f) -> f32 {
    let near = shadow_point(0, world, normal);
    let is_near = in_cascade(near);
    let point = select(shadow_point(1, world, normal), near, is_near);
    let uv = point.xy * 0.5 + 0.5;
    let cascade = select(1, 0, is_near);
    // Three taps in a ring round off the texels' steps.
    let step = frame.shadow_texel;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(0.6, 0.16) * step, cascade, point.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-0.44, 0.44) * step, cascade, point.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-0.16, -0.6) * step, cascade, point.z);
    return select(1.0, lit / 3.0, in_cascade(point));
}

// GGX distribution × Smith visibility × Schlick's Fresnel.
fn sun_highlight(f0: vec3f, roughness: f32, normal: vec3f, to_eye: vec3f, n_dot_v: f32, n_dot_l: f32) -> vec3f {
    let halfway = normalize(to_eye + frame.to_sun);
    let alpha = roughness * roughness;
    let n_dot_h = saturate(dot(normal, halfway));
    let k = alpha / (1.0 + n_dot_h * n_dot_h * (alpha * alpha - 1.0));
    let visibility = 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
    let grazing = 1.0 - saturate(dot(to_eye, halfway));
    let fresnel = mix(f0, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
    return min(k * k / PI * visibility, 30.0) * fresnel;
}
