//! The solver on its own. What it looks like once drawn is tested in `tests/daylight.rs`.

mod additions;

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use glam::vec3;
use jiff::civil::date;
use proptest::prelude::*;

use super::atlas::AtlasLayout;
use super::cache::CacheKey;
use super::colour::{luminance, pack, unpack};
use super::metadata::{CellEdge, CutLine};
use super::traced_scene::TracedScene;
use super::tracer::{LightRay, flags};
use super::worker::Worker;
use super::*;
use crate::building::Building;
use crate::catalogue::Source;
use crate::import::{self, ImportOptions};
use crate::shader_constants::ATLAS_WIDTH;

fn scene(building: &Building) -> Scene {
    Scene::new(Arc::new(
        import::from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap().model,
    ))
}

/// Waits for the final light under a uniform sky.
fn settled(scene: &Scene, cache: LightCache) -> (Lighting, Arc<LightSolution>) {
    let mut lighting = Lighting::with_cache(scene, Daylight::uniform(), Vec3::ZERO, cache);
    let solution = lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap();
    (lighting, solution)
}

/// The light on the building's floor, whatever stands on it.
fn on_floor(solution: &LightSolution, x: f32, z: f32) -> f32 {
    let ray = LightRay::new(vec3(x, 0.01, z), Vec3::NEG_Y, flags::OBJECT);
    let hit = solution.traced.tracer.closest_hit(&ray, &[]).unwrap();
    luminance(unpack(
        solution.light[solution.traced.texel_at(&hit, |texel| solution.metadata[texel]).unwrap()],
    ))
}

/// Asks for the light with every object at its authored pose, additions too.
fn request_all(lighting: &mut Lighting, scene: &Scene) {
    lighting
        .request(scene, Daylight::uniform(), Vec3::ZERO, |object| Some(scene.object(object).authored_pose));
}

/// A small floor with a table on its west half.
fn yard() -> Scene {
    let mut building = Building::floor(3.0);
    building.table("Table", [-1.5, 0.0, 0.0], 0.6, 0.4);
    scene(&building)
}

#[test]
fn the_sun_is_where_the_solar_position_algorithm_puts_it() {
    // The first is the worked example of Reda and Andreas's report. The rest are from pvlib's code for it.
    // Each is a clock, a latitude, longitude and offset from UTC, and the zenith angle and azimuth.
    let cases = [
        (date(2003, 10, 17).at(12, 30, 30, 0), [39.742476, -105.1786, -7.0], [50.11162, 194.34024]),
        (date(2026, 12, 25).at(17, 15, 0, 0), [-33.87, 151.21, 11.0], [57.074, 262.242]),
        (date(1990, 6, 21).at(23, 0, 0, 0), [69.65, 18.96, 2.0], [84.988, 335.753]),
        (date(2050, 2, 11).at(7, 30, 0, 0), [1.35, 103.82, 8.0], [87.626, 104.110]),
        (date(2026, 11, 3).at(15, 0, 0, 0), [51.5, -0.13, 0.0], [79.095, 227.862]),
    ];
    for (clock, [latitude, longitude, utc_offset], angles) in cases {
        let [zenith, azimuth] = angles.map(f32::to_radians);
        let expected = (Vec3::NEG_Z * zenith.sin()).rotate_y(-azimuth) + Vec3::Y * zenith.cos();
        let moment = TimeAndPlace { clock, latitude, longitude, utc_offset, north: 0.0 };
        assert!(moment.to_sun().angle_between(expected).to_degrees() < 0.1, "{moment:?}");
    }
    let noon =
        TimeAndPlace { clock: date(2026, 6, 13).at(12, 0, 0, 0), north: 90.0, ..TimeAndPlace::DEFAULT };
    assert!(noon.to_sun().with_y(0.0).normalize().x > 0.999, "with north along -X, south is +X");
}

