//! The ways in which programs model a door, none of them named as one.

use glam::{Quat, Vec3};

use super::inference::{Block, LEAF, SHELL, sizes};
use super::*;
use crate::model::LeafMotion;

/// Two rooms, with a doorway of this width between them at x = 0, and each of `things` in a node of its own.
fn with_doorway(width: f32, things: &[&[Block]]) -> Building {
    let mut shell = SHELL;
    (shell[6][1][2], shell[7][0][2]) = (-width / 2.0, width / 2.0);
    (shell[8][0][2], shell[8][1][2]) = (-width / 2.0, width / 2.0);
    let mut building = Building::empty();
    building.merged("a", &shell);
    things.iter().for_each(|blocks| _ = building.merged("b", blocks));
    building
}

fn handles(z: f32) -> [Block; 2] {
    [[[-0.07, 1.0, z], [-0.02, 1.03, z + 0.1]], [[0.02, 1.0, z], [0.07, 1.03, z + 0.1]]]
}

#[test]
fn a_welded_pair_of_leaves_is_two_doors_hinged_at_the_jambs() {
    let pair = [[[-0.02, 0.0, -0.9], [0.02, 2.04, 0.0]], [[-0.02, 0.0, 0.0], [0.02, 2.04, 0.9]]];
    let model = model_of(&with_doorway(1.8, &[&pair]));
    assert_eq!(sizes(&model, false), [[4, 204, 90]; 2]);
    assert!(model.door_leaves().all(|leaf| (leaf.hinge.z.abs() - 0.9).abs() < 1e-4));
    assert!(
        model.objects.iter().all(|leaf| model.meshes[model.parts[leaf.parts[0]].mesh].triangles.len() == 12)
    );
}

#[test]
fn a_wide_panel_is_a_door_only_if_it_has_handles() {
    let panel = [[[-0.02, 0.0, -0.9], [0.02, 2.04, 0.9]]];
    assert!(model_of(&with_doorway(1.8, &[&panel])).objects.is_empty());
    assert_eq!(sizes(&model_of(&with_doorway(1.8, &[&panel, &handles(0.7)])), false), [[14, 204, 180]]);
}

#[test]
fn a_leaf_of_loose_stiles_and_rails_comes_whole_out_of_its_frame() {
    let stiles = [-0.44, 0.34].map(|z| [[-0.02, 0.0, z], [0.02, 2.03, z + 0.1]]);
    let rails = [0.001, 1.829].map(|y| [[-0.019, y, -0.34], [0.019, y + 0.2, 0.34]]);
    let jambs = [-0.45, 0.442].map(|z| [[-0.08, 0.0, z], [0.08, 2.04, z + 0.008]]);
    let door = [stiles, rails, jambs, handles(0.33)].concat();
    assert_eq!(sizes(&model_of(&with_doorway(0.9, &[&door])), false), [[14, 203, 88]]);
}

#[test]
fn a_shallow_frame_stays_behind_though_it_is_shaped_like_a_leaf() {
    let head = [[-0.045, 2.0, -0.4], [0.045, 2.05, 0.4]];
    let jambs = [-0.45, 0.4]
        .map(|z| [[[-0.045, 0.0, z], [0.045, 2.0, z + 0.05]], [[-0.045, 2.0, z], [0.045, 2.05, z + 0.05]]]);
    let frame = [jambs.as_flattened(), &[head]].concat();
    let leaf = [[-0.02, 0.005, -0.395], [0.02, 1.995, 0.395]];
    assert_eq!(sizes(&model_of(&with_doorway(0.9, &[&frame, &[leaf]])), false), [[4, 199, 79]]);
}

#[test]
fn a_leaf_that_stands_open_is_hinged_where_it_hangs() {
    for degrees in [15.0f32, -30.0, 90.0] {
        let mut building = with_doorway(0.9, &[]);
        let hinge = Vec3::new(0.06 * degrees.signum(), 0.0, -0.44);
        let leaf = building.merged("b", &[[[-0.02, 0.005, 0.0], [0.02, 2.04, 0.88]]]);
        (leaf["translation"], leaf["rotation"]) =
            (json!(hinge), json!(Quat::from_rotation_y(degrees.to_radians())));
        let leaves: Vec<_> = model_of(&building).door_leaves().collect();
        let motion = match degrees {
            ..0.0 => LeafMotion::SwingsClockwise,
            ..45.0 => LeafMotion::SwingsAnticlockwise,
            _ => LeafMotion::StandsOpen,
        };
        assert!(
            matches!(leaves[..], [leaf] if leaf.hinge.distance(hinge) < 0.01 && leaf.motion == motion),
            "{leaves:?}"
        );
    }
}

