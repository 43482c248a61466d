// Shades a surface: the lightmap for diffuse light, a probe for reflections, and the sun through its shadow map.
//
// TEXTURE_TIER is which textures it reads: 0 none, 1 base colour, 2 normal too, 3 all.

const HIGHLIGHT_COLOUR = vec3f(1.0, 0.62, 0.16);
// A smoother surface's highlight would be smaller than the sun, and sparkle.
const MIN_SUN_ROUGHNESS = 0.1;
// A probe's sharp level is only roughly in the right place, so an opaque dielectric is blurred at least this much.
const MIN_DIELECTRIC_BLUR = 0.33;
// The lightmap holds the larger shadows already, so an occlusion texture counts for only this much.
const OCCLUSION_MAP_WEIGHT = 0.7;
// A screen or a bulb still glows by day.
const MIN_EMISSIVE_EXPOSURE = 0.8;

@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;
@group(1) @binding(5) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(6) var metallic_roughness_sampler: sampler;
@group(1) @binding(7) var emissive_map: texture_2d<f32>;
@group(1) @binding(8) var emissive_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) to_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    // The light on each side of an uncharted vertex. On a chart, `front.xy` is its uv, scaled and offset.
    // With MSAA a pixel's centre can lie outside its triangle, where there is no light to read, so these are centroid.
    @location(3) @interpolate(perspective, centroid) front: vec3f,
    @location(4) @interpolate(perspective, centroid) back: vec3f,
    // See `AtlasChart`. The ratio is 0 on an uncharted vertex.
    @location(5) @interpolate(flat) fine_rect: vec4f,
    @location(6) @interpolate(flat) rect: vec4f,
    @location(7) @interpolate(flat) ratio_back_highlight_opacity: vec4f,
    @location(8) @interpolate(flat) eye_and_lightmap_weight: vec4f,
    // Of an uncharted vertex's front and back.
    @location(9) @interpolate(flat) metadata: vec2u,
    @location(10) base_and_normal_uv: vec4f,
    @location(11) metallic_and_emissive_uv: vec4f,
    @location(12) occlusion_uv: vec2f,
}

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    transform: InstanceTransform,
    @location(4) highlight_and_opacity: vec2f,
    @location(5) first_chart: u32,
    @location(6) uv_sets: vec4f,
    @location(7) colour: vec4f,
    @location(8) normal: vec4f,
    @location(9) lightmap_coordinate: vec2u,
) -> Varyings {
    let world = to_world(transform, position);
    // The cofactors turn normals as the inverse transpose would, but for their sign.
    let rows = mat3x3f(transform.x.xyz, transform.y.xyz, transform.z.xyz);
    let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let mirroring = select(1.0, -1.0, dot(rows[0], cofactors[0]) < 0.0);

    var out: Varyings;
    out.clip = frame.clip_from_world[view] * world;
    out.to_eye = frame.eye[view].xyz - world.xyz;
    out.normal = normalize(normal.xyz * cofactors) * mirroring;
    out.colour = colour * material.base_colour;

    // Chart 0 is blank, and stands for every chart of a part that has no lightmap.
    let chart = charts[select(first_chart + lightmap_coordinate.x, 0u, first_chart == 0u)];
    let is_lit = chart.coarse_ratio > 0.0;
    let is_charted = lightmap_coordinate.x > 0u;
    out.fine_rect = chart.fine_rect;
    out.rect = chart.rect;
    out.ratio_back_highlight_opacity = vec4f(select(0.0, chart.coarse_ratio, is_charted), chart.back_offset, highlight_and_opacity);
    out.eye_and_lightmap_weight = vec4f(frame.eye[view].xyz, select(0.0, frame.lightmap_weight, is_lit));
    out.metadata = vec2u((u32(NO_PROBE) << PROBE_SHIFT) | MAY_SEE_SUN);
    out.front = vec3f(unpack2x16unorm(lightmap_coordinate.y) * chart.scale_and_offset.xy + chart.scale_and_offset.zw, 0.0);
    if is_lit && !is_charted {
        let texel = u32(chart.rect.x) + lightmap_coordinate.y;
        let front = sample_vertex_light(texel);
        var back = front;
        if chart.back_offset > 0.0 {
            back = sample_vertex_light(texel + u32(chart.back_offset));
        }
        out.front = front.light;
        out.back = back.light;
        out.metadata = vec2u(front.metadata, back.metadata);
    }
    if TEXTURE_TIER >= 1 {
        out.base_and_normal_uv = vec4f(texture_uv(BASE_COLOUR_SLOT, uv_sets), texture_uv(NORMAL_SLOT, uv_sets));
    }
    if TEXTURE_TIER >= 3 {
        out.metallic_and_emissive_uv = vec4f(texture_uv(METALLIC_ROUGHNESS_SLOT, uv_sets), texture_uv(EMISSIVE_SLOT, uv_sets));
        out.occlusion_uv = texture_uv(OCCLUSION_SLOT, uv_sets);
    }
    return out;
}

// The tangent frame comes from screen derivatives, so meshes need no tangents: Schüler 2013,
// "Normal Mapping Without Precomputed Tangents".
fn mapped_normal(normal: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    var bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    // A block-compressed map has no z.
    bump.z = select(bump.z, sqrt(saturate(1.0 - dot(bump.xy, bump.xy))), bump.z == -1.0);
    let across = cross(dpdy(position), normal);
    let down = cross(normal, dpdx(position));
    let along_u = across * dpdx(uv.x) + down * dpdy(uv.x);
    let along_v = across * dpdx(uv.y) + down * dpdy(uv.y);
    let size = max(dot(along_u, along_u), dot(along_v, along_v));
    let scale = material.normal_scale * sign(dot(dpdx(position), across)) * inverseSqrt(max(size, 1e-30));
    // A normal map's green points up the image, and v runs down it.
    return normalize((along_u * bump.x - along_v * bump.y) * scale + normal * max(bump.z, 0.01));
}

