//! Spaces, openings, and the floors that rooms give.

use super::*;

/// The height of what lies under a point of the file.
fn floor_under(Imported { spatial, .. }: &Imported, point: [f32; 3]) -> Option<f32> {
    let hit = spatial.cast_ray(upright(point), Vec3::NEG_Y, 100.0, |_| true)?;
    Some((hit.point.y * 1000.0).round() / 1000.0)
}

#[test]
fn spaces_are_rooms_and_neither_they_nor_openings_are_in_the_way() {
    let Imported { model, spatial, .. } = try_open(cottage().text()).unwrap();
    let rooms = model
        .rooms
        .iter()
        .map(|room| (&*room.name, room.number.as_deref(), room.storey, (room.area() * 100.0).round()));
    assert_eq!(
        Vec::from_iter(rooms),
        [("Living room", Some("1"), Some(0), 1200.0), ("Bathroom", Some("2"), Some(0), 800.0)]
    );
    assert!(model.rooms.iter().all(|room| (room.height - 2.45).abs() < 1e-3 && !room.is_guessed));
    assert!(model.rooms.iter().flat_map(|room| &room.floor).flatten().all(|corner| corner.y.abs() < 1e-4));
    assert!(
        model.elements.iter().all(|element| !["IfcSpace", "IfcOpeningElement"].contains(&&*element.class))
    );
    assert_eq!(model.assumptions, [""; 0]);

    let first_fixed_thing = |from| {
        let hit = spatial.cast_ray(upright(from), Vec3::X, 100.0, |part| model.parts[part].owner.is_none());
        model.elements[model.parts[hit.unwrap().part].element].name.to_string()
    };
    assert_eq!(
        [[1.0, 1.5, 1.2], [1.0, 0.5, 1.2], [1.0, 1.5, 2.3]].map(first_fixed_thing),
        ["East", "Partition", "Partition"]
    );
}

#[test]
fn rooms_with_no_slab_get_floors_that_run_through_doorways_and_leave_the_stairs_open() {
    let mut file = IfcFile::new();
    file.shell();
    let steps = (0..15).map(|i| 0.25 * f64::from(i));
    let steps =
        Vec::from_iter(steps.map(|x| file.block([x, 0.0, 0.8 * x + 0.16], [x + 0.24, 0.9, 0.8 * x + 0.2])));
    file.made_of("IFCSTAIRFLIGHT", "Flight", &steps);
    file.add_storey("Upper", 3.2);
    file.shell();
    let imported = try_open(file.text().replace("IFCCOVERING", "IFCANNOTATION")).unwrap();
    assert_eq!(imported.model.assumptions, ["its rooms have no slabs under them, and are given floors"]);
    assert!(
        imported.model.start.feet.y < 1.0,
        "the door upstairs, with no roof on either side, is no entrance"
    );
    for (point, height) in [
        ([2.0, 2.0, 1.0], Some(0.0)),
        ([4.1, 1.5, 1.0], Some(0.0)),
        ([3.0, 0.5, 1.0], Some(0.0)),
        ([2.0, 2.0, 4.0], Some(3.2)),
        ([4.1, 1.5, 4.0], Some(3.2)),
        ([2.6, 0.5, 4.0], Some(2.2)),
        ([-0.3, 1.0, 4.0], None),
    ] {
        assert_eq!(floor_under(&imported, point), height, "under {point:?}");
    }
}

#[test]
fn a_void_in_a_storey_that_has_a_slab_stays_open() {
    let mut file = cottage();
    file.add_storey("Upper", 3.0);
    file.shell();
    file.element("IFCSLAB", "Gallery", [0.0, 0.0, -0.3], [4.2, 3.0, -0.1]);
    let imported = try_open(file.text()).unwrap();
    assert_eq!(
        [[2.0, 2.0, 4.0], [5.0, 2.0, 4.0]].map(|point| floor_under(&imported, point)),
        [Some(2.9), Some(2.5)]
    );
}
