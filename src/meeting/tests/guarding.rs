//! Nobody gets in uninvited, and no peer gets further than the meeting's own files.

use std::net::UdpSocket;

use bytes::Bytes;
use proptest::prelude::*;

use super::link::SimulatedSocket;
use super::*;
use crate::layout::tests::seeded;
use crate::layout::{Addition, AdditionSource, Note, Operation, Placement};
use crate::meeting::network::{Arrival, Download};
use crate::meeting::presence::PresenceUpdate;
use crate::meeting::protocol::{DisconnectReason, Manifest, SharedFile, SharedModel, hash_of};
use crate::model::ElementId;
use crate::walkthrough::MeetingView;

/// A peer that says whatever a test tells it to.
struct Scripted {
    socket: SimulatedSocket,
    peer: PeerId,
}

impl Scripted {
    fn connect(room: &mut Room) -> Self {
        let invitation = room.invitation();
        let (mut socket, _) =
            room.link.attach(Quic::for_guest(invitation.host_key, invitation.addresses).unwrap());
        socket.send(vec![Request::Dial]);
        room.run(0.3);
        let [Arrival::Connected(peer)] = socket.receive()[..] else { panic!("it did not connect") };
        Self { socket, peer }
    }

    fn admitted(room: &mut Room) -> Self {
        let mut guest = Self::connect(room);
        guest.say(room, [hello(room).encode()]);
        guest
    }

    /// Returns the messages that come back, and why the host hung up, if it did.
    fn say(
        &mut self,
        room: &mut Room,
        messages: impl IntoIterator<Item = Bytes>,
    ) -> (Vec<Message>, Option<DisconnectReason>) {
        self.socket.send(messages.into_iter().map(|bytes| Request::Message(self.peer, bytes)).collect());
        room.run(1.5);
        let (mut heard, mut reason) = (Vec::new(), None);
        for arrival in self.socket.receive() {
            match arrival {
                Arrival::Message(_, message) => heard.push(*message),
                Arrival::Closed(_, why) => reason = Some(why),
                _ => {}
            }
        }
        (heard, reason)
    }
}

fn hello(room: &Room) -> Message {
    Message::Hello {
        secret: room.invitation().secret,
        identity: new_secret(),
        name: "\u{1b}[2J\n".repeat(40),
    }
}

/// The operations of one change to an empty layout.
fn operations_of(change: impl FnOnce(&mut Layout)) -> Vec<Operation> {
    let mut changed = Layout::default();
    change(&mut changed);
    Layout::default().operations_to(&changed)
}

fn adding(file: &Path) -> Operation {
    let from = AdditionSource::File(file.to_string_lossy().into_owned());
    let addition = Addition {
        id: ElementId("added-1".into()),
        name: "Secret".into(),
        from,
        to: Placement::default(),
        size: None,
        style: None,
        staged: false,
    };
    operations_of(|layout| layout.shown_mut().additions.put(addition)).remove(0)
}

#[test]
fn a_wrong_invitation_or_version_is_refused_by_name_and_gets_nothing() {
    let mut room = Room::with("flat", 0, 20);
    let right = room.invitation();
    let refusal = |room: &mut Room, invitation: &Invitation| {
        let who = room.add_guest(invitation);
        room.until(|room| room.people[who].attended().is_none());
        assert!(!room.people[who].cache().exists() && room.link.nodes.last().unwrap().bytes_received < 6000);
        room.people[who].told().to_owned()
    };
    assert!(
        refusal(&mut room, &Invitation { secret: new_secret(), ..right.clone() })
            .contains("refused the invitation")
    );
    assert!(
        refusal(&mut room, &Invitation { host_key: [7; 32], ..right.clone() })
            .contains("not the one that made")
    );

    let newer = [&[protocol::VERSION + 1][..], &hello(&room).encode()[1..]].concat();
    assert_eq!(
        Scripted::connect(&mut room).say(&mut room, [newer.into()]),
        (vec![], Some(DisconnectReason::OtherVersion))
    );
    let fetch = Message::Fetch(hash_of(&flat().bytes())).encode();
    assert_eq!(
        Scripted::connect(&mut room).say(&mut room, [fetch]),
        (vec![], Some(DisconnectReason::NotInvited))
    );

    let guest = room.add_guest(&right);
    room.until(|room| room.people[0].others.len() == 1);
    room.people[0].meeting().act(MeetingAction::Remove(1));
    room.until(|room| room.people[guest].attended().is_none());
    assert!(
        room.people[guest].told().contains("removed you") && refusal(&mut room, &right).contains("withdrawn")
    );
    let renewed = room.invitation();
    room.people[0].meeting().act(MeetingAction::WithdrawInvitation);
    assert!(refusal(&mut room, &renewed).contains("withdrawn"));

    let text = right.to_string();
    assert_eq!(
        format!("Join: \"{}\r\n  {}\".", &text[..50], &text[50..]).parse::<Invitation>().unwrap(),
        right
    );
    for damaged in [text[..text.len() - 3].to_owned(), text.replacen(":A", ":B", 1), "roomwalk:".into()] {
        assert!(damaged.parse::<Invitation>().unwrap_err().to_string().contains("wrong, or cut short"));
    }
}

