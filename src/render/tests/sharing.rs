//! What adding, copying and changing things costs, in bytes uploaded and in commands, and how the copies look.

use std::sync::Arc;

use glam::{Vec3, Vec4, vec3};
use image::{DynamicImage, RgbaImage};
use serde_json::json;

use super::{SIZE, as_authored, headless, load, view_from};
use crate::building::Building;
use crate::gpu::validation;
use crate::light::{Daylight, Lighting};
use crate::math::{Aabb, Plane, Pose, looking};
use crate::model::{Model, ObjectId};
use crate::platform::GraphicsOptions;
use crate::platform::headless::{Headless, PixelValues};
use crate::render::frame_uniforms::FrameUniforms;
use crate::render::resources::textures;
use crate::render::vertex_layout::ShadingVertex;
use crate::render::{DrawStats, UploadAllowance};
use crate::render_scene::{PosedModel, RenderScene, SectionBox, View};
use crate::scene::Scene;
use crate::shader_constants::{ATLAS_WIDTH, SHADOW_MAP_SIDE};

const BOX_TRIANGLES: u64 = 12;
const TEXTURE_SIDE: u32 = 256;
const TEXTURE_BYTES: u64 = 4 * TEXTURE_SIDE.pow(2) as u64;

/// A floor with a textured crate at each place.
fn crates_at(places: &[Vec3]) -> Building {
    let mut building = Building::floor(8.0);
    let planks = RgbaImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, _| [200, x as u8, 60, 255].into());
    let texture = building.texture(planks);
    let wood = building
        .material(json!({"pbrMetallicRoughness": {"baseColorTexture": texture, "metallicFactor": 0}}));
    for &place in places {
        let node = building.block("Crate", (place - 0.25).into(), (place + 0.25).into());
        (node["mesh"], node["extras"]) = (wood.into(), json!({"movable": true}));
    }
    building
}

/// Where a crate stands on the floor.
fn on_floor(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.25, z)
}

/// A building with one crate, and copies of that crate which share a model.
struct Furnished {
    scene: Scene,
    copied: Arc<Model>,
}

impl Furnished {
    fn new(building: &Building) -> Self {
        let building = load(building);
        building.prepared();
        Self { copied: Arc::new(building.of_object(0)), scene: Scene::new(building) }
    }

    fn add_copy(&mut self, place: Vec3) -> ObjectId {
        let name = format!("Copy {}", self.scene.object_count());
        self.scene.add(self.copied.clone(), name.as_str().into(), name, Pose::from_translation(place))
    }

    fn pose_of(&self, object: ObjectId) -> Option<Pose> {
        Some(self.scene.object(object).authored_pose)
    }

    fn unlit(&self) -> RenderScene {
        let models = PosedModel::of_scene(&self.scene, Vec3::ZERO, |object| self.pose_of(object));
        RenderScene { models, ..as_authored(&self.scene.building) }
    }

    fn lit_by(&self, lighting: &mut Lighting) -> RenderScene {
        lighting.request(&self.scene, Daylight::uniform(), Vec3::ZERO, |object| self.pose_of(object));
        let light = lighting.wait_until_final(&Pose::IDENTITY).unwrap();
        RenderScene { light, ..self.unlit() }
    }
}

/// What one frame did.
struct Drawn {
    stats: DrawStats,
    /// Besides the uniforms that every frame uploads.
    uploaded_bytes: u64,
    allocations: u64,
    pipelines_built: u64,
    picture: DynamicImage,
}

fn draw(headless: &mut Headless, views: &[View], scene: &RenderScene) -> Drawn {
    let gpu = headless.gpu.clone();
    let counters =
        || [&gpu.uploaded_bytes, &gpu.allocations, &gpu.pipelines_built].map(|counter| counter.get());
    let (before, stats, after) = (counters(), headless.draw(views, scene).unwrap(), counters());
    let [uploaded_bytes, allocations, pipelines_built] = std::array::from_fn(|i| after[i] - before[i]);
    assert_eq!(validation::message_count(), 0);
    let uploaded_bytes = uploaded_bytes - size_of::<FrameUniforms>() as u64;
    Drawn { stats, uploaded_bytes, allocations, pipelines_built, picture: headless.picture().unwrap() }
}

