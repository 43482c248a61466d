// Shades a surface: the lightmap for diffuse light, a probe for reflections, and the sun through its shadow map.
// `shaders/surface.wgsl`, `lightmap.wgsl` and `glass.wgsl` are the window's.

in vec3 toEye;
in vec3 vertexNormal;
in vec4 colour;
in vec2 uv;
centroid in vec3 front;
centroid in vec3 back;
in vec3 fromEdges;
in vec4 vertexWindows;
flat in vec4 fineRect;
flat in vec4 rect;
flat in vec4 ratioBackLayerWrap;
// Metallic, roughness, transmission and the alpha's cutoff.
flat in vec4 surface;
// The flags are 1 for unlit, and 2 for a CAD file's glass.
flat in vec4 emissiveAndFlags;
flat in uvec3 metadataAndFlags;

uniform sampler2DArray pictures;
uniform sampler2DShadow shadowMap;
uniform mat4 shadowFromWorld;
uniform vec3 eye, toSun, sun;
uniform float shadowTexel, cut, isWhite, edgeDarkness;

out vec4 shown;

const vec4 CORNERS_X = vec4(-0.5, 0.5, -0.5, 0.5), CORNERS_Y = vec4(-0.5, -0.5, 0.5, 0.5);
const vec3 CAP_COLOUR = vec3(0.17, 0.18, 0.2);

vec4 cutWeights(uint line, vec2 point) {
    float slope = float(line & uint(CUT_FIELD_MASK)) / CUT_FIELD_ZERO - 1.0;
    vec2 normal = vec2(1.0 - abs(slope), slope);
    float offset = (float(line >> CUT_FIELD_BITS & uint(CUT_FIELD_MASK)) - CUT_FIELD_ZERO) / CUT_OFFSET_STEPS;
    return CUT_OFF_WEIGHT + step(0.0, (CORNERS_X * normal.x + CORNERS_Y * normal.y - offset) * (dot(normal, point) - offset));
}

// Where a wall cuts the cell, the point moves to the mean of the corners on its own side, and the GPU filters there.
vec2 placeInAtlas() {
    vec2 linear = mix(clamp(front.xy, fineRect.xy, fineRect.zw), front.xy, ratioBackLayerWrap.x);
    vec2 inAtlas = clamp(linear, rect.xy, rect.zw) + vec2(gl_FrontFacing ? 0.0 : ratioBackLayerWrap.y, 0.0);
    uint lines = texelFetch(metadata, ivec2(inAtlas), 0).r & uint(CUT_LINES_MASK);
    if (lines == 0u) {
        return inAtlas;
    }
    vec2 point = fract(inAtlas) - 0.5;
    vec4 weights = (CORNERS_X * 2.0 * point.x + 0.5) * (CORNERS_Y * 2.0 * point.y + 0.5) + CUT_WEIGHT_BIAS;
    vec4 kept = cutWeights(lines, point) * cutWeights(lines >> CUT_LINE_BITS, point);
    // Three corners are not a rectangle, so the weaker of the two beside the lost one is given up too.
    if (dot(kept, vec4(1.0)) > 2.5) {
        vec4 isBeside = (1.0 - kept.yxwz) + (1.0 - kept.zwxy);
        kept *= 1.0 - isBeside * step(weights, weights.wzyx - vec4(0.0, 0.0, 1e-6, 1e-6));
    }
    weights *= kept;
    return floor(inAtlas) + 0.5 + vec2(dot(weights, CORNERS_X), dot(weights, CORNERS_Y)) / dot(weights, vec4(1.0));
}

float sunVisibility(vec3 world, vec3 normal) {
    vec3 place = (shadowFromWorld * vec4(world + normal * 1.5 * shadowTexel, 1.0)).xyz * 0.5 + 0.5;
    vec2 tap = vec2(0.9, 0.35) / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        lit += textureLod(shadowMap, place + vec3(tap, 0.0), 0.0);
        tap = vec2(-tap.y, tap.x);
    }
    return all(lessThan(abs(place - 0.5), vec3(0.498))) ? lit / 4.0 : 1.0;
}

vec4 baseColour() {
    vec2 acrossPixel = dFdx(uv), downPixel = dFdy(uv), place = uv;
    if (ratioBackLayerWrap.z < 0.0) {
        return colour;
    }
    if (ratioBackLayerWrap.w > 0.0) {
        ivec2 wrap = ivec2(int(ratioBackLayerWrap.w) % 3, int(ratioBackLayerWrap.w) / 3);
        place = mix(place, 1.0 - abs(mod(place, 2.0) - 1.0), equal(wrap, ivec2(1)));
        place = mix(place, clamp(place, 0.002, 0.998), greaterThan(wrap, ivec2(0)));
    }
    return colour * textureGrad(pictures, vec3(place, ratioBackLayerWrap.z), acrossPixel, downPixel);
}

