//! How the games are shared in a meeting: who has a say over what, and what each computer tells the others.

use super::hockey::HockeyRole;
use super::{Game, GameState, HOST, Participant, ParticipantId, Presence, RemoteVisitor, Sim, Vantage};

/// Someone who is said to be further from the building than this many metres is not shown.
const FURTHEST: f32 = 10_000.0;

/// The local person's part in a meeting's games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    pub me: ParticipantId,
    /// The guest who plays the host, in a game for two.
    pub rival: Option<ParticipantId>,
}

/// Takes in the other people, and what they say of the game. With no `player`, the meeting is over.
pub fn follow_others(sim: &mut Sim, player: Option<Player>, others: &[Participant]) {
    let (role, was_rival) = (hockey_role(sim, player), plays_from_far_end(sim));
    let mut known = std::mem::take(&mut sim.others);
    let is_near = |other: &&Participant| {
        other.presence.feet.length() < FURTHEST && other.presence.head.translation.length() < FURTHEST
    };
    for mut other in others.iter().filter(is_near).cloned() {
        if role == HockeyRole::Rival {
            other.presence = other.presence.turned_about();
        }
        let earlier = known.iter().position(|known| known.id == other.id).map(|at| known.swap_remove(at));
        let Participant { name, presence: latest, .. } = other.clone();
        sim.others.push(
            earlier.map_or_else(
                || RemoteVisitor::new(other),
                |earlier| RemoteVisitor { name, latest, ..earlier },
            ),
        );
    }
    take_game_states(sim, player, role);
    if plays_from_far_end(sim) && !was_rival {
        let (start, pitch) = (sim.world.scene.building.start, sim.visitor.camera.pitch);
        sim.actor().go_to(Vantage { feet: start.feet, yaw: start.yaw, pitch, is_flying: false });
    }
}

/// Offers a guest who has just entered a scene a car of their own. Returns whether the game gives them a place to stand.
pub fn take_place(sim: &mut Sim, player: Player) -> bool {
    if let Some(Game::Rink(rink)) = &mut sim.game {
        rink.choose_next(player.me.into());
    }
    hockey_role(sim, Some(player)) == HockeyRole::Rival
}

/// Adds the local person's part in the game to what others are told of them.
pub fn with_game(sim: &Sim, presence: Presence) -> Presence {
    match &sim.game {
        Some(Game::Rink(rink)) => Presence {
            car: sim.visitor.is_riding().then_some(rink.chosen),
            game: Some(GameState::Rink(rink.car_states())),
            ..presence
        },
        Some(Game::Hockey(hockey)) => {
            let presence = Presence { game: hockey.state().map(GameState::Hockey), ..presence };
            if hockey.role == HockeyRole::Rival { presence.turned_about() } else { presence }
        }
        None => presence,
    }
}

fn plays_from_far_end(sim: &Sim) -> bool {
    matches!(&sim.game, Some(Game::Hockey(hockey)) if hockey.role == HockeyRole::Rival)
}

fn hockey_role(sim: &Sim, player: Option<Player>) -> HockeyRole {
    match player.filter(|_| matches!(sim.game, Some(Game::Hockey(_)))) {
        Some(Player { me: HOST, rival: Some(_) }) => HockeyRole::Host,
        Some(Player { me, rival: Some(rival) }) if me == rival => HockeyRole::Rival,
        Some(Player { rival: Some(_), .. }) => HockeyRole::Spectator,
        Some(_) if sim.visitor.is_view_only => HockeyRole::Spectator,
        Some(_) | None => HockeyRole::Alone,
    }
}

/// A guest heeds the host. The host heeds its rival at hockey, and each guest about the car that they ride.
fn take_game_states(sim: &mut Sim, player: Option<Player>, role: HockeyRole) {
    let (is_guest, rival) =
        (player.is_some_and(|player| player.me != HOST), player.and_then(|player| player.rival));
    let told = sim.others.iter().filter_map(|other| Some((other, other.latest.game.as_ref()?)));
    match &mut sim.game {
        Some(Game::Hockey(hockey)) => {
            hockey.set_role(role, &mut sim.world);
            for (_, state) in told.filter(|(other, _)| other.id == HOST || Some(other.id) == rival) {
                if let GameState::Hockey(state) = state {
                    sim.early_sounds.extend(hockey.take_state(state, &sim.world));
                }
            }
        }
        Some(Game::Rink(rink)) => {
            (rink.is_guest, rink.taken) =
                (is_guest, sim.others.iter().filter_map(|other| other.latest.car).collect());
            if !sim.visitor.is_riding() && rink.taken.contains(&rink.chosen) {
                rink.choose_next(1);
            }
            for (other, state) in told {
                let GameState::Rink(cars) = state else { continue };
                let theirs =
                    cars.iter().filter(|state| other.id == HOST || other.latest.car == Some(state.car));
                theirs.for_each(|state| rink.take_state(state));
            }
        }
        None => {}
    }
}
