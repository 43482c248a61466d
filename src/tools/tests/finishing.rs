//! Finishes: how far each goes, and that it is a change like any other.

use glam::vec3;

use super::*;
use crate::model::{ObjectKind, SURFACES};
use crate::tools::finishes::{Brush, BrushLoad, BrushScope, remove_all, set_brush};

const RED: Vec3 = vec3(0.8, 0.0, 0.0);
const FLOOR: Vec3 = vec3(-1.0, 0.0, 0.0);

/// One slab and four long walls, and a partition that makes two rooms of them. The near room is 5 m deep.
fn two_rooms() -> Building {
    let mut building = Building::room(4.0);
    building.block("Partition", [-4.0, 0.0, -1.1], [4.0, 2.6, -1.0]);
    building.block("Ceiling", [-4.0, 2.6, -4.0], [4.0, 2.8, 4.0]);
    building.cube("Chair", [1.0, 0.25, 0.0], 0.5);
    building
}

fn paint(desk: &mut Desk, load: BrushLoad, scope: BrushScope, at: Vec3) {
    desk.run(set_brush(Brush { load, scope }));
    desk.click(at);
}

/// The name of each finish that shows, with the box round all that has it, in decimetres.
fn finished(desk: &Desk) -> Vec<(String, [IVec3; 2])> {
    let (world, mut all) = (desk.walkthrough.world(), std::collections::BTreeMap::<_, Vec<_>>::new());
    for (id, part) in world.scene.parts().enumerate() {
        let material = world.scene.material_of(id);
        if material.is_finish && part.owner.is_none_or(|owner| world.visible_pose(owner).is_some()) {
            all.entry(material.name.clone()).or_default().push(part.bounds);
        }
    }
    let corners = |boxes| {
        let around = crate::math::union(boxes);
        [around.mins, around.maxs].map(|corner| (corner * 10.0).round().as_ivec3())
    };
    all.into_iter().map(|(name, boxes)| (name, corners(boxes))).collect()
}

fn decimetres(low: [i32; 3], high: [i32; 3]) -> [IVec3; 2] {
    [low.into(), high.into()]
}

#[test]
fn a_face_is_finished_as_far_as_its_room_goes_and_is_replaced_undone_compared_and_saved() {
    let computer = Computer::with(&two_rooms());
    let mut desk = computer.open();
    paint(&mut desk, BrushLoad::Colour(RED), BrushScope::Face, FLOOR);
    let floor = decimetres([-40, 0, -10], [40, 0, 40]);
    assert_eq!(finished(&desk), [("#e70000".into(), floor)]);
    paint(&mut desk, BrushLoad::Surface("Slate"), BrushScope::Face, FLOOR + Vec3::X);
    desk.until(|desk| finished(desk) == [("Slate".into(), floor)]);
    let veneers = desk.walkthrough.world().scene.objects().filter(|object| object.kind == ObjectKind::Veneer);
    assert_eq!((veneers.count(), desk.layout().shown().finishes.len()), (1, 1));
    desk.point_at(FLOOR, false, false);
    assert!(desk.walkthrough.visitor().pointed_surface().is_some_and(|hit| hit.point.y.abs() < 1e-5));

    desk.run(layouts::copy());
    paint(&mut desk, BrushLoad::Colour(RED), BrushScope::Face, vec3(-4.0, 1.0, 0.0));
    let both = [("#e70000".into(), decimetres([-40, 0, -10], [-40, 28, 40])), ("Slate".into(), floor)];
    assert_eq!(finished(&desk), both);
    desk.run(layouts::show_next());
    assert_eq!(finished(&desk), both[1..]);
    desk.run(layouts::show_next());
    paint(&mut desk, BrushLoad::Original, BrushScope::Face, FLOOR);
    assert_eq!(finished(&desk), both[..1]);
    desk.run(undo::undo());
    drop(desk);
    assert_eq!(finished(&computer.open()), both);
}

