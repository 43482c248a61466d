//! Sixteen people on a poor network. `docs/programmers/performance.md` has the figures that these give.

use std::collections::VecDeque;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::layout::ElementRef;
use crate::layout::tests::arbitrary_edit;
use crate::math::Pose;
use crate::sim::input::{Hand, Tracking};

const GUESTS: usize = 15;

/// In a headset, walking in a circle and waving both hands, which is the most that a presence holds but for a load.
fn keep_moving(person: &mut Attendee, phase: f32) {
    let pose = |at: Vec3| {
        Pose::from_parts(
            at + Vec3::X * 0.1 * phase.sin(),
            glam::Quat::from_euler(glam::EulerRot::YXZ, phase, -0.3, 0.1),
        )
    };
    let hand = |x| Some(Hand { aim: pose(vec3(x, 1.2, -0.3)), ..Hand::default() });
    person.input.headset =
        Some(Tracking { head: Some(pose(Vec3::Y * 1.6)), hands: [hand(-0.2), hand(0.2)], recentred: false });
    person.input.walk = Vec2::from_angle(phase);
}

/// Each way between the host and each guest has the whole 150 ms, and loses 5%. Returns the most that a guest had come in
/// a second, on average, before anyone was killed.
fn run_with_random_changes_and_kills(seconds: usize) -> usize {
    let (mut room, random) = (Room::with("flat", GUESTS, 300), &mut fastrand::Rng::with_seed(18));
    let world = room.people[0].walkthrough.world();
    let elements = Vec::from_iter(
        world
            .scene
            .objects()
            .map(|object| ElementRef { name: object.name.clone(), ..ElementRef::of(object.id.clone()) }),
    );
    let (mut nodes, mut traffic) = (Vec::from_iter(0..=GUESTS), 0);
    (room.link.loss, room.frame) = (0.05, 2 * FRAME);
    room.link.nodes.iter_mut().for_each(|node| node.bytes_received = 0);
    for tenth in 0..10 * seconds {
        room.people
            .iter_mut()
            .enumerate()
            .for_each(|(who, person)| keep_moving(person, 0.2 * (tenth + 7 * who) as f32));
        let (who, victim) = (random.usize(0..=GUESTS), random.usize(1..=GUESTS));
        room.people[who].workbench.queue(match random.u8(..8) {
            0 => undo::undo(),
            1 => undo::redo(),
            _ => arbitrary_edit(&elements, random.u64(..)),
        });
        match tenth % 100 {
            _ if tenth == 50 => {
                traffic = room.link.nodes[1..].iter().map(|node| node.bytes_received).max().unwrap() / 5
            }
            0 => room.link.nodes.iter_mut().for_each(|node| node.is_cut = false),
            10 if tenth > 50 => room.link.nodes[nodes[victim]].is_cut = true,
            60 => {
                room.people[victim] = Attendee::new(None, false);
                room.join(victim, &room.invitation());
                nodes[victim] = room.link.nodes.len() - 1;
            }
            _ => {}
        }
        room.run(0.099);
    }
    room.link.nodes.iter_mut().for_each(|node| node.is_cut = false);
    room.until(|room| room.people.iter().all(|person| person.others.len() == GUESTS));
    room.run(5.0);
    assert!(
        room.people[0].layout().alternatives.len() > 1
            && room.people.iter().all(|person| person.attended().is_some())
    );
    room.assert_all_agree();
    traffic
}

