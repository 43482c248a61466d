// Shades a surface: the lightmap for diffuse light, a probe for reflections, and the sun through its shadow map.
//
// TEXTURE_TIER is which textures it reads: 0 none, 1 base colour, 2 normal too, 3 all. IS_GLOSSY is whether it reflects
// its room, and IS_WHITE whether it is a white model's. The fragment stage is in `opaque.wgsl` or `glass.wgsl`.

const HIGHLIGHT_COLOUR = vec3f(1.0, 0.62, 0.16);
// A smoother surface's highlight would be smaller than the sun, and sparkle.
const MIN_SUN_ROUGHNESS = 0.1;
// A probe's sharp level is only roughly in the right place, so an opaque dielectric is blurred at least this much.
const MIN_DIELECTRIC_BLUR = 0.15;
// The lightmap holds the larger shadows already, so an occlusion texture counts for only this much.
const OCCLUSION_MAP_WEIGHT = 0.7;
// What `environment_brdf` gives a matt dielectric and a matt metal, at nearly any angle.
const MATT_SPECULAR = 0.025;
const MATT_METAL_SHARE = 0.55;
// A white model keeps this much of its light's colour, since that has bounced off the real materials.
const WHITE_SATURATION = 0.12;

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
    @location(8) @interpolate(flat) eye: vec3f,
    // Of an uncharted vertex's front and back.
    @location(9) @interpolate(flat) metadata: vec2u,
    @location(10) base_and_normal_uv: vec4f,
    @location(11) metallic_and_emissive_uv: vec4f,
    @location(12) occlusion_and_transmission_uv: vec4f,
    // Each runs from 0 on a sharp edge of the triangle to 1 at the far corner, or is 1 all over. See `prepared/edges.rs`.
    @location(13) from_edges: vec3f,
    // A chart's `front.xy` at the pixel's centre, for its derivatives.
    @location(14) unclamped: vec2f,
    @location(15) vertex_windows: vec4f,
}

// A surface's response to its light. The radiances are exposed, but not tone mapped.
struct Shading {
    diffuse: vec3f,
    specular: vec3f,
    emitted: vec3f,
    base: vec4f,
    metallic: f32,
    roughness: f32,
    // The share of its surroundings that it mirrors.
    reflectance: f32,
}

