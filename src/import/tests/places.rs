//! Storeys, rooms and the start, on buildings that state none of them.

use glam::{Quat, Vec3};

use super::inference::{Block, LEAF, SHELL, flat, table};
use super::*;

fn raised(blocks: &[Block], by: f32) -> Vec<Block> {
    blocks.iter().map(|block| block.map(|[x, y, z]| [x, y + by, z])).collect()
}

/// To the centimetre.
pub fn elevations(model: &Model) -> Vec<f32> {
    model.storeys.iter().map(|storey| (storey.elevation * 100.0).round() / 100.0).collect()
}

/// Each room's storey, and its area to a tenth of a square metre.
pub fn areas(model: &Model) -> Vec<(usize, f32)> {
    model.rooms.iter().map(|room| (room.storey.unwrap(), (room.area() * 10.0).round() / 10.0)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_doorway_parts_two_rooms_with_or_without_its_door_and_a_beam_or_furniture_parts_none(
        yaw in 0.0..6.3f32, has_door: bool,
    ) {
        let beam = [[-5.0, 2.3, 1.0], [-0.06, 2.7, 1.2]];
        let mut building = Building::empty();
        building.merged("a", &[&SHELL[..], &[beam], &table(2.5, -2.0), &[LEAF][..usize::from(has_door)]].concat());
        let model = model_of(building.under(json!({"rotation": Quat::from_rotation_y(yaw)})));
        prop_assert!(matches!(areas(&model)[..], [(0, 39.5..=39.6), (0, 39.5..=39.6)]), "{:?}", areas(&model));
        prop_assert!(model.rooms.iter().all(|room| room.is_guessed && (room.height - 2.7).abs() < 0.01));
        prop_assert_ne!(&model.rooms[0].id, &model.rooms[1].id);
    }
}

#[test]
fn a_gallery_is_a_storey_whose_room_ends_at_its_edge_and_a_landing_is_neither() {
    let mut building = Building::floor(20.0);
    for side in [-20.2, 20.0] {
        building.block("a", [side, 0.0, -20.2], [side + 0.2, 7.0, 20.2]);
        building.block("a", [-20.0, 0.0, side], [20.0, 7.0, side + 0.2]);
    }
    building.block("b", [-20.2, 7.0, -20.2], [20.2, 7.2, 20.2]);
    building.block("c", [-20.0, 3.0, -20.0], [20.0, 3.2, -17.0]);
    building.block("d", [0.0, 1.4, -14.0], [3.0, 1.6, -12.0]);
    let model = model_of(&building);
    assert_eq!((elevations(&model), areas(&model)), (vec![0.0, 3.2], vec![(0, 1600.0), (1, 120.0)]));
}

#[test]
fn a_loft_with_no_knee_walls_is_a_storey_only_if_it_is_furnished() {
    for (furniture, storeys) in [(Vec::new(), 1), (raised(&table(0.0, 0.0), 2.9), 2)] {
        let mut building = flat(&furniture);
        let [west, east] = [-5.2, 5.2].map(|x| [vec3(x, 2.9, -4.2), vec3(x, 6.5, 0.0), vec3(x, 2.9, 4.2)]);
        let slopes =
            [0, 2].map(|eaves| [[west[eaves], west[1], east[1]], [west[eaves], east[1], east[eaves]]]);
        building.triangles("b", &[slopes.as_flattened(), &[west, east]].concat(), 0);
        assert_eq!(model_of(&building).storeys.len(), storeys);
    }
}

#[test]
fn the_start_is_on_the_storey_with_the_front_door_and_not_in_the_furnished_basement() {
    for lift in [0.0, 2.9, 40.0] {
        // The entrance storey has a door to the outside in place of its east room.
        let entrance = [&[[[-5.2, 2.7, -4.2], [0.1, 2.9, 4.2]], SHELL[2], LEAF], &SHELL[4..]].concat();
        let basement = [&SHELL[..], &[LEAF], &table(2.5, -2.0), &table(-2.5, 2.0)].concat();
        let mut building = Building::empty();
        building.merged("a", &[raised(&basement, lift - 2.9), raised(&entrance, lift)].concat());
        let model = model_of(&building);
        let start = model.to_scene(model.start.feet).as_vec3();
        assert!((start.y - lift).abs() < 0.01 && start.x < 0.0, "{start}");
    }
}

#[test]
fn with_no_door_the_start_is_level_with_the_ground() {
    let mut building = Building::empty();
    building.merged("a", &[raised(&SHELL, 10.0), raised(&SHELL, 12.9), raised(&SHELL, 15.8)].concat());
    let lawns = [[[-9.0, 12.7, -9.0], [9.0, 12.8, -4.2]], [[-9.0, 12.7, 4.2], [9.0, 12.8, 9.0]]];
    building.merged("b", &[&lawns[..], &[[[5.2, 12.7, -4.2], [9.0, 12.8, 4.2]]]].concat());
    assert!((model_of(&building).start.feet.y - 12.9).abs() < 0.01);
}

#[test]
fn without_floors_the_doors_give_the_storeys_and_a_suspended_ceiling_is_none() {
    let tall = SHELL.map(|block| block.map(|[x, y, z]| [x, if y > 2.6 { y + 2.5 } else { y }, z]));
    let storey = [&tall[2..], &[LEAF, [[-5.0, 2.6, -4.0], [5.0, 2.65, 4.0]]]].concat();
    let mut building = Building::empty();
    for [min, max] in [raised(&storey, 0.0), raised(&storey, 5.2)].concat() {
        building.block("a", min, max);
    }
    let model = model_of(&building);
    assert_eq!(model.storeys.iter().map(|storey| storey.elevation.round()).collect::<Vec<_>>(), [0.0, 5.0]);
    let rooms: Vec<_> = areas(&model).into_iter().map(|(storey, area)| (storey, area.floor())).collect();
    assert_eq!(rooms, [(0, 39.0), (0, 39.0), (1, 39.0), (1, 39.0)]);
    assert!(model.start.feet.abs().cmplt(vec3(5.0, 0.01, 4.0)).all(), "{}", model.start.feet);
}

#[test]
fn a_tangle_of_faces_in_a_room_is_no_burden() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut corner = |y: f32| vec3(random.f32() - 3.0, y, random.f32());
    let tangle: Vec<[Vec3; 3]> = (0..20_000).map(|_| [corner(0.5), corner(2.6), corner(2.6)]).collect();
    let mut building = flat(&[]);
    building.triangles("Wall", &tangle, 0);
    let areas = areas(&model_of(&building));
    assert!(matches!(areas[..], [(0, 39.5), (0, 38.0..39.6)]), "{areas:?}");
}

#[test]
fn the_house_has_its_ten_rooms_by_name() {
    let source = crate::catalogue::Source::new(Path::new("house"), ImportOptions::default());
    let house = source.load().unwrap().model;
    // From the modeller's plan. Some lose floor to the stair, a chimney breast or fitted cupboards.
    let planned = [
        ("Living room", 28.5..30.1),
        ("Kitchen", 20.0..21.4),
        ("Dining room", 15.7..16.1),
        ("Study", 11.3..11.6),
        ("Laundry", 6.4..6.7),
        ("Hall", 24.0..29.5),
        ("Main bedroom", 22.5..23.1),
        ("Child's room", 17.5..17.8),
        ("Bathroom", 15.0..16.0),
        ("Landing", 16.0..21.0),
    ];
    let found: Vec<_> = house.rooms.iter().map(|room| (&*room.name, room.area())).collect();
    assert_eq!(found.len(), planned.len(), "{found:?}");
    for (name, area) in planned {
        assert!(found.iter().any(|found| found.0 == name && area.contains(&found.1)), "{name}: {found:?}");
    }
}