#[test]
fn moved_furniture_takes_its_shade_with_it_whether_the_light_was_solved_or_cached() {
    let (scene, folder) = (yard(), tempfile::tempdir().unwrap());
    for _ in 0..2 {
        let (mut lighting, before) = settled(&scene, LightCache::at(Some(folder.path()), u64::MAX));
        let (shaded, open) = (on_floor(&before, -1.5, 0.0), on_floor(&before, 1.5, 0.0));
        assert!(shaded < 0.45 && open > 0.95, "{shaded} {open}");
        lighting.request(&lighting.request.scene.clone(), Daylight::uniform(), Vec3::ZERO, |_| {
            Some(Pose::from_translation(Vec3::X * 1.5))
        });
        let after = lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap();
        let (now_open, now_shaded) = (on_floor(&after, -1.5, 0.0), on_floor(&after, 1.5, 0.0));
        assert!(
            (now_shaded - shaded).abs() < 0.06 && (now_open - open).abs() < 0.03,
            "{now_shaded} {now_open}"
        );
    }
}

#[test]
fn what_is_out_of_view_casts_no_shade_until_it_is_back() {
    let mut building = Building::floor(3.0);
    building.block("Roof", [-2.0, 0.5, -2.0], [2.0, 0.6, 2.0])["extras"] =
        serde_json::json!({"movable": false});
    let mut scene = scene(&building);
    let roof = (0..scene.element_count()).find(|&own| &*scene.element(own).name == "Roof").unwrap();
    let (mut lighting, _) = settled(&scene, LightCache::at(None, 0));
    let [hidden, shown] = [vec![roof], vec![]].map(|elements| {
        scene.set_out_of_view(elements.into_iter().collect());
        lighting.request(&scene, Daylight::uniform(), Vec3::ZERO, |_| None);
        on_floor(&lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap(), 0.0, 0.0)
    });
    assert!(hidden > 0.95 && shown < 0.4, "{hidden} {shown}");
}

#[test]
fn a_copy_casts_shade_a_hidden_thing_none_and_the_cache_serves_either() {
    let (scene, folder) = (yard(), tempfile::tempdir().unwrap());
    scene.building.prepared();
    let there = Pose::from_translation(Vec3::X * 1.5);
    let mut furnished = scene.clone();
    furnished.add(Arc::new(scene.building.of_object(0)), "Copy".into(), "Copy".into(), there);
    let cache = || LightCache::at(Some(folder.path()), u64::MAX);
    let mut lighting = Lighting::with_cache(&furnished, Daylight::uniform(), Vec3::ZERO, cache());
    lighting.request(&lighting.request.scene.clone(), Daylight::uniform(), Vec3::ZERO, |object| {
        (object == 1).then_some(there)
    });
    let arranged = lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap();
    let [open, shaded] = [-1.5, 1.5].map(|x| on_floor(&arranged, x, 0.0));
    assert!(open > 0.93 && shaded < 0.48, "{open} {shaded}");

    // What was saved is the scene as authored, though it was never seen so.
    let traced = Arc::new(TracedScene::new(&scene, scene.building.start.feet));
    let saved = cache()
        .load(CacheKey::of_building(&traced).under(&Daylight::uniform()), &traced, Daylight::uniform())
        .unwrap();
    let [shaded, open] = [-1.5, 1.5].map(|x| on_floor(&saved, x, 0.0));
    assert!(open > 0.93 && shaded < 0.48, "{open} {shaded}");
}

#[test]
fn the_floor_under_furniture_is_not_black_before_it_is_solved_again() {
    let mut building = Building::floor(3.0);
    building.cube("Crate", [0.0, 0.75, 0.0], 1.5);
    let (_, solution) = settled(&scene(&building), LightCache::at(None, 0));
    let (under, beside) = (on_floor(&solution, 0.0, 0.0), on_floor(&solution, 0.85, 0.0));
    // Light is dimmed to a half as it is spread under an edge.
    assert!(under > 0.4 * beside && beside > 0.4, "{under} {beside}");
}

