// What a glossy surface reflects: its room from a probe, and its windows as area lights. `shaders/reflection.wgsl` and
// `shaders/brdf.wgsl` are the window's, and give the methods.

uniform sampler2D reflections;
uniform usampler2D probes;
uniform vec2 wallDirection;

// A probe is its position, the two corners of its box, and two rows for each window.
uvec4 probeRow(uint probe, uint row) {
    return texelFetch(probes, texelOf(probe * uint(3 + 2 * WINDOWS_PER_PROBE) + row), 0);
}

vec3 toWallFrame(vec3 v) {
    return vec3(dot(v.xz, wallDirection), v.y, v.z * wallDirection.x - v.x * wallDirection.y);
}

vec3 probeReflection(uint probe, vec3 world, vec3 direction, float roughness, vec3 light) {
    vec4 middleAndMean = uintBitsToFloat(probeRow(probe, 0u));
    vec3 low = uintBitsToFloat(probeRow(probe, 1u).xyz), high = uintBitsToFloat(probeRow(probe, 2u).xyz);
    vec3 origin = clamp(toWallFrame(world), low, high), ray = toWallFrame(direction);
    vec3 exits = abs(mix(low, high, step(0.0, ray)) - origin) / max(abs(ray), 1e-4);
    vec3 seen = origin + ray * min(exits.x, min(exits.y, exits.z)) - middleAndMean.xyz;
    vec2 upper = seen.xz / dot(abs(seen), vec3(1.0));
    vec2 onMap = seen.y < 0.0 ? (1.0 - abs(upper.yx)) * (2.0 * step(0.0, upper) - 1.0) : upper;

    vec4 level = vec4(equal(vec4(dot(step(vec3(0.14, 0.32, 0.52), vec3(roughness)), vec3(1.0))), vec4(0, 1, 2, 3)));
    float halfSide = dot(level, vec4(REFLECTION_LEVEL_SIDE)) / 2.0;
    vec2 tile = vec2(probe % uint(REFLECTION_COLUMNS), probe / uint(REFLECTION_COLUMNS)) * vec2(REFLECTION_TILE_WIDTH, REFLECTION_TILE_HEIGHT);
    vec2 texel = tile + vec2(dot(level, vec4(REFLECTION_LEVEL_X)), dot(level, vec4(REFLECTION_LEVEL_Y))) + halfSide + onMap * (halfSide - 1.0);
    vec3 radiance = textureLod(reflections, texel / vec2(textureSize(reflections, 0)), 0.0).rgb;
    return radiance * min(1.0, 2.2 * luminance(light) / (middleAndMean.w + 1e-9));
}

float shareBefore(vec2 axis, vec2 edge, float alpha) {
    float sine = axis.x * edge.y - axis.y * edge.x;
    float width = alpha * (length(edge) + dot(axis, edge));
    return 0.5 * sine * inversesqrt(width * width + sine * sine + 1e-12);
}

vec4 windowInLobe(uint probe, uint slot, vec3 world, vec2 level, vec2 elevation, vec2 alphas) {
    vec4 middleAndHeight = uintBitsToFloat(probeRow(probe, 3u + 2u * slot));
    uvec4 halves = probeRow(probe, 4u + 2u * slot);
    vec2 toEdge = unpackHalf2x16(halves.x);
    vec3 toMiddle = middleAndHeight.xyz - world;
    float across = shareBefore(level, toMiddle.xz + toEdge, alphas.x) - shareBefore(level, toMiddle.xz - toEdge, alphas.x);
    float place = clamp((level.y * toMiddle.x - level.x * toMiddle.z) / max(level.x * toEdge.y - level.y * toEdge.x, 1e-4), -1.0, 1.0);
    float range = length(toMiddle.xz + toEdge * place);
    vec2 heights = toMiddle.y + vec2(-1.0, 1.0) * middleAndHeight.w;
    float up = shareBefore(elevation, vec2(range, heights.y), alphas.y) - shareBefore(elevation, vec2(range, heights.x), alphas.y);
    float sky = clamp(0.2 + 3.5 * clamp(elevation.y / elevation.x, heights.x / range, heights.y / range), 0.0, 1.0);
    vec3 radiance = vec2(1.0 - sky, sky) * mat3x2(unpackHalf2x16(halves.y), unpackHalf2x16(halves.z), unpackHalf2x16(halves.w));
    return vec4(radiance, 1.0) * clamp(across, 0.0, 1.0) * clamp(up, 0.0, 1.0);
}

vec3 reflectedRadiance(uint probe, vec4 shares, vec3 light, vec3 world, vec3 normal, vec3 direction, float roughness) {
    if (probe == uint(NO_PROBE)) {
        float above = clamp(0.5 + direction.y / (0.1 + 2.0 * roughness), 0.0, 1.0);
        return light * (1.0 + (above * (1.7 - direction.y) - 0.6) * clamp(0.8 - roughness / MAX_PROBE_ROUGHNESS, 0.0, 1.0));
    }
    vec2 elevation = vec2(length(direction.xz) + 1e-4, direction.y);
    float alpha = roughness * roughness, cosine = clamp(dot(normal, direction), 0.05, 1.0);
    vec2 alphas = alpha * mix(vec2(1.0, cosine), vec2(cosine, 1.0), normal.y * normal.y) / vec2(elevation.x, 1.0);
    vec4 windows = vec4(0.0);
    for (uint slot = 0u; roughness >= 0.14 && dot(shares, vec4(1.0)) > 0.02; slot++) {
        if (shares.x > 0.02) {
            windows += shares.x * windowInLobe(probe, slot, world, direction.xz / elevation.x, elevation, alphas);
        }
        shares = vec4(shares.yzw, 0.0);
    }
    windows /= 0.5 + shareBefore(vec2(1.0, 0.0), vec2(sqrt(1.0 - cosine * cosine), cosine), alpha);
    return probeReflection(probe, world, direction, roughness, light) * max(1.0 - windows.w, 0.0) + windows.rgb / max(windows.w, 1.0);
}

vec3 specularBrdf(vec3 f0, float roughness, vec3 n, vec3 v, vec3 l, float nDotV, float nDotL) {
    vec3 h = normalize(v + l);
    float alpha = roughness * roughness, nDotH = max(dot(n, h), 0.0);
    float k = alpha / (1.0 + nDotH * nDotH * (alpha * alpha - 1.0));
    float dv = k * k / PI * 0.5 / mix(2.0 * nDotL * nDotV, nDotL + nDotV, alpha);
    return min(dv, 30.0) * mix(f0, vec3(1.0), pow(clamp(1.0 - dot(v, h), 1e-4, 1.0), 5.0));
}

vec3 environmentBrdf(vec3 f0, float roughness, float nDotV) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float a = min(r.x * r.x, exp2(-9.28 * nDotV)) * r.x + r.y;
    return f0 * (r.z - 1.04 * a) + max(r.w + 1.04 * a, 0.0);
}
