// The sun shines through the holes in a cut-out.

in vec2 uv;
flat in vec2 layerAndCutoff;

uniform sampler2DArray pictures;

void main() {
#ifdef HAS_HOLES
    if (layerAndCutoff.x >= 0.0 && textureLod(pictures, vec3(uv, layerAndCutoff.x), 2.0).a < layerAndCutoff.y) discard;
#endif
}
