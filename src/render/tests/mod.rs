//! What only shows over several frames. Single pictures are tested in `tests/pictures.rs`.

mod sharing;

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags};
use glam::{UVec2, Vec3, vec2, vec3};

use crate::building::Building;
use crate::catalogue::Source;
use crate::gpu::{Gpu, Image, ImageSpec, Queue, validation};
use crate::import::{self, ImportOptions};
use crate::light::{Daylight, FrameLight, TimeAndPlace};
use crate::math::{Aabb, BoundingVolume, Pose, looking, yaw_pitch};
use crate::model::{Model, Pattern};
use crate::platform::GraphicsOptions;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::{Bounds2, RenderScene, SectionBox, View};

const SIZE: UVec2 = UVec2::new(160, 120);

fn load(building: &Building) -> Arc<Model> {
    Arc::new(import::from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap().model)
}

fn yard() -> Arc<Model> {
    let mut building = Building::floor(40.0);
    building.table("Table", [0.0; 3], 0.5, 0.75);
    building.cube("Crate", [1.5, 0.25, 0.0], 0.5);
    building.block("Far away", [30.0, 0.0, 30.0], [31.0, 1.0, 31.0]);
    load(&building)
}

fn as_authored(model: &Arc<Model>) -> RenderScene {
    RenderScene::of(model, Vec3::ZERO, FrameLight::unsolved(Daylight::at(&TimeAndPlace::DEFAULT)))
}

fn view_from(eye: Vec3) -> [View; 1] {
    [View::symmetric(looking(eye, -eye), View::FOV_Y, SIZE.into())]
}

fn headless() -> Headless {
    Headless::new(&GraphicsOptions::default(), SIZE.into(), 1, PixelValues::Display).unwrap()
}

#[test]
fn a_patched_shadow_map_gives_the_same_picture_as_a_new_one() {
    let mut scene = as_authored(&yard());
    let view = view_from(vec3(0.5, 4.0, 2.0));
    let picture = |headless: &mut Headless, scene: &RenderScene| {
        headless.draw(&view, scene).unwrap();
        headless.picture().unwrap()
    };
    let mut patched = headless();
    let before = picture(&mut patched, &scene);
    scene.models[0].objects[0].pose.translation = vec3(-0.7, 0.3, 0.6);
    picture(&mut patched, &scene);
    scene.models[0].objects[1].opacity = 0.0;
    let after = picture(&mut patched, &scene);
    assert!(after != before && after == picture(&mut headless(), &scene));
    assert_eq!(validation::message_count(), 0);
}

#[test]
fn what_is_out_of_view_is_not_submitted_and_one_material_is_one_batch() {
    let (scene, mut headless) = (as_authored(&yard()), headless());
    let near = headless.draw(&view_from(vec3(0.0, 2.0, 4.0)), &scene).unwrap();
    let all = headless.draw(&view_from(vec3(-9.0, 2.0, -9.0)), &scene).unwrap();
    // Depth, colour and sky.
    assert_eq!((near.triangles, all.triangles, all.draw_commands), (7 * 12, 8 * 12, 3));
}

#[test]
fn a_section_box_that_holds_everything_cuts_nothing_from_patterned_ifc_surfaces() {
    let file = include_bytes!("../../../tests/data/ifc/solids.ifc");
    let mut headless = headless();
    let [plain, patterned] = [None, Some(Pattern::Brick)].map(|pattern| {
        let mut model = import::from_bytes(file, None, &ImportOptions::default()).unwrap().model;
        model.materials.iter_mut().for_each(|material| material.pattern = pattern);
        let (bounds, model) = (model.building_bounds, Arc::new(model));
        let away = bounds.extents().length() * vec3(0.3, 0.4, 0.3);
        let view = [View::symmetric(looking(bounds.center() + away, -away), View::FOV_Y, SIZE.into())];
        let [nothing, all] = [Aabb::new(Vec3::MIN, Vec3::MIN), model.bounds.loosened(1.0)].map(|bounds| {
            let section_box = Some(SectionBox::new(bounds, None));
            headless.draw(&view, &RenderScene { section_box, ..as_authored(&model) }).unwrap();
            headless.picture().unwrap().into_rgb8()
        });
        all.pixels().zip(nothing.pixels()).filter(|(a, b)| a != b).count()
    });
    assert!(plain > 5000 && plain.abs_diff(patterned) < plain / 50, "{plain} {patterned}");
}

