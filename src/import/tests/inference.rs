//! Units, backdrops, doors, furniture, materials and the start, mostly on buildings with no marks and no useful names.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::*;

/// The lowest and highest corners of a box.
pub type Block = [[f32; 3]; 2];

/// Two rooms of 5 × 8 m, and the doorway between them at x = 0.
pub const SHELL: [Block; 9] = [
    [[-5.2, -0.2, -4.2], [5.2, 0.0, 4.2]],
    [[-5.2, 2.7, -4.2], [5.2, 2.9, 4.2]],
    [[-5.19, 0.0, -4.0], [-5.0, 2.7, 4.0]],
    [[5.0, 0.0, -4.0], [5.19, 2.7, 4.0]],
    [[-4.99, 0.0, -4.19], [4.99, 2.7, -4.0]],
    [[-4.99, 0.0, 4.0], [4.99, 2.7, 4.19]],
    [[-0.06, 0.0, -4.0], [0.06, 2.7, -0.45]],
    [[-0.06, 0.0, 0.45], [0.06, 2.7, 4.0]],
    [[-0.05, 2.05, -0.45], [0.05, 2.69, 0.45]],
];
pub const LEAF: Block = [[-0.02, 0.005, -0.445], [0.02, 2.045, 0.445]];

pub fn table(x: f32, z: f32) -> Vec<Block> {
    let leg = |[dx, dz]: [f32; 2]| [[x + dx - 0.02, 0.0, z + dz - 0.02], [x + dx + 0.02, 0.7, z + dz + 0.02]];
    let legs = [[-0.5, -0.3], [-0.5, 0.3], [0.5, -0.3], [0.5, 0.3]].map(leg);
    legs.into_iter().chain([[[x - 0.6, 0.7, z - 0.4], [x + 0.6, 0.74, z + 0.4]]]).collect()
}

/// The shell, its door, a table and `more`, all in one mesh.
pub fn flat(more: &[Block]) -> Building {
    let mut building = Building::empty();
    building.merged("Material1", &[&SHELL[..], &[LEAF], &table(2.5, -2.0), more].concat());
    building
}

/// In centimetres, of the movable objects or else of the doors.
pub fn sizes(model: &Model, movable: bool) -> Vec<[i32; 3]> {
    let objects = model.objects.iter().filter(|object| object.is_movable() == movable);
    objects.map(|object| (object.bounds.extents() * 100.0).round().as_ivec3().into()).collect()
}

#[test]
fn marks_override_guesses_and_names_are_made_unique() {
    let mut building = Building::floor(5.0);
    for name in ["Chair", "Chair", "Chair (2)", "Chair rail wall", "Bedroom"] {
        building.block(name, [0.0; 3], [0.5; 3]);
    }
    building.block("Sofa", [0.0; 3], [0.5; 3])["extras"] = json!({"movable": false});
    building.block("Rock", [0.0; 3], [0.5; 3])["extras"] = json!({"movable": 1, "floats": true});
    building.table("Altar", [2.0, 0.0, 0.0], 0.5, 0.8);
    let model = model_of(&building);
    assert_eq!(names(&model, true), ["Chair", "Chair (3)", "Chair (2)", "Rock", "Altar"]);
    assert_eq!(
        (model.objects[3].kind, model.objects[4].parts.len()),
        (ObjectKind::Movable { floats: true }, 5)
    );
}

#[test]
fn a_door_is_found_by_its_shape_and_place_and_not_by_its_name() {
    let mut building = Building::floor(9.0);
    building.block("Above", [-9.0, 2.0, -0.05], [9.0, 2.6, 0.05]);
    for (x, name) in [(-4.0, "Tür"), (0.0, "Blocked"), (4.0, "Marked")] {
        building.block("Beside", [x - 2.0, 0.0, -0.05], [x - 0.4, 2.0, 0.05]);
        building.block("Beside", [x + 0.4, 0.0, -0.05], [x + 2.0, 2.0, 0.05]);
        let leaf = building.block(name, [x - 0.4, 0.0, -0.02], [x + 0.4, 2.0, 0.02]);
        leaf["extras"] = if name == "Marked" { json!({"door": false}) } else { json!({}) };
    }
    building.block("Behind", [-1.0, 0.0, -0.3], [1.0, 2.6, -0.1]);
    building.block("Door on its own", [0.0, 0.0, 4.0], [0.8, 2.0, 4.04]);
    assert_eq!(names(&model_of(&building), false), ["Tür"]);
}