#[test]
fn an_open_door_lets_light_into_a_dark_room_and_a_shut_one_takes_it_away() {
    let mut building = Building::floor(4.0);
    building.block("Roof", [-1.6, 2.4, -3.1], [1.6, 2.5, 0.1]);
    let walls = [
        [-1.6, -3.1, -1.5, 0.1],
        [1.5, -3.1, 1.6, 0.1],
        [-1.6, -3.1, 1.6, -3.0],
        [-1.6, 0.0, -0.45, 0.1],
        [0.45, 0.0, 1.6, 0.1],
    ];
    for [x0, z0, x1, z1] in walls {
        building.block("Wall", [x0, 0.0, z0], [x1, 2.4, z1]);
    }
    building.block("Lintel", [-0.45, 2.05, 0.0], [0.45, 2.4, 0.1]);
    building.block("Door", [-0.45, 0.0, 0.03], [0.45, 2.05, 0.07]);
    let scene = scene(&building);
    assert!(scene.object(0).is_door());
    let (mut lighting, _) = settled(&scene, LightCache::at(None, 0));
    let shut = scene.object(0).authored_pose;
    let [open, shut_again] = [Pose::from_translation(Vec3::X) * shut, shut].map(|pose| {
        // The light follows a door once it has stood still for a frame.
        (0..2).for_each(|_| lighting.request(&scene, Daylight::uniform(), Vec3::ZERO, |_| Some(pose)));
        let solution = lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap();
        [on_floor(&solution, 0.0, -0.7), on_floor(&solution, 1.0, -2.6)]
    });
    assert!(open[0] > 0.1 && open[1] > 0.01, "{open:?}");
    assert!(shut_again[0] < 0.05 * open[0] && shut_again[1] < 0.2 * open[1], "{shut_again:?}");
}

#[test]
fn a_remodelled_building_keeps_its_light_at_once_and_its_first_new_light_is_near_the_last() {
    use crate::layout::{BuildingChange, ElementRef, Shift};
    use crate::remodel::{BuildingWork, Remodeller};
    let mut building = Building::floor(3.0);
    building.block("Roof", [-3.0, 2.5, -3.0], [3.0, 2.6, 0.0]);
    building.block("Wall", [-3.0, 0.0, -0.1], [3.0, 2.5, 0.0]);
    building.block("North wall", [-3.0, 0.0, -3.0], [3.0, 2.5, -2.9]);
    let options = ImportOptions { metres_per_unit: Some(1.0), z_up: Some(false), ..ImportOptions::default() };
    let before = Scene::new(import::from_bytes(&building.bytes(), None, &options).unwrap().model.into());
    let (mut lighting, old) = settled(&before, LightCache::at(None, 0));
    let change = BuildingChange {
        element: ElementRef::of("Wall".into()),
        removed: true,
        pushed: Default::default(),
        opening: None,
    };
    let work = BuildingWork { changes: [change].into_iter().collect(), ..BuildingWork::default() };
    let after =
        Scene::new(Remodeller::new(before.building.clone(), Shift::default()).remodel(&work, None).0.into());
    assert_eq!(after.part_count(), before.part_count() - 1);

    (0..2).for_each(|_| request_all(&mut lighting, &after));
    let kept = lighting.frame.solution.clone().unwrap();
    assert!(
        kept.first_charts().len() == after.part_count() && kept.first_charts().iter().all(|&own| own > 0)
    );
    let first = lighting
        .reports
        .iter()
        .filter_map(|report| report.solution)
        .find(|own| Arc::ptr_eq(&own.traced.scene.building, &after.building));
    let last = lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap();
    let (first, afresh) = (first.unwrap(), settled(&after, LightCache::at(None, 0)).1);
    for z in [-0.05, -0.8, -1.6] {
        let [old, first, last, afresh] = [&old, &first, &last, &afresh].map(|own| on_floor(own, 0.3, z));
        assert!(
            last == afresh && (first / last).log2().abs() < 0.5 && (z > -0.1 || old < 0.6 * last),
            "at {z}: {old} {first} {last} {afresh}"
        );
    }
}

