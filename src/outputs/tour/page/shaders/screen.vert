// One triangle over the whole view, as far away as can be.

uniform mat3 rayFromClip;

out vec3 ray;

void main() {
    vec2 clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    ray = rayFromClip * vec3(clip, 1.0);
    gl_Position = vec4(clip, 1.0, 1.0);
}