#[test]
fn sixteen_people_end_with_the_hosts_layout_despite_delay_loss_and_kills() {
    let traffic = run_with_random_changes_and_kills(30);
    assert!((15_000..50_000).contains(&traffic), "{traffic}");
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_ten_minutes() {
    println!("all agree; a guest took {} bytes a second", run_with_random_changes_and_kills(600));
}

/// Stands between one guest and the host on loopback. Returns its address, and the bytes that have reached the guest.
fn impaired_link(host: SocketAddr, delay: Duration, loss: f32) -> (SocketAddr, Arc<AtomicUsize>) {
    let (socket, bytes) = (UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(), Arc::<AtomicUsize>::default());
    let (address, counted, sender) =
        (socket.local_addr().unwrap(), bytes.clone(), socket.try_clone().unwrap());
    let (held, due) = std::sync::mpsc::channel::<(Instant, SocketAddr, Vec<u8>)>();
    std::thread::spawn(move || {
        for (when, to, packet) in due {
            std::thread::sleep(when.saturating_duration_since(Instant::now()));
            sender.send_to(&packet, to).ok();
        }
    });
    std::thread::spawn(move || {
        let (mut guest, mut buffer, mut random) =
            (host, [0; 1500], fastrand::Rng::with_seed(address.port().into()));
        while let Ok((size, from)) = socket.recv_from(&mut buffer) {
            guest = if from == host { guest } else { from };
            counted.fetch_add(if from == host { size + 28 } else { 0 }, Ordering::Relaxed);
            let packet =
                (Instant::now() + delay, if from == host { guest } else { host }, buffer[..size].to_vec());
            (random.f32() >= loss).then(|| held.send(packet));
        }
    });
    (address, bytes)
}

/// The processor time of this process's threads of one name. Only Linux gives it.
fn cpu_time_of(name: &str) -> Duration {
    let threads = fs::read_dir("/proc/self/task").unwrap().flatten().map(|thread| thread.path());
    let named = threads
        .filter(|thread| fs::read_to_string(thread.join("comm")).is_ok_and(|found| found.trim() == name));
    let time = |thread: PathBuf| {
        fs::read_to_string(thread.join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    };
    Duration::from_nanos(named.filter_map(time).sum())
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_on_loopback() {
    const FRAMES: u32 = 1800;
    let mut people = vec![Attendee::new(Some("flat"), true)];
    people[0].walkthrough.wait_for_light().unwrap();
    // Returns the time that the host's frame took.
    let frame = |people: &mut [Attendee]| {
        let began = Instant::now();
        people[0].run_frame(began, FRAME);
        people[0].walkthrough.render_scene(&Input::default());
        let taken = began.elapsed();
        people[1..].iter_mut().for_each(|person| person.run_frame(Instant::now(), FRAME));
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        taken
    };
    let alone = (0..300).map(|_| frame(&mut people)).sum::<Duration>() / 300;

    let options = HostOptions { listen: Some((Ipv4Addr::LOCALHOST, 0).into()), relay: None };
    let meeting = Meeting::host(&options, "Host", people[0].cache()).unwrap();
    people[0].attend(meeting);
    let invitation: Invitation = people[0].meeting().invitation().unwrap().parse().unwrap();
    let counters = Vec::from_iter((0..GUESTS).map(|_| {
        let (mut guest, (address, bytes)) = (
            Attendee::new(None, false),
            impaired_link(invitation.addresses[0], Duration::from_millis(75), 0.05),
        );
        let invitation = Invitation { addresses: vec![address], ..invitation.clone() };
        let meeting = Meeting::join(&invitation.to_string(), "Guest", guest.cache()).unwrap();
        guest.attend(meeting);
        people.push(guest);
        bytes
    }));
    while people.iter().any(|person| person.others.len() < GUESTS) {
        frame(&mut people);
    }

    // The first guest slides the chair from side to side, and the second watches.
    people[1].workbench.queue(Action::take_up(&SLIDE));
    let on_chair = vec3(0.0, 0.5, -1.0);
    for left in [false, true] {
        people[1].point_at(on_chair, left);
        frame(&mut people);
    }
    let network_thread = format!("meeting {}", invitation.addresses[0].port());
    let (network_before, began, mut in_frames) =
        (cpu_time_of(&network_thread), Instant::now(), Duration::ZERO);
    counters.iter().for_each(|bytes| bytes.store(0, Ordering::Relaxed));
    let (mut moves, mut delays) = (VecDeque::new(), Vec::new());
    for count in 0..FRAMES {
        people
            .iter_mut()
            .enumerate()
            .filter(|(who, _)| *who != 1)
            .for_each(|(who, person)| keep_moving(person, 0.03 * count as f32 + who as f32));
        if count % 37 == 0 {
            let side = if count % 2 == 0 { 0.3 } else { -0.3 };
            people[1].point_at(on_chair + Vec3::X * side, true);
            moves.extend((count > 0).then(|| (Instant::now(), side)));
        }
        in_frames += frame(&mut people);
        let seen = people[2].at("Chair").unwrap().x;
        delays.extend(moves.pop_front_if(|(_, side)| seen * *side > 0.0).map(|(when, _)| when.elapsed()));
    }
    delays.sort();
    let traffic = counters.iter().map(|bytes| bytes.load(Ordering::Relaxed)).max().unwrap() as f32
        / began.elapsed().as_secs_f32();
    println!(
        "half of a move is seen after {:?} (median), {:?} (90%) and {:?} (worst), 150 ms of it the link's",
        delays[delays.len() / 2],
        delays[delays.len() * 9 / 10],
        delays.last()
    );
    println!("a guest takes {traffic:.0} bytes a second");
    println!(
        "the host's frame: {alone:?} alone, {:?} with 16, and {:?} on the network's thread",
        in_frames / FRAMES,
        (cpu_time_of(&network_thread) - network_before) / FRAMES
    );
}
