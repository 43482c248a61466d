//! The light of furniture that is added to a scene.

use super::*;

/// A long floor with a table at its west end.
fn terrace() -> Scene {
    let mut building = Building::floor(6.0);
    building.table("Table", [-4.5, 0.0, 0.0], 0.6, 0.4);
    scene(&building)
}

/// Adds a copy of the scene's first object at each `x`, all of one model.
fn add_copies(scene: &mut Scene, xs: &[f32]) {
    let model = Arc::new(scene.building.of_object(0));
    for &x in xs {
        scene.add(model.clone(), "Copy".into(), "Copy".into(), Pose::from_translation(Vec3::X * x));
    }
}

/// The final light, and whether any progress was reported on the way to it.
fn follow(lighting: &mut Lighting) -> (Arc<LightSolution>, bool) {
    let mut showed_progress = false;
    while lighting.completed != Some(lighting.request.serial) {
        lighting.receive(lighting.reports.recv().unwrap());
        showed_progress |= lighting.progress.is_some();
    }
    (lighting.advance(&Pose::IDENTITY, f32::MAX).solution.unwrap(), showed_progress)
}

/// The brightest light in the middle of any of an object's charts.
fn brightest_on(solution: &LightSolution, object: ObjectId) -> f32 {
    let (scene, atlas) = (&solution.traced.scene, solution.layout());
    let charts = scene.object(object).parts.iter().flat_map(|&part| {
        let first = solution.first_charts()[part] as usize + 1;
        &atlas.sheets[first..][..scene.prepared_mesh_of(part).charts.all.len()]
    });
    let middle = |chart: &AtlasChart| {
        chart.first_texel(false) + chart.size().y as usize / 2 * ATLAS_WIDTH + chart.size().x as usize / 2
    };
    charts.map(|chart| luminance(unpack(solution.light[middle(chart)]))).fold(0.0, f32::max)
}

#[test]
fn additions_are_lit_and_cast_shade_and_leave_far_light_alone_whether_it_was_solved_or_cached() {
    let folder = tempfile::tempdir().unwrap();
    for is_cached in [false, true] {
        let (mut scene, cache) = (terrace(), LightCache::at(Some(folder.path()), u64::MAX));
        let mut lighting = Lighting::with_cache(&scene, Daylight::uniform(), Vec3::ZERO, cache);
        let (before, showed_progress) = follow(&mut lighting);
        assert_eq!(showed_progress, !is_cached);
        let far_light =
            |solution: &LightSolution| [-5.5, -4.5, -3.8, -3.0].map(|x| on_floor(solution, x, 0.2));

        for xs in [&[4.5][..], &[0.5, 2.5]] {
            add_copies(&mut scene, xs);
            request_all(&mut lighting, &scene);
            let (after, showed_progress) = follow(&mut lighting);
            assert!(!showed_progress && after.extends(&before) && !after.has_the_layout_of(&before));
            assert_eq!(after.layout().rows, before.layout().rows);
            assert_eq!(far_light(&after), far_light(&before));
            for (object, _) in scene.added() {
                let x = scene.object(object).authored_pose.translation.x;
                let (under, on_top) = (on_floor(&after, x, 0.0), brightest_on(&after, object));
                assert!(
                    on_floor(&before, x, 0.0) > 0.95 && under < 0.48 && on_top > 0.95,
                    "{under} {on_top}"
                );
            }
        }
    }
}

#[test]
fn an_addition_joins_a_first_solve_that_is_under_way_and_stays_out_of_the_cache() {
    let (mut scene, folder) = (terrace(), tempfile::tempdir().unwrap());
    let cache = LightCache::at(Some(folder.path()), u64::MAX);
    let mut worker = Worker::new(&scene, scene.building.start.feet);
    let mut step = |scene: &Scene| {
        let poses = scene.objects().map(|object| Some(object.authored_pose)).collect();
        let (scene, daylight) = (scene.clone(), Daylight::uniform());
        worker.step(
            &SolveRequest {
                serial: 0,
                scene,
                daylight,
                poses,
                eye: Vec3::ZERO,
                expects_moves: true,
                work: Progress::default(),
            },
            &cache,
        )
    };
    step(&scene);
    let early = step(&scene);
    add_copies(&mut scene, &[4.5]);
    let joined = step(&scene);
    let (first, mut last) = (early.solution.unwrap(), joined.solution.unwrap());
    assert!(last.extends(&first) && joined.progress.unwrap() >= early.progress.unwrap());
    assert!(on_floor(&last, 4.5, 0.0) < 0.5 && brightest_on(&last, 1) > 0.9, "it shows at once");
    for report in std::iter::repeat_with(|| step(&scene)).take_while(|report| report.completed.is_none()) {
        last = report.solution.unwrap_or(last);
    }
    assert!(on_floor(&last, 4.5, 0.0) < 0.48 && brightest_on(&last, 1) > 0.95);
    let key = CacheKey::of_building(&first.traced).under(&first.daylight);
    assert!(on_floor(&cache.load(key, &first.traced, first.daylight).unwrap(), 4.5, 0.0) > 0.95);
}

#[test]
fn five_hundred_copies_added_one_by_one_have_texels_of_their_own_and_share_shelves() {
    let mut scene = terrace();
    let mut atlas = AtlasLayout::new(&scene, Vec3::ZERO);
    for _ in 0..500 {
        add_copies(&mut scene, &[0.0]);
        atlas.extend(&scene, |_| true, Vec3::ZERO);
    }
    let mut texels = Vec::new();
    for part in scene.building.parts.len()..scene.part_count() {
        let charts = &scene.prepared_mesh_of(part).charts;
        let (vertices, grids) = atlas.sheets[atlas.first_chart[part] as usize..].split_first().unwrap();
        texels.extend(vertices.first_texel(false)..vertices.first_texel(false) + charts.uncharted.len());
        for grid in &grids[..charts.all.len()] {
            assert!(grid.is_lit());
            let rows = (0..grid.size().y as usize).map(|y| grid.first_texel(false) + y * ATLAS_WIDTH);
            texels.extend(
                rows.flat_map(|start| start..start + grid.size().x as usize + grid.side_offset(true)),
            );
        }
    }
    texels.sort_unstable();
    let (first, last) = (texels[0], texels[texels.len() - 1]);
    assert!(texels.is_sorted_by(|a, b| a < b), "two charts overlap");
    assert!(first >= atlas.building_rows * ATLAS_WIDTH && last < atlas.rows * ATLAS_WIDTH);
    assert!(atlas.rows < packer::MAX_ROWS / 4, "they take {} rows", atlas.rows);
}

#[test]
fn copies_that_are_undone_give_their_texels_back() {
    let mut building = Building::floor(6.0);
    building.cube("Crate", [0.0, 1.0, 0.0], 2.0);
    let mut scene = scene(&building);
    let (mut atlas, mut most_rows) = (AtlasLayout::new(&scene, Vec3::ZERO), 0);
    for _ in 0..4000 {
        add_copies(&mut scene, &[0.0]);
        let newest = scene.object_count() - 1;
        atlas.extend(&scene, |object| object == newest, Vec3::ZERO);
        assert!(atlas.is_lit(scene.object(newest).parts[0]));
        most_rows = most_rows.max(atlas.rows);
    }
    let texels = (most_rows - atlas.building_rows) * ATLAS_WIDTH;
    assert!(
        atlas.additions_revision > 1 && texels < 1_400_000,
        "{texels} after {}",
        atlas.additions_revision
    );
}
