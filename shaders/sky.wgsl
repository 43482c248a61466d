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

fn stars(direction: vec3f) -> f32 {
    let point = direction.xz / (1.0 + abs(direction.y)) * 90.0;
    let luck = hash(floor(point) + 300.0);
    let size = saturate(1.0 - 9.0 * distance(fract(point), vec2f(0.3 + 0.4 * fract(luck * 91.0), 0.5)));
    return size * saturate(luck * 30.0 - 29.0) * saturate(direction.y * 4.0);
}

// See `Daylight::radiance`.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let low = 1.0 - saturate(direction.y);
    let off_sun = distance(direction, frame.to_sun);
    var sky = mix(frame.zenith, frame.horizon, low * low * low * low);
    if frame.stars > 0.0 {
        sky += frame.stars * stars(direction);
    }
    if direction.y > 0.0 {
        sky = mix(sky, frame.cloud, clouds(direction));
    }
    sky += frame.sun * (6.0 * saturate((0.014 - off_sun) * 400.0) + 0.03 / (1.0 + 300.0 * off_sun * off_sun));
    let all = mix(sky, frame.ground, sqrt(saturate(direction.y * -9.0)));
    return vec4f(displayed(all * frame.sky_exposure), 1.0);
}
