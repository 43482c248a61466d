use glam::{Vec3Swizzles, vec2};

use super::*;
use crate::math::on_ground;
use crate::sim::hockey::hockey_match::{HockeyMatch, Phase};
use crate::sim::hockey::opponent::{Opponent, Skill};
use crate::sim::hockey::table::{
    CONTACT_DISTANCE, FAR, GOAL_HALF_WIDTH, HALF_SIZE, HockeyTable, NEAR, PUCK_RADIUS, in_own_half,
};
use crate::sim::{Haptic, MOUSE, STEP_S, SoundKind};

/// Places in the corners, where a mallet is out of the way.
const NEAR_PARKED: Vec2 = vec2(-0.42, 0.72);
const FAR_PARKED: Vec2 = vec2(-0.42, -0.72);
const CASUAL: Skill =
    Skill { reaction_s: 0.3, guard_speed: 0.9, strike_speed: 1.2, aim_error: 0.4, bank_shot_share: 0.2 };
const PRACTISED: Skill =
    Skill { reaction_s: 0.17, guard_speed: 1.6, strike_speed: 2.6, aim_error: 0.1, bank_shot_share: 0.7 };

#[track_caller]
fn assert_on_the_table_and_apart(HockeyTable { puck, mallets, .. }: &HockeyTable) {
    let (at, post) = (puck.abs(), vec2(GOAL_HALF_WIDTH, HALF_SIZE.y));
    let is_between_rails = at.cmple(HALF_SIZE - PUCK_RADIUS + 1e-4).all();
    let is_in_a_goal = at.x < GOAL_HALF_WIDTH
        && at.y < 0.9001
        && at.distance(vec2(post.x, at.y.max(post.y))) > PUCK_RADIUS - 1e-4;
    assert!(is_between_rails || is_in_a_goal, "{puck}");
    for (player, &mallet) in mallets.iter().enumerate() {
        assert!(
            mallet.distance(*puck) > CONTACT_DISTANCE - 1e-4
                && mallet.distance(in_own_half(player, mallet)) < 1e-4,
            "{puck} {mallet}"
        );
    }
}

fn as_drawn(sim: &Sim) -> HockeyTable {
    let [puck, near, far] =
        ["Puck", "Near mallet", "Far mallet"].map(|name| sim.pose_of(name).translation.xz());
    HockeyTable { puck, velocity: Vec2::ZERO, mallets: [near, far] }
}

/// The cursor, as it is when it holds the mallet by the top of its handle and puts it at a place.
fn cursor_at(sim: &Sim, place: Vec2, left: bool) -> Input {
    let seen = sim.visitor.eye.inverse_transform_point(on_ground(place).with_y(0.95));
    let cursor = Some(seen.xy() / -seen.z / (crate::render_scene::View::FOV_Y / 2.0).tan());
    Input { mouse: Some(Mouse { cursor, left, ..Mouse::default() }), ..idle() }
}

fn holding_the_mallet() -> Sim {
    let mut sim = built_in("hockey");
    for left in [false, true] {
        sim.advance(&Input { dt: 0.002, ..cursor_at(&sim, vec2(0.0, 0.65), left) });
    }
    assert_eq!(sim.visitor.draggers[MOUSE].held(), Some(sim.object("Near mallet")));
    sim
}

