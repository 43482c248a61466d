use glam::{Vec3Swizzles, vec2};

use super::*;
use crate::math::{forward, heading, horizontal, wrap_angle};
use crate::render_scene::View;
use crate::sim::input::LEFT;
use crate::sim::rink::SEAT_TURN_RATE;
use crate::sim::rink::cars::{Car, HALF_FLOOR, SPIN_RATE};
use crate::sim::{Haptic, MOUSE, SoundKind};

fn plane(reach: f32) -> impl Strategy<Value = Vec2> {
    within(reach).prop_map(|point| point.xz())
}

fn rink_with(car: &Path) -> Sim {
    opened(&Source::new(Path::new("rink"), ImportOptions::default()).with_car(car))
}

fn posed_models(sim: &Sim) -> Vec<crate::render_scene::PosedModel> {
    let eye = sim.visitor.eye.translation;
    crate::render_scene::PosedModel::of_scene(&sim.world.scene, eye, |object| {
        Some(sim.world.drawn_pose(object))
    })
}

fn cars(sim: &Sim) -> Vec<Pose> {
    (1..=8).map(|car| sim.pose_of(&format!("Car {car}"))).collect()
}

#[track_caller]
fn assert_inside_and_apart(cars: &[Pose], radius: f32) {
    for (i, car) in cars.iter().map(|car| car.translation).enumerate() {
        assert!(car.xz().abs().cmple(HALF_FLOOR - radius + 1e-3).all() && car.y >= 0.0, "{car}");
        for other in
            cars[..i].iter().map(|other| other.translation).filter(|other| (other.y - car.y).abs() < 1.0)
        {
            assert!(horizontal(car - other).length() > 2.0 * radius - 2e-3, "{car} and {other}");
        }
    }
}

