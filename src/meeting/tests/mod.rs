//! Whole meetings with no window: real walkthroughs and real QUIC, over a link that can be delayed and cut.

mod crowd;
mod games;
mod guarding;
mod link;
mod sharing;

use std::fs;
use std::path::Path;

use glam::{DVec3, Vec2, Vec3, vec3};
use tempfile::TempDir;

use self::link::SimulatedLink;
use super::*;
use crate::building::Building;
use crate::catalogue::Source;
use crate::import::ImportOptions;
use crate::layout::Layout;
use crate::render_scene::View;
use crate::sim::input::{Input, Mouse};
use crate::sim::{Presence, Tool};
use crate::walkthrough::{Edit, Event, NewPiece, ReviewCommand, Spot, Walkthrough, WalkthroughOptions};

const FRAME: Duration = Duration::from_micros(16_667);

/// Someone's computer.
struct Attendee {
    walkthrough: Walkthrough,
    /// `None` once they have left, or have been killed.
    meeting: Option<Meeting>,
    home: TempDir,
    /// What they do in each frame, and in the next alone.
    input: Input,
    commands: Vec<Command>,
    /// A line for each thing that they have been told.
    told: String,
    /// As their last snapshot had them.
    others: Vec<(String, Presence)>,
    score: Option<[u8; 2]>,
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
        let home = tempfile::tempdir().unwrap();
        let (model, is_flat) = (home.path().join("flat.gltf"), scene == Some("flat"));
        let source = Source::new(
            if is_flat { &model } else { Path::new(scene.unwrap_or("house")) },
            ImportOptions::default(),
        );
        let options = WalkthroughOptions {
            layouts_folder: Some(home.path().join("layouts")),
            at: is_flat.then_some(DVec3::Z * 2.0),
            is_drawn,
            ..WalkthroughOptions::default()
        };
        is_flat.then(|| fs::write(&model, flat().bytes()).unwrap());
        let start = if scene.is_some() { Walkthrough::open } else { Walkthrough::empty };
        let (input, commands, told, others) = Default::default();
        Self {
            walkthrough: start(&source, options).unwrap(),
            meeting: None,
            home,
            input,
            commands,
            told,
            others,
            score: None,
        }
    }

    fn cache(&self) -> PathBuf {
        self.home.path().join("cache")
    }

    /// As the window's loop does it, but that whatever is loading is waited for.
    fn run_frame(&mut self, now: Instant, dt: Duration) {
        self.walkthrough
            .wait_for_refusal(Duration::MAX)
            .and_then(|()| self.walkthrough.enter_loaded())
            .unwrap();
        let alone = || {
            Vec::from_iter(self.walkthrough.is_in_meeting().then(|| MeetingCommand::SetCompany(None).into()))
        };
        let mut commands = self.meeting.as_mut().map_or_else(alone, |meeting| meeting.commands(now));
        commands.append(&mut self.commands);
        let snapshot = self.walkthrough.step(Input { dt: dt.as_secs_f32(), ..self.input.clone() }, &commands);
        let mut lines = Vec::from_iter(snapshot.events.iter().flat_map(|event| match event {
            Event::Notices(lines) => lines.clone(),
            Event::Reply(line) => vec![line.clone()],
            _ => Vec::new(),
        }));
        self.others = snapshot.others.iter().map(|other| (other.name.clone(), other.shown.clone())).collect();
        if let Some(crate::sim::Game::Hockey(hockey)) = snapshot.game {
            self.score = Some(hockey.hockey_match.score);
        }
        if let Some(meeting) = &mut self.meeting {
            meeting.observe(&snapshot, now);
            lines.extend(meeting.take_news().concat().into_iter().chain(meeting.ending().map(Into::into)));
        }
        self.meeting.take_if(|meeting| meeting.ending().is_some());
        lines.iter().filter(|line| !line.is_empty()).for_each(|line| self.told += &format!("{line}\n"));
    }

    /// Without the folder that the host keeps its model in, which a guest is not told.
    fn layout(&self) -> Layout {
        let mut layout = self.walkthrough.layout().clone();
        layout.building.iter_mut().for_each(|record| record.file.clear());
        layout
    }

    /// The middle of a thing that is shown.
    fn at(&self, name: &str) -> Option<Vec3> {
        let world = self.walkthrough.world();
        let object = world.scene.object_named(name)?;
        world.visible_pose(object).map(|_| world.bounds(object).center())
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
        self.meeting.as_mut().unwrap()
    }
}

impl Room {
    /// Everyone has joined, and sees everyone else. `delay` is from one person to another, through the host.
    fn with(scene: &str, guests: usize, delay_ms: u64) -> Self {
        let (mut link, mut host) =
            (SimulatedLink::new(Duration::from_millis(delay_ms) / 2), Attendee::new(Some(scene), false));
        let (quic, host_key) = Quic::for_host().unwrap();
        let (network, address) = link.attach(quic);
        let invitation = Invitation { host_key, secret: new_secret(), addresses: vec![address], relay: None };
        host.meeting =
            Some(Meeting::new(Role::Host(Host::new(invitation, "Host", host.cache()).into()), network));
        let mut room = Self { people: vec![host], link, frame: FRAME };
        (0..guests).for_each(|_| _ = room.add_guest(&room.invitation()));
        room.until(|room| room.people.iter().all(|person| person.others.len() == guests));
        room
    }

    fn invitation(&self) -> Invitation {
        self.people[0].meeting.as_ref().and_then(Meeting::invitation).unwrap().parse().unwrap()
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
        self.people[who].meeting = Some(Meeting::new(Role::Guest(guest.into()), network));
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
        panic!("it never happened: {:#?}", Vec::from_iter(self.people.iter().map(|person| &person.told)));
    }

    fn command(&mut self, who: usize, command: impl Into<Command>) {
        self.people[who].commands.push(command.into());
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
        for (who, guest) in self.people.iter().enumerate().filter(|(_, person)| person.meeting.is_some()) {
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
