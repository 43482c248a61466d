// The vertex stage of every surface. `shaders/surface.wgsl` is the window's.

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normalAndEdges;
layout(location = 2) in vec2 ownUv;
layout(location = 3) in vec4 rootOfColour;
layout(location = 4) in uvec2 chartAndPlace;
// The material, the door, the layer among faces of one plane, and the flags.
layout(location = 5) in uvec4 numbers;

uniform mat4 clipFromWorld;
uniform vec3 eye;
uniform sampler2D charts;
uniform vec3 ambient, inShade, ground, indoorsMin, indoorsMax;

out vec3 toEye;
out vec3 vertexNormal;
out vec4 colour;
out vec2 uv;
// The light on each side of an uncharted vertex. On a chart, `front.xy` is its place in the atlas.
centroid out vec3 front;
centroid out vec3 back;
out vec3 fromEdges;
out vec4 vertexWindows;
flat out vec4 fineRect;
flat out vec4 rect;
flat out vec4 ratioBackLayerWrap;
flat out vec4 surface;
flat out vec4 emissiveAndFlags;
flat out uvec3 metadataAndFlags;

vec3 unsolvedLight(vec3 world, vec3 normal) {
    bool isIndoors = all(greaterThanEqual(world, indoorsMin)) && all(lessThanEqual(world, indoorsMax));
    return isIndoors ? ambient * (1.0 + dot(normal, vec3(0.09, 0.24, 0.05))) : 0.5 * mix(ground, inShade, 0.5 + 0.5 * normal.y);
}

void main() {
    vec3 world = position;
    vertexNormal = normalAndEdges.xyz;
    if (numbers.y > 0u) {
        vec3 hinge = texelFetch(doors, texelOf(2u * numbers.y), 0).xyz;
        mat2 turn = mat2(cos(hinge.z), -sin(hinge.z), sin(hinge.z), cos(hinge.z));
        world.xz = hinge.xy + turn * (world.xz - hinge.xy);
        world += texelFetch(doors, texelOf(2u * numbers.y + 1u), 0).xyz;
        vertexNormal.xz = turn * vertexNormal.xz;
    }
    toEye = eye - world;
    gl_Position = clipFromWorld * vec4(world + toEye * (2.0 * LAYER_SHARE * float(numbers.z)), 1.0);
    uv = ownUv;
    fromEdges = vec3((ivec3(int(round(normalAndEdges.w * 127.0))) >> ivec3(0, 1, 2)) & 1);
    surface = materialRow(numbers.x, 0u);
    emissiveAndFlags = materialRow(numbers.x, 1u);
    vec4 picture = (numbers.w & IS_BARE) != 0u ? vec4(-1.0, 1.0, 0.0, 0.0) : materialRow(numbers.x, 2u);
    colour = vec4(rootOfColour.rgb * rootOfColour.rgb * picture.y, rootOfColour.a);

    uint chart = 4u * chartAndPlace.x;
    vec4 scaleAndOffset = texelFetch(charts, texelOf(chart), 0);
    vec2 ratioAndBack = texelFetch(charts, texelOf(chart + 3u), 0).xy;
    bool isCharted = (numbers.w & IS_CHARTED) != 0u;
    fineRect = texelFetch(charts, texelOf(chart + 1u), 0);
    rect = texelFetch(charts, texelOf(chart + 2u), 0);
    ratioBackLayerWrap = vec4(isCharted ? ratioAndBack.x : 0.0, ratioAndBack.y, picture.x, picture.z + 3.0 * picture.w);
    metadataAndFlags = uvec3(uvec2(uint(NO_PROBE) << PROBE_SHIFT | uint(MAY_SEE_SUN)), numbers.w);
    front = back = vec3(unpackUnorm2x16(chartAndPlace.y) * scaleAndOffset.xy + scaleAndOffset.zw, 0.0);
    vertexWindows = vec4(0.0);
    if (ratioAndBack.x == 0.0) {
        front = unsolvedLight(world, vertexNormal);
        back = unsolvedLight(world, -vertexNormal);
    } else if (!isCharted) {
        uint texel = uint(rect.x + 0.5) + chartAndPlace.y;
        ivec2 ofFront = texelOf(texel), ofBack = texelOf(texel + uint(ratioAndBack.y + 0.5));
        front = texelFetch(lightmap, ofFront, 0).rgb;
        back = texelFetch(lightmap, ofBack, 0).rgb;
        vertexWindows = texelFetch(windowShares, ofFront, 0);
        metadataAndFlags.xy = uvec2(texelFetch(metadata, ofFront, 0).r, texelFetch(metadata, ofBack, 0).r);
    }
}