/// A free cursor over a point in the scene.
fn cursor_on(sim: &Sim, point: Vec3, left: bool) -> Input {
    let seen = sim.visitor.eye.inverse_transform_point(point);
    let cursor = Some(seen.xy() / -seen.z / (View::FOV_Y / 2.0).tan());
    Input { mouse: Some(Mouse { cursor, left, ..Mouse::default() }), ..idle() }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn cars_collide_along_their_centres_keeping_momentum_with_a_restitution_of_0_8(
        angle in -3.2f32..3.2, radii in [0.3f32..1.4, 0.3f32..1.4], velocities in [plane(4.0), plane(4.0)],
    ) {
        let normal = Vec2::from_angle(angle);
        let (mut a, mut b) = (Car::new(Vec2::ZERO, 0.0, radii[0]), Car::new(normal * (radii[0] + radii[1] - 0.01), 0.0, radii[1]));
        [a.velocity, b.velocity] = velocities;
        let closing = (a.velocity - b.velocity).dot(normal);
        prop_assert_eq!(a.collide(&mut b).is_some(), closing > 0.0);
        prop_assert!((a.velocity + b.velocity).abs_diff_eq(velocities[0] + velocities[1], 1e-4));
        prop_assert!((a.velocity - velocities[0]).perp_dot(normal).abs() < 1e-4);
        let expected = if closing > 0.0 { 0.8 * closing } else { -closing };
        prop_assert!(((b.velocity - a.velocity).dot(normal) - expected).abs() < 1e-4);
        prop_assert!((a.position.distance(b.position) - radii[0] - radii[1]).abs() < 1e-5);
    }

    #[test]
    fn a_wall_reverses_the_velocity_along_its_normal_at_the_cars_radius(position in plane(8.0), velocity in plane(4.0), radius in 0.5f32..1.4) {
        let mut car = Car::new(position, 0.0, radius);
        car.velocity = velocity;
        car.collide_with_barrier();
        let limit = HALF_FLOOR - radius;
        let is_leaving = position.abs().cmpgt(limit) & (position * velocity).cmpgt(Vec2::ZERO);
        prop_assert!(car.velocity.abs_diff_eq(Vec2::select(is_leaving, -velocity, velocity), 1e-5));
        prop_assert!(car.position.abs_diff_eq(position.clamp(-limit, limit), 1e-5));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn whatever_a_driver_or_a_pointer_does_no_car_escapes_or_sinks_into_another(
        moves in prop::collection::vec((plane(12.0), any::<[bool; 3]>(), 1..40, any_frame()), 60),
    ) {
        let mut sim = rink_with(Path::new("duck"));
        for (place, [is_driving, cancel, next_car], frames, dt) in moves {
            if is_driving != sim.visitor.is_riding() {
                sim.visitor.toggle_view();
                sim.next_car_if(next_car);
                sim.advance(&idle());
                sim.run(&idle(), 1.5);
            }
            let car = cars(&sim)[frames as usize % 8].translation + Vec3::Y * 0.4;
            sim.advance(&cursor_on(&sim, car, true));
            for _ in 0..frames {
                sim.advance(&Input { dt, walk: place, ..cursor_on(&sim, crate::math::on_ground(place), true) });
                assert_inside_and_apart(&cars(&sim), 0.9);
            }
            sim.advance(&Input { cancel, ..idle() });
        }
    }
}

#[test]
fn an_hour_passes_with_no_car_escaping_overlapping_or_stalling() {
    let mut sim = built_in("rink");
    let frame = Input { dt: 0.05, ..idle() };
    let (mut distance, mut facing_its_way, mut bumps) = (0.0f64, 0, 0);
    for _ in 0..360 {
        let (start, mut strayed) = (cars(&sim), [0.0f32; 8]);
        for _ in 0..200 {
            let before = cars(&sim);
            sim.advance(&frame);
            let now = cars(&sim);
            assert_inside_and_apart(&now, 0.75);
            bumps += sim.sounds.iter().filter(|sound| sound.kind == SoundKind::Bump).count();
            for (i, (before, now)) in before.iter().zip(&now).enumerate() {
                let way = now.translation - before.translation;
                distance += f64::from(way.length());
                facing_its_way += usize::from(forward(now).dot(way.normalize_or_zero()) > 0.9);
                strayed[i] = strayed[i].max(now.translation.distance(start[i].translation));
                assert!(
                    wrap_angle(heading(now.rotation) - heading(before.rotation)).abs()
                        < 1.01 * SPIN_RATE * frame.dt
                );
            }
        }
        assert!(strayed.iter().all(|&metres| metres > 1.0), "a car stalled for ten seconds: {strayed:?}");
    }
    let (speed, facing_its_way) = (distance / 8.0 / 3600.0, facing_its_way as f32 / 8.0 / 72_000.0);
    assert!(
        (1.8..2.1).contains(&speed) && facing_its_way > 0.65 && bumps > 3600,
        "{speed} {facing_its_way} {bumps}"
    );
}

#[test]
fn cars_and_camera_do_the_same_at_20_and_144_frames_a_second() {
    let [mut slow, mut fast] = [(); 2].map(|()| built_in("rink"));
    // Between two steps, so that rounding cannot move an input from one to the other.
    for sim in [&mut slow, &mut fast] {
        sim.advance(&Input { dt: 0.004, ..idle() });
    }
    for quarter in 0..240 {
        let walk = if (40..80).contains(&quarter) { vec2(0.4, 1.0) } else { Vec2::ZERO };
        for (sim, rate) in [(&mut slow, 20.0), (&mut fast, 144.0)] {
            sim.toggle_view_if(quarter % 100 == 4);
            sim.next_car_if(quarter == 30);
            sim.run(&Input { dt: 1.0 / rate, ..walking(walk) }, 0.25);
        }
        assert_near(slow.visitor.eye.translation, fast.visitor.eye.translation, 5e-3);
        cars(&slow)
            .iter()
            .zip(cars(&fast))
            .for_each(|(a, b)| assert_near(a.translation, b.translation, 1e-3));
    }
}

#[test]
fn the_overview_orbits_and_zooms_about_the_centre_and_the_canopy_never_hides_it() {
    let mut sim = built_in("rink");
    assert!(sim.visitor.eye.translation.y > 6.0 && sim.visitor.eye.translation.z > HALF_FLOOR.y);
    for (look, zoom) in
        [(vec2(1.0, 3.0), -20.0), (vec2(2.0, -3.0), 2.0), (vec2(1.0, 0.9), 20.0), (vec2(0.0, 0.2), -4.0)]
    {
        sim.visitor.camera.zoom(zoom);
        sim.advance(&looking_by(look));
        sim.run(&idle(), 0.5);
        assert_near(
            sim.visitor.eye.translation + forward(&sim.visitor.eye) * sim.visitor.camera.follow_distance,
            Vec3::ZERO,
            1e-3,
        );
        let (posed, world) = (posed_models(&sim), &sim.world);
        let hides = |part| {
            !world.stops_rays(part)
                && world.owner(part).is_some_and(|object| posed[0].objects[object].opacity > 0.0)
        };
        assert!(world.spatial.is_clear(sim.visitor.eye.translation, Vec3::ZERO, hides));
    }
}

#[test]
fn the_camera_reaches_the_seat_at_rate_4_keeps_to_it_at_rate_50_and_shakes_on_a_hit() {
    let mut sim = built_in("rink");
    let off_seat =
        |sim: &Sim| sim.visitor.eye.translation.distance(cars(sim)[0].transform_point(vec3(0.0, 1.15, 0.15)));
    let at_first = off_seat(&sim);
    sim.visitor.toggle_view();
    sim.advance(&Input { dt: 0.0, ..idle() });
    sim.run(&idle(), 0.5);
    assert!((off_seat(&sim) - at_first * (-2.0f32).exp()).abs() < 0.6, "{}", off_seat(&sim));
    sim.run(&idle(), 1.5);
    let (mut largest_shake, mut calm) = (0.0f32, 0);
    for _ in 0..1200 {
        sim.advance(&idle());
        // At 2 m/s, the filter lags by 4 cm.
        assert!(off_seat(&sim) < 0.12 && forward(&sim.visitor.eye).dot(forward(&cars(&sim)[0])) > 0.98);
        let shake = (sim.visitor.eye.translation.y - 1.15).abs();
        (largest_shake, calm) = (largest_shake.max(shake), calm + usize::from(shake < 1e-3));
    }
    assert!((0.01..0.05).contains(&largest_shake) && calm > 400, "{largest_shake} {calm}");
    assert!(posed_models(&sim)[0].objects.iter().all(|object| object.opacity == 1.0));
}

#[test]
fn a_rider_takes_over_the_driving_and_gives_it_back() {
    let mut sim = built_in("rink");
    sim.visitor.toggle_view();
    sim.advance(&idle());
    let yaw = heading(cars(&sim)[0].rotation);
    sim.run(&walking(Vec2::NEG_X), 1.0);
    assert!((wrap_angle(heading(cars(&sim)[0].rotation) - yaw) - 1.2).abs() < 0.1);
    let fastest = (0..600).map(|_| {
        let before = cars(&sim)[0];
        sim.advance(&walking(vec2(0.8, 1.0)));
        (cars(&sim)[0].translation - before.translation).dot(forward(&before)) / FRAME
    });
    assert!(fastest.fold(0.0, f32::max) > 2.8);
    sim.run(&idle(), 3.1);
    assert!(matches!(sim.game, Some(crate::sim::Game::Rink(rink)) if !rink.is_driven()));
}

#[test]
fn a_lifted_car_stays_under_the_cursor_and_drives_on_from_where_it_is_dropped() {
    let mut sim = built_in("rink");
    let grabbed = cars(&sim)[2].translation + Vec3::Y * 0.4;
    for left in [false, true] {
        sim.advance(&Input { dt: 0.0, ..cursor_on(&sim, grabbed, left) });
    }
    assert_eq!(sim.visitor.draggers[MOUSE].held(), Some(sim.object("Car 3")));
    sim.run(&cursor_on(&sim, vec3(-4.0, 1.5, -2.0), true), 0.5);
    assert_near(cars(&sim)[2].translation, vec3(-4.0, 1.1, -2.0), 0.45);
    sim.run(&idle(), 0.7);
    let landed = cars(&sim)[2].translation;
    assert!(landed.y == 0.0 && landed.distance(vec3(-4.0, 0.0, -2.0)) < 2.0);
    sim.run(&idle(), 3.0);
    assert!(cars(&sim)[2].translation.distance(landed) > 1.0);
}

#[test]
fn any_model_can_be_the_car_and_gives_its_own_radius() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // Far from its origin; then in millimetres.
    for (size, radius) in [(vec3(1.2, 0.5, 1.6), 1.0), (vec3(1200.0, 500.0, 1600.0), 0.75)] {
        let mut model = Building::empty();
        model.block("Box", [30.0, 5.0, 0.0], (vec3(30.0, 5.0, 0.0) + size).into());
        std::fs::write(&file, model.bytes()).unwrap();
        let mut sim = rink_with(file.path());
        assert_eq!(sim.world.scene.building.warnings.len(), usize::from(radius == 0.75));
        assert!(sim.bounds_of("Car 1").mins.y.abs() < 1e-4);
        let mut furthest = 0.0f32;
        for _ in 0..3600 {
            sim.advance(&idle());
            assert_inside_and_apart(&cars(&sim), radius);
            furthest = cars(&sim).iter().map(|car| car.translation.z.abs()).fold(furthest, f32::max);
        }
        assert!((furthest - (HALF_FLOOR.y - radius)).abs() < 0.01);
    }
}

