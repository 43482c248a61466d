//! Work saves itself, and comes back whole.

use glam::vec3;

use super::*;
use crate::store;

fn saved(path: &Path) -> Option<Layout> {
    store::read(path).unwrap()
}

#[test]
fn work_is_saved_without_quitting_and_a_fresh_start_destroys_none_of_it() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    desk.run(adding::duplicate(Subject::Selected));
    desk.select("Mug");
    desk.run(edits::hide(Subject::Selected));
    desk.measure(vec3(-4.0, 2.0, 0.0), vec3(4.0, 2.0, 0.0));
    desk.run(views::keep());
    desk.until(|desk| saved(desk.layout_path()).as_ref() == Some(desk.layout()));
    let (arranged, layout, path) = (desk.furniture(), desk.layout().clone(), desk.layout_path().to_owned());
    // As when it is killed, nothing more is done on the way out.
    std::mem::forget(desk);

    let mut fresh_source = computer.source(Computer::MODEL);
    fresh_source.is_fresh = true;
    let fresh = Desk::open(&fresh_source, computer.options());
    fresh.assert_at("Chair", vec3(-2.0, 0.25, -1.0));
    drop(fresh);
    assert_eq!(saved(&path).as_ref(), Some(&layout));
    assert_eq!(computer.open().furniture(), arranged);

    Desk::open(&fresh_source, computer.options()).drag("Table", Vec3::NEG_Z, &SLIDE);
    let after = saved(&path).unwrap();
    assert_eq!((&after.alternatives[0], after.shown_index()), (layout.shown(), 1));
    assert_eq!(after.shown().moves.len(), 2);
    assert_eq!(fs::read(computer.path(Computer::MODEL)).unwrap(), flat().bytes());
}

#[test]
fn two_windows_on_a_named_layout_lose_nothing() {
    let computer = Computer::with(&flat());
    let open = || computer.open_with_layout(Computer::MODEL, "new folder/flat.json");
    let (mut first, mut second) = (open(), open());
    first.until(|desk| desk.layout_path().exists());
    first.drag("Table", Vec3::NEG_Z, &SLIDE);
    first.drag("Chair", Vec3::NEG_Z, &SLIDE);
    drop(first);
    second.measure(vec3(-4.0, 2.0, 0.0), vec3(4.0, 2.0, 0.0));
    second.drag("Chair", Vec3::NEG_Z * 2.0, &SLIDE);
    drop(second);

    let mut desk = open();
    desk.assert_at("Table", vec3(0.0, 0.375, -2.0));
    desk.assert_at("Chair", vec3(-2.0, 0.25, -3.0));
    assert_eq!(desk.layout().shown().measurements.len(), 1);
    desk.run(layouts::show_next());
    desk.assert_at("Chair", vec3(-2.0, 0.25, -2.0));
}

#[test]
fn a_thing_that_is_still_falling_lands_before_the_last_save() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    for (height, left) in [(0.5, false), (0.5, true), (1.8, true), (1.8, true), (1.8, false)] {
        desk.look_at(vec3(2.0, height, -1.0), left);
    }
    assert!(desk.at("Chair (2)").unwrap().y > 1.0);
    drop(desk);
    let desk = computer.open();
    assert!(desk.layout().shown().moves.len() == 1 && (desk.at("Chair (2)").unwrap().y - 0.25).abs() < 0.005);
}

#[cfg(unix)]
#[test]
fn a_layout_that_cannot_be_read_at_first_is_shown_once_it_can_with_what_was_done_meanwhile() {
    let computer = Computer::with(&flat());
    let open = || computer.open_with_layout(Computer::MODEL, "flat.json");
    open().drag("Chair", Vec3::NEG_Z, &SLIDE);
    let unreadable = store::tests::Unreadable::make(&computer.path("flat.json"));
    let mut desk = open();
    desk.assert_told("as soon as it can be read");
    desk.drag("Table", Vec3::NEG_Z, &SLIDE);
    unreadable.end();
    desk.until(|desk| desk.told().contains("can be read now"));
    let arranged = desk.furniture();
    desk.assert_at("Chair", vec3(-2.0, 0.25, -2.0));
    desk.assert_at("Table", vec3(0.0, 0.375, -2.0));
    assert!(!desk.told().contains("damaged"), "{}", desk.told());
    drop(desk);
    assert_eq!(open().furniture(), arranged);
    assert!(!computer.path("flat.rescue.json").exists());
}

#[test]
fn the_sample_of_each_version_opens_whole_and_is_whole_once_it_has_been_saved_again() {
    let data = data();
    for sample in ["saved/layout-v1.json", "saved/layout-v2.json", "saved/layout-v3.json"] {
        let computer = Computer::with(&flat());
        for file in ["course.glb", "compressed/plain.glb", sample] {
            computer.write(file, fs::read(data.join(file)).unwrap());
        }
        let original = saved(&data.join(sample)).unwrap();
        for views in [1, 2] {
            let mut desk = computer.open_with_layout("course.glb", sample);
            desk.assert_at("Crate", vec3(-3.0, 0.25, 4.0));
            desk.assert_at("Crate copy", vec3(2.0, 0.25, 3.0));
            assert!(
                desk.at("Lantern").is_none()
                    && desk.at("Shop model").is_some()
                    && desk.at("Stair tread 14").is_some()
            );
            assert!(desk.walkthrough.world().is_fixed(desk.object("Crate").unwrap()));
            let layout = desk.layout().clone();
            assert_eq!((layout.viewpoints.len(), &layout.viewpoints[0]), (views, &original.viewpoints[0]));
            assert_eq!(
                Layout {
                    viewpoints: original.viewpoints.clone(),
                    building: original.building.clone(),
                    saved_in: original.saved_in.clone(),
                    // By the second time, the viewpoint has moved it.
                    sun: if views == 1 { layout.sun.clone() } else { original.sun.clone() },
                    ..layout
                },
                original
            );
            desk.run(views::go_to(views::View::Kept(desk.layout().viewpoints[0].id.clone())));
            assert!(desk.walkthrough.visitor().feet().distance(vec3(0.0, 2.85, -3.0)) < 1e-3);
            desk.run(views::keep());
        }
    }
}
