//! What only shows over several frames. Single pictures are tested in `tests/pictures.rs`.

use std::sync::Arc;

use glam::{Vec3, vec3};

use crate::building::Building;
use crate::gpu::validation;
use crate::import::{self, Options};
use crate::light::Daylight;
use crate::math::looking;
use crate::platform::GraphicsOptions;
use crate::platform::headless::{Headless, Values};
use crate::scene::Scene;
use crate::snapshot::{Snapshot, View};

const SIZE: [u32; 2] = [160, 120];

fn yard() -> Arc<Scene> {
    let mut building = Building::floor(40.0);
    building.table("Table", [0.0; 3], 0.5, 0.75);
    building.cube("Crate", [1.5, 0.25, 0.0], 0.5);
    building.block("Far away", [30.0, 0.0, 30.0], [31.0, 1.0, 31.0]);
    Arc::new(import::from_bytes(&building.bytes(), None, &Options::default()).unwrap().scene)
}

fn view_from(eye: Vec3) -> [View; 1] {
    [View::symmetric(looking(eye, -eye), View::FOV_Y, SIZE)]
}

fn headless() -> Headless {
    Headless::new(&GraphicsOptions::default(), SIZE, 1, Values::Display).unwrap()
}

#[test]
fn a_patched_shadow_map_gives_the_same_picture_as_a_new_one() {
    let mut snapshot = Snapshot::of(&yard(), Vec3::ZERO, Daylight::morning());
    let view = view_from(vec3(0.5, 4.0, 2.0));
    let picture = |headless: &mut Headless, snapshot: &Snapshot| {
        headless.draw(&view, snapshot).unwrap();
        headless.picture().unwrap()
    };
    let mut kept = headless();
    let before = picture(&mut kept, &snapshot);
    snapshot.models[0].objects[0].pose.translation = vec3(-0.7, 0.3, 0.6);
    picture(&mut kept, &snapshot);
    snapshot.models[0].objects[1].opacity = 0.0;
    let after = picture(&mut kept, &snapshot);
    assert!(after != before && after == picture(&mut headless(), &snapshot));
    assert_eq!(validation::message_count(), 0);
}

#[test]
fn what_is_out_of_view_is_not_submitted_and_one_material_is_one_batch() {
    let (snapshot, mut headless) = (Snapshot::of(&yard(), Vec3::ZERO, Daylight::morning()), headless());
    let near = headless.draw(&view_from(vec3(0.0, 2.0, 4.0)), &snapshot).unwrap();
    let all = headless.draw(&view_from(vec3(-9.0, 2.0, -9.0)), &snapshot).unwrap();
    // Depth, colour and sky.
    assert_eq!((near.triangles, all.triangles, all.draw_commands), (7 * 12, 8 * 12, 3));
}

#[test]
fn a_scene_that_is_dropped_gives_its_memory_back() {
    let mut headless = headless();
    let used = [(); 4].map(|()| {
        headless
            .draw(&view_from(Vec3::ONE), &Snapshot::of(&yard(), Vec3::ZERO, Daylight::morning()))
            .unwrap();
        headless.gpu.allocated_bytes()
    });
    // Two frames are in flight, and alternate.
    assert_eq!(used[..2], used[2..]);
}