#[test]
fn moved_furniture_takes_the_light_of_its_new_place() {
    let mut building = Building::floor(4.0);
    building.block("Canopy", [0.0, 0.8, -3.0], [4.0, 0.9, 3.0]);
    building.cube("Crate", [-2.5, 0.25, 0.0], 0.5);
    let (mut lighting, before) = settled(&scene(&building), LightCache::at(None, 0));
    let top =
        before.traced.tracer.closest_hit(&LightRay::new(vec3(-2.5, 2.0, 0.0), Vec3::NEG_Y, 0), &[]).unwrap();
    let texel = before.traced.texel_at(&top, |_| 0).unwrap();
    lighting.request(&lighting.request.scene.clone(), Daylight::uniform(), Vec3::ZERO, |_| {
        Some(Pose::from_translation(vec3(2.0, 0.25, 0.0)))
    });
    let after = lighting.wait_until_final(&Pose::IDENTITY).unwrap().solution.unwrap();
    let [was, is] = [&before, &after].map(|solution| luminance(unpack(solution.light[texel])));
    assert!(was > 0.95 && is < 0.15, "{was} {is}");
}

#[test]
fn the_cache_gives_back_the_same_light_survives_damage_and_keeps_to_its_size() {
    let (scene, folder) = (yard(), tempfile::tempdir().unwrap());
    let cache = |max_bytes| LightCache::at(Some(folder.path()), max_bytes);
    let files =
        || -> Vec<_> { folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect() };
    let (_, solved) = settled(&scene, cache(u64::MAX));
    let (path, key) = (files().remove(0), CacheKey::of_building(&solved.traced).under(&solved.daylight));
    let load = || cache(u64::MAX).load(key, &solved.traced, solved.daylight);
    let loaded = load().unwrap();
    assert!(
        loaded.light == solved.light
            && loaded.metadata == solved.metadata
            && loaded.reflections.pixels == solved.reflections.pixels
    );

    let bytes = fs::read(&path).unwrap();
    let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    for damaged in
        [Vec::new(), bytes[..bytes.len() / 2].to_vec(), flipped(3), flipped(20), flipped(bytes.len() - 9)]
    {
        fs::write(&path, damaged).unwrap();
        assert!(load().is_none());
    }
    assert!(settled(&scene, cache(u64::MAX)).1.light == solved.light, "it is solved again, and alike");
    assert_eq!(fs::read(&path).unwrap(), bytes);

    let stranger = folder.path().join("holiday.light");
    fs::write(&stranger, &bytes).unwrap();
    settled(&self::scene(&Building::floor(1.0)), cache(bytes.len() as u64));
    assert!(files().len() == 2 && stranger.exists() && !path.exists(), "{:?}", files());
}

#[test]
fn opening_a_scene_clears_away_the_drafts_of_killed_saves_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let key = "0123456789abcdef".repeat(2);
    let file = |name: &str, age_seconds: u64| {
        let path = folder.path().join(name);
        File::create(&path)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(age_seconds))
            .unwrap();
        path
    };
    let open = || settled(&yard(), LightCache::at(Some(folder.path()), u64::MAX));
    open();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "a save that finishes leaves no draft");

    let abandoned = file(&format!("{key}.aB3xYz.light"), 3600);
    // Another program's save that is under way, an old entry, and a file of the user's.
    let others = [
        file(&format!("{key}.Qw12er.light"), 0),
        file(&format!("{key}.light"), 3600),
        file("my.own.light", 3600),
    ];
    open();
    assert!(!abandoned.exists() && others.iter().all(|path| path.exists()));
}

