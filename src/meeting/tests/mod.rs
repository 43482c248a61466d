//! Whole meetings with no window: real walkthroughs and real QUIC, over a link that can be delayed and cut.

mod crowd;
mod games;
mod guarding;
mod keeping_text;
mod link;
mod sharing;

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use glam::{Vec2, Vec3, vec3};

use self::link::SimulatedLink;
use super::*;
use crate::building::Building;
use crate::catalogue::Source;
use crate::import::ImportOptions;
use crate::layout::Layout;
use crate::render_scene::View;
use crate::sim::Presence;
use crate::sim::input::{Input, Mouse};
use crate::tools::furniture::SLIDE;
use crate::tools::furniture::adding::{self, NewPiece, Spot};
use crate::tools::meeting::Meetings;
use crate::tools::tests::{Computer, Desk};
use crate::tools::{layouts, notes, scenes, undo, views, walking};
use crate::ui::Action;

const FRAME: Duration = Duration::from_micros(16_667);

/// Someone's computer.
struct Attendee {
    desk: Desk,
    home: Computer,
    /// What they do in each frame.
    input: Input,
    /// These two are as their last frame had them.
    others: Vec<(String, Presence)>,
    score: Option<[u8; 2]>,
}

impl Deref for Attendee {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl DerefMut for Attendee {
    fn deref_mut(&mut self) -> &mut Desk {
        &mut self.desk
    }
}

/// The host comes first.
struct Room {
    people: Vec<Attendee>,
    link: SimulatedLink,
    frame: Duration,
}

/// A room with a chair and a table before the visitor, who stands at z = 2 and faces -Z.
fn flat() -> Building {
    let mut building = Building::room(4.0);
    building.table("Table", [2.0, 0.0, -2.0], 0.5, 0.75);
    building.cube("Chair", [0.0, 0.25, -1.0], 0.5);
    building.cube("Stool", [-2.0, 0.2, -2.0], 0.4);
    building
}

impl Attendee {
    /// With a scene, a host's, which is a built-in one or the flat.
    fn new(scene: Option<&str>, is_drawn: bool) -> Self {
        let (home, is_flat) = (Computer::with(&flat()), scene == Some("flat"));
        let built_in = Source::new(Path::new(scene.unwrap_or("house")), ImportOptions::default());
        let (source, mut options) =
            (if is_flat { home.source(Computer::MODEL) } else { built_in }, home.options());
        (options.at, options.opening.is_drawn) = (options.at.filter(|_| is_flat), is_drawn);
        let start = if scene.is_some() { Walkthrough::open } else { Walkthrough::empty };
        let desk = Desk::with(start(&source, options).unwrap());
        Self { desk, home, input: Input::default(), others: Vec::new(), score: None }
    }

    fn cache(&self) -> PathBuf {
        self.home.path("cache")
    }

    fn run_frame(&mut self, now: Instant, dt: Duration) {
        self.desk.step_at(&Input { dt: dt.as_secs_f32(), ..self.input.clone() }, &[], now);
        let snapshot = self.desk.walkthrough.snapshot();
        self.others = snapshot.others.iter().map(|other| (other.name.clone(), other.shown.clone())).collect();
        if let Some(crate::sim::Game::Hockey(hockey)) = snapshot.game {
            self.score = Some(hockey.hockey_match.score);
        }
    }

    fn attend(&mut self, meeting: Meeting) {
        self.workbench.tools.get_mut::<Meetings>().meeting = Some(meeting);
    }

    /// This is `None` once they have left, or have been sent away.
    fn attended(&self) -> Option<&Meeting> {
        self.workbench.tools.get::<Meetings>().meeting.as_ref()
    }

    /// Without the folder that the host keeps its model in, which a guest is not told.
    fn layout(&self) -> Layout {
        let mut layout = self.desk.layout().clone();
        layout.saved_in = None;
        layout.building.iter_mut().for_each(|record| record.file.clear());
        layout
    }

    /// With a free cursor.
    fn point_at(&mut self, point: Vec3, left: bool) {
        let seen = self.walkthrough.visitor().eye.inverse_transform_point(point);
        let cursor = Some(seen.truncate() / -seen.z / (View::FOV_Y / 2.0).tan());
        self.input.mouse = Some(Mouse { cursor, left, ..Mouse::default() });
    }