#[test]
fn the_first_copy_uploads_its_triangles_and_the_second_nothing_and_both_only_patch_the_shadows() {
    let places = [on_floor(0.0, 0.0), on_floor(1.0, 0.5), on_floor(-1.0, 1.0)];
    let (mut furnished, mut renderer) = (Furnished::new(&crates_at(&places[..1])), headless());
    let view = view_from(vec3(0.5, 3.0, 3.0));
    // Something that comes after the additions, and so moves down the list as they are made.
    let bystander = load(&crates_at(&[]));
    let mut frame = |furnished: &Furnished| {
        let mut scene = furnished.unlit();
        scene
            .models
            .push(PosedModel { first_scene_part: None, ..PosedModel::new(&bystander, Vec3::ZERO, |_| None) });
        draw(&mut renderer, &view, &scene)
    };
    let whole_map = SHADOW_MAP_SIDE.pow(2);
    let opening = frame(&furnished);
    assert!(opening.uploaded_bytes > TEXTURE_BYTES && opening.stats.shadow_texels == whole_map);

    furnished.add_copy(places[1]);
    let first = frame(&furnished);
    let box_bytes = 24 * (size_of::<Vec3>() + size_of::<ShadingVertex>()) + 12 * size_of::<[u32; 3]>();
    assert_eq!((first.uploaded_bytes, first.pipelines_built), (box_bytes as u64, 0));
    furnished.add_copy(places[2]);
    let second = frame(&furnished);
    assert_eq!((second.uploaded_bytes, second.allocations, second.pipelines_built), (0, 0, 0));
    for added in [&first, &second] {
        assert!((1..whole_map / 100).contains(&added.stats.shadow_texels), "{:?}", added.stats);
    }
    assert_eq!(frame(&furnished).stats.shadow_texels, 0);

    let authored = draw(&mut headless(), &view, &as_authored(&load(&crates_at(&places))));
    assert!(second.picture == authored.picture && second.picture != first.picture);
}

#[test]
fn a_hidden_copy_costs_nothing_and_takes_its_shadow_with_it() {
    let (mut furnished, mut renderer) = (Furnished::new(&crates_at(&[on_floor(0.0, 0.0)])), headless());
    let view = view_from(vec3(0.5, 3.0, 3.0));
    let without = draw(&mut renderer, &view, &furnished.unlit());
    let copy = furnished.add_copy(on_floor(1.0, 0.5));
    let mut hidden = furnished.unlit();
    hidden.object_mut(copy).opacity = 0.0;

    let never_shown = draw(&mut renderer, &view, &hidden);
    assert_eq!(
        (never_shown.uploaded_bytes, never_shown.pipelines_built, never_shown.stats.shadow_texels),
        (0, 0, 0)
    );
    assert_eq!(never_shown.stats.triangles, without.stats.triangles);
    let shown = draw(&mut renderer, &view, &furnished.unlit());
    assert!(
        shown.picture != without.picture && draw(&mut renderer, &view, &hidden).picture == without.picture
    );
    let shown_again = draw(&mut renderer, &view, &furnished.unlit());
    assert!(shown_again.uploaded_bytes == 0 && shown_again.picture == shown.picture);
}

#[test]
fn five_hundred_copies_take_as_many_commands_as_one_and_a_wall_hides_them() {
    let mut building = crates_at(&[on_floor(0.0, 0.0)]);
    building.block("Wall", [-20.0, -1.0, 7.9], [20.0, 9.0, 8.0]);
    let (mut furnished, mut renderer) = (Furnished::new(&building), headless());
    let from_above = view_from(vec3(0.0, 17.0, -1.0));
    furnished.add_copy(on_floor(0.0, 1.0));
    let one = draw(&mut renderer, &from_above, &furnished.unlit()).stats;
    for i in 1..500u16 {
        furnished.add_copy(on_floor(f32::from(i % 25) * 0.6 - 7.3, f32::from(i / 25) * 0.6 - 6.1));
    }
    let all = draw(&mut renderer, &from_above, &furnished.unlit());
    assert_eq!((all.stats.draw_commands, all.uploaded_bytes), (one.draw_commands, 0));
    assert_eq!(all.stats.triangles, one.triangles + 499 * BOX_TRIANGLES);

    // Only the wall, and the floor that runs under it.
    let behind_the_wall = draw(&mut renderer, &view_from(vec3(0.0, 1.6, 10.0)), &furnished.unlit());
    assert_eq!(behind_the_wall.stats.triangles, 2 * BOX_TRIANGLES);
}