#[test]
fn the_house_comes_with_its_light() {
    let house =
        Scene::new(Arc::new(Source::new(Path::new("house"), ImportOptions::default()).load().unwrap().model));
    let (traced, daylight) =
        (Arc::new(TracedScene::new(&house, house.building.start.feet)), Daylight::at(&TimeAndPlace::DEFAULT));
    let found =
        LightCache::at(None, 0).load(CacheKey::of_building(&traced).under(&daylight), &traced, daylight);
    assert!(found.is_some(), "assets/house.light is out of date: run scripts/light");
}

#[test]
fn a_scene_too_large_to_solve_whole_is_solved_round_the_eye() {
    let mut building = Building::room(2.0);
    building.block("Far floor", [398.0, -0.2, -2.0], [402.0, 0.0, 2.0]);
    building.block("Far roof", [398.0, 2.4, -2.0], [402.0, 2.6, 2.0]);
    let scene = scene(&building);
    let far = vec3(400.0, 1.6, 0.0) - scene.building.origin.as_vec3();
    let (eye, mut lighting) = (
        Pose::from_translation(far),
        Lighting::with_cache(&scene, Daylight::uniform(), far, LightCache::at(None, 0)),
    );
    let solution = lighting.wait_until_final(&eye).unwrap().solution.unwrap();
    let under_the_roof = on_floor(&solution, far.x, far.z);
    assert!((0.5..0.8).contains(&under_the_roof), "{under_the_roof}");
}

#[test]
fn squashed_mirrored_tiny_and_huge_things_are_solved_without_spoiling_the_rest() {
    let mut building = Building::floor(2.0);
    let glowing = building.material(serde_json::json!({"emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 9}}}));
    let scales =
        [[0.0, 1.0, 1.0], [0.0, 0.0, 1.0], [0.0; 3], [-1.0, 0.5, 0.5], [1e-7; 3], [1e-6, 1e-6, 900.0]];
    for (i, scale) in scales.into_iter().flat_map(|scale| [scale; 2]).enumerate() {
        let node = building.block("Odd", [9.0, -3.0, 0.0], [10.0, -2.0, 1.0]);
        (node["scale"], node["mesh"]) = (scale.into(), (glowing * (i % 2)).into());
    }
    let (_, solution) = settled(&scene(&building), LightCache::at(None, 0));
    assert!((on_floor(&solution, 0.0, 0.0) - 1.0).abs() < 0.02);
}

#[test]
fn exposure_follows_the_light_smoothly_at_any_frame_rate() {
    let after_a_second = |frames| {
        (0..frames)
            .fold(Vec3::splat(30.0), |level, _| exposure::adapt(level, Vec3::splat(0.1), 1.0 / frames as f32))
            .x
    };
    assert!(
        (0.15..1.0).contains(&after_a_second(90))
            && (after_a_second(20) / after_a_second(144) - 1.0).abs() < 0.01
    );
    let shown = [0.005, 0.5, 50.0].map(|level| level * exposure::exposure(level));
    assert!(shown.is_sorted() && shown[0] > 0.25 && shown[2] < 1.6, "{shown:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_packed_colour_keeps_nine_bits(colour in [0f32..1.0, 0f32..1.0, 0.01f32..1.0], stops in -8f32..15.0) {
        let colour = Vec3::from(colour) * stops.exp2();
        prop_assert!(unpack(pack(colour)).abs_diff_eq(colour, colour.max_element() / 500.0));
    }

    #[test]
    fn a_cut_keeps_a_point_to_its_own_side(at in 0.0f32..1.0, lean in -0.4f32..0.4, y in 0.0f32..1.0) {
        let edge = CellEdge::ALL[0];
        let line = CutLine::new(glam::vec2(at, 0.0), glam::vec2(1.0, lean), edge).unwrap();
        let weights = metadata::corner_weights(metadata::with_cut_lines([line; 2]), glam::vec2(0.0, 0.01 * y));
        prop_assert!(line.crosses(edge) && weights[1] < 1e-6 * weights[0]);
    }
}
