//! What people in a meeting see of each other and of each other's work.

use super::*;
use crate::math::Pose;
use crate::sim::input::Tracking;
use crate::tools::finishes::{Brush, BrushLoad, BrushScope, set_brush};
use crate::tools::furniture::edits::{self, Subject};

const ON_CHAIR: Vec3 = vec3(0.0, 0.5, -1.0);

#[test]
fn a_thing_in_hand_moves_live_cannot_be_taken_and_is_undone_by_its_mover_alone() {
    let mut room = Room::with("flat", 2, 150);
    room.act(1, Action::take_up(&SLIDE));
    // Both press at once, and the host hears from the first guest first.
    for left in [false, true] {
        [1, 2].into_iter().for_each(|who| room.people[who].point_at(ON_CHAIR, left));
        room.run(0.001);
    }
    room.run(0.5);
    assert_eq!([1, 2].map(|who| room.people[who].is_holding()), [true, false]);
    room.release(2);

    let (start, began) = (room.people[2].at("Chair").unwrap(), room.link.now());
    room.people[1].point_at(ON_CHAIR + Vec3::X * 0.4, true);
    while room.people[2].at("Chair").unwrap().distance(start) < 0.2 {
        assert!(room.link.now() - began < Duration::from_millis(150 + 100));
        room.run(0.001);
    }
    room.run(0.3);
    room.click(0, ON_CHAIR + Vec3::X * 0.4);
    room.act(0, edits::hide(Subject::Selected));
    assert!(room.people[0].told().contains("Someone else has that in hand"), "{}", room.people[0].told());
    assert!(room.people[0].layout().shown().moves.is_empty());

    room.release(1);
    room.act(2, adding::add(NewPiece::Library("Armchair".into()), Spot::Ahead));
    for _ in 0..60 {
        room.run(0.001);
        assert!((room.people[2].at("Chair").unwrap().x - 0.4).abs() < 0.02, "it never jumps back");
    }
    room.assert_all_agree();
    room.act(1, undo::undo());
    room.act(0, undo::undo());
    room.run(0.5);
    assert_eq!((room.people[2].at("Chair"), room.people[0].at("Armchair").is_some()), (Some(start), true));
    room.assert_all_agree();
}

#[test]
fn two_who_comment_on_a_note_at_once_are_both_heard() {
    let mut room = Room::with("flat", 2, 150);
    room.act(1, Action::take_up(&notes::PIN));
    room.click(1, ON_CHAIR);
    room.run(0.5);
    let seen = &room.people[0].layout().notes[0].clone();
    let title = crate::ui::widgets::Typed { over: seen.title.clone(), text: "Too low".into() };
    let actions = [
        notes::edits::set_field(seen, crate::layout::NoteField::Title, title),
        notes::edits::comment(seen, "Yes".into()),
        notes::edits::comment(seen, "No".into()),
    ];
    room.people.iter_mut().zip(actions).for_each(|(person, action)| person.workbench.queue(action));
    room.run(0.5);
    room.act(0, undo::undo());
    room.run(0.5);
    let note = room.people[2].layout().notes[0].clone();
    assert_eq!((&*note.title, note.comments.len()), ("Note 1", 2));
    room.assert_all_agree();
}

