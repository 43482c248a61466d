// A headset's fade and comfort vignette. They go by direction, so both eyes agree.

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let off_centre = distance(normalize(in.ray), frame.ahead);
    let opening = mix(1.3, 0.5, frame.vignette);
    let edge = smoothstep(opening, opening + 0.3, off_centre);
    // Squared, as the target is linear and the eye is not.
    let clear = (1.0 - edge) * (1.0 - frame.fade);
    return vec4f(0.0, 0.0, 0.0, 1.0 - clear * clear);
}
