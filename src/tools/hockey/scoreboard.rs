//! The hockey score, drawn on the board behind the table.

use egui::{Align2, Color32, FontId, LayerId, pos2};
use glam::{Affine3A, Vec3, vec3};

use crate::render_scene::Overlay;
use crate::sim::Game;
use crate::sim::hockey::HockeyRole;
use crate::sim::hockey::hockey_match::{Phase, WINNING_SCORE};
use crate::sim::hockey::table::{FAR, NEAR};
use crate::ui::canvas::Canvas;
use crate::ui::theme::{ACCENT, MUTED_TEXT};
use crate::walkthrough::Snapshot;

/// The size of the board's face, in points.
const SIZE: egui::Vec2 = egui::vec2(350.0, 130.0);
const METRES_PER_POINT: f32 = 0.002;
/// The board's top left corner in the scene, just in front of the model's surface.
const CORNER: Vec3 = vec3(-0.35, 1.35, -1.148);
const NEAR_COLOUR: Color32 = Color32::from_rgb(255, 104, 88);
const FAR_COLOUR: Color32 = Color32::from_rgb(104, 176, 255);
/// The distance from each side of the board to the middle of that player's score, in points.
const SCORE_INSET: f32 = 62.0;

/// Paints the score onto the hockey scene's board.
pub struct Scoreboard(Canvas);

impl Scoreboard {
    pub fn new() -> Self {
        Self(Canvas::new())
    }

    /// Paints nothing, unless this is the hockey scene.
    pub fn paint(&mut self, snapshot: &Snapshot) -> Vec<Overlay> {
        let Some(Game::Hockey(hockey)) = snapshot.game else { return Vec::new() };
        let game = &hockey.hockey_match;
        let is_watching = hockey.role == HockeyRole::Spectator;
        let (banner, size, colour) = match (game.winner(), game.phase) {
            (Some(NEAR), _) if is_watching => ("RED\nWINS".to_owned(), 42.0, NEAR_COLOUR),
            (Some(NEAR), _) => ("YOU\nWIN!".to_owned(), 42.0, ACCENT),
            (Some(_), _) => ("BLUE\nWINS".to_owned(), 42.0, FAR_COLOUR),
            (None, Phase::Scored { by: NEAR, .. }) => ("GOAL!".to_owned(), 42.0, NEAR_COLOUR),
            (None, Phase::Scored { .. }) => ("GOAL!".to_owned(), 42.0, FAR_COLOUR),
            (None, Phase::Playing) => (format!("First to {WINNING_SCORE}"), 26.0, MUTED_TEXT),
        };
        let place = Affine3A::from_translation(CORNER)
            * Affine3A::from_scale(vec3(1.0, -1.0, 1.0) * METRES_PER_POINT);
        let overlays = self.0.paint(Canvas::input(SIZE, Vec::new()), place, |context| {
            let painter = context.layer_painter(LayerId::background());
            let write = |x, y, text: &str, size, colour| {
                painter.text(pos2(x, y), Align2::CENTER_CENTER, text, FontId::proportional(size), colour);
            };
            for (player, name, x, colour) in [
                (NEAR, if is_watching { "RED" } else { "YOU" }, SCORE_INSET, NEAR_COLOUR),
                (FAR, "BLUE", SIZE.x - SCORE_INSET, FAR_COLOUR),
            ] {
                write(x, 22.0, name, 26.0, colour);
                write(x, 78.0, &game.score[player].to_string(), 92.0, colour);
            }
            write(SIZE.x / 2.0, SIZE.y / 2.0, &banner, size, colour);
        });
        overlays.into_iter().map(|overlay| Overlay { is_depth_tested: true, ..overlay }).collect()
    }
}