#[test]
fn the_hosts_files_come_once_and_a_guest_who_is_left_alone_saves_them_all() {
    let mut room = Room::with("flat", 1, 20);
    let (folder, mut lamp) = (room.people[0].home.path(""), Building::empty());
    lamp.cube("Shade", [0.0, 0.2, 0.0], 0.4);
    // Its buffers are files beside it.
    let mut json: serde_json::Value = serde_json::from_slice(&lamp.bytes()).unwrap();
    for (i, buffer) in json["buffers"].as_array_mut().unwrap().iter_mut().enumerate() {
        let data = buffer["uri"].as_str().unwrap().split_once("base64,").unwrap().1;
        fs::write(
            folder.join(format!("{i}.bin")),
            base64::Engine::decode(&base64::prelude::BASE64_STANDARD, data).unwrap(),
        )
        .unwrap();
        buffer["uri"] = format!("{i}.bin").into();
    }
    fs::write(folder.join("Lamp.gltf"), json.to_string()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    image::RgbImage::from_fn(400, 400, |_, _| [random.u8(..), random.u8(..), 0].into())
        .save(folder.join("paper.png"))
        .unwrap();
    room.act(0, adding::add(NewPiece::File(folder.join("Lamp.gltf")), Spot::Ahead));
    let brush =
        Brush { load: BrushLoad::Picture(folder.join("paper.png"), 1.0), scope: BrushScope::Material };
    room.act(0, set_brush(brush));
    room.click(0, vec3(1.0, 1.5, -4.0));
    let is_complete =
        |person: &Attendee| person.at("Lamp").is_some() && person.walkthrough.world().scene.is_refinished();
    room.until(|room| is_complete(&room.people[1]));
    assert!(room.link.nodes[1].bytes_received > 300_000);

    room.join(1, &room.invitation());
    room.until(|room| {
        room.people[1].others.iter().any(|(name, _)| name == "Host")
            && room.link.nodes[2].bytes_received > 20_000
    });
    assert!(is_complete(&room.people[1]) && room.link.nodes[2].bytes_received < 60_000);

    room.link.nodes[0].quic.lock().unwrap().leave(room.link.now());
    room.until(|room| room.people[1].attended().is_none());
    assert!(room.people[1].told().contains("the host has ended the meeting"));
    room.people.swap_remove(0);
    room.act(0, adding::add(NewPiece::Library("Armchair".into()), Spot::Ahead));
    let guest = &mut room.people[0];
    guest.workbench.ask_to_quit();
    assert!(!guest.has_quit());
    guest.click_on("Save a copy and quit");
    assert!(guest.has_quit());
    let model = guest.saved_documents().into_iter().find(|path| path.ends_with("flat.gltf")).unwrap();
    fs::remove_dir_all(guest.cache()).unwrap();
    room.act(0, scenes::open_file(model.clone()));
    room.run(0.1);
    let guest = &room.people[0];
    assert_eq!(guest.walkthrough.source().unwrap().path(), Some(&*model));
    assert!(is_complete(guest) && guest.at("Armchair").is_some(), "{}", guest.told());
}

#[test]
fn a_guest_who_is_cut_off_lets_go_comes_back_and_loses_nothing() {
    let mut room = Room::with("flat", 1, 50);
    room.press(1, ON_CHAIR);
    room.people[1].point_at(ON_CHAIR + Vec3::Y, true);
    room.run(0.5);
    assert!(room.people[0].at("Chair").unwrap().y > 0.8);
    room.link.nodes[1].is_cut = true;
    room.run(8.0);
    assert!(room.people[1].meeting().is_cut_off() && !room.people[1].is_holding());
    assert!(room.people[0].others.is_empty() && room.people[0].at("Chair").unwrap().y < 0.3);

    room.people[0].meeting().act(MeetingAction::WithdrawInvitation);
    room.act(0, views::keep());
    room.act(1, adding::add(NewPiece::Library("Armchair".into()), Spot::Ahead));
    room.link.nodes[1].is_cut = false;
    room.until(|room| room.people[0].at("Armchair").is_some());
    room.run(0.5);
    assert_eq!(room.people[1].layout().viewpoints.len(), 1);
    room.assert_all_agree();
}

#[test]
fn people_go_to_each_other_follow_and_gather_and_a_headset_is_asked_first() {
    let mut room = Room::with("flat", 2, 20);
    let feet = |room: &Room, who: usize| room.people[who].walkthrough.visitor().feet();
    assert!([(0, 1), (0, 2), (1, 2)].iter().all(|&(a, b)| feet(&room, a).distance(feet(&room, b)) > 0.5));
    room.people[2].input.headset =
        Some(Tracking { head: Some(Pose::from_translation(Vec3::Y * 1.6)), ..Tracking::default() });
    room.people[1].walkthrough.meeting.followed = Some(HOST);
    room.people[0].input.walk = Vec2::new(-0.5, 1.0);
    room.run(2.0);
    room.people[0].input.walk = Vec2::ZERO;
    room.run(1.0);
    let eye = |who: usize| room.people[who].walkthrough.visitor().eye.translation;
    assert!(eye(0).distance(eye(1)) < 0.01 && eye(0).z < 0.5, "{} {}", eye(0), eye(1));
    assert!(room.people[2].others[0].1.feet.distance(feet(&room, 0)) < 0.01);

    let before = feet(&room, 2);
    room.people[0].meeting().act(MeetingAction::Gather);
    room.run(1.0);
    assert!((0.5..2.1).contains(&feet(&room, 1).distance(feet(&room, 0))));
    assert_eq!((feet(&room, 2), &*room.people[2].meeting().gatherer().unwrap().name), (before, "Host"));
    room.people[2].meeting().act(MeetingAction::AnswerGathering(true));
    room.run(0.001);
    assert!(room.people[2].walkthrough.visitor().comfort_fade().fade > 0.8);
    assert!(feet(&room, 2) != before && feet(&room, 2).distance(feet(&room, 0)) < 2.1);
}

#[test]
fn guests_go_where_the_host_goes_and_not_by_themselves() {
    let mut room = Room::with("flat", 1, 20);
    room.act(1, scenes::open(Source::new(Path::new("hockey"), ImportOptions::default())));
    assert!(room.people[1].told().contains("The host chooses the scene"));
    room.act(0, scenes::open(Source::new(Path::new("hockey"), ImportOptions::default())));
    room.until(|room| room.people[1].at("Puck").is_some() && room.people[1].others.len() == 1);
    assert_eq!(room.people[1].at("Chair"), None);
}