#[test]
fn survey_coordinates_stay_exact() {
    let mut building = Building::empty();
    let at = DVec3::new(512_345.678, 210.123, -5_403_210.987);
    building.cube("Mug", [0.0; 3], 0.1)["translation"] = json!(at);
    let model = model_of(&building);
    assert!(model.to_scene(model.objects[0].authored_pose.translation).distance(at) < 1e-5);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_flat_is_understood_in_any_unit_turned_any_way_with_either_axis_up(
        unit in 0..5usize, z_up: bool, yaw in 0.0..TAU, shift in -500.0..500.0f32,
    ) {
        let (metres_per_unit, mut building) = (crate::model::Units::NAMED[unit].1, flat(&[]));
        building.under(json!({"rotation": Quat::from_rotation_y(yaw), "translation": [shift, shift / 10.0, 0]}));
        let tipped = Quat::from_rotation_x(if z_up { TAU / 4.0 } else { 0.0 });
        let model = model_of(building.under(json!({"rotation": tipped, "scale": DVec3::splat(1.0 / metres_per_unit)})));
        prop_assert_eq!((model.units.metres_per_unit, model.units.z_up), (metres_per_unit, z_up));
        prop_assert_eq!((names(&model, true).len(), names(&model, false).len()), (1, 1));
        prop_assert!((model.to_scene(model.start.feet).y - f64::from(shift) / 10.0).abs() < 0.01);
    }
}

#[test]
fn where_no_unit_fits_the_scale_comes_from_the_doors_with_a_warning() {
    for size in [0.1, 7.0] {
        let model = model_of(flat(&[]).under(json!({"scale": Vec3::splat(size)})));
        assert!((model.bounds.extents().y - 3.1).abs() < 0.15, "{:?}", model.bounds);
        assert!(model.units.name().is_none() && model.warnings[0].contains("no unit fits"));
    }
}

#[test]
fn a_hall_a_cupboard_and_a_block_are_left_at_their_size() {
    let mut hall = Building::room(3.0);
    hall.under(json!({"scale": Vec3::splat(4.0)}));
    let mut cupboard = Building::room(1.5);
    cupboard.under(json!({"scale": Vec3::splat(0.2)}));
    let mut block = Building::empty();
    block.block("Box", [0.0; 3], [300.0, 100.0, 270.0]);
    for building in [hall, cupboard, block] {
        let model = model_of(&building);
        assert_eq!((model.units.name(), model.units.z_up, model.warnings.len()), (Some("m"), false, 0));
    }
}

#[test]
fn a_sky_dome_and_a_huge_ground_set_neither_scale_nor_start() {
    let mut building = flat(&[]);
    let point =
        |i: usize, j: usize| Vec3::X.rotate_z(j as f32 * TAU / 24.0).rotate_y(i as f32 * TAU / 24.0) * 900.0;
    let cells = (0..24).flat_map(|i| (0..6).map(move |j| (i, j)));
    let dome =
        cells.flat_map(|(i, j)| [[(i, j), (i + 1, j), (i, j + 1)], [(i + 1, j), (i + 1, j + 1), (i, j + 1)]]);
    building.triangles(
        "Sphere",
        &dome.map(|corners| corners.map(|(i, j)| point(i, j))).collect::<Vec<_>>(),
        0,
    );
    building.block("Plane", [-2000.0, -0.3, -2000.0], [2000.0, -0.2, 2000.0]);
    building.under(json!({"scale": Vec3::splat(100.0)}));
    let Imported { model, spatial, .. } =
        from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap();
    assert_eq!((model.units.name(), model.bounds.maxs.y.round()), (Some("cm"), 900.0));
    assert!(
        model.start.feet.abs().cmplt(vec3(5.0, 0.01, 4.0)).all() && model.building_bounds.extents().x < 11.0
    );
    assert!(spatial.cast_ray(Vec3::splat(50.0), Vec3::Y, 2000.0, |_| true).is_none());
}

#[test]
fn room_volumes_are_not_walls_but_panes_are() {
    let mut building = flat(&[]);
    let glass = building
        .material(json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}}));
    building.block("Kitchen", [-4.0, 0.0, -4.0], [-2.0, 2.6, 4.0])["mesh"] = glass.into();
    building.block("IfcSpace/Hall", [-2.0, 0.0, -4.0], [-1.0, 2.6, 4.0]);
    building.block("Pane", [-4.5, 0.0, -2.0], [-4.49, 2.6, 2.0])["mesh"] = glass.into();
    let Imported { model, spatial, .. } =
        from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap();
    let first = spatial.cast_ray(vec3(-0.5, 1.0, 1.0), Vec3::NEG_X, 9.0, |_| true).unwrap();
    assert!(
        (first.point.x + 4.49).abs() < 1e-3 && model.assumptions[0].starts_with("2 volumes"),
        "{:?}",
        model.assumptions
    );
}

