// The light that reaches a surface, and how a metallic-roughness surface returns it.

const PI = 3.14159265;

@group(0) @binding(1) var shadow_map: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

// Looked up a little off the surface, so that it does not shadow itself.
fn shadow_point(cascade: i32, world: vec3f, normal: vec3f) -> vec3f {
    let lifted = world + normal * 1.4 * frame.shadow_texel_m[cascade];
    return (frame.shadow_from_world[cascade] * vec4f(lifted, 1.0)).xyz;
}

fn in_cascade(point: vec3f) -> bool {
    return all(abs(point - vec3f(0.0, 0.0, 0.5)) < vec3f(0.995, 0.995, 0.495));
}

// 1 in the sun and 0 in shadow.
fn sunlit(near: vec3f, far: vec3f) -> f32 {
    let is_near = in_cascade(near);
    let point = select(far, near, is_near);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, point.xy * 0.5 + 0.5, select(1, 0, is_near), point.z);
    return select(1.0, lit, in_cascade(point));
}

// All the light that is not the sun's, as the radiance that a white matt surface would return.
// It depends on direction only. A solver for bounced light would replace this and `reflected`.
fn ambient(normal: vec3f) -> vec3f {
    let sunward = dot(normal.xz, frame.to_sun.xz * vec2f(1.6, 0.4));
    return mix(frame.ambient_below.rgb, frame.ambient_above.rgb, 0.5 + 0.5 * normal.y) + frame.ambient_sunward * sunward;
}

// What a surface mirrors. The smoother it is, the more it shows of a bright band above a darker floor.
fn reflected(direction: vec3f, roughness: f32) -> vec3f {
    let above = saturate(0.5 + direction.y / (0.1 + 2.0 * roughness));
    let contrast = (above * (1.7 - direction.y) - 0.6) * (1.0 - roughness) * frame.reflection_contrast;
    return ambient(direction) * (1.0 + contrast);
}

// The share of its surroundings that a surface reflects: Karis's fit to the split-sum table.
fn reflectance(f0: vec3f, roughness: f32, n_dot_v: f32) -> vec3f {
    let r = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let a = min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y;
    return f0 * (r.z - 1.04 * a) + max(r.w + 1.04 * a, 0.0);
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
