//! Parting leaves from frames. Each door stands at the file's origin, along X.

use super::*;
use crate::math::union;
use crate::model::LeafMotion::{self, *};

/// For each leaf: its hinge's X and its free edge's, in centimetres, how it moves, and how many triangles it has.
fn leaves(model: &Model) -> Vec<(i32, i32, LeafMotion, usize)> {
    let leaves = model.objects.iter().map(|object| {
        let ObjectKind::Door(leaf) = object.kind else { panic!("{} is no door", object.name) };
        let triangles = object.parts.iter().map(|&part| model.meshes[model.parts[part].mesh].triangles.len());
        let [hinge, free] = [leaf.hinge, leaf.hinge + leaf.span].map(|edge| (edge.x * 100.0).round() as i32);
        assert!(leaf.span.z.abs() < 1e-3, "{leaf:?}");
        (hinge, free, leaf.motion, triangles.sum())
    });
    leaves.collect()
}

/// A door with a frame, and these blocks in it.
fn door(schema: &str, operation: &str, width: f64, blocks: &[([f64; 3], [f64; 3])]) -> Model {
    let mut file = IfcFile::with(schema, 0.001, [0.0; 3]);
    let mut items = file.door_frame(width);
    items.extend(blocks.iter().map(|&(min, max)| file.block(min, max)));
    file.door("Door", operation, &items);
    let model = open(&file);
    assert!(model.elements.len() == 1 && model.elements[0].role == Role::Door);
    model
}

fn slab(from: f64, to: f64) -> ([f64; 3], [f64; 3]) {
    ([from, 0.16, 0.0], [to, 0.2, 2.05])
}

#[test]
fn each_operation_type_gives_its_leaves() {
    let (one, two) = ([slab(0.05, 1.55)], [slab(0.05, 0.8), slab(0.8, 1.55)]);
    let pair = |left, right| vec![(5, 80, left, 12), (155, 80, right, 12)];
    for (operation, blocks, expected) in [
        ("SINGLE_SWING_LEFT", &one[..], vec![(5, 155, SwingsAnticlockwise, 12)]),
        ("SINGLE_SWING_RIGHT", &one, vec![(155, 5, SwingsClockwise, 12)]),
        ("DOUBLE_SWING_RIGHT", &one, vec![(155, 5, SwingsEitherWay, 12)]),
        ("SLIDING_TO_LEFT", &one, vec![(5, 155, Slides, 12)]),
        ("SLIDING_TO_RIGHT", &one, vec![(155, 5, Slides, 12)]),
        ("ROLLINGUP", &one, vec![(5, 155, Lifts, 12)]),
        ("DOUBLE_DOOR_SINGLE_SWING", &two, pair(SwingsAnticlockwise, SwingsClockwise)),
        ("DOUBLE_DOOR_DOUBLE_SWING", &two, pair(SwingsEitherWay, SwingsEitherWay)),
        ("DOUBLE_DOOR_SLIDING", &two, pair(Slides, Slides)),
        // Both leaves are drawn as one slab.
        ("DOUBLE_DOOR_SINGLE_SWING", &one, pair(SwingsAnticlockwise, SwingsClockwise)),
        // A pair that is called single.
        ("SINGLE_SWING_RIGHT", &two, pair(SwingsAnticlockwise, SwingsClockwise)),
        // One panel stays.
        ("SLIDING_TO_LEFT", &two, vec![(80, 155, Slides, 12)]),
        ("SWING_FIXED_RIGHT", &two, vec![(155, 80, SwingsClockwise, 12)]),
    ] {
        for schema in IfcFile::SCHEMAS {
            let model = door(schema, operation, 1.6, blocks);
            assert_eq!(leaves(&model), expected, "{operation} in {schema}");
            assert!(model.objects.len() == 1 || model.objects[0].id != model.objects[1].id);
        }
    }
}