fn indirect_light(in: Varyings, is_front: bool, normal: vec3f) -> LightmapSample {
    let coarse_ratio = in.ratio_back_highlight_opacity.x;
    let back_offset = in.ratio_back_highlight_opacity.y;
    var solved = LightmapSample(max(select(in.back, in.front, is_front), vec3f(0.0)), select(in.metadata.y, in.metadata.x, is_front));
    if coarse_ratio > 0.0 {
        let in_fine_rect = clamp(in.front.xy, in.fine_rect.xy, in.fine_rect.zw);
        let in_atlas = clamp(mix(in_fine_rect, in.front.xy, coarse_ratio), in.rect.xy, in.rect.zw);
        solved = sample_chart_light(in_atlas + vec2f(select(back_offset, 0.0, is_front), 0.0));
    }
    let weight = in.eye_and_lightmap_weight.w;
    return LightmapSample(ambient_light(normal) * (1.0 - weight) + solved.light * weight, solved.metadata | frame.forced_metadata);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let side = select(-1.0, 1.0, is_front);
    let smooth_normal = normalize(in.normal) * side;
    let indirect = indirect_light(in, is_front, smooth_normal);
    var light = indirect.light;
    var base = in.colour;
    var normal = smooth_normal;
    var metallic = material.metallic;
    var roughness = material.roughness;
    var emissive = material.emissive;
    if TEXTURE_TIER >= 1 {
        base *= textureSample(base_colour_map, base_colour_sampler, in.base_and_normal_uv.xy);
    }
    if TEXTURE_TIER >= 2 {
        normal = mapped_normal(normal * side, -in.to_eye, in.base_and_normal_uv.zw) * side;
        // The lightmap has no directions, so bumps are lit as if from above.
        light *= 1.0 + dot(normal - smooth_normal, vec3f(0.25, 0.5, 0.15));
    }
    if TEXTURE_TIER >= 3 {
        let packed = textureSample(metallic_roughness_map, metallic_roughness_sampler, in.metallic_and_emissive_uv.xy);
        metallic *= packed.b;
        roughness *= packed.g;
        emissive *= textureSample(emissive_map, emissive_sampler, in.metallic_and_emissive_uv.zw).rgb;
        let occlusion = textureSample(occlusion_map, occlusion_sampler, in.occlusion_uv).r;
        light *= mix(1.0, occlusion, OCCLUSION_MAP_WEIGHT * material.occlusion_strength);
    }
    roughness = saturate(roughness);

    let to_eye = normalize(in.to_eye);
    let world = in.eye_and_lightmap_weight.xyz - in.to_eye;
    let n_dot_v = clamp(dot(normal, to_eye), 0.001, 1.0);
    let n_dot_l = saturate(dot(normal, frame.to_sun));
    let f0 = mix(vec3f(DIELECTRIC_F0), base.rgb, metallic);
    let reflectance = environment_brdf(f0, roughness, n_dot_v);
    let reflected_ray = reflect(-to_eye, normal);
    let probe = (indirect.metadata >> PROBE_SHIFT) & PROBE_MASK;
    var specular = fallback_reflection(reflected_ray, roughness, light);
    if probe != NO_PROBE && roughness < MAX_PROBE_ROUGHNESS {
        let blur = select(max(roughness, MIN_DIELECTRIC_BLUR * (1.0 - metallic)), roughness, IS_TRANSPARENT);
        specular = probe_reflection(probe, world, reflected_ray, blur, light);
    }
    specular *= reflectance;
    if n_dot_l > 0.0 && (indirect.metadata & MAY_SEE_SUN) != 0u {
        let sun = frame.sun_irradiance * (n_dot_l * sun_visibility(world, smooth_normal));
        // Lambert's BRDF is the albedo over π.
        light += sun / PI;
        specular += sun * specular_brdf(f0, max(roughness, MIN_SUN_ROUGHNESS), normal, to_eye, frame.to_sun, n_dot_v, n_dot_l);
    }
    let exposure = local_exposure(light);
    specular *= exposure;
    let diffuse = light * exposure * base.rgb * (1.0 - metallic) * (1.0 - reflectance) + emissive * max(exposure.g, MIN_EMISSIVE_EXPOSURE);

    var alpha = 1.0;
    var exposed = diffuse + specular;
    if IS_TRANSPARENT {
        // Glass reflects in full however little colour it has, and hides more as it does.
        let gloss = reflectance.g * (1.0 - roughness) * saturate(base.a * 20.0);
        alpha = select(mix(base.a, 1.0, gloss), base.a, material.is_unlit > 0.0);
        exposed = (diffuse * base.a + specular * mix(base.a, 1.0, saturate(gloss * 30.0))) / max(alpha, 0.001);
        alpha *= select(0.0, in.ratio_back_highlight_opacity.w, is_in_section_box(world));
    }
    let colour = select(tone_map(exposed), base.rgb, material.is_unlit > 0.0);
    let rim = 1.0 - n_dot_v;
    let glow = in.ratio_back_highlight_opacity.z * (0.2 + 0.6 * rim * rim);
    return vec4f(mix(colour, HIGHLIGHT_COLOUR, glow), 1.0) * alpha;
}