#[test]
fn a_guest_gets_no_file_but_the_meetings_and_a_view_only_one_changes_nothing() {
    let mut room = Room::with("flat", 1, 20);
    let home = room.people[0].home.path("");
    let (private, bytes) = (home.join("private.gltf"), Building::room(1.0).bytes());
    fs::write(&private, &bytes).unwrap();
    crate::store::replace(&home.join("home/layouts/notes/other.png"), &bytes).unwrap();
    let note = Note { id: "1".to_owned().into(), picture: Some("other.png".into()), ..Note::default() };
    let note = operations_of(|layout| layout.notes.put(note)).remove(0);
    let unrecording = Operation::new::<Option<()>>(&["building".into()], Some(&None), Some(&None));
    let change = |number, operations| Message::Change { scene: 1, number, operations }.encode();
    let mut guest = Scripted::admitted(&mut room);
    let (heard, _) = guest.say(&mut room, [change(1, vec![adding(&private), note, unrecording])]);
    assert_eq!(
        heard,
        [Message::Changed {
            operations: vec![],
            answer: Some(protocol::Answer { number: 1, is_whole: false })
        }]
    );

    let (file, destination) = (
        SharedFile { name: "x".into(), hash: hash_of(&bytes), size: bytes.len() as u64 },
        home.join("stolen"),
    );
    let download = Download { file, destination: destination.clone(), bytes_come: Default::default() };
    guest.socket.send(vec![Request::ReceiveFile(guest.peer, download.clone())]);
    guest.say(&mut room, [Message::Fetch(hash_of(&bytes)).encode()]);
    assert!(!destination.exists() && download.bytes_come.load(std::sync::atomic::Ordering::Relaxed) == 0);

    let before = room.people[0].layout();
    room.people[0].meeting().act(MeetingAction::SetViewOnly(None, true));
    guest.say(&mut room, [change(2, operations_of(|layout| layout.glazing_transmittance = Some(0.5)))]);
    room.press(1, vec3(0.0, 0.5, -1.0));
    room.act(1, views::keep());
    assert!(
        !room.people[1].is_holding() && room.people[1].told().ends_with("The host has made you view-only.\n")
    );
    assert_eq!(room.people[0].layout(), before);
    room.assert_all_agree();
}

#[test]
fn a_host_cannot_make_a_guest_read_or_write_outside_its_cache() {
    let mut room = Room::with("flat", 1, 20);
    let (private, model) = (room.people[1].home.path("private.gltf"), flat().bytes());
    fs::write(&private, Building::room(1.0).bytes()).unwrap();
    let file = |name: &str| SharedFile { name: name.into(), hash: hash_of(&model), size: model.len() as u64 };
    let manifest = Manifest {
        models: [SharedModel::File(file("flat.gltf")), SharedModel::BuiltIn(0)],
        light: None,
        added: [("a".to_owned(), file("../../../escaped.gltf"))].into(),
        attachments: vec![file(&private.with_file_name("escaped.png").to_string_lossy())],
    };
    let messages = [
        Message::Changed { operations: vec![adding(&private)], answer: None },
        Message::Files { scene: 1, manifest: manifest.into() },
    ];
    room.people[0]
        .meeting()
        .network
        .send(messages.iter().map(|message| Request::Message(1, message.encode())).collect());
    room.run(1.0);
    let guest = &room.people[1];
    assert_eq!((guest.layout().shown().additions.len(), guest.at("Secret")), (1, None));
    let files = walkdir::WalkDir::new(guest.home.path(""))
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let (cached, others): (Vec<_>, Vec<_>) =
        files.map(|entry| entry.into_path()).partition(|path| path.starts_with(guest.cache()));
    assert_eq!((cached.len(), others), (3, vec![private, guest.home.path(Computer::MODEL)]));
}

#[test]
fn a_peer_that_floods_babbles_or_stalls_is_dropped_and_the_rest_carry_on() {
    let mut room = Room::with("flat", 1, 4);
    let (gather, long) = (Message::Gather.encode(), Bytes::from(vec![protocol::VERSION; 2 << 20]));
    let cases = [
        (
            vec![Message::Change { scene: 1, number: 0, operations: vec![] }.encode(); 2000],
            DisconnectReason::TooMuch,
        ),
        (vec![long], DisconnectReason::TooMuch),
        (vec![gather.slice(..4)], DisconnectReason::Nonsense),
        (vec![Message::People(vec![]).encode()], DisconnectReason::Nonsense),
    ];
    for (messages, reason) in cases {
        assert_eq!(Scripted::admitted(&mut room).say(&mut room, messages).1, Some(reason));
    }
    assert!(!room.people[0].told().contains('\u{1b}'));

    let (mut mute, _deaf) = (Scripted::connect(&mut room), Scripted::admitted(&mut room));
    room.link.nodes.last_mut().unwrap().is_stalled = true;
    let note = Note { id: "1".to_owned().into(), text: "x".repeat(5 << 20), ..Note::default() };
    room.act(
        0,
        Action::edit("writing at length", move |layout| {
            layout.notes.put(note.clone());
            Ok(())
        }),
    );
    room.run(3.0);
    room.frame *= 6;
    room.run(33.0);
    assert_eq!(
        (mute.say(&mut room, []).1, room.people[0].meeting().people().len()),
        (Some(DisconnectReason::Stalled), 2)
    );
    room.assert_all_agree();
}

