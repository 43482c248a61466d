//! What a file is given as it comes: ground, plaster and working lamps.

use super::*;
use crate::model::{Material, Pattern};

fn material_of<'a>(model: &'a Model, name: &str) -> &'a Material {
    let part = model.parts.iter().find(|part| &*model.elements[part.element].name == name).unwrap();
    &model.materials[part.material]
}

fn coloured(
    file: &mut IfcFile,
    class: &str,
    name: &str,
    [min, max]: [[f64; 3]; 2],
    style: &str,
    colour: [f64; 4],
) {
    let block = file.block(min, max);
    file.colour(&block, style, colour);
    file.made_of(class, name, &[block]);
}

#[test]
fn a_cad_colour_is_a_label_and_the_file_s_own_is_kept_beside_ours() {
    let (mut file, green, red) = (cottage(), [0.0, 1.0, 0.0, 1.0], [0.9, 0.0, 0.6, 1.0]);
    coloured(&mut file, "IFCSLAB", "Plot", [[-9.0, -9.0, -0.5], [16.0, 12.0, -0.2]], "Colour 7", green);
    coloured(&mut file, "IFCCOLUMN", "Column", [[3.0, 0.5, 0.0], [3.3, 0.8, 2.45]], "Colour 8", red);
    coloured(&mut file, "IFCCOLUMN", "Painted", [[2.0, 0.5, 0.0], [2.3, 0.8, 2.45]], "Paint, pink", red);
    let model = from_bytes(
        file.text().as_bytes(),
        None,
        &ImportOptions { is_landscaped: true, ..ImportOptions::default() },
    )
    .unwrap()
    .model;

    let plot = material_of(&model, "Plot");
    let bounce = plot.stand_in.unwrap();
    assert!(
        plot.pattern == Some(Pattern::Grass) && bounce.y < 1.3 * bounce.x,
        "{bounce} would tint ceilings"
    );
    assert!(plot.base_colour.x < 0.05 && plot.base_colour.y > 0.8, "{plot:?}");
    assert!(material_of(&model, "Column").has_plaster);
    let painted = material_of(&model, "Painted");
    assert!(!painted.has_plaster && painted.stand_in.is_none());
    let lawn = model.plot.unwrap().ground;
    assert!(
        (lawn.maxs.y + 0.2).abs() < 0.03 && lawn.extents().x > 60.0,
        "{lawn:?} does not carry the site on"
    );
}

#[test]
fn a_light_fitting_gives_the_light_that_its_file_states_from_under_itself() {
    let mut file = cottage();
    let fitting = file.element("IFCLIGHTFIXTURE", "Panel", [1.7, 1.2, 2.4], [2.3, 1.8, 2.45]);
    file.properties(&fitting, "Photometrics", &[("Luminous Flux", "IFCREAL(3000.)")]);
    file.element("IFCLIGHTFIXTURE", "Spot", [5.0, 1.2, 2.4], [5.1, 1.3, 2.45]);
    let model = open(&file);
    let [panel, spot] = model.lamps[..] else { panic!("{:?}", model.lamps) };
    assert!(panel.position.distance(upright([2.0, 1.5, 2.35])) < 0.05, "{panel:?}");
    assert!(
        (panel.candela.x * std::f32::consts::TAU - 3000.0).abs() < 1.0
            && spot.candela.x < panel.candela.x / 5.0
    );
    assert!(!panel.waits_for_dusk, "a room with no window is lit by day too");
    assert!(material_of(&model, "Panel").emissive.x > 0.0);
}