/// Games won by each side when a scripted player takes the near end.
fn play(skill: Skill, minutes: u32) -> [u32; 2] {
    let (mut game, mut player) = (HockeyMatch::new(7), Opponent::new(NEAR, skill, 8));
    let (mut won, mut since_goal_s, mut still_s) = ([0; 2], 0.0, 0.0);
    for _ in 0..minutes * 60 * 120 {
        let mallet = player.step(&game.table, game.phase == Phase::Playing);
        let scorer = game.step(mallet, None, |_| {});
        assert_on_the_table_and_apart(&game.table);
        since_goal_s = if scorer.is_some() { 0.0 } else { since_goal_s + STEP_S };
        still_s = if game.table.velocity.length() < 0.05 { still_s + STEP_S } else { 0.0 };
        assert!(since_goal_s < 300.0 && still_s < 8.0, "stuck: {:?}", game.table);
        if let Some(winner) = scorer.and(game.winner()) {
            assert_eq!(game.score[winner], 7);
            won[winner] += 1;
        }
    }
    won
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_mallet_reflects_the_pucks_relative_velocity_along_the_contact(
        angle in -3.2f32..3.2, velocity in within(3.0), stroke in within(3.0), is_still: bool,
    ) {
        let (normal, velocity, stroke) = (Vec2::from_angle(angle), velocity.xz(), if is_still { Vec2::ZERO } else { stroke.xz() });
        let mallet = vec2(0.0, 0.4);
        let mut table = HockeyTable { puck: mallet + normal * CONTACT_DISTANCE, velocity, mallets: [mallet, FAR_PARKED] };
        table.advance([mallet + stroke * STEP_S, FAR_PARKED], STEP_S, |_| {});
        let expected = velocity + 2.0 * normal * (stroke - velocity).dot(normal).max(0.0);
        prop_assert!(table.velocity.abs_diff_eq(expected * 0.99f32.sqrt(), 2e-3), "{} {expected}", table.velocity);
    }

    #[test]
    fn strokes_at_20_metres_a_second_pass_through_nothing(goals in prop::collection::vec([within(1.0), within(1.0)], 12), at_puck: bool) {
        let mut table = HockeyTable { puck: vec2(0.1, 0.4), velocity: Vec2::ZERO, mallets: [NEAR_PARKED, FAR_PARKED] };
        for goals in goals {
            for _ in 0..20 {
                let goal = |i: usize| in_own_half(i, if at_puck { table.puck + goals[i].xz() * 0.1 } else { goals[i].xz() });
                table.advance([NEAR, FAR].map(|i| table.mallets[i].move_towards(goal(i), 20.0 * STEP_S)), STEP_S, |_| {});
                assert_on_the_table_and_apart(&table);
            }
        }
    }

    #[test]
    fn a_puck_pinched_against_a_rail_or_into_a_corner_stays_on_the_table(z in 0.3f32..0.74, skew in -0.05f32..0.05, speed in 0.1f32..20.0) {
        let puck = vec2(HALF_SIZE.x - PUCK_RADIUS, z);
        let way = if z > 0.7 { Vec2::ONE.normalize() } else { Vec2::X };
        let mut table = HockeyTable { puck, velocity: Vec2::ZERO, mallets: [puck - way * 0.2 + way.perp() * skew, FAR_PARKED] };
        table.mallets[NEAR] = in_own_half(NEAR, table.mallets[NEAR]);
        for _ in 0..120 {
            table.advance([in_own_half(NEAR, table.mallets[NEAR] + way * speed * STEP_S), FAR_PARKED], STEP_S, |_| {});
            assert_on_the_table_and_apart(&table);
        }
    }
}

#[test]
fn the_puck_bounces_off_a_rail_and_slows_by_1_percent_every_60th_of_a_second() {
    let mut table =
        HockeyTable { puck: vec2(0.2, 0.0), velocity: vec2(0.8, 0.1), mallets: [NEAR_PARKED, FAR_PARKED] };
    (0..120).for_each(|_| table.advance([NEAR_PARKED, FAR_PARKED], STEP_S, |_| {}));
    assert!(table.velocity.abs_diff_eq(vec2(-0.8, 0.1) * 0.99f32.powi(60), 1e-4));
}

#[test]
fn a_20_metre_strike_hands_on_its_speed() {
    let mut table =
        HockeyTable { puck: vec2(0.0, 0.4), velocity: Vec2::ZERO, mallets: [vec2(0.0, 0.7), FAR_PARKED] };
    table.advance([vec2(0.0, 0.7 - 20.0 * STEP_S), FAR_PARKED], STEP_S, |_| {});
    assert!(table.velocity.abs_diff_eq(vec2(0.0, -39.8), 0.1), "{}", table.velocity);
}

#[test]
fn an_hour_of_play_has_nothing_escaping_overlapping_or_stuck_and_the_opponent_is_hard_but_beatable() {
    let ([casual_wins, casual_losses], [practised_wins, practised_losses]) =
        (play(CASUAL, 60), play(PRACTISED, 60));
    println!(
        "games won and lost: casual {casual_wins}:{casual_losses}, practised {practised_wins}:{practised_losses}"
    );
    assert!(casual_losses > 3 * casual_wins && casual_losses > 10);
    assert!(practised_wins > practised_losses && practised_losses > 0);
}