#[test]
fn a_guest_who_cannot_reach_the_host_comes_through_a_relay() {
    let [relay, silent] = [(); 2].map(|()| UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let url = format!("udp://{}", relay.local_addr().unwrap());
    std::thread::spawn(move || Relay::serve(&relay));
    let (mut host, mut guest) = (Attendee::new(Some("flat"), false), Attendee::new(None, false));
    let options =
        HostOptions { listen: Some((Ipv4Addr::LOCALHOST, 0).into()), relay: Some(url.parse().unwrap()) };
    let meeting = Meeting::host(&options, "Host", host.cache()).unwrap();
    host.attend(meeting);
    let direct: Invitation = host.meeting().invitation().unwrap().parse().unwrap();
    let invitation = Invitation { addresses: vec![silent.local_addr().unwrap()], ..direct };
    let meeting = Meeting::join(&invitation.to_string(), "Guest", guest.cache()).unwrap();
    guest.attend(meeting);
    let has_met = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(5));
        [&mut host, &mut guest].into_iter().for_each(|person| person.run_frame(Instant::now(), FRAME));
        host.others.len() == 1 && guest.at("Chair").is_some()
    });
    assert!(has_met, "{}{}", host.told(), guest.told());
}

fn mutated(sound: &[u8], edits: &[(prop::sample::Index, u8, u8)]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &(at, kind, value) in edits {
        let at = at.index(bytes.len());
        match kind % 4 {
            0 => bytes[at] = value,
            1 => bytes.insert(at, b"0123456789e-"[usize::from(value) % 12]),
            2 => _ = bytes.splice(at..at, [0xff, 0xff, 0xff, value]),
            _ => bytes.truncate(at + 1),
        }
    }
    bytes
}

/// Whatever still decodes is sent on, to the host and to a guest, whose walkthroughs must take it.
#[test]
fn damaged_messages_and_presences_are_refused_or_harmless() {
    for scene in ["flat", "hockey", "rink"] {
        let mut room = Room::with(scene, 1, 4);
        room.press(1, vec3(0.0, 0.5, -1.0));
        let presence = MeetingView::presence(room.people[0].visit_mut());
        let carried = MeetingView::presence(room.people[1].visit_mut()).carried;
        room.act(0, adding::add(NewPiece::Library("Armchair".into()), Spot::Ahead));
        let layout = room.people[0].layout();
        let operations = operations_of(|empty| empty.branch(layout.shown().clone()));
        let (room, serial) = (std::cell::RefCell::new(room), std::cell::Cell::new(1000));

        proptest!(seeded(300), |(edits in prop::collection::vec(any::<(prop::sample::Index, u8, u8)>(), 1..4))| {
            let room = &mut *room.borrow_mut();
            let number = u64::from(serial.replace(serial.get() + 1));
            let presence = Presence { carried: carried.clone(), ..presence.clone() };
            let sound = PresenceUpdate { who: HOST, scene: 1, serial: serial.get(), presence }.encode();
            if let Ok(update) = PresenceUpdate::decode(&mutated(&sound, &edits)) {
                let bytes = PresenceUpdate { serial: serial.get(), ..update }.encode();
                room.people.iter_mut().for_each(|person| person.meeting().network.send(vec![Request::Presences(1, vec![bytes.clone()])]));
            }
            let change = Message::Change { scene: 1, number, operations: operations.clone() };
            if let Ok(Message::Change { operations, .. }) = Message::decode(&mutated(&change.encode(), &edits)) {
                let bytes = Message::Change { scene: 1, number, operations }.encode();
                room.people[1].meeting().network.send(vec![Request::Message(1, bytes)]);
            }
            _ = Relay::default().pass_on((Ipv4Addr::LOCALHOST, 1).into(), &mutated(&[edits[0].2 % 3; 20], &edits), room.link.now());
            room.run(0.03);
            for person in &room.people {
                let world = person.walkthrough.world();
                prop_assert!((0..world.scene.object_count()).all(|object| world.pose(object).translation.is_finite()));
                prop_assert!(person.others.iter().all(|(_, other)| other.feet.is_finite() && other.head.rotation.is_finite()));
            }
        });
    }
}
