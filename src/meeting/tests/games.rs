//! Air hockey and bumper cars between computers.

use super::*;

#[test]
fn two_play_hockey_each_from_their_own_near_end_while_a_third_watches() {
    let mut room = Room::with("hockey", 2, 60);
    let at = |room: &Room, who: usize, name| room.people[who].at(name).unwrap();
    // Each keeps their mallet out of the goal's mouth, and strikes in turn until the puck is in the other's.
    for who in [0, 1] {
        let mallet = at(&room, who, "Near mallet");
        room.press(who, mallet);
        room.people[who].point_at(mallet.with_x(0.4), true);
    }
    room.run(0.5);
    assert!(
        (at(&room, 0, "Far mallet").x + 0.4).abs() < 0.05
            && (at(&room, 1, "Far mallet").x + 0.4).abs() < 0.05
    );
    assert!(at(&room, 2, "Near mallet").distance(at(&room, 0, "Near mallet")) < 0.005);
    assert!(room.people[0].others[0].1.feet.z < -1.0 && room.people[1].others[0].1.feet.z < -1.0);

    for (who, score) in [(0, [1, 0]), (1, [1, 1])] {
        let (puck, rest) = (at(&room, who, "Puck"), at(&room, who, "Near mallet"));
        assert!(puck.z > 0.3 && puck.x.abs() < 0.001, "{puck}");
        // The pointer holds the mallet by its top, so it is steered by where it is.
        let mut aim = rest.with_x(0.4).with_z(0.65);
        for _ in 0..8 {
            aim += (vec3(0.0, rest.y, 0.65) - at(&room, who, "Near mallet")).with_y(0.0);
            room.people[who].point_at(aim, true);
            room.run(0.05);
        }
        for step in 1..=10 {
            room.people[who].point_at(aim - Vec3::Z * 0.025 * step as f32, true);
            room.run(0.001);
        }
        room.people[who].point_at(aim + Vec3::X * 0.4, true);
        room.run(3.0);
        assert_eq!(
            [0, 1, 2].map(|who| room.people[who].score.unwrap()),
            [score, [score[1], score[0]], score]
        );
    }
}

#[test]
fn each_drives_a_car_of_their_own_and_all_see_the_same_rink() {
    let mut room = Room::with("rink", 2, 60);
    (0..3).for_each(|who| room.act(who, walking::toggle_view()));
    room.people[1].input.walk = Vec2::NEG_Y;
    room.run(1.5);
    let cars = Vec::from_iter(room.people[0].others.iter().map(|(_, other)| other.car.unwrap()));
    assert_eq!((cars, room.people[1].others[0].1.car), (vec![1, 2], Some(0)));
    let (mut apart, mut backwards) = (Vec::new(), 0);
    for _ in 0..120 {
        let before = room.people[0].at("Car 2").unwrap();
        room.run(0.03);
        let world = room.people[0].walkthrough.world();
        let ahead = crate::math::forward(&world.pose(world.scene.object_named("Car 2").unwrap()));
        backwards += usize::from((room.people[0].at("Car 2").unwrap() - before).dot(ahead) < 0.0);
        for name in (1..=8).map(|car| format!("Car {car}")) {
            apart.extend(
                [1, 2].map(|who| {
                    room.people[who].at(&name).unwrap().distance(room.people[0].at(&name).unwrap())
                }),
            );
        }
    }
    apart.sort_by(f32::total_cmp);
    assert!(
        backwards > 70 && apart[apart.len() / 2] < 0.2 && apart[apart.len() - 1] < 0.8,
        "{backwards} {:?}",
        apart.last()
    );
}