    fn is_holding(&self) -> bool {
        self.walkthrough.visitor().is_holding()
    }

    fn meeting(&mut self) -> &mut Meeting {
        self.workbench.tools.get_mut::<Meetings>().meeting.as_mut().unwrap()
    }
}

impl Room {
    /// Everyone has joined, and sees everyone else. `delay` is from one person to another, through the host.
    fn with(scene: &str, guests: usize, delay_ms: u64) -> Self {
        let link = SimulatedLink::new(Duration::from_millis(delay_ms) / 2);
        let mut room = Self { people: vec![Attendee::new(Some(scene), false)], link, frame: FRAME };
        room.host();
        (0..guests).for_each(|_| _ = room.add_guest(&room.invitation()));
        room.until(|room| room.people.iter().all(|person| person.others.len() == guests));
        room
    }

    fn host(&mut self) {
        let ((quic, host_key), host) = (Quic::for_host().unwrap(), &mut self.people[0]);
        let (network, address) = self.link.attach(quic);
        let invitation = Invitation { host_key, secret: new_secret(), addresses: vec![address], relay: None };
        let role = Role::Host(Host::new(invitation, "Host", host.cache()).into());
        host.attend(Meeting::new(role, network));
    }

    fn invitation(&self) -> Invitation {
        self.people[0].attended().and_then(Meeting::invitation).unwrap().parse().unwrap()
    }

    fn add_guest(&mut self, invitation: &Invitation) -> usize {
        self.people.push(Attendee::new(None, false));
        self.join(self.people.len() - 1, invitation);
        self.people.len() - 1
    }

    fn join(&mut self, who: usize, invitation: &Invitation) {
        let (network, _) =
            self.link.attach(Quic::for_guest(invitation.host_key, invitation.addresses.clone()).unwrap());
        let guest =
            Guest::new(invitation, &format!("Guest {who}"), &self.people[who].cache(), self.link.now());
        self.people[who].attend(Meeting::new(Role::Guest(guest.into()), network));
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / self.frame.as_secs_f32()).ceil() as usize {
            self.people.iter_mut().for_each(|person| person.run_frame(self.link.now(), self.frame));
            self.link.advance(self.frame);
        }
    }

    /// Other threads keep real time, so it sleeps a little. The limit only ends a test that has failed.
    #[track_caller]
    fn until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        for _ in 0..12_000 {
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
            self.run(0.001);
        }
        panic!("it never happened: {:#?}", Vec::from_iter(self.people.iter().map(|person| person.told())));
    }

    fn act(&mut self, who: usize, action: Action) {
        self.people[who].workbench.queue(action);
        self.run(0.001);
    }

    fn press(&mut self, who: usize, point: Vec3) {
        for left in [false, true] {
            self.people[who].point_at(point, left);
            self.run(0.001);
        }
    }

    fn release(&mut self, who: usize) {
        self.people[who].input.mouse = Some(Mouse::default());
        self.run(0.001);
    }

    fn click(&mut self, who: usize, point: Vec3) {
        self.press(who, point);
        self.release(who);
    }

    /// Those who are still in the meeting have the host's layout, with everything where the host has it.
    #[track_caller]
    fn assert_all_agree(&self) {
        let (host, places) = (&self.people[0], |person: &Attendee| {
            let world = person.walkthrough.world();
            let shown = world
                .scene
                .objects()
                .enumerate()
                .filter_map(|(i, object)| Some((object.id.0.clone(), world.visible_pose(i)?)));
            std::collections::BTreeMap::from_iter(shown)
        });
        for (who, guest) in self.people.iter().enumerate().filter(|(_, person)| person.attended().is_some()) {
            assert_eq!(guest.layout(), host.layout(), "guest {who}");
            let (theirs, hosts) = (places(guest), places(host));
            assert!(theirs.keys().eq(hosts.keys()), "guest {who}");
            assert!(
                theirs
                    .values()
                    .zip(hosts.values())
                    .all(|(a, b)| a.translation.distance(b.translation) < 0.001),
                "guest {who}"
            );
        }
    }
}