void main() {
    vec3 world = eye - toEye, edgeWidths = fwidth(fromEdges) * 0.7;
    vec4 base = baseColour();
#ifdef HAS_HOLES
    if (base.a < surface.w) discard;
#endif
#ifdef IS_CUT
    if (world.y > cut) discard;
    if (!gl_FrontFacing && (metadataAndFlags.z & IS_CAPPED) != 0u) {
        shown = vec4(CAP_COLOUR, 1.0);
        return;
    }
#endif
    vec3 normal = normalize(vertexNormal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 indirect = max(gl_FrontFacing ? front : back, 0.0);
    uint facts = gl_FrontFacing ? metadataAndFlags.x : metadataAndFlags.y;
    float metallic = surface.x, roughness = surface.y;
    bool isUnlit = (int(emissiveAndFlags.w) & 1) != 0, isGlossy = roughness < MAX_PROBE_ROUGHNESS;
    vec4 shares = gl_FrontFacing ? clamp(vertexWindows, 0.0, 1.0) : vec4(0.0);
    if (ratioBackLayerWrap.x > 0.0) {
        vec2 texel = placeInAtlas() + 0.5, inTexture = texel / vec2(textureSize(lightmap, 0));
        indirect = textureLod(lightmap, inTexture, 0.0).rgb;
        facts = texelFetch(metadata, ivec2(texel), 0).r;
        if (isGlossy) {
            shares = textureLod(windowShares, inTexture, 0.0);
        }
    }
    float nDotL = dot(normal, toSun);
    vec3 sunlight = vec3(0.0);
    if (nDotL > 0.0 && (facts & uint(MAY_SEE_SUN)) != 0u) {
        sunlight = sun * nDotL * sunVisibility(world, normal);
    }
    vec3 light = indirect + sunlight / PI;
#ifdef IS_OPAQUE
    if (isWhite > 0.0 && !isUnlit) {
        light = mix(vec3(luminance(light)), light, 0.12);
        base.rgb = vec3(WHITE_ALBEDO);
        metallic = 0.0;
        isGlossy = false;
    }
    float blur = max(roughness, 0.15 * (1.0 - metallic));
#else
    float blur = roughness;
#endif
    vec3 gain = localExposure(light), emitted = emissiveAndFlags.rgb * max(gain.g, MIN_EMISSIVE_EXPOSURE);
    vec3 specular = vec3(0.0), reflectance = vec3(0.025);
    vec3 diffuse = light * gain * mix(base.rgb * 0.975 + 0.025, base.rgb * 0.55, metallic);
    if (isGlossy) {
        vec3 view = normalize(toEye), f0 = mix(vec3(DIELECTRIC_F0), base.rgb, metallic);
        float nDotV = clamp(dot(normal, view), 0.001, 1.0);
        reflectance = environmentBrdf(f0, roughness, nDotV);
        specular = reflectance * reflectedRadiance(facts >> PROBE_SHIFT & uint(PROBE_MASK), shares, indirect, world, normal, reflect(-view, normal), blur);
        if (sunlight.r > 0.0) {
            specular += sunlight * specularBrdf(f0, max(roughness, 0.1), normal, view, toSun, nDotV, nDotL);
        }
        specular *= gain;
        diffuse = light * gain * base.rgb * (1.0 - metallic) * (1.0 - reflectance);
    }
#ifdef IS_OPAQUE
    vec3 covered = clamp(0.5 + 0.7 * (1.0 - fromEdges / (edgeWidths + 1e-9)), 0.0, 1.0) * clamp(1.5 - 3.0 * edgeWidths, 0.0, 1.0);
    vec3 displayed = isUnlit ? base.rgb : toneMap(diffuse + specular + emitted);
    shown = vec4(toSrgb(displayed * (1.0 - edgeDarkness * max(covered.x, max(covered.y, covered.z)))), 1.0);
#else
    float coverage = base.a, transmission = surface.z * (1.0 - 0.7 * smoothstep(MAX_PANE_ROUGHNESS, 0.7, roughness));
    float tint = roughness < MAX_PANE_ROUGHNESS && !isUnlit ? min(PANE_TINT * coverage, 1.0) : 0.0;
    float reflecting = emissiveAndFlags.w >= 2.0 ? min(coverage * 20.0, 1.0) : coverage;
    vec3 through = min((1.0 - coverage) * mix(vec3(1.0), base.rgb / max(luminance(base.rgb), 0.01), tint), 1.0) * (1.0 - (reflecting - coverage) * reflectance.g);
    through += coverage * transmission * (1.0 - metallic) * (1.0 - reflectance.g) * base.rgb;
    float hidden = max(1.0 - luminance(through), 0.001);
    vec3 own = (diffuse * (1.0 - transmission) + emitted) * coverage + specular * reflecting;
    vec3 added = hidden * (isUnlit ? base.rgb : toneMap(own / hidden));
    // A canvas blends in sRGB, with one alpha. This is exact where what is behind is of this middle grey.
    const vec3 BEHIND = vec3(0.35);
    float kept = min(pow(1.0 - hidden + 1e-6, 1.0 / 2.2) * 0.5 + (1.0 - hidden) * 0.5, 1.0);
    shown = vec4(toSrgb(added + through * BEHIND) - kept * toSrgb(BEHIND), 1.0 - kept);
#endif
}
