// Leaves an alpha-tested material's holes out of the shadow map.

@fragment
fn fragment(in: Varyings) {
    if alpha_at(in) < material.alpha_cutoff {
        discard;
    }
}