#[test]
fn a_model_that_is_dropped_gives_its_memory_back() {
    let mut headless = headless();
    let used = [(); 12].map(|()| {
        headless.draw(&view_from(Vec3::ONE), &as_authored(&yard())).unwrap();
        headless.gpu.allocated_bytes()
    });
    // The allocator's padding varies by a little. Ten of even the smallest buffer would be more than this.
    assert!(used[11].abs_diff(used[1]) < 1024, "{used:?}");
}

/// The triangles that were submitted with culling, and without.
#[derive(Default)]
struct TriangleCounts {
    culled: u64,
    unculled: u64,
}

/// Draws each stop with culling and without, in both eyes.
fn assert_culling_is_invisible(
    stops: impl IntoIterator<Item = (Pose, RenderScene)>,
    samples: u32,
) -> TriangleCounts {
    const SIZE: UVec2 = UVec2::new(250, 141);
    let mut headless =
        Headless::new(&GraphicsOptions::default(), SIZE.into(), 2, PixelValues::Display).unwrap();
    headless.renderer.samples = samples;
    let mut triangles = TriangleCounts::default();
    for (head, scene) in stops {
        // Canted and lopsided, as some headsets' eyes are.
        let eye = |side: f32| View {
            pose: head * Pose::new(Vec3::X * 0.032 * side, Vec3::Y * -0.1 * side),
            fov_tangents: Bounds2 { min: vec2(-1.0 + 0.2 * side, -0.6), max: vec2(1.0 + 0.2 * side, 0.55) },
        };
        let [culled, whole] = [false, true].map(|is_off| {
            headless.renderer.culler.is_off = is_off;
            *(if is_off { &mut triangles.unculled } else { &mut triangles.culled }) +=
                headless.draw(&[eye(-1.0), eye(1.0)], &scene).unwrap().triangles;
            headless.picture().unwrap().into_rgb8()
        });
        let differing = culled.pixels().zip(whole.pixels()).filter(|(a, b)| a != b).count();
        // A pixel on an edge may round either way.
        assert!(differing <= 2, "{differing} pixels differ from {head:?}");
    }
    assert_eq!(validation::message_count(), 0);
    triangles
}

#[test]
fn culling_is_invisible_in_the_house_after_any_turn_or_teleport_and_with_things_moved() {
    let source = Source::new("house".as_ref(), ImportOptions::default());
    let (house, tour) = (Arc::new(source.load().unwrap().model), source.tour().unwrap().unwrap());
    let mut rng = fastrand::Rng::with_seed(6);
    let stops = (0..24).map(|stop| {
        let eye = rng.choice(&tour.points).unwrap().as_vec3() + Vec3::Y * (0.5 + 1.3 * rng.f32());
        let mut scene = as_authored(&house);
        for (state, object) in
            scene.models[0].objects.iter_mut().zip(&house.objects).filter(|_| stop % 2 == 1)
        {
            let (shift, turn) = (vec3(rng.f32() - 0.5, 0.0, rng.f32() - 0.5) * 8.0, rng.f32().powi(3) * 1.5);
            state.pose = object.authored_pose
                * Pose::new(if object.is_door() { Vec3::ZERO } else { shift }, Vec3::Y * turn);
        }
        (Pose::from_parts(eye, yaw_pitch(6.3 * rng.f32(), rng.f32() - 0.5)), scene)
    });
    let TriangleCounts { culled, unculled } = assert_culling_is_invisible(stops, 1);
    assert!(3 * culled < unculled, "{culled} of {unculled}");
}

