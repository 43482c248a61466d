// The fragment stage of a surface that is seen through. It has two outputs, so that each colour behind it can be
// dimmed by its own amount: dual-source blending.
//
// As in glTF, alpha is the share of the pixel that the surface covers. Of that, transmission is the share that passes
// light on, tinted by the base colour, and no metal does.

@group(1) @binding(11) var transmission_map: texture_2d<f32>;
@group(1) @binding(12) var transmission_sampler: sampler;

// What is behind frosted glass cannot be blurred, so up to this share of it is hidden.
const FROSTED_SHARE = 0.7;

struct Blend {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) let_through: vec4f,
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> Blend {
    let shading = shade(in, is_front);
    let colour = shading.base.rgb;
    let coverage = shading.base.a;
    var transmission = material.transmission * (1.0 - FROSTED_SHARE * smoothstep(MAX_PANE_ROUGHNESS, 0.7, shading.roughness));
    if TEXTURE_TIER >= 3 {
        transmission *= textureSample(transmission_map, transmission_sampler, in.occlusion_and_transmission_uv.zw).r;
    }
    // Most files have only alpha to say that something is glass. Such a pane tints too.
    let is_pane = shading.roughness < MAX_PANE_ROUGHNESS && !has_flag(UNLIT_FLAG);
    let hue = mix(vec3f(1.0), colour / max(luminance(colour), 0.01), select(0.0, saturate(PANE_TINT * coverage), is_pane));
    let reflecting = select(coverage, saturate(coverage * 20.0), has_flag(CAD_GLASS_FLAG));

    let between = min((1.0 - coverage) * hue, vec3f(1.0)) * (1.0 - (reflecting - coverage) * shading.reflectance);
    let through = between + coverage * transmission * (1.0 - shading.metallic) * (1.0 - shading.reflectance) * colour;
    let own = (shading.diffuse * (1.0 - transmission) + shading.emitted) * coverage + shading.specular * reflecting;
    // Its own light is tone mapped as if it filled the pixel.
    let hidden = max(1.0 - luminance(through), 0.001);
    let displayed = with_marks(in, select(tone_map(own / hidden), colour, has_flag(UNLIT_FLAG)));
    let opacity = select(0.0, in.ratio_back_highlight_opacity.w, is_in_section_box(in.eye - in.to_eye));
    return Blend(vec4f(displayed * hidden * opacity, 0.0), vec4f(mix(vec3f(1.0), through, opacity), 1.0));
}