#[test]
fn the_section_box_cuts_copies_as_it_cuts_the_building() {
    let places = [on_floor(0.0, 0.0), on_floor(1.0, 0.5), on_floor(2.0, 0.0)];
    let mut furnished = Furnished::new(&crates_at(&places[..1]));
    places[1..].iter().for_each(|&place| _ = furnished.add_copy(place));
    let (view, mut renderer) = (view_from(vec3(0.5, 3.0, 3.0)), headless());
    let whole = draw(&mut renderer, &view, &furnished.unlit());
    // Through the middle of the first copy, and short of the second.
    let section_box = Some(SectionBox::new(Aabb::new(Vec3::splat(-9.0), vec3(1.0, 9.0, 9.0)), None));
    let cut = draw(&mut renderer, &view, &RenderScene { section_box, ..furnished.unlit() });
    let authored =
        draw(&mut renderer, &view, &RenderScene { section_box, ..as_authored(&load(&crates_at(&places))) });
    assert!(cut.picture == authored.picture);
    assert_eq!(cut.stats.triangles, whole.stats.triangles - BOX_TRIANGLES);
    let plane = Some(Plane { normal: Vec3::NEG_X, offset: -1.0 });
    let section_box = Some(SectionBox::new(Aabb::new(Vec3::splat(-9.0), Vec3::splat(9.0)), plane));
    let by_plane = draw(&mut renderer, &view, &RenderScene { section_box, ..furnished.unlit() });
    assert!(by_plane.picture == cut.picture && by_plane.stats.triangles == cut.stats.triangles);
}

#[test]
fn each_copy_has_its_own_light_and_the_lightmap_grows_in_place() {
    let mut building = crates_at(&[on_floor(0.0, 0.0)]);
    building.block("Canopy", [2.0, 1.0, -2.0], [6.0, 1.1, 2.0]);
    let mut furnished = Furnished::new(&building);
    let mut lighting = Lighting::start(&furnished.scene, Daylight::uniform(), Vec3::ZERO);
    let radiance =
        || Headless::new(&GraphicsOptions::default(), SIZE.into(), 1, PixelValues::Radiance).unwrap();
    let looking_down_on =
        |place: Vec3| [View::symmetric(looking(place.with_y(0.9), Vec3::NEG_Y), View::FOV_Y, SIZE.into())];
    let (in_the_open, in_the_shade, mut renderer) = (on_floor(-4.0, 0.0), on_floor(4.0, 0.0), radiance());
    let opening = furnished.lit_by(&mut lighting);
    draw(&mut renderer, &looking_down_on(in_the_open), &opening);

    furnished.add_copy(in_the_open);
    furnished.add_copy(in_the_shade);
    let scene = furnished.lit_by(&mut lighting);
    let [open, shaded] =
        [in_the_open, in_the_shade].map(|place| draw(&mut renderer, &looking_down_on(place), &scene));
    let top = |drawn: &Drawn| drawn.picture.to_rgb32f().get_pixel(SIZE.x / 2, SIZE.y / 2)[0];
    assert!(top(&shaded) > 0.0 && top(&open) > 3.0 * top(&shaded), "{} {}", top(&open), top(&shaded));
    // Three buffers for the crate's triangles, and none for its light.
    assert_eq!(open.allocations, 3);
    assert!(open.picture == draw(&mut radiance(), &looking_down_on(in_the_open), &scene).picture);

    // So many that the atlas and the charts both outgrow their spare room.
    for i in 0..1200u16 {
        furnished.add_copy(on_floor(f32::from(i % 40) * 0.6 - 12.0, f32::from(i / 40) * 0.6 + 3.0));
    }
    let crowded = furnished.lit_by(&mut lighting);
    let rows = |scene: &RenderScene| scene.light.solution.as_ref().unwrap().light.len() / ATLAS_WIDTH;
    assert!(rows(&crowded) > rows(&opening));
    let view = view_from(vec3(0.0, 9.0, 14.0));
    let (grown, fresh) = (draw(&mut renderer, &view, &crowded), draw(&mut radiance(), &view, &crowded));
    assert!(grown.picture == fresh.picture && grown.uploaded_bytes < fresh.uploaded_bytes);
}

#[test]
fn a_model_with_one_material_changed_uploads_only_that_material() {
    let (before, mut renderer) = (load(&crates_at(&[on_floor(0.0, 0.0)])), headless());
    let view = view_from(vec3(0.5, 3.0, 3.0));
    let plain = draw(&mut renderer, &view, &as_authored(&before));
    let mut after = Model::clone(&before);
    after.materials[before.parts[before.objects[0].parts[0]].material].base_colour =
        Vec4::new(0.1, 0.1, 1.0, 1.0);
    drop(before);
    let scene = as_authored(&Arc::new(after));
    let painted = draw(&mut renderer, &view, &scene);
    assert!((1..=256).contains(&painted.uploaded_bytes), "{}", painted.uploaded_bytes);
    assert!(
        painted.picture != plain.picture && painted.picture == draw(&mut headless(), &view, &scene).picture
    );
}

