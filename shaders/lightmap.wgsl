// Reads the lightmap atlas that `light/` solves. `docs/programmers/lighting.md` gives the method.
//
// A chart is a flat part of a mesh, with a grid of texels. A vertex that is on no chart has one texel.

// Takes a chart's uv to the atlas. `light::AtlasChart` is the same struct.
struct AtlasChart {
    // To coordinates that run evenly over the chart, and match the atlas's within `fine_rect`.
    scale_and_offset: vec4f,
    // The least and greatest corners of the fine part of the grid, and of all of it.
    // For a part's uncharted vertices, `rect.x` is the index of the first one's texel.
    fine_rect: vec4f,
    rect: vec4f,
    // The density of texels outside `fine_rect`, over that inside. It is 0 where there is no light.
    coarse_ratio: f32,
    // How many texels further on the back side's light is, or 0 if there is none.
    back_offset: f32,
}

@group(0) @binding(3) var atlas: texture_2d_array<u32>;
@group(0) @binding(4) var atlas_sampler: sampler;
@group(0) @binding(7) var<storage> charts: array<AtlasChart>;

struct LightmapSample {
    // All the light that is not straight from the sun, as the radiance that a white matt surface would return.
    light: vec3f,
    metadata: u32,
    // On a chart: where its cell is gathered from, and each corner's weight and metadata. Elsewhere the weights are 0.
    cell_uv: vec2f,
    weights: vec4f,
    corners: vec4u,
    // Off a chart: how much it sees of each of its probe's windows.
    vertex_windows: vec4f,
}

fn off_chart(light: vec3f, metadata: u32) -> LightmapSample {
    return LightmapSample(light, metadata, vec2f(), vec4f(), vec4u(), vec4f());
}

// The weighted sum of four E5B9G9R9 colours. They are decoded here because the cuts rule out hardware filtering.
fn blend_rgb9e5(packed: vec4u, weights: vec4f) -> vec3f {
    const F32_MANTISSA_BITS = 23u;
    let exponents = (packed >> vec4u(RGB9E5_EXPONENT_SHIFT)) + RGB9E5_TO_F32_EXPONENT;
    let scale = weights * bitcast<vec4f>(exponents << vec4u(F32_MANTISSA_BITS));
    let bits = bitcast<vec4i>(packed);
    let mask = vec4i(RGB9E5_MANTISSA_MASK);
    return vec3f(
        dot(vec4f(bits & mask), scale),
        dot(vec4f((bits >> vec4u(RGB9E5_MANTISSA_BITS)) & mask), scale),
        dot(vec4f((bits >> vec4u(2 * RGB9E5_MANTISSA_BITS)) & mask), scale),
    );
}

// The light of an uncharted vertex, whose texels are counted row by row.
fn sample_vertex_light(index: u32) -> LightmapSample {
    let texel = vec2u(index % ATLAS_WIDTH, index / ATLAS_WIDTH);
    let newest = textureLoad(atlas, texel, frame.newest_light_layer, 0).x;
    let previous = textureLoad(atlas, texel, 1 - frame.newest_light_layer, 0).x;
    let light = blend_rgb9e5(vec4u(newest, previous, 0, 0), vec4f(frame.lightmap_blend, 1.0 - frame.lightmap_blend, 0.0, 0.0));
    var solved = off_chart(light, textureLoad(atlas, texel, ATLAS_METADATA_LAYER, 0).x);
    if IS_GLOSSY {
        solved.vertex_windows = unpack4x8unorm(textureLoad(atlas, texel, ATLAS_SPECULAR_LAYER, 0).x);
    }
    return solved;
}

// A cell's corners from its middle, in the order that a gather gives them.
const CORNER_X = vec4f(-0.5, 0.5, 0.5, -0.5);
const CORNER_Y = vec4f(0.5, 0.5, -0.5, -0.5);

// 1 for the corners on the point's own side of a cut line, and next to nothing for the others.
fn cut_weights(line: u32, point: vec2f) -> vec4f {
    let slope = f32(i32(line & CUT_FIELD_MASK)) / CUT_FIELD_ZERO - 1.0;
    let normal = vec2f(1.0 - abs(slope), slope);
    let offset = (f32(i32((line >> CUT_FIELD_BITS) & CUT_FIELD_MASK)) - CUT_FIELD_ZERO) / CUT_OFFSET_STEPS;
    let sides = (CORNER_X * normal.x + CORNER_Y * normal.y - offset) * (dot(normal, point) - offset);
    return select(vec4f(CUT_OFF_WEIGHT), vec4f(1.0), sides >= vec4f(0.0));
}

// Bilinear filtering, but for the corners that a wall parts from the point. So no light leaks under a thin wall.
fn sample_chart_light(in_atlas: vec2f) -> LightmapSample {
    let cell = floor(in_atlas);
    let point = in_atlas - cell - 0.5;
    let uv = (cell + 1.0) * frame.atlas_texel;
    let metadata = textureGather(0, atlas, atlas_sampler, uv, ATLAS_METADATA_LAYER);
    var weights = (CORNER_X * 2.0 * point.x + 0.5) * (CORNER_Y * 2.0 * point.y + 0.5);
    // A cell's cut lines are kept in its first corner, which a gather gives last.
    if (metadata.w & CUT_LINES_MASK) != 0u {
        weights = (weights + CUT_WEIGHT_BIAS) * cut_weights(metadata.w, point) * cut_weights(metadata.w >> CUT_LINE_BITS, point);
        weights /= dot(weights, vec4f(1.0));
    }
    var light = blend_rgb9e5(textureGather(0, atlas, atlas_sampler, uv, frame.newest_light_layer), weights);
    if frame.lightmap_blend < 1.0 {
        let previous = blend_rgb9e5(textureGather(0, atlas, atlas_sampler, uv, 1 - frame.newest_light_layer), weights);
        light = mix(previous, light, frame.lightmap_blend);
    }
    // Metadata cannot be blended, so it is that of the corner that counts most.
    let pair = select(metadata.xy, metadata.zw, weights.zw > weights.xy);
    return LightmapSample(light, select(pair.x, pair.y, max(weights.y, weights.w) > max(weights.x, weights.z)), uv, weights, metadata, vec4f());
}

// For what has no lightmap, or none yet. It is brighter from above, so that shapes can be made out.
fn ambient_light(normal: vec3f) -> vec3f {
    return frame.ambient * (1.0 + dot(normal, vec3f(0.09, 0.24, 0.05)));
}

// The light on a part that has no lightmap.
fn unsolved_light(world: vec3f, normal: vec3f) -> vec3f {
    // A tree shades some of itself.
    const OPEN_SHARE = 0.5;
    let is_indoors = all(world >= frame.indoors_min.xyz) && all(world <= frame.indoors_max.xyz);
    return select(OPEN_SHARE * mix(frame.ground, frame.open_sky, 0.5 + 0.5 * normal.y), ambient_light(normal), is_indoors);
}
