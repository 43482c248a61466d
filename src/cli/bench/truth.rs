//! `roomwalk bench --truth`: how far the live picture is from a photo of the same view, and on what.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec3};
use image::Rgb32FImage;
use serde::Serialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::record::rounded;
use crate::catalogue::read_json;
use crate::cli::arguments::BenchArguments;
use crate::cli::{self, shot};
use crate::light::Lighting;
use crate::light::colour::luminance;
use crate::math::quantile;
use crate::model::AlphaMode;
use crate::photo::{self, Camera, Exposure, Request, Subject};
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::{RenderScene, View};
use crate::sim::World;
use crate::sim::input::Input;
use crate::walkthrough::{StillCamera, WalkthroughOptions};

/// A picture is compared in square blocks, so many of which fill its height.
const BLOCK_ROWS: u32 = 90;
/// This radiance is added to both sides, so that noise in a black corner does not count.
const DARK: f32 = 0.002;
/// A block is counted against its cause if it is off by more than each of these many stops.
const NOTICEABLE: [f32; 2] = [0.25, 0.8];
/// A dielectric that is rougher shows no image of its room.
const MAX_GLOSS_ROUGHNESS: f32 = 0.5;

/// What a block shows. The first that applies is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Cause {
    BeyondGlass,
    Mirrors,
    Leaves,
    Edges,
    SmallThings,
    Gloss,
    Plain,
}

pub fn run(arguments: &BenchArguments, folder: &Path) -> Result<()> {
    let source = shot::source_under(arguments.sky, &arguments.scene);
    let path = arguments.path.as_deref().map_or_else(|| source.views(), |path| read_json(path).map(Some))?;
    let (mut walkthrough, inputs) = cli::enter(&source, WalkthroughOptions::default())?;
    let inputs = inputs.with(&arguments.path);
    let (poses, fov_degrees) = super::cameras(&walkthrough.world().scene.building, path)?;
    let (size, daylight) =
        (arguments.picture.size, shot::daylight(arguments.sky, arguments.drawing.sun.stated(), &walkthrough));
    let mut headless =
        Headless::new(&arguments.drawing.options().for_stills(), size, 1, PixelValues::Radiance)?;
    let mut lighting = Lighting::start(&walkthrough.world().scene, daylight, poses[0].translation);
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let (mut views, mut blocks) = (Vec::new(), Vec::new());
    for (number, pose) in poses.into_iter().enumerate() {
        walkthrough.presentation.still_camera = Some(StillCamera { pose, light_focus: pose.translation });
        let (mut scene, view) = (
            walkthrough.render_scene(&Input::default()),
            View::symmetric(pose, fov_degrees.to_radians(), size),
        );
        let world = walkthrough.world();
        lighting.request(&world.scene, daylight, pose.translation, |object| world.visible_pose(object));
        scene.light = lighting.wait_until_final(&pose)?;
        headless.draw(&[view], &scene)?;
        let live = headless.picture()?;
        cli::save_picture(&live, &folder.join(format!("{number:03}-live.hdr")), &inputs)?;

        let key = xxh3_64(format!("{source}{pose:?}{fov_degrees}{size:?}{daylight:?}").as_bytes());
        let kept = folder.join(format!("{number:03}-photo-{:08x}.hdr", key >> 32));
        if !kept.exists() {
            let RenderScene { models, appearance, .. } = scene;
            let request = Request {
                camera: Camera::Lens { view, aperture: 0.0, focus: 1.0 },
                size,
                exposure: Exposure::Radiance,
            };
            let picture =
                photo::take(&Subject { models, daylight, appearance }, &request, &|_| Ok(()), None)?;
            cli::save_picture(&picture, &kept, &inputs)?;
        }
        let truth = image::open(&kept).with_context(|| format!("cannot read {}", kept.display()))?;
        let own = compare([&live.into_rgb32f(), &truth.into_rgb32f()], &view, world);
        views.push(percentiles(&own));
        blocks.extend(own);
    }
    cli::print(json!({"views": views, "all": percentiles(&blocks), "causes": by_cause(&blocks)}))
}

/// Each block's error in stops, and what it shows.
fn compare(pictures: [&Rgb32FImage; 2], view: &View, world: &World) -> Vec<(f32, Cause)> {
    let size = UVec2::from(pictures[0].dimensions()).min(pictures[1].dimensions().into());
    let side = (size.y / BLOCK_ROWS).max(1);
    let grid = |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let blocks = grid(size / side).map(|block| {
        let [live, truth] = pictures.map(|picture| {
            let pixels = grid(UVec2::splat(side)).map(|own| block * side + own);
            luminance(pixels.map(|at| Vec3::from(picture.get_pixel(at.x, at.y).0)).sum())
                / (side * side) as f32
                + DARK
        });
        let corners = grid(UVec2::splat(2)).map(|own| ((block + own) * side).as_vec2() / size.as_vec2());
        ((live / truth).log2().abs(), cause_at(corners, view, world))
    });
    blocks.collect()
}

/// `corners` are shares of the picture's size, from its top left.
fn cause_at(corners: impl Iterator<Item = Vec2>, view: &View, world: &World) -> Cause {
    let hits = corners.map(|share| {
        let tangents = view.fov_tangents.min + share.with_y(1.0 - share.y) * view.fov_tangents.size();
        let direction = view.pose.rotation * tangents.extend(-1.0).normalize();
        world.spatial.cast_ray(view.pose.translation, direction, f32::MAX, |_| true)
    });
    let Some(hits) = hits.collect::<Option<Vec<_>>>() else { return Cause::BeyondGlass };
    let causes = hits.iter().map(|hit| match world.scene.material_of(hit.part) {
        own if own.alpha == AlphaMode::Blend => Cause::BeyondGlass,
        own if own.is_mirror() => Cause::Mirrors,
        own if own.is_alpha_tested() => Cause::Leaves,
        _ if hit.part != hits[0].part || hit.normal.dot(hits[0].normal) < 0.7 => Cause::Edges,
        _ if world.scene.prepared_mesh_of(hit.part).charts.of(hit.triangle).is_none() => Cause::SmallThings,
        own if own.roughness <= MAX_GLOSS_ROUGHNESS || own.metallic > 0.5 => Cause::Gloss,
        _ => Cause::Plain,
    });
    causes.min().unwrap_or(Cause::Plain)
}

fn percentiles(blocks: &[(f32, Cause)]) -> Value {
    let at = |share: f32| quantile(blocks.iter().map(|own| own.0), share).map(|own| rounded(own.into()));
    json!({"median": at(0.5), "p90": at(0.9), "p99": at(0.99)})
}

/// Each cause's share of all the blocks, and of those that are noticeably wrong.
fn by_cause(blocks: &[(f32, Cause)]) -> BTreeMap<Cause, Value> {
    let share = |cause: Cause, least: f32| {
        let wrong = blocks.iter().filter(|own| own.0 >= least);
        rounded(wrong.clone().filter(|own| own.1 == cause).count() as f64 / wrong.count().max(1) as f64)
    };
    let mut causes = BTreeMap::new();
    for &(_, cause) in blocks {
        causes.entry(cause).or_insert_with(|| {
            json!({"of_picture": share(cause, 0.0), "of_small_errors": share(cause, NOTICEABLE[0]), "of_large_errors": share(cause, NOTICEABLE[1])})
        });
    }
    causes
}