#[test]
fn a_game_starts_at_rest_goes_to_seven_and_starts_again() {
    let mut game = HockeyMatch::new(1);
    for goal in 1..=7 {
        let served_to = if goal == 1 { 0.4 } else { -0.4 };
        assert_eq!(
            (game.table.puck, game.table.velocity, game.winner()),
            (vec2(0.0, served_to), Vec2::ZERO, None)
        );
        (game.table.puck, game.table.velocity) = (vec2(0.0, -0.79), Vec2::NEG_Y * 3.0);
        assert_eq!((game.step(vec2(0.0, 0.65), None, |_| {}), game.score), (Some(NEAR), [goal, 0]));
        while game.phase != Phase::Playing {
            assert_eq!(game.step(vec2(0.0, 0.65), None, |_| {}), None);
        }
    }
    assert_eq!((game.score, game.table.puck, game.table.velocity), ([0, 0], vec2(0.0, 0.4), Vec2::ZERO));
}

#[test]
fn the_pieces_have_their_sizes_and_only_the_near_mallet_can_be_picked() {
    let mut sim = built_in("hockey");
    sim.run(&idle(), 5.0);
    assert_near(sim.pose_of("Puck").translation, vec3(0.0, 0.8, 0.4), 1e-6);
    for (name, size) in [
        ("Puck", vec3(0.12, 0.02, 0.12)),
        ("Near mallet", vec3(0.16, 0.15, 0.16)),
        ("Far mallet", vec3(0.16, 0.15, 0.16)),
    ] {
        assert_near(sim.bounds_of(name).extents(), size, 1e-3);
        let mut wearer = HeadsetUser::new(built_in("hockey"));
        wearer.point(vec3(0.3, 1.4, 1.0), wearer.sim.bounds_of(name).center());
        wearer.with(RIGHT, |hand| hand.trigger = true);
        assert_eq!(wearer.held(RIGHT), (name == "Near mallet").then_some(name));
    }
}

#[test]
fn the_cursor_drags_the_mallet_on_the_table_within_its_half_with_no_lag() {
    let mut sim = holding_the_mallet();
    for (to, expected) in [
        (vec2(0.2, 0.6), vec2(0.2, 0.6)),
        (vec2(3.0, 0.5), vec2(0.42, 0.5)),
        (vec2(0.3, -0.6), vec2(0.3, 0.08)),
    ] {
        sim.advance(&Input { dt: 0.027, ..cursor_at(&sim, to, true) });
        assert_near(sim.pose_of("Near mallet").translation, on_ground(expected).with_y(0.8), 0.005);
    }
}

#[test]
fn a_stroke_gives_the_same_rally_at_20_and_144_frames_a_second() {
    let rallies = [20.0, 144.0].map(|rate| {
        let mut sim = holding_the_mallet();
        let (mut seen, mut strikes) = (Vec::new(), 0);
        for frame in 1..=(2.0 * rate) as usize {
            let along = (frame as f32 / rate / 0.25).min(1.0);
            sim.advance(&Input {
                dt: 1.0 / rate,
                ..cursor_at(&sim, vec2(0.0, 0.65).lerp(vec2(0.04, 0.35), along), true)
            });
            assert_on_the_table_and_apart(&as_drawn(&sim));
            strikes += sim.sounds.iter().filter(|sound| sound.kind == SoundKind::Strike).count();
            seen.extend((frame % (rate as usize / 4) == 0).then(|| as_drawn(&sim)));
        }
        assert!(strikes > 0);
        seen
    });
    for (slow, fast) in rallies[0].iter().zip(&rallies[1]) {
        assert!(
            slow.puck.distance(fast.puck) < 0.005 && slow.mallets[FAR].distance(fast.mallets[FAR]) < 0.005,
            "{slow:?} {fast:?}"
        );
    }
}

#[test]
fn a_hand_holds_the_mallet_on_the_table_and_feels_the_strike() {
    let mut wearer = HeadsetUser::new(built_in("hockey"));
    wearer.place(RIGHT, Pose::translation(0.0, 0.96, 0.65));
    wearer.with(RIGHT, |hand| hand.grip = true);
    let felt = (1..=10).map(|i| {
        wearer.place(RIGHT, Pose::translation(0.0, 0.96 + 0.01 * i as f32, 0.65 - 0.02 * i as f32));
        wearer.sim.visitor.draggers[RIGHT].haptic
    });
    assert_eq!(felt.flatten().collect::<Vec<_>>(), [Haptic::Bump]);
    assert_near(wearer.sim.pose_of("Near mallet").translation, vec3(0.0, 0.8, 0.45), 1e-4);
    assert!(wearer.sim.pose_of("Puck").translation.z < 0.3);
}
