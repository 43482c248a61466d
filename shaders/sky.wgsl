// The sky, drawn after the opaque surfaces and only where they left a gap.

// From 0 to 1: Dave Hoskins, "Hash without Sine".
fn hash(cell: vec2f) -> f32 {
    var p = fract(cell.xyx * 0.1031);
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z);
}

fn value_noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let near = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), t.x);
    return mix(near, mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), t.x), t.y);
}

// How much cloud covers a direction: four octaves of noise, on a plane overhead.
fn clouds(direction: vec3f) -> f32 {
    const NEXT_OCTAVE = mat2x2f(1.7, 1.3, -1.3, 1.7);
    let a = direction.xz / (abs(direction.y) + 0.15) * 1.5 + 40.0;
    let b = NEXT_OCTAVE * a;
    let c = NEXT_OCTAVE * b;
    let density = 0.53 * value_noise(a) + 0.26 * value_noise(b) + 0.14 * value_noise(c) + 0.07 * value_noise(NEXT_OCTAVE * c);
    return smoothstep(0.52, 0.78, density) * saturate(direction.y * CLOUD_FADE_RATE) * frame.cloud_cover;
}

// One cell in thirty of a grid over the sky has a star.
fn stars(direction: vec3f) -> f32 {
    let point = direction.xz / (1.0 + abs(direction.y)) * 90.0;
    let random = hash(floor(point) + 300.0);
    let size = saturate(1.0 - 9.0 * distance(fract(point), vec2f(0.3 + 0.4 * fract(random * 91.0), 0.5)));
    return size * saturate(random * 30.0 - 29.0) * saturate(direction.y * 4.0);
}

// The gradient is that of `light::Daylight::radiance`, which lights the scene.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let lowness = 1.0 - saturate(direction.y);
    let off_sun = distance(direction, frame.to_sun);
    var sky = mix(frame.zenith, frame.horizon, mix(lowness * lowness * lowness * lowness, lowness, frame.is_overcast));
    if frame.star_brightness > 0.0 {
        sky += frame.star_brightness * stars(direction);
    }
    if direction.y > 0.0 {
        sky = mix(sky, frame.cloud, clouds(direction));
    }
    // The sun's disc, and its halo.
    sky += frame.sun_irradiance * (6.0 * saturate((0.014 - off_sun) * 400.0) + 0.03 / (1.0 + 300.0 * off_sun * off_sun));
    // The ground is exposed as a surface is, so that it matches any that is laid round the building.
    let ground = frame.ground * local_exposure(vec3f(frame.ground_light));
    let haze = 0.45 / (1.0 + 90.0 * abs(direction.y));
    let land = mix(ground, frame.horizon * frame.sky_exposure, haze);
    return vec4f(tone_map(mix(sky * frame.sky_exposure, land, saturate(0.5 - 700.0 * direction.y))), 1.0);
}
