//! Doors that open as their file says.

use super::*;
use crate::ifc_file::IfcFile;

/// A door along X at the origin, with a leaf between each pair of `edges`, and someone this far from it along Z.
fn before_door(operation: &str, edges: &[f64], z: f32) -> Sim {
    let mut file = IfcFile::new();
    file.element("IFCSLAB", "Slab", [-5.0, -5.0, -0.2], [5.0, 5.0, 0.0]);
    let mut items = file.door_frame(edges[edges.len() - 1] + 0.05);
    items.extend(edges.windows(2).map(|leaf| file.block([leaf[0], 0.08, 0.0], [leaf[1], 0.12, 2.05])));
    file.door("Door", operation, &items);
    let imported = import::from_bytes(file.text().as_bytes(), None, &ImportOptions::default()).unwrap();
    let mut sim = visiting(imported, Standpoint { feet: vec3(0.5, 0.0, z), yaw: 0.0 });
    sim.run(&idle(), 1.5);
    sim
}

#[test]
fn a_leaf_goes_its_own_way_from_whichever_side_it_is_approached() {
    for z in [-1.2, 1.0] {
        for (operation, middle) in [
            ("SINGLE_SWING_LEFT", vec3(0.05, 1.025, -0.55)),
            ("SINGLE_SWING_RIGHT", vec3(0.95, 1.025, -0.55)),
            ("DOUBLE_SWING_LEFT", vec3(0.05, 1.025, -0.1 - 0.45 * f32::signum(z))),
            ("SLIDING_TO_LEFT", vec3(-0.355, 1.025, -0.1)),
            ("SLIDING_TO_RIGHT", vec3(1.355, 1.025, -0.1)),
            ("ROLLINGUP", vec3(0.5, 2.9725, -0.1)),
        ] {
            let mut sim = before_door(operation, &[0.05, 0.95], z);
            assert_near(sim.bounds_of("Door").center(), middle, 0.01);
            assert!(sim.walk_to(vec3(0.5, 0.0, -4.0 * z.signum()), FRAME), "{operation}");
            sim.run(&idle(), 1.5);
            assert_near(sim.bounds_of("Door").center(), vec3(0.5, 1.025, -0.1), 0.001);
        }
    }
}

#[test]
fn both_leaves_of_a_double_door_open() {
    let sim = before_door("DOUBLE_DOOR_SINGLE_SWING", &[0.05, 0.85, 1.65], 1.0);
    assert_near(sim.bounds_of("Door").center(), vec3(0.05, 1.025, -0.5), 0.01);
    assert_near(sim.bounds_of("Door (2)").center(), vec3(1.65, 1.025, -0.5), 0.01);
}

#[test]
fn a_wide_door_opens_for_someone_at_its_end() {
    let sim = before_door("ROLLINGUP", &[0.05, 4.95], 0.8);
    assert!(sim.bounds_of("Door").mins.y > 1.9);
}
