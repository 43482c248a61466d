//! The interface of the air-hockey table.

mod scoreboard;

use serde_json::{Map, Value, json};

pub use self::scoreboard::Scoreboard;
use super::walking::camera_rows;
use crate::platform::desktop::CursorMode;
use crate::sim::hockey::HockeyRole;
use crate::sim::hockey::table::{FAR, NEAR};
use crate::sim::{Game, GameKind, MOUSE, Mode};
use crate::ui::{ActionRow, Annotator, HelpRows, Hint, ModeInterface, Tool, UiContext};
use crate::walkthrough::Snapshot;

static ACTIONS: &[ActionRow] = &[];

static INTERFACE: ModeInterface = ModeInterface {
    mode: Mode::Game(GameKind::Hockey),
    help: HOCKEY,
    help_in_vr: HOCKEY_IN_VR,
    cursor: |_, has_panel| if has_panel { CursorMode::Interface } else { CursorMode::Point },
    camera_rows,
};

const HOCKEY: HelpRows = &[("Left button", "Drag the red mallet"), ("Right button", "Look round")];
const HOCKEY_IN_VR: HelpRows =
    &[("Grip", "Take the red mallet in your hand"), ("Trigger", "Drag it with the ray")];

#[derive(Default)]
pub struct Hockey {
    scoreboard: Option<Scoreboard>,
}

impl Tool for Hockey {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn mode(&self) -> Option<&'static ModeInterface> {
        Some(&INTERFACE)
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        if annotator.snapshot.mode == INTERFACE.mode {
            annotator
                .under
                .extend(self.scoreboard.get_or_insert_with(Scoreboard::new).paint(annotator.snapshot));
        }
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        let Some(Game::Hockey(hockey)) = state.snapshot.game else { return None };
        match state.snapshot.visitor.draggers[MOUSE].held() {
            _ if hockey.role == HockeyRole::Spectator => {
                Some(("Watching".into(), "the host plays the first guest"))
            }
            None => Some(("Drag the red mallet".into(), "first to 7 wins")),
            Some(_) => None,
        }
    }

    fn trace(&self, snapshot: &Snapshot, line: &mut Map<String, Value>) {
        if let Some(Game::Hockey(hockey)) = snapshot.game {
            let score = hockey.hockey_match.score;
            line.insert("score".into(), json!({"near": score[NEAR], "far": score[FAR]}));
        }
    }
}
