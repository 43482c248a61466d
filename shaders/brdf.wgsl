// The specular half of glTF's metallic-roughness model: a Cook-Torrance microfacet BRDF.
//
// `roughness` is the perceptual one that materials give, and `alpha` is its square. `f0` is the reflectance at
// normal incidence. n, v, l and h are the normal, and the directions to the eye, to the light and half way between.

const PI = 3.14159265;

// The GGX normal distribution: Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".
//     D = alpha² / (π ((n·h)² (alpha² - 1) + 1)²)
fn d_ggx(n_dot_h: f32, alpha: f32) -> f32 {
    let k = alpha / (1.0 + n_dot_h * n_dot_h * (alpha * alpha - 1.0));
    return k * k / PI;
}

// Height-correlated Smith masking, over 4 (n·l) (n·v), in the approximation of Hammon 2017,
// "PBR Diffuse Lighting for GGX+Smith Microsurfaces".
fn v_smith_ggx_correlated_fast(n_dot_v: f32, n_dot_l: f32, alpha: f32) -> f32 {
    return 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
}

// Fresnel reflectance: Schlick 1994, "An Inexpensive BRDF Model for Physically-based Rendering".
//     F = f0 + (1 - f0) (1 - v·h)⁵
fn f_schlick(f0: vec3f, v_dot_h: f32) -> vec3f {
    let grazing = 1.0 - v_dot_h;
    return mix(f0, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
}

// D V F, for light from one direction.
fn specular_brdf(f0: vec3f, roughness: f32, n: vec3f, v: vec3f, l: vec3f, n_dot_v: f32, n_dot_l: f32) -> vec3f {
    // A brighter peak would flicker from pixel to pixel.
    const MAX_PEAK = 30.0;
    let h = normalize(v + l);
    let alpha = roughness * roughness;
    let dv = d_ggx(saturate(dot(n, h)), alpha) * v_smith_ggx_correlated_fast(n_dot_v, n_dot_l, alpha);
    return min(dv, MAX_PEAK) * f_schlick(f0, saturate(dot(v, h)));
}

// The share of its surroundings that a surface reflects. It is the fit to the split-sum table in Karis 2014,
// "Physically Based Shading on Mobile".
fn environment_brdf(f0: vec3f, roughness: f32, n_dot_v: f32) -> vec3f {
    let r = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let a = min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y;
    return f0 * (r.z - 1.04 * a) + max(r.w + 1.04 * a, 0.0);
}
