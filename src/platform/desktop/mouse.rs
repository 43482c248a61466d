//! The mouse's events, kept in order however slow the frames are.

use std::collections::VecDeque;

use glam::Vec2;
use winit::event::MouseButton;

use crate::sim::input::Mouse;

const RADIANS_PER_COUNT: f32 = 0.002;
/// In counts. No hand moves a mouse this far in one report, but a remote desktop's positions run to 65,535.
const MAX_PLAUSIBLE_MOVE: f32 = 3000.0;

/// Turns the mouse's events into one [`Mouse`] for each frame.
#[derive(Default)]
pub struct MouseQueue {
    /// The states before and after each change of a button. Each takes a frame, so that a press picks what the
    /// crosshair was on at the time, and a quick click is not lost.
    waiting: VecDeque<Mouse>,
    current: Mouse,
    /// Whether the cursor has moved since a button last changed or a frame was taken.
    has_moved: bool,
    /// Reports not yet known to be movements.
    raw: Vec<Vec2>,
    /// Set while the device reports where it is, and not how far it moved.
    last_position: Option<Vec2>,
    /// The report that X11 is about to deliver a second time.
    echo: Option<Vec2>,
}

impl MouseQueue {
    /// X11 `echoes`: during a grab it delivers each report twice.
    pub fn on_raw_motion(&mut self, report: Vec2, echoes: bool) {
        if self.echo.take() != Some(report) {
            self.echo = echoes.then_some(report);
            self.raw.push(report);
        }
    }

    /// Remote desktops, tablets and virtual machines give positions as if they were movements. They
    /// give themselves away by matching the cursor, which is then followed instead.
    pub fn on_cursor(&mut self, on_screen: Vec2) {
        let is_position = |report: &Vec2| {
            report.distance(on_screen) < 1.5 || report.abs().max_element() > MAX_PLAUSIBLE_MOVE
        };
        match self.raw.last().map(is_position) {
            Some(true) => {
                self.raw.clear();
                self.raw.extend(self.last_position.replace(on_screen).map(|last| on_screen - last));
            }
            Some(false) => self.last_position = None,
            None => {}
        }
        self.accept_motion();
    }

    /// For a free cursor, at `pixels` in a window of `size`. With the right button down it looks round.
    pub fn on_free_cursor(&mut self, pixels: Vec2, size: Vec2) {
        if let Some(last) = self.last_position.replace(pixels).filter(|_| self.current.right) {
            self.current.look -= (pixels - last) * RADIANS_PER_COUNT;
        }
        self.current.cursor = Some((2.0 * pixels - size) / size.y.max(1.0) * Vec2::new(1.0, -1.0));
        self.has_moved = true;
    }

    pub fn on_button(&mut self, button: MouseButton, is_down: bool) {
        self.accept_motion();
        let before = self.current;
        let mut after = Mouse { look: Vec2::ZERO, wheel: 0.0, ..before };
        match button {
            MouseButton::Left if before.left != is_down => after.left = is_down,
            MouseButton::Right if before.right != is_down => after.right = is_down,
            _ => return,
        }
        let has_moved =
            std::mem::take(&mut self.has_moved) || before.look != Vec2::ZERO || before.wheel != 0.0;
        self.waiting.extend(has_moved.then_some(before).into_iter().chain([after]));
        self.current = after;
    }

    /// Whether a button is down, or a click has yet to be played.
    pub fn is_in_use(&self) -> bool {
        self.current.left || self.current.right || !self.waiting.is_empty()
    }

    pub fn add_look(&mut self, look: Vec2) {
        self.current.look += look;
    }

    pub fn on_wheel(&mut self, notches: f32) {
        self.current.wheel += notches;
    }

    pub fn next_frame(&mut self) -> Mouse {
        self.accept_motion();
        self.waiting.pop_front().unwrap_or_else(|| {
            self.has_moved = false;
            let still = Mouse { look: Vec2::ZERO, wheel: 0.0, ..self.current };
            std::mem::replace(&mut self.current, still)
        })
    }

    fn accept_motion(&mut self) {
        let moves = self.raw.drain(..).filter(|report| report.abs().max_element() <= MAX_PLAUSIBLE_MOVE);
        self.current.look -= moves.sum::<Vec2>() * RADIANS_PER_COUNT;
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_whole_drag_within_one_slow_frame_is_played_in_order() {
        let mut mouse = MouseQueue::default();
        mouse.on_button(MouseButton::Left, true);
        mouse.on_raw_motion(vec2(100.0, 0.0), false);
        mouse.on_button(MouseButton::Left, false);
        let frames = [(); 3].map(|()| mouse.next_frame()).map(|frame| (frame.left, frame.look.x));
        assert_eq!(frames, [(true, 0.0), (true, -100.0 * RADIANS_PER_COUNT), (false, 0.0)]);
    }

    #[test]
    fn positions_reported_as_movements_do_not_spin_the_view() {
        for scale in [1.0, 50.0] {
            let mut mouse = MouseQueue::default();
            for cursor in [vec2(600.0, 400.0), vec2(610.0, 400.0), vec2(620.0, 395.0)] {
                mouse.on_raw_motion(cursor * scale, false);
                mouse.on_cursor(cursor);
            }
            assert!(mouse.next_frame().look.abs_diff_eq(vec2(-20.0, 5.0) * RADIANS_PER_COUNT, 1e-6));
        }
    }
}