#[test]
fn the_cars_share_their_meshes_and_differ_in_paint() {
    let sim = built_in("rink");
    let scene = &sim.world.scene;
    let parts = |name| scene.object(sim.object(name)).parts.iter().map(|&part| scene.part(part));
    assert!(parts("Car 1").zip(parts("Car 8")).all(|(a, b)| a.mesh == b.mesh));
    let differing: Vec<_> =
        parts("Car 1").zip(parts("Car 8")).filter(|(a, b)| a.material != b.material).collect();
    let [(a, b)] = differing[..] else { panic!("{} materials differ", differing.len()) };
    assert_ne!(
        scene.building.materials[a.material].base_colour,
        scene.building.materials[b.material].base_colour
    );
}

#[test]
fn in_a_headset_views_change_behind_a_fade_and_the_seat_is_level_slow_and_unshaken() {
    let mut wearer = HeadsetUser::new(built_in("rink"));
    assert_near(wearer.sim.visitor.eye.translation, vec3(0.0, 1.6, 5.8), 1e-4);
    wearer.with(RIGHT, |hand| (hand.aim.rotation, hand.stick) = (glam::Quat::IDENTITY, Some(Vec2::Y)));
    assert_eq!(
        wearer.sim.visitor.teleport_arc().unwrap().landing,
        None,
        "nobody teleports in among the cars"
    );
    wearer.with(RIGHT, |hand| hand.stick = Some(Vec2::ZERO));

    let mut bumps = 0;
    for frame in 0..1800 {
        let before = wearer.sim.visitor.eye;
        wearer.tracking.hands[LEFT].as_mut().unwrap().stick =
            Some(if frame / 300 == 2 { Vec2::ONE } else { Vec2::ZERO });
        wearer.sim.toggle_view_if(frame % 1700 == 0);
        wearer.sim.next_car_if(frame == 400);
        wearer.sim.advance(&Input { headset: Some(wearer.tracking), ..idle() });
        let (sim, eye) = (&wearer.sim, wearer.sim.visitor.eye);
        assert!((eye.rotation * Vec3::Y).y > 0.99999);
        if sim.visitor.comfort_fade().fade < 1.0 {
            assert!(
                (eye.translation.y - before.translation.y).abs() < 1e-5
                    && eye.translation.distance(before.translation) < 0.1
            );
            assert!(
                wrap_angle(heading(eye.rotation) - heading(before.rotation)).abs()
                    < 1.01 * SEAT_TURN_RATE * FRAME
            );
        }
        if (500..1700).contains(&frame) {
            assert_near(eye.translation, cars(sim)[1].translation + Vec3::Y * 1.15, 0.16);
            assert!(sim.visitor.comfort_fade().vignette > 0.9);
        }
        bumps += usize::from(sim.visitor.draggers[LEFT].haptic == Some(Haptic::Bump));
    }
    assert!(bumps > 3);
    assert_near(wearer.sim.visitor.eye.translation, vec3(0.0, 1.6, 5.8), 1e-3);
    assert_near(forward(&wearer.sim.visitor.eye), Vec3::NEG_Z, 1e-3);
}