#[test]
fn the_texture_budget_holds_for_all_models_together() {
    let (mut furnished, mut renderer) = (Furnished::new(&crates_at(&[on_floor(0.0, 0.0)])), headless());
    // Room for two of the textures with their mip levels, and part of a third.
    let budget = TEXTURE_BYTES * 7 / 2;
    renderer.renderer.models.textures.budget = budget;
    for x in [1.0, 2.0, 3.0] {
        // Each is loaded afresh, so each has an image of its own.
        furnished.copied = Furnished::new(&crates_at(&[on_floor(0.0, 0.0)])).copied;
        furnished.add_copy(on_floor(x, 0.0));
    }
    draw(&mut renderer, &view_from(Vec3::ONE), &furnished.unlit());
    let materials = || renderer.renderer.placements.iter().flat_map(|placement| &placement.model.materials);
    let sides = materials().map(|material| material.textures[0].image.spec.size[0]).filter(|&side| side > 1);
    assert_eq!(sides.collect::<Vec<_>>(), [TEXTURE_SIDE, TEXTURE_SIDE, TEXTURE_SIDE / 2, TEXTURE_SIDE / 2]);
    assert!(textures::total_bytes(materials().flat_map(|material| material.textures.clone())) <= budget);
}

#[test]
fn a_building_that_was_preloaded_uploads_and_builds_nothing_when_it_is_first_drawn() {
    let (view, mut renderer) = (view_from(Vec3::ONE), headless());
    draw(&mut renderer, &view, &as_authored(&load(&Building::floor(1.0))));
    let next = load(&crates_at(&[on_floor(0.0, 0.0)]));
    assert!((0..10).any(|_| renderer.preload(&next).unwrap()));
    let first = draw(&mut renderer, &view, &as_authored(&next));
    assert_eq!((first.uploaded_bytes, first.allocations, first.pipelines_built), (0, 0, 0));
}

#[test]
fn a_scene_that_is_new_to_the_gpu_is_uploaded_over_several_frames_and_shown_when_it_is_whole() {
    let (scene, view, mut renderer) =
        (as_authored(&load(&crates_at(&[on_floor(0.0, 0.0)]))), view_from(Vec3::ONE), headless());
    renderer.renderer.upload_allowance = UploadAllowance { bytes: 1, ..renderer.renderer.upload_allowance };
    let frames = [(); 4].map(|()| renderer.draw_what_is_uploaded(&view, &scene).unwrap());
    // Vertices, triangles and the texture take a frame each.
    assert_eq!(
        frames.map(|frame| (frame.is_partial, frame.triangles > 0)),
        [(true, false), (true, false), (true, false), (false, true)]
    );
    assert!(renderer.picture().unwrap() == draw(&mut headless(), &view, &scene).picture);
}

#[test]
fn compressed_textures_are_an_eighth_of_the_size_look_alike_and_come_from_the_cache_the_next_time() {
    let (scene, view) = (as_authored(&load(&crates_at(&[on_floor(0.0, 0.0)]))), view_from(Vec3::ONE));
    let folder = tempfile::tempdir().unwrap();
    let compressed = || {
        let mut renderer = headless();
        renderer.renderer.compress_all_textures();
        renderer.renderer.models.textures.disk_cache.folder = Some(folder.path().into());
        let picture = draw(&mut renderer, &view, &scene).picture;
        let materials = &renderer.renderer.placements[0].model.materials;
        (picture, textures::total_bytes(materials.iter().flat_map(|material| material.textures.clone())))
    };
    let ((picture, bytes), plain) = (compressed(), draw(&mut headless(), &view, &scene).picture);
    assert!((TEXTURE_BYTES / 6..TEXTURE_BYTES / 6 + 64).contains(&bytes), "{bytes}");
    assert!(picture.as_bytes().iter().zip(plain.as_bytes()).all(|(a, b)| a.abs_diff(*b) < 10));

    // An entry is replaced by renaming, so one that is still the same file has been read and not made again.
    let entry = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let first = same_file::Handle::from_path(&entry).unwrap();
    assert!(compressed().0 == picture && same_file::Handle::from_path(&entry).unwrap() == first);
    std::fs::write(&entry, "damaged").unwrap();
    assert!(compressed().0 == picture);
    assert_eq!(validation::message_count(), 0);
}
