//! The first paths of a photo, which fill its cache, and the meter that reads that.

use anyhow::Result;
use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::camera::Camera;
use super::paths::Paths;
use super::sampling::{random_at, sequence};
use super::sight;
use super::surface::lifted;
use crate::light::{Reading, meter_readings};
use crate::math::Pose;

/// The paths of each round, in batches. Each round is guided by those before it, and ends its paths in them.
const BATCHES: [u32; 5] = [12, 24, 48, 96, 144];
const BATCH: u32 = 1024;
/// After this round, each lamp that matters has been seen.
const LAMPS_ROUND: usize = 2;
/// The meter averages so many paths at each of its points.
const METER_PATHS: u8 = 48;

pub fn learn(paths: &mut Paths, camera: &Camera, step: impl Fn(f32) -> Result<()> + Sync) -> Result<()> {
    let (total, mut first, mut seen_lamps) = (BATCHES.iter().sum::<u32>(), 0, Vec::new());
    for (round, count) in BATCHES.into_iter().enumerate() {
        let batches = (first..first + count).into_par_iter().map(|batch| {
            step(first as f32 / total as f32)?;
            let (mut random, mut findings, mut lamps) =
                (random_at(UVec2::X * batch, 2), Vec::new(), Vec::new());
            for index in batch * BATCH..(batch + 1) * BATCH {
                let mut last = None;
                sight::follow(
                    &paths.geometry,
                    camera.ray(sequence(index, Vec2::ZERO), Vec2::ZERO),
                    0.01,
                    |seen| last = Some(seen.surface),
                );
                if let Some(surface) = last {
                    let vertex =
                        paths.vertex_at(surface.origin_towards(surface.face_normal), surface.face_normal);
                    paths.explore(vertex, &mut random, &mut findings, &mut lamps);
                }
            }
            Ok((findings, lamps))
        });
        let (findings, lamps): (Vec<_>, Vec<_>) = batches.collect::<Result<_>>()?;
        paths.cache.learn(&findings);
        seen_lamps.extend(lamps.into_iter().flatten());
        if round == LAMPS_ROUND {
            paths.lamps.keep_only(seen_lamps.drain(..));
        }
        first += count;
    }
    Ok(())
}

/// The light that an eye adapts to, by the window's own meter. A panorama has the mean of the four ways round.
pub fn meter(paths: &Paths, camera: &Camera) -> Vec3 {
    let (mut random, turns) =
        (Rng::with_seed(0), if matches!(camera, Camera::Panorama(_)) { 4u8 } else { 1 });
    let levels = (0..turns).map(|turn| {
        let pose =
            camera.pose() * Pose::new(Vec3::ZERO, Vec3::Y * f32::from(turn) * std::f32::consts::FRAC_PI_2);
        let level = meter_readings(&paths.daylight, &pose, |ray| {
            let Some(hit) = paths.geometry.closest_hit(ray) else { return Some(Reading::OpenAir) };
            let (position, normal) = (ray.origin + ray.direction * hit.distance, hit.facing_normal());
            let mut explore = |_| {
                paths.explore(
                    paths.vertex_at(lifted(position, normal), normal),
                    &mut random,
                    &mut Vec::new(),
                    &mut Vec::new(),
                )
            };
            Reading::of(&hit, &paths.daylight, || {
                Some((0..METER_PATHS).map(&mut explore).sum::<Vec3>() / f32::from(METER_PATHS))
            })
        });
        level.ln()
    });
    (levels.sum::<Vec3>() / f32::from(turns)).exp()
}