#[test]
fn a_leaf_in_front_of_its_wall_swings_if_it_is_rebated_and_else_slides() {
    for (overlap, motion) in [(0.015, LeafMotion::SwingsEitherWay), (0.06, LeafMotion::Slides)] {
        let leaf = [[0.065, 0.01, -0.45 - overlap], [0.105, 2.05 + overlap, 0.45 + overlap]];
        let model = model_of(&with_doorway(0.9, &[&[leaf]]));
        assert_eq!(model.door_leaves().map(|leaf| leaf.motion).collect::<Vec<_>>(), [motion]);
    }
}

#[test]
fn where_the_floors_are_left_out_a_door_is_still_a_door_and_a_shutter_is_not() {
    let mut building = Building::empty();
    building.merged("a", &SHELL[1..]);
    building.merged("b", &[LEAF]);
    assert_eq!(names(&model_of(&building), false), ["b"]);

    let walls = SHELL.map(|block| block.map(|[x, y, z]| [x, if y == 0.0 { -0.9 } else { y }, z]));
    let mut building = Building::empty();
    building.merged("a", &[&walls[1..], &[[[-0.06, -0.9, -0.45], [0.06, 0.0, 0.45]]]].concat());
    building.merged("b", &[LEAF]);
    assert!(names(&model_of(&building), false).is_empty());
}

#[test]
fn a_leaf_with_no_lintel_is_a_door_and_a_screen_of_like_panels_has_none() {
    let mut building = Building::empty();
    building.merged("a", &SHELL[..8]);
    building.merged("b", &[LEAF]);
    assert_eq!(names(&model_of(&building), false), ["b"]);

    let mut building = Building::empty();
    building.merged("a", &SHELL[..6]);
    for z in [-1.35, -0.45, 0.45] {
        building.merged("b", &[[[-0.02, 0.005, z + 0.005], [0.02, 2.045, z + 0.895]]]);
    }
    assert!(names(&model_of(&building), false).is_empty());
}

#[test]
fn a_cubicle_has_a_door_though_its_panels_are_off_the_floor_and_the_floor_is_left_out() {
    for shell in [&SHELL[..6], &SHELL[1..6]] {
        let mut building = Building::empty();
        building.merged("a", shell);
        building.merged(
            "a",
            &[[[-0.012, 0.5, -4.0], [0.012, 1.8, -0.4]], [[-0.012, 0.5, 0.4], [0.012, 1.8, 4.0]]],
        );
        building.merged("b", &[[[-0.012, 0.0, -0.4], [0.012, 1.52, 0.4]]]);
        assert_eq!(names(&model_of(&building), false), ["b"]);
    }
}

#[test]
fn a_door_is_found_in_a_wall_that_has_no_thickness() {
    let mut building = Building::empty();
    building.merged("a", &SHELL[..6]);
    let panels = [[-4.0, -0.45, 0.0], [0.45, 4.0, 0.0], [-0.45, 0.45, 2.05]].map(|[from, to, foot]| {
        let [a, b, c, d] =
            [(foot, from), (foot, to), (2.7, to), (2.7, from)].map(|(y, z)| Vec3::new(0.0, y, z));
        [[a, b, c], [a, c, d]]
    });
    building.triangles("a", panels.as_flattened(), 0);
    building.merged("b", &[LEAF]);
    assert_eq!(names(&model_of(&building), false), ["b"]);
}

#[test]
fn a_glazed_pair_with_handles_opens_in_a_curtain_wall_whose_panes_stay() {
    let mut building = with_doorway(5.4, &[]);
    let glass =
        json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.9, 1, 0.2]}});
    for (from, to) in [(-2.7, -1.85), (-1.8, -0.95), (-0.9, -0.002), (0.002, 0.9), (0.95, 1.8), (1.85, 2.7)] {
        building.block_of(glass.clone(), [-0.012, 0.005, from], [0.012, 2.045, to]);
    }
    building.merged("a", &[-1.85, -0.95, 0.9, 1.8].map(|z| [[-0.07, 0.0, z], [0.07, 2.05, z + 0.05]]));
    building.merged("b", &[handles(-0.15), handles(0.05)].concat());
    let model = model_of(&building);
    let mut hinges = Vec::from_iter(model.door_leaves().map(|leaf| (leaf.hinge.z * 100.0).round()));
    hinges.sort_by(f32::total_cmp);
    assert_eq!(hinges, [-90.0, 90.0]);
}