#[test]
fn furniture_comes_whole_out_of_a_merged_mesh_and_the_building_stays() {
    let stool = [[[2.35, 0.0, -1.75], [2.65, 0.4, -1.45]], [[2.34, 0.4, -1.76], [2.66, 0.45, -1.44]]];
    let rug = [[1.0, 0.0, -3.0], [4.0, 0.004, -1.0]];
    let column = [[-3.0, 0.0, 2.0], [-2.7, 2.7, 2.3]];
    let half_wall = [[-5.0, 0.0, -1.0], [-3.0, 1.1, -0.85]];
    let platform = [[-4.9, 0.0, -3.9], [-0.2, 0.36, -2.5]];
    let step = [[-2.0, 0.0, -2.5], [-1.0, 0.18, -2.2]];
    let shelf = [[4.7, 1.2, 1.0], [5.0, 1.6, 2.0]];
    let model = model_of(&flat(&[&stool[..], &[rug, column, half_wall, platform, step, shelf]].concat()));
    assert_eq!(sizes(&model, true), [[120, 74, 80], [32, 45, 32]]);
    assert_eq!(sizes(&model, false), [[4, 204, 89]]);
    let drawn: usize = model.parts.iter().map(|part| model.meshes[part.mesh].triangles.len()).sum();
    assert_eq!(drawn as u64, model.triangles);
}

#[test]
fn things_that_the_file_keeps_apart_move_apart_though_they_touch() {
    let mut building = flat(&[]);
    let unit = |x: f32, low: f32, depth: f32| {
        [
            [[x, low, -4.0], [x + 1.0, low + 0.8, depth - 4.0]],
            [[x, low + 0.1, depth - 4.0], [x + 1.0, low + 0.7, depth - 3.98]],
        ]
    };
    for (i, name) in ["a", "b", "c", "d"].into_iter().enumerate() {
        building.merged(name, &unit(i as f32 - 4.5, 0.0, 0.6));
    }
    building.block("top", [-4.5, 0.8, -4.0], [-1.5, 0.84, -3.38]);
    building.merged("hung", &unit(-4.5, 1.4, 0.35));
    building.merged("hung over nothing", &unit(1.0, 1.4, 0.35));
    // A low wall, and a short flight of steps up to a landing, touch them too.
    building.block("upstand", [-0.5, 0.0, -4.0], [-0.15, 1.1, -3.0]);
    let steps =
        [0.0, 1.0, 2.0].map(|i| [[-1.5, 0.0, 0.28 * i - 3.38], [-0.5, 0.18 * (i + 1.0), 0.28 * i - 3.1]]);
    building.merged("flight", &steps);
    building.block("landing", [-1.5, 0.0, -2.54], [-0.5, 0.72, -1.4]);
    let model = model_of(&building);
    assert_eq!(names(&model, true), ["Material1 (2)", "a", "b", "c", "d", "top", "hung"]);
    assert_eq!(model.objects.last().unwrap().kind, ObjectKind::Movable { floats: true });
}

#[test]
fn a_building_in_metres_is_not_enlarged_to_make_rooms_of_its_voids() {
    // Ribs divide the void under the floor into many more bays than there are rooms.
    let ribs = (0..11).flat_map(|i| {
        let at = i as f32 - 5.0;
        [[[at, -0.9, -4.2], [at + 0.1, -0.2, 4.2]], [[-5.2, -0.9, 0.8 * at], [5.2, -0.2, 0.8 * at + 0.1]]]
    });
    let void: Vec<Block> = ribs.chain([[[-5.2, -1.0, -4.2], [5.2, -0.9, 4.2]]]).collect();
    for lintel in [2.05, 3.0] {
        let mut building = Building::empty();
        let stretched =
            SHELL.map(|block| block.map(|[x, y, z]| [x, if y > 2.0 { y + lintel - 2.05 } else { y }, z]));
        building.merged("a", &stretched);
        for (i, depth) in [0.0, 0.8, 1.6].into_iter().enumerate() {
            let lowered: Vec<_> = void.iter().map(|block| block.map(|[x, y, z]| [x, y - depth, z])).collect();
            lowered.iter().for_each(|&[min, max]| _ = building.block(&format!("b{i}"), min, max));
        }
        let model = model_of(&building);
        assert_eq!((model.units.name(), model.is_building, &model.warnings[..]), (Some("m"), true, &[][..]));
    }
}