// Where a point lies in a pattern, in metres. Courses run level along a wall, and a floor's follow its own axes.
fn pattern_position(transform: InstanceTransform, world: vec3f, normal: vec3f) -> vec2f {
    let from_origin = world - vec3f(transform.x.w, select(transform.y.w, 0.0, has_flag(COURSES_FLAG)), transform.z.w);
    let own_x = vec3f(transform.x.x + 1e-6, 0.0, transform.z.x);
    let along = normalize(select(vec3f(normal.z, 0.0, -normal.x), own_x, abs(normal.y) > LEVEL_NORMAL_Y));
    return vec2f(dot(from_origin, along), dot(from_origin, cross(along, normal)));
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
    out.colour = select(colour, vec4f(1.0), has_flag(FINISH_FLAG)) * material.base_colour;
    if frame.has_our_surfaces > 0.0 {
        let stand_in = unpack4x8unorm(material.stand_in);
        out.colour = select(out.colour, stand_in * stand_in, stand_in.a > 0.0);
        // See `VertexAttributes::is_plastered`.
        out.colour = select(out.colour, vec4f(PLASTER_COLOUR[0], PLASTER_COLOUR[1], PLASTER_COLOUR[2], 1.0), has_flag(PLASTER_FLAG) && uv_sets.z > 0.0);
    }

    // Chart 0 is blank, and stands for every chart of a part that has no lightmap.
    let chart = charts[select(first_chart + lightmap_coordinate.x, 0u, first_chart == 0u)];
    let is_lit = chart.coarse_ratio > 0.0;
    let is_charted = lightmap_coordinate.x > 0u;
    out.fine_rect = chart.fine_rect;
    out.rect = chart.rect;
    out.ratio_back_highlight_opacity = vec4f(select(0.0, chart.coarse_ratio, is_charted), chart.back_offset, highlight_and_opacity);
    out.eye = frame.eye[view].xyz;
    out.from_edges = vec3f((vec3i(i32(round(normal.w * 32767.0))) >> vec3u(0, 1, 2)) & vec3i(1));
    out.metadata = vec2u((u32(NO_PROBE) << PROBE_SHIFT) | MAY_SEE_SUN);
    out.front = vec3f(unpack2x16unorm(lightmap_coordinate.y) * chart.scale_and_offset.xy + chart.scale_and_offset.zw, 1.0);
    out.unclamped = out.front.xy;
    if !is_lit {
        out.front = unsolved_light(world.xyz, out.normal);
        out.back = unsolved_light(world.xyz, -out.normal);
    } else if !is_charted {
        let texel = u32(chart.rect.x) + lightmap_coordinate.y;
        let front = sample_vertex_light(texel);
        var back = front;
        if chart.back_offset > 0.0 {
            back = sample_vertex_light(texel + u32(chart.back_offset));
        }
        out.front = front.light;
        out.back = back.light;
        out.vertex_windows = front.vertex_windows;
        out.metadata = vec2u(front.metadata, back.metadata);
    }
    if TEXTURE_TIER >= 1 {
        out.base_and_normal_uv = vec4f(texture_uv(BASE_COLOUR_SLOT, uv_sets), texture_uv(NORMAL_SLOT, uv_sets));
        if material.pattern_scale > 0.0 {
            out.base_and_normal_uv = vec4f(pattern_position(transform, world.xyz, out.normal) * material.pattern_scale, uv_sets.x, 0.0);
            out.colour /= vec4f(vec3f(PATTERN_MEAN), 1.0);
        } else if has_flag(FINISH_FLAG) {
            out.base_and_normal_uv = texture_uv(BASE_COLOUR_SLOT, pattern_position(transform, world.xyz, out.normal).xyxy).xyxy;
        }
    }
    if TEXTURE_TIER >= 3 {
        out.metallic_and_emissive_uv = vec4f(texture_uv(METALLIC_ROUGHNESS_SLOT, uv_sets), texture_uv(EMISSIVE_SLOT, uv_sets));
        out.occlusion_and_transmission_uv = vec4f(texture_uv(OCCLUSION_SLOT, uv_sets), texture_uv(TRANSMISSION_SLOT, uv_sets));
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

// With MSAA, the point that is shaded may be hidden behind a wall that crosses the pixel, where the light is another
// room's. A step of one pixel towards the eye is on the side that is seen.
fn towards_eye(in: Varyings) -> vec2f {
    let squared_distance = dot(in.to_eye, in.to_eye);
    let away = vec2f(dpdx(squared_distance), dpdy(squared_distance));
    return (dpdx(in.unclamped) * away.x + dpdy(in.unclamped) * away.y) * -inverseSqrt(dot(away, away) + 1e-20);
}

fn indirect_light(in: Varyings, is_front: bool, normal: vec3f) -> LightmapSample {
    let coarse_ratio = in.ratio_back_highlight_opacity.x;
    let back_offset = in.ratio_back_highlight_opacity.y;
    var linear = in.front.xy;
    if frame.is_multisampled > 0.0 {
        // On a chart z is 1, but for the error that lavapipe makes in the perspective of a centroid.
        linear = linear / in.front.z + towards_eye(in);
    }
    var solved = off_chart(max(select(in.back, in.front, is_front), vec3f(0.0)), select(in.metadata.y, in.metadata.x, is_front));
    solved.vertex_windows = select(vec4f(), saturate(in.vertex_windows), is_front);
    if coarse_ratio > 0.0 {
        let in_fine_rect = clamp(linear, in.fine_rect.xy, in.fine_rect.zw);
        let in_atlas = clamp(mix(in_fine_rect, linear, coarse_ratio), in.rect.xy, in.rect.zw);
        solved = sample_chart_light(in_atlas + vec2f(select(back_offset, 0.0, is_front), 0.0));
    }
    if frame.lightmap_weight < 1.0 {
        solved.light = mix(ambient_light(normal), solved.light, frame.lightmap_weight);
    }
    solved.metadata |= frame.forced_metadata;
    return solved;
}

fn shade(in: Varyings, is_front: bool) -> Shading {
    let side = select(-1.0, 1.0, is_front);
    let smooth_normal = normalize(in.normal) * side;
    var indirect = indirect_light(in, is_front, smooth_normal);
    var out = Shading(vec3f(), vec3f(), material.emissive, in.colour, material.metallic, material.roughness, MATT_SPECULAR);
    var normal = smooth_normal;
    if TEXTURE_TIER >= 1 {
        let texel = textureSample(base_colour_map, base_colour_sampler, in.base_and_normal_uv.xy);
        // See `Pattern::BARE_UV`.
        let is_bare = material.pattern_scale * in.base_and_normal_uv.z > 0.0;
        out.base *= select(texel, vec4f(vec3f(PATTERN_MEAN), 1.0), is_bare);
    }
    if TEXTURE_TIER >= 2 {
        normal = mapped_normal(normal * side, -in.to_eye, in.base_and_normal_uv.zw) * side;
        // The lightmap has no directions, so bumps are lit as if from above.
        indirect.light *= 1.0 + dot(normal - smooth_normal, vec3f(0.25, 0.5, 0.15));
    }
    if TEXTURE_TIER >= 3 {
        let packed = textureSample(metallic_roughness_map, metallic_roughness_sampler, in.metallic_and_emissive_uv.xy);
        out.metallic *= packed.b;
        out.roughness = saturate(out.roughness * packed.g);
        out.emitted *= textureSample(emissive_map, emissive_sampler, in.metallic_and_emissive_uv.zw).rgb;
        let occlusion = textureSample(occlusion_map, occlusion_sampler, in.occlusion_and_transmission_uv.xy).r;
        indirect.light *= mix(1.0, occlusion, OCCLUSION_MAP_WEIGHT * material.occlusion_strength);
    }

    let world = in.eye - in.to_eye;
    let n_dot_l = saturate(dot(normal, frame.to_sun));
    var sun = vec3f();
    if n_dot_l > 0.0 && (indirect.metadata & MAY_SEE_SUN) != 0u {
        sun = frame.sun_irradiance * (n_dot_l * sun_visibility(world, smooth_normal));
    }
    // Lambert's BRDF is the albedo over π.
    var light = indirect.light + sun * (1.0 / PI);
    if IS_WHITE {
        light = mix(vec3f(luminance(light)), light, WHITE_SATURATION);
    }
    let exposure = local_exposure(light);
    out.emitted *= max(exposure.g, MIN_EMISSIVE_EXPOSURE);
    if IS_WHITE {
        out.diffuse = light * exposure * WHITE_ALBEDO;
    } else if IS_GLOSSY {
        let to_eye = normalize(in.to_eye);
        let n_dot_v = clamp(dot(normal, to_eye), 0.001, 1.0);
        let f0 = mix(vec3f(DIELECTRIC_F0), out.base.rgb, out.metallic);
        let reflectance = environment_brdf(f0, out.roughness, n_dot_v);
        let blur = select(max(out.roughness, MIN_DIELECTRIC_BLUR * (1.0 - out.metallic)), out.roughness, IS_TRANSPARENT);
        out.specular = reflected_radiance(indirect, world, smooth_normal, reflect(-to_eye, normal), blur) * reflectance;
        if sun.r > 0.0 {
            let roughness = max(out.roughness, MIN_SUN_ROUGHNESS);
            out.specular += sun * specular_brdf(f0, roughness, normal, to_eye, frame.to_sun, n_dot_v, n_dot_l);
        }
        out.specular *= exposure;
        out.diffuse = light * exposure * out.base.rgb * (1.0 - out.metallic) * (1.0 - reflectance);
        out.reflectance = reflectance.g;
    } else {
        out.diffuse = light * exposure * mix(out.base.rgb * (1.0 - MATT_SPECULAR) + MATT_SPECULAR, out.base.rgb * MATT_METAL_SHARE, out.metallic);
    }
    return out;
}

// From 0 to 1: how much of a pixel the line along a sharp edge covers. A face too narrow to hold a line has none.
fn edge_coverage(from_edges: vec3f) -> f32 {
    let per_pixel = fwidth(from_edges) * frame.edge_width;
    let covered = saturate(0.5 + frame.edge_width * (1.0 - from_edges / (per_pixel + 1e-9))) * saturate(1.5 - 3.0 * per_pixel);
    return max(covered.x, max(covered.y, covered.z));
}

// Draws edges, and the hover glow or a tint, over a displayed colour.
fn with_marks(in: Varyings, displayed: vec3f) -> vec3f {
    var colour = displayed;
    if frame.edge_darkness > 0.0 {
        colour *= 1.0 - frame.edge_darkness * edge_coverage(in.from_edges);
    }
    let highlight = in.ratio_back_highlight_opacity.z;
    if highlight > 0.0 {
        let rim = 1.0 - abs(dot(normalize(in.normal), normalize(in.to_eye)));
        colour = mix(colour, HIGHLIGHT_COLOUR, highlight * (0.2 + 0.6 * rim * rim));
    } else if highlight < 0.0 {
        // See `InstanceData`. The tint keeps the surface's shading, so that its shape can still be read.
        let tint = pow(unpack4x8unorm(u32(-1.0 - highlight)).rgb, vec3f(2.2));
        colour = tint * (0.3 + 0.7 * saturate(1.5 * luminance(colour)));
    }
    return colour;
}