#[test]
fn a_wall_hides_what_is_behind_it_but_not_through_glass_a_crack_or_an_opening_door() {
    let mut building = Building::floor(9.0);
    let glass = building.material(serde_json::json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}}));
    building.block("Wall", [-9.0, 0.0, -2.02], [0.0, 9.0, -2.0]);
    building.block("Wall", [0.9, 0.0, -2.02], [4.0, 9.0, -2.0]);
    building.block("Window", [4.0, 0.0, -2.02], [9.0, 9.0, -2.0])["mesh"] = glass.into();
    building.thing("Door", [0.0, 0.0, -2.01], &[[[0.0, 0.0, -0.01], [0.9, 9.0, 0.01]]])["extras"] =
        serde_json::json!({"door": true});
    for i in 0..40 {
        building.block("Post", [0.4 * i as f32 - 8.0, 0.0, -5.0], [0.4 * i as f32 - 7.65, 2.0, -4.8]);
    }
    let model = load(&building);
    let from = |x: f32, opening: f32| {
        let mut scene = as_authored(&model);
        scene.models[0].objects[0].pose.rotation = yaw_pitch(opening, 0.0);
        (Pose::from_translation(vec3(x, 1.6, -0.5)), scene)
    };
    assert_eq!(assert_culling_is_invisible([from(-4.0, 0.0)], 4).culled, 2 * 12);
    for samples in [1, 4] {
        let opening = [0.0, 0.02, 0.1, 0.2, 0.4, 1.5]
            .into_iter()
            .flat_map(|angle| [0.45, 0.95, 3.5].map(|x| from(x, angle)));
        assert_culling_is_invisible(opening, samples);
    }
}

#[test]
fn what_is_far_away_is_drawn_with_fewer_triangles() {
    let house = Arc::new(Source::new("house".as_ref(), ImportOptions::default()).load().unwrap().model);
    let mut headless = headless();
    headless.renderer.culler.is_off = true;
    let [near, far] = [3.0, 60.0]
        .map(|away| headless.draw(&view_from(Vec3::splat(away)), &as_authored(&house)).unwrap().triangles);
    assert!(far > 2000 && 3 * far < near, "{near} {far}");
}

#[test]
fn from_far_above_an_estate_its_houses_look_the_same_without_what_is_in_them() {
    let estate = |furnishings: usize| {
        let mut building = Building::empty();
        for (x, z) in (0..16).map(|plot| ((plot % 4) as f32 * 40.0 - 60.0, (plot / 4) as f32 * 40.0 - 60.0)) {
            let [low, high] = [[x - 6.0, 0.0, z - 6.0], [x + 6.0, 6.0, z + 6.0]];
            for (axis, side) in (0..3).flat_map(|axis| [(axis, low[axis]), (axis, high[axis])]) {
                let (mut from, mut to) = (low, high);
                (from[axis], to[axis]) = (side - 0.1, side + 0.1);
                building.block("Wall", from, to);
            }
            for at in (0..furnishings)
                .map(|i| [x - 4.0 + (i % 8) as f32, 1.0 + (i / 64) as f32, z - 4.0 + (i / 8 % 8) as f32])
            {
                building.block("Thing", at, at.map(|low| low + 0.9));
            }
        }
        let model = Arc::new(
            import::from_bytes(&building.bytes(), None, &ImportOptions::fully_marked()).unwrap().model,
        );
        let mut headless =
            Headless::new(&GraphicsOptions::default(), [640, 480], 1, PixelValues::Display).unwrap();
        let view =
            View::symmetric(looking(vec3(0.0, 90.0, 120.0), vec3(0.0, -9.0, -12.0)), View::FOV_Y, [640, 480]);
        (headless.draw(&[view], &as_authored(&model)).unwrap().triangles, headless.picture().unwrap())
    };
    let (bare, furnished) = (estate(0), estate(250));
    assert!(furnished.0 <= bare.0 && bare.0 > 1000 && furnished.1 == bare.1, "{} {}", bare.0, furnished.0);
}

#[test]
fn a_picture_that_is_scaled_up_takes_nothing_from_beyond_its_edge() {
    let gpu = Gpu::headless(None).unwrap();
    let usage = ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST | ImageUsageFlags::SAMPLED;
    let [from, to] =
        [(); 2].map(|()| Image::new(&gpu, ImageSpec::new([16, 16], Format::R8G8B8A8_UNORM), usage).unwrap());
    let grey_on_white =
        image::RgbaImage::from_fn(16, 16, |x, y| [if x.max(y) < 8 { 100 } else { 255 }; 4].into());
    let covered = Queue::new(&gpu).unwrap().submit(None, |commands| {
        commands.write_rows(&from, 0, &grey_on_white)?;
        commands.cover(&from, [8, 8], &to);
        commands.read_back(&to)
    });
    assert!(covered.unwrap().into_pixels().unwrap().iter().all(|&level| level == 100));
}