#[test]
fn a_leaf_that_is_welded_to_its_frame_swings_alone_and_away_from_its_handle() {
    // Each jamb is two boxes, which share corners with the leaf.
    let jambs = [[-0.449, -0.44], [0.44, 0.449]]
        .map(|[a, b]| [[-0.09, -0.02], [0.02, 0.09]].map(|[c, d]| [[c, 0.0, a], [d, 2.04, b]]));
    let mut building = Building::empty();
    building.merged("a", &SHELL);
    building.merged("b", &[jambs.as_flattened(), &[[[-0.02, 0.0, -0.44], [0.02, 2.04, 0.44]]]].concat());
    building.block("c", [-0.06, 1.0, -0.4], [0.06, 1.03, -0.3]);
    let model = model_of(&building);
    let ObjectKind::Door(leaf) = model.objects[0].kind else { panic!("{:?}", names(&model, true)) };
    // With its handle it is 0.12 m thick. The frame is 0.18 m.
    let door = &model.objects[0];
    assert!(leaf.hinge.z > 0.43 && door.parts.len() == 2 && door.bounds.extents().x < 0.121, "{leaf:?}");
}

#[test]
fn a_moulding_that_is_welded_to_leaf_and_frame_goes_with_the_leaf() {
    let jambs = [[-0.449, -0.44], [0.44, 0.449]]
        .map(|[a, b]| [[-0.09, -0.02], [0.02, 0.09]].map(|[c, d]| [[c, 0.0, a], [d, 2.04, b]]));
    let boards = [[-0.44, -0.3], [-0.3, 0.44]].map(|[a, b]| {
        [[0.0, 0.15], [0.15, 1.9], [1.9, 2.04]].map(|[low, high]| [[-0.02, low, a], [0.02, high, b]])
    });
    let moulding = [[0.02, 0.15, -0.3], [0.03, 1.9, -0.28]];
    let mut building = Building::empty();
    building.merged("a", &SHELL);
    building.merged("b", &[jambs.as_flattened(), boards.as_flattened(), &[moulding]].concat());
    // The leaf alone is 4 cm thick, and the frame 18.
    assert!(matches!(sizes(&model_of(&building), false)[..], [[5, 204, _]]));
}

#[test]
fn a_marked_point_makes_its_island_movable() {
    let building = flat(&[[[4.7, 1.2, 1.0], [5.0, 1.6, 2.0]]]);
    let options = ImportOptions {
        movable_points: vec![DVec3::new(4.7, 1.4, 1.5), DVec3::new(1.0, 1.0, 3.0)],
        ..ImportOptions::default()
    };
    let model = from_bytes(&building.bytes(), None, &options).unwrap().model;
    assert_eq!(sizes(&model, true), [[30, 40, 100], [120, 74, 80]]);
}

#[test]
fn survey_coordinates_in_the_vertices_are_taken_out() {
    let far = |[min, max]: Block| [min, max].map(|[x, y, z]| [x + 65_536.0, y, z - 65_536.0]);
    let mut building = Building::empty();
    building.merged("Flat", &SHELL.map(far));
    building.merged("Table", &table(2.5, -2.0).into_iter().map(far).collect::<Vec<_>>());
    let model = model_of(&building);
    assert!(model.meshes.iter().flat_map(|mesh| &mesh.positions).all(|point| point.length() < 20.0));
    assert!(model.objects[0].authored_pose.translation.length() < 20.0);
    assert!(
        model
            .to_scene(model.objects[0].authored_pose.translation)
            .distance(DVec3::new(65_538.5, 0.0, -65_538.0))
            < 0.01
    );
}

#[test]
fn a_lamp_goes_with_the_thing_that_holds_it() {
    let mut building = Building::floor(3.0);
    building.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 20, "color": [1, 0.5, 0]}]}});
    building.cube("Lantern", [1.0, 1.0, 0.0], 0.2)["extensions"] =
        json!({"KHR_lights_punctual": {"light": 0}});
    let [lamp] = model_of(&building).lamps[..] else { panic!("there is one lamp") };
    assert_eq!(
        (lamp.position, lamp.candela, lamp.owner),
        (vec3(1.0, 1.0, 0.0), vec3(20.0, 10.0, 0.0), Some(0))
    );
}

