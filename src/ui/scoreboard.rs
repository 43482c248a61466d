//! The hockey score, drawn on the board behind the table.

use egui::{Align2, Color32, FontId, LayerId, pos2};
use glam::{Affine3A, Vec3, vec3};

use super::canvas::Canvas;
use super::theme::{ACCENT, QUIET};
use crate::render_scene::Overlay;
use crate::sim::Game;
use crate::sim::hockey::hockey_match::{Phase, WINNING_SCORE};
use crate::sim::hockey::table::{FAR, NEAR};
use crate::walkthrough::Snapshot;

/// The board's face, in points of 2 mm, and the top left corner of it, just proud of the model's.
const SIZE: egui::Vec2 = egui::vec2(350.0, 130.0);
const METRES_A_POINT: f32 = 0.002;
const CORNER: Vec3 = vec3(-0.35, 1.35, -1.148);
const PLAYERS: [(usize, &str, f32, Color32); 2] = [
    (NEAR, "YOU", 62.0, Color32::from_rgb(255, 104, 88)),
    (FAR, "BLUE", SIZE.x - 62.0, Color32::from_rgb(104, 176, 255)),
];

pub struct Scoreboard(Canvas);

impl Scoreboard {
    pub fn new() -> Self {
        Self(Canvas::new())
    }

    /// Nothing, unless this is the hockey scene.
    pub fn paint(&mut self, snapshot: &Snapshot) -> Vec<Overlay> {
        let Some(Game::Hockey(hockey)) = snapshot.game else { return Vec::new() };
        let game = &hockey.hockey_match;
        let (news, size, colour) = match (game.winner(), game.phase) {
            (Some(NEAR), _) => ("YOU\nWIN!".to_owned(), 42.0, ACCENT),
            (Some(_), _) => ("BLUE\nWINS".to_owned(), 42.0, PLAYERS[FAR].3),
            (None, Phase::Scored { by, .. }) => ("GOAL!".to_owned(), 42.0, PLAYERS[by].3),
            (None, Phase::Playing) => (format!("First to {WINNING_SCORE}"), 26.0, QUIET),
        };
        let place =
            Affine3A::from_translation(CORNER) * Affine3A::from_scale(vec3(1.0, -1.0, 1.0) * METRES_A_POINT);
        let overlays = self.0.paint(Canvas::input(SIZE, Vec::new()), place, |context| {
            let painter = context.layer_painter(LayerId::background());
            let write = |x, y, text: &str, size, colour| {
                painter.text(pos2(x, y), Align2::CENTER_CENTER, text, FontId::proportional(size), colour);
            };
            for (player, name, x, colour) in PLAYERS {
                write(x, 22.0, name, 26.0, colour);
                write(x, 78.0, &game.score[player].to_string(), 92.0, colour);
            }
            write(SIZE.x / 2.0, SIZE.y / 2.0, &news, size, colour);
        });
        overlays.into_iter().map(|overlay| Overlay { is_depth_tested: true, ..overlay }).collect()
    }
}
