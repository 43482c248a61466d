// A headset's fade and comfort vignette. They go by direction, so both eyes agree.

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // These are chords between unit vectors, which are close to angles in radians.
    const WIDEST_OPENING = 1.3;
    const NARROWEST_OPENING = 0.5;
    const EDGE_WIDTH = 0.3;
    let off_centre = distance(normalize(in.ray), frame.forward);
    let opening = mix(WIDEST_OPENING, NARROWEST_OPENING, frame.vignette);
    let edge = smoothstep(opening, opening + EDGE_WIDTH, off_centre);
    // Squared, as the target is linear and the eye is not.
    let clear = (1.0 - edge) * (1.0 - frame.comfort_fade);
    return vec4f(0.0, 0.0, 0.0, 1.0 - clear * clear);
}