#[test]
fn a_solid_with_faces_wound_both_ways_is_made_whole() {
    let corner =
        |i: usize| Vec3::new((i & 1) as f32 * 3.0, 2.0 + (i >> 1 & 1) as f32 * 0.05, (i >> 2) as f32 * 3.0);
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    for turned in 0..64 {
        let triangles = faces.into_iter().enumerate().flat_map(|(i, [a, b, c, d])| {
            if turned >> i & 1 == 0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] }
        });
        let mut building = Building::empty();
        building.triangles("Ceiling", &triangles.map(|triangle| triangle.map(corner)).collect::<Vec<_>>(), 0);
        let model = from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap().model;
        let mesh = &model.meshes[model.parts[0].mesh];
        assert!(
            mesh.islands[0].is_solid && mesh.islands[0].thickness.is_some_and(|thickness| thickness > 0.04),
            "{turned}"
        );
        let faces_out = |(at, point): (&Vec3, &crate::model::VertexAttributes)| {
            point.unit_normal().dot(*at - mesh.bounds.center()) > 0.0
        };
        assert!(mesh.positions.iter().zip(&mesh.attributes).all(faces_out), "{turned}");
    }
}

#[test]
fn a_cad_export_has_matt_walls_while_floors_mirrors_and_glass_keep_their_gloss() {
    let glossy = |metallic: f32| json!({"pbrMetallicRoughness": {"roughnessFactor": 0.01, "metallicFactor": metallic}});
    let mut building = Building::room(3.0);
    building.json["materials"][0] = glossy(0.0);
    let (metal, glass) = (building.material(glossy(1.0)), building.material(glossy(0.0)));
    building.json["materials"][glass]["alphaMode"] = "BLEND".into();
    building.json["materials"][glass]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 0.2]);
    building.block("Mirror", [-1.0, 1.0, -3.0], [1.0, 2.0, -2.99])["mesh"] = metal.into();
    building.block("Pane", [-1.0, 1.0, 2.99], [1.0, 2.0, 3.0])["mesh"] = glass.into();
    let matt_nodes = |building: &Building, options: ImportOptions| {
        let model = from_bytes(&building.bytes(), None, &options).unwrap().model;
        let matt = model.parts.iter().filter(|part| model.materials[part.material].roughness > 0.5);
        let names: Vec<_> = matt.map(|part| model.node_names[part.node].to_string()).collect();
        assert_eq!(model.assumptions.iter().any(|note| note.contains("made matt")), !names.is_empty());
        names
    };
    assert_eq!(matt_nodes(&building, ImportOptions::default()), ["Wall", "Wall", "Wall", "Wall", "Ceiling"]);

    assert!(matt_nodes(&building, ImportOptions::fully_marked()).is_empty());
    building.json["asset"]["generator"] = OUR_EXPORT.into();
    assert!(matt_nodes(&building, ImportOptions::default()).is_empty());
    let mut vase = Building::empty();
    vase.json["materials"][0] = glossy(0.0);
    vase.block("Vase", [0.0; 3], [0.2, 0.5, 0.2]);
    assert!(matt_nodes(&vase, ImportOptions::default()).is_empty());
}

#[test]
fn desks_that_stand_together_in_a_group_each_move() {
    let mut building = flat(&[]);
    for (x, z) in [(-4.0, 1.0), (-2.6, 1.0), (-4.0, 1.8), (-2.6, 1.8)] {
        let top = [[x, 0.7, z], [x + 1.4, 0.74, z + 0.8]];
        let ends = [x, x + 1.37].map(|x| [[x, 0.0, z], [x + 0.03, 0.7, z + 0.8]]);
        building.merged("d", &[top, ends[0], ends[1]]);
    }
    let found = sizes(&model_of(&building), true);
    assert_eq!(found.iter().filter(|&&size| size == [140, 74, 80]).count(), 4, "{found:?}");
}

#[test]
fn a_wall_that_stands_between_others_under_a_beam_is_no_box_for_an_opening() {
    for (reach, thickness) in [(3.0, 0.2), (0.45, 0.06), (0.45, 0.2)] {
        let mut building = Building::empty();
        building.merged("a", &SHELL[..6]);
        building.merged("a", &[[[-0.06, 0.0, -4.0], [0.06, 2.7, -reach]]]);
        building.merged("a", &[[[-0.06, 0.0, reach], [0.06, 2.7, 4.0]]]);
        building.merged("a", &[[[-0.06, 2.05, -reach], [0.06, 2.7, reach]]]);
        building.merged("b", &[[[-thickness, 0.0, -reach], [thickness, 2.05, reach]]]);
        assert_eq!(model_of(&building).parts.len(), 5, "{reach} {thickness}");
    }
}
