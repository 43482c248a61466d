// The tables that `walk/renderer.js` fills, and what all its shaders read of them.

uniform sampler2D materials;
uniform sampler2D doors;
uniform sampler2D lightmap;
uniform usampler2D metadata;
uniform sampler2D windowShares;

// See `walk/building.js`.
const uint IS_CHARTED = 1u;
const uint IS_BARE = 2u;
const uint IS_CAPPED = 4u;

ivec2 texelOf(uint index) {
    return ivec2(index % uint(ATLAS_WIDTH), index / uint(ATLAS_WIDTH));
}

vec4 materialRow(uint material, uint row) {
    return texelFetch(materials, texelOf(4u * material + row), 0);
}
