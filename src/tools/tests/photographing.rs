//! The Photo tool. `tests/photos.rs` has what a photo shows.

use glam::vec3;

use super::*;
use crate::building::unlit;
use crate::layout::PhotoShape;
use crate::tools::photo;

/// A black post a metre ahead, before an open sky.
fn yard() -> Computer {
    let mut building = Building::floor(6.0);
    building.block_of(unlit([0.0, 0.0, 0.0, 1.0], None), [0.0, 0.0, 0.9], [0.5, 3.0, 1.0]);
    Computer::with(&building)
}

#[test]
fn a_photo_is_framed_by_mouse_sharpens_and_is_saved_in_its_shape() {
    let computer = yard();
    let mut desk = computer.open();
    desk.press("share");
    desk.click_on("A photo…");
    let wide = desk.visitor().fov_y(1.0);
    for label in ["2:3", "Lens +", "Lens +", "Lens +", "Lens +", "Lens +"] {
        desk.click_on(label);
    }
    assert!(desk.visitor().fov_y(1.0) < 0.8 * wide, "the window follows the lens");
    desk.run(photo::set(|lens| lens.pixels = 96));
    desk.click_on("Take the photo");
    desk.until(|desk| desk.told().contains("saved"));
    assert_eq!(image::open(&desk.saved_documents()[0]).unwrap().into_rgb8().dimensions(), (64, 96));
    assert_eq!(desk.workbench.trace_keys(&desk.walkthrough.snapshot())["photo_previews"], 3);
    assert_eq!(desk.visitor().fov_y(1.0), 1.0);
}

#[test]
fn only_what_is_out_of_focus_is_blurred() {
    let blurred_pixels = |focus: f32| {
        let computer = yard();
        let mut desk = computer.open();
        desk.look_at(vec3(0.0, 2.0, 0.0), false);
        desk.run(photo::set(move |lens| {
            (lens.pixels, lens.focal_length, lens.f_number, lens.focus) = (120, 50.0, Some(0.7), Some(focus))
        }));
        desk.run(photo::take());
        let picture = image::open(&desk.saved_documents()[0]).unwrap().into_rgb8();
        let sky = picture[(40, 20)][2];
        (45..75).filter(|&x| (20..sky - 20).contains(&picture[(x, 20)][2])).count()
    };
    let [near, far] = [1.0, 100.0].map(blurred_pixels);
    assert!(near <= 2 && far >= 6, "{near} {far}");
}

#[test]
fn one_click_takes_every_viewpoint_in_every_alternative_with_its_own_lens() {
    let computer = yard();
    let mut desk = computer.open();
    desk.run(photo::set(|lens| lens.pixels = 48));
    desk.run(views::keep());
    desk.run(views::keep_with(Some(crate::layout::Lens {
        shape: PhotoShape::Panorama,
        pixels: 64,
        ..Default::default()
    })));
    let id = desk.layout().viewpoints[1].id.clone();
    desk.rename(views::rename(id, ""), "../Hall");
    desk.run(layouts::copy());
    desk.run(photo::take_all());
    let saved = desk.saved_documents().into_iter().map(|path| {
        (path.file_name().unwrap().to_string_lossy().into_owned(), image::image_dimensions(&path).unwrap())
    });
    let mut saved = Vec::from_iter(saved);
    saved.sort();
    let expected = ["Layout 1", "Layout 2"].into_iter().flat_map(|own| {
        [(format!("flat - {own} - Hall.png"), (64, 32)), (format!("flat - {own} - View 1.png"), (48, 32))]
    });
    assert_eq!(saved, Vec::from_iter(expected));
}

#[test]
fn a_photo_can_be_stopped_and_then_saves_nothing() {
    let computer = yard();
    let mut desk = computer.open();
    desk.run(photo::set(|lens| lens.pixels = 7680));
    desk.workbench.run(&photo::take());
    let stop = desk.jobs.work().unwrap().stop.unwrap();
    desk.run(stop);
    desk.assert_told("Taking the photo was stopped");
    assert_eq!(desk.saved_documents(), Vec::<PathBuf>::new());
}
