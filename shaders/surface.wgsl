// Shades a surface. MAPS is how many kinds of texture it reads: 0 none, 1 base colour, 2 normal too, 3 all.

const HIGHLIGHT = vec3f(1.0, 0.62, 0.16);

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
    @location(3) near_shadow: vec3f,
    @location(4) far_shadow: vec3f,
    @location(5) @interpolate(flat) highlight_and_opacity: vec2f,
    @location(6) base_and_normal_uv: vec4f,
    @location(7) metallic_and_emissive_uv: vec4f,
    @location(8) occlusion_uv: vec2f,
}

@vertex
fn vertex(
    @builtin(view_index) view: u32,
    @location(0) position: vec3f,
    placement: Placement,
    @location(4) highlight_and_opacity: vec2f,
    @location(5) uv_sets: vec4f,
    @location(6) colour: vec4f,
    @location(7) normal: vec4f,
) -> Varyings {
    let world = placed(placement, position);
    // The cofactors turn normals as the inverse transpose would, but for their sign.
    let rows = mat3x3f(placement.x.xyz, placement.y.xyz, placement.z.xyz);
    let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let mirroring = select(1.0, -1.0, dot(rows[0], cofactors[0]) < 0.0);

    var out: Varyings;
    out.clip = frame.clip_from_world[view] * world;
    out.to_eye = frame.eye[view].xyz - world.xyz;
    out.normal = normalize(normal.xyz * cofactors) * mirroring;
    out.colour = colour * material.base_colour;
    let sunward = out.normal * select(1.0, -1.0, dot(out.normal, frame.to_sun) < -0.3);
    out.near_shadow = shadow_point(0, world.xyz, sunward);
    out.far_shadow = shadow_point(1, world.xyz, sunward);
    out.highlight_and_opacity = highlight_and_opacity;
    if MAPS >= 1 {
        out.base_and_normal_uv = vec4f(texture_uv(BASE_COLOUR, uv_sets), texture_uv(NORMAL, uv_sets));
    }
    if MAPS >= 3 {
        out.metallic_and_emissive_uv = vec4f(texture_uv(METALLIC_ROUGHNESS, uv_sets), texture_uv(EMISSIVE, uv_sets));
        out.occlusion_uv = texture_uv(OCCLUSION, uv_sets);
    }
    return out;
}

// The tangent frame comes from screen derivatives, so meshes need no tangents.
fn mapped_normal(normal: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let across = cross(dpdy(position), normal);
    let down = cross(normal, dpdx(position));
    let along_u = across * dpdx(uv.x) + down * dpdy(uv.x);
    let along_v = across * dpdx(uv.y) + down * dpdy(uv.y);
    let size = max(dot(along_u, along_u), dot(along_v, along_v));
    let scale = material.normal_scale * sign(dot(dpdx(position), across)) * inverseSqrt(max(size, 1e-30));
    // A normal map's green points up the image, and v runs down it.
    return normalize((along_u * bump.x - along_v * bump.y) * scale + normal * max(bump.z, 0.01));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var base = in.colour;
    var normal = normalize(in.normal);
    var metallic = material.metallic;
    var roughness = material.roughness;
    var emissive = material.emissive;
    var openness = 1.0;
    if MAPS >= 1 {
        base *= textureSample(base_colour_map, base_colour_sampler, in.base_and_normal_uv.xy);
    }
    if MAPS >= 2 {
        normal = mapped_normal(normal, -in.to_eye, in.base_and_normal_uv.zw);
    }
    if MAPS >= 3 {
        let packed = textureSample(metallic_roughness_map, metallic_roughness_sampler, in.metallic_and_emissive_uv.xy);
        metallic *= packed.b;
        roughness *= packed.g;
        emissive *= textureSample(emissive_map, emissive_sampler, in.metallic_and_emissive_uv.zw).rgb;
        let occlusion = textureSample(occlusion_map, occlusion_sampler, in.occlusion_uv).r;
        openness = mix(1.0, occlusion, material.occlusion_strength);
    }
    normal *= select(-1.0, 1.0, is_front);
    // A smoother highlight than this would be smaller than the sun, and sparkle.
    roughness = clamp(roughness, 0.1, 1.0);

    let to_eye = normalize(in.to_eye);
    let n_dot_v = clamp(dot(normal, to_eye), 0.001, 1.0);
    let n_dot_l = saturate(dot(normal, frame.to_sun));
    let f0 = mix(vec3f(0.04), base.rgb, metallic);
    let mirrored = reflectance(f0, roughness, n_dot_v);
    var diffuse = ambient(normal) * openness;
    var specular = reflected(reflect(-to_eye, normal), roughness) * mirrored * openness;
    if n_dot_l > 0.0 {
        let sun = frame.sun * (n_dot_l * sunlit(in.near_shadow, in.far_shadow));
        diffuse += sun / PI;
        specular += sun * sun_highlight(f0, roughness, normal, to_eye, n_dot_v, n_dot_l);
    }
    diffuse = diffuse * base.rgb * (1.0 - metallic) * (1.0 - mirrored) + emissive;

    var alpha = 1.0;
    var radiance = diffuse + specular;
    if BLENDS {
        // Glass reflects in full however little colour it has, and hides more as it does.
        let gloss = mirrored.g * (1.0 - roughness) * saturate(base.a * 20.0);
        alpha = select(mix(base.a, 1.0, gloss), base.a, material.unlit > 0.0);
        radiance = (diffuse * base.a + specular * mix(base.a, 1.0, saturate(gloss * 30.0))) / max(alpha, 0.001);
        alpha *= in.highlight_and_opacity.y;
    }
    let colour = select(displayed(radiance), base.rgb, material.unlit > 0.0);
    let rim = 1.0 - n_dot_v;
    let glow = in.highlight_and_opacity.x * (0.2 + 0.6 * rim * rim);
    return vec4f(mix(colour, HIGHLIGHT, glow), 1.0) * alpha;
}
