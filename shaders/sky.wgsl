// The sky, drawn after the opaque surfaces and only where they left a gap.

fn hash(cell: vec2f) -> f32 {
    var p = fract(cell.xyx * 0.1031);
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z);
}

fn noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let near = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), t.x);
    return mix(near, mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), t.x), t.y);
}

fn clouds(direction: vec3f) -> f32 {
    const TWIST = mat2x2f(1.7, 1.3, -1.3, 1.7);
    let a = direction.xz / (abs(direction.y) + 0.15) * 1.5 + 40.0;
    let b = TWIST * a;
    let c = TWIST * b;
    let density = 0.53 * noise(a) + 0.26 * noise(b) + 0.14 * noise(c) + 0.07 * noise(TWIST * c);
    return smoothstep(0.52, 0.78, density) * saturate(direction.y * 7.0) * frame.cloud_cover;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let off_sun = distance(direction, frame.to_sun);
    let sun = frame.sun * (6.0 * saturate((0.014 - off_sun) * 400.0) + 0.05 / (1.0 + 300.0 * off_sun * off_sun));
    let sky = mix(backdrop(direction), vec3f(1.15), clouds(direction));
    return vec4f(displayed(sky + sun), 1.0);
}