#[test]
fn a_piece_takes_its_finish_along_to_a_copy_and_a_material_is_finished_everywhere() {
    let computer = Computer::with(&two_rooms());
    let mut desk = computer.open();
    paint(&mut desk, BrushLoad::Colour(RED), BrushScope::Face, vec3(1.0, 0.5, 0.0));
    assert_eq!(finished(&desk), [("#e70000".into(), decimetres([8, 0, -3], [13, 5, 3]))]);
    desk.select("Chair");
    desk.run(adding::duplicate(Subject::Selected));
    let (scene, copy) = (&desk.walkthrough.world().scene, desk.object("Chair copy").unwrap());
    assert_eq!(scene.material_of(scene.object(copy).parts[0]).name, "#e70000");
    desk.run(edits::hide(Subject::Selected));
    assert_eq!(desk.layout().shown().finishes.len(), 1);

    paint(&mut desk, BrushLoad::Colour(Vec3::ONE), BrushScope::Material, FLOOR);
    assert_eq!(finished(&desk)[1], ("#ffffff".into(), decimetres([-40, -2, -40], [40, 28, 40])));
    desk.run(remove_all());
    assert!(finished(&desk).is_empty() && !desk.walkthrough.world().scene.is_refinished());
}

#[test]
fn a_picture_that_cannot_be_read_is_named_and_its_finish_is_kept() {
    let computer = Computer::with(&two_rooms());
    let mut desk = computer.open();
    paint(
        &mut desk,
        BrushLoad::Picture(computer.write("tiles.png", "no picture"), 0.6),
        BrushScope::Face,
        FLOOR,
    );
    desk.until(|desk| desk.told().contains("cannot use the picture"));
    assert_eq!((finished(&desk).len(), desk.layout().shown().finishes.len()), (0, 1));
}

#[test]
fn every_surface_repeats_without_a_seam() {
    assert!(SURFACES.len() >= 20);
    for surface in &SURFACES {
        let twice = surface.picture(62, 2.0);
        let differing = twice
            .enumerate_pixels()
            .filter(|(x, y, pixel)| pixel[1].abs_diff(twice[(x % 31, y % 31)][1]) > 24);
        assert!(differing.count() < 200, "{}", surface.name);
    }
}

#[test]
fn a_wall_that_a_new_export_moves_keeps_its_paint_and_one_that_was_removed_stays_away() {
    let export = |by: f64| {
        let mut file = crate::ifc_file::IfcFile::new();
        file.element("IFCSLAB", "Slab", [-4.0, -4.0, -0.2], [4.0, 4.0, 0.0]);
        file.element("IFCWALL", "Painted", [-4.0, 2.0 + by, 0.0], [-0.5, 2.2 + by, 2.6]);
        file.element("IFCWALL", "Removed", [0.5, 2.0 + by, 0.0], [4.0, 2.2 + by, 2.6]);
        file.element("IFCWALL", "Behind", [-4.0, -4.0, 0.0], [4.0, -3.8, 2.6]);
        file.text()
    };
    let computer = Computer::with(&flat());
    computer.write("flat.ifc", export(0.0));
    let mut desk = computer.open_file("flat.ifc");
    desk.look_at(vec3(2.0, 1.0, -2.0), false);
    desk.run(edits::toggle_movable());
    desk.select("Removed");
    desk.run(edits::hide(Subject::Selected));
    desk.look_at(vec3(-2.0, 1.0, -2.0), false);
    paint(&mut desk, BrushLoad::Colour(RED), BrushScope::Face, vec3(-2.0, 1.0, -2.0));
    assert_eq!(finished(&desk), [("#e70000".into(), decimetres([-40, 0, -20], [-5, 26, -20]))]);
    drop(desk);
    for (by, z) in [(0.1, -21), (-0.6, -14), (0.0, -20)] {
        computer.write("flat.ifc", export(by));
        let desk = computer.open_file("flat.ifc");
        assert_eq!(finished(&desk), [("#e70000".into(), decimetres([-40, 0, z], [-5, 26, z]))]);
        assert!(desk.object("Removed").is_some() && desk.at("Removed").is_none(), "{by}: {}", desk.told());
    }
}
