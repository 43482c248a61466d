// Makes the holes in the depth prepass. With MSAA, alpha to coverage smooths their edges.

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let alpha = alpha_at(in);
    // It goes from 0 to 1 within one pixel of the cutoff: Golus 2017, "Anti-aliased Alpha Test".
    let sharpened = saturate((alpha - material.alpha_cutoff) / max(fwidth(alpha), 1e-4) + 0.5);
    let is_smoothed = frame.is_multisampled > 0.0 && material.alpha_cutoff > 0.0;
    // An opaque surface is here only to be cut. Its alpha has no say, since a patterned one has no coordinates to read it at.
    let passes = material.alpha_cutoff == 0.0 || alpha >= material.alpha_cutoff;
    let coverage = select(f32(passes), sharpened, is_smoothed);
    if coverage == 0.0 || !is_in_section_box(in.world) {
        discard;
    }
    return vec4f(0.0, 0.0, 0.0, coverage);
}