#[test]
fn a_leaf_takes_its_stiles_glass_and_handles_and_leaves_its_stops_threshold_and_fanlight() {
    let leaf = [
        ([0.05, 0.16, 0.02], [0.15, 0.2, 1.8]),
        ([0.85, 0.16, 0.02], [0.95, 0.2, 1.8]),
        ([0.15, 0.16, 0.02], [0.85, 0.2, 0.2]),
        ([0.15, 0.16, 1.7], [0.85, 0.2, 1.8]),
        ([0.15, 0.175, 0.2], [0.85, 0.185, 1.7]),
        ([0.08, 0.1, 1.0], [0.2, 0.26, 1.02]),
    ];
    let frame = [
        ([0.05, 0.14, 0.02], [0.065, 0.16, 1.8]),
        ([0.05, 0.0, 0.0], [0.95, 0.2, 0.02]),
        ([0.05, 0.17, 1.82], [0.95, 0.19, 2.05]),
    ];
    // With no operation stated, it is hinged across from its handle.
    let model = door("IFC4", "NOTDEFINED", 1.0, &[&leaf[..], &frame].concat());
    assert_eq!(leaves(&model), [(95, 5, SwingsEitherWay, 12 * leaf.len())]);
}

#[test]
fn a_leaf_that_is_drawn_open_is_shut() {
    for degrees in [12.0, 45.0, 90.0] {
        let mut file = IfcFile::new();
        let mut items = file.door_frame(1.0);
        items.push(file.prism(
            &[[0.0, 0.0], [0.0, -0.04], [0.9, -0.04], [0.9, 0.0]],
            [0.05, 0.2, 0.0],
            degrees,
            2.05,
        ));
        file.door("Door", "SINGLE_SWING_LEFT", &items);
        let model = open(&file);
        assert_eq!(leaves(&model), [(5, 95, SwingsAnticlockwise, 12)], "at {degrees}°");
        assert_spans(model.parts[model.objects[0].parts[0]].bounds, [0.05, 0.16, 0.0], [0.95, 0.2, 2.05]);
        // Its bounds are still those that the file gives it.
        let reach = 0.2 + 0.9 * (degrees as f32).to_radians().sin();
        assert_spans(model.elements[0].bounds.unwrap(), [0.0; 3], [1.0, reach, 2.1]);
    }
}

#[test]
fn a_leaf_is_parted_from_a_frame_that_it_is_welded_to() {
    let mut file = IfcFile::new();
    // As seen from above: a thin leaf between two deep jambs.
    let half = [[0.0, 0.0], [0.05, 0.0], [0.05, 0.08], [0.95, 0.08], [0.95, 0.0], [1.0, 0.0]];
    let outline = Vec::from_iter(half.into_iter().chain(half.into_iter().rev().map(|[x, y]| [x, 0.2 - y])));
    let solid = file.prism(&outline, [0.0; 3], 0.0, 2.1);
    file.door("Door", "SINGLE_SWING_LEFT", &[solid]);
    let model = open(&file);
    let moving = union(model.objects[0].parts.iter().map(|&part| model.parts[part].bounds));
    assert_spans(moving, [0.05, 0.08, 0.0], [0.95, 0.12, 2.1]);
}

#[test]
fn a_door_that_is_drawn_in_the_worlds_axes_still_opens() {
    let mut file = IfcFile::new();
    let mut board = |from: f64, to: f64, depth: f64| {
        file.prism(&[[from, -depth], [to, -depth], [to, depth], [from, depth]], [3.0, 2.0, 0.0], 60.0, 2.1)
    };
    let items = [board(0.0, 0.05, 0.1), board(0.05, 0.95, 0.02), board(0.95, 1.0, 0.1)];
    file.door("Door", "SINGLE_SWING_LEFT", &items);
    let model = open(&file);
    let ObjectKind::Door(leaf) = model.objects[0].kind else { panic!() };
    let along = upright([0.5, 0.866, 0.0]);
    assert!((leaf.span.dot(along).abs() - 0.9).abs() < 1e-3 && (leaf.height - 2.1).abs() < 1e-3, "{leaf:?}");
}
