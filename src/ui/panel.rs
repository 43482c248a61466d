//! The menu in a headset: it floats over the left hand, and the right one points at it.

use egui::{Align2, Area, Event, Id, PointerButton, Pos2, RawInput, Rect, pos2};
use glam::{Affine3A, Vec3, vec3};

use super::canvas::Canvas;
use super::rows::{self, MenuOutput};
use super::theme::{ACCENT, CARD};
use super::{UiContext, menu};
use crate::math::{Pose, affine, forward, looking};
use crate::render_scene::{Overlay, Panel};
use crate::sim::input::{LEFT, RIGHT, Tracking};

const METRES_PER_POINT: f32 = 0.001;
/// The room that the menu is laid out in, in points. It stands on the middle of the bottom edge.
const SIZE: egui::Vec2 = egui::vec2(rows::WIDTH + 60.0, 640.0);
const SCROLL_BAR_WIDTH: f32 = 18.0;
/// How far the menu floats above the hand, in metres.
const ABOVE_HAND: f32 = 0.06;

/// The menu as a panel that the left hand holds.
pub struct HandPanel {
    canvas: Canvas,
    /// Takes egui's points to the play area.
    transform: Affine3A,
    /// What the menu covered when it was last laid out.
    card: Rect,
    was_pressed: bool,
    /// Where the right hand's ray meets it.
    cursor: Option<Pos2>,
    /// The input for the next time that it is painted.
    pub events: Vec<Event>,
    time: f64,
}

impl HandPanel {
    pub fn new() -> Self {
        let canvas = Canvas::new();
        // Pulling a trigger moves the ray, and it is still a click.
        canvas.context.options_mut(|options| {
            // Text is typed by pressing other buttons.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Never;
            options.input_options.max_click_dist = 40.0;
            options.input_options.max_click_duration = f64::INFINITY;
        });
        canvas.context.all_styles_mut(|style| style.spacing.scroll.bar_width = SCROLL_BAR_WIDTH);
        Self {
            canvas,
            transform: Affine3A::IDENTITY,
            card: Rect::NOTHING,
            was_pressed: false,
            cursor: None,
            events: Vec::new(),
            time: 0.0,
        }
    }

    /// Puts the menu over the left hand, and tells the right hand if it is on it. The scene behind is then out of reach.
    pub fn follow_hands(&mut self, tracking: &mut Tracking) {
        if let Some(head) = tracking.head {
            // With no left hand, it hangs before the face.
            let foot = tracking.hands[LEFT].map_or(head.transform_point(vec3(0.0, -0.2, -0.55)), |hand| {
                hand.aim.translation + Vec3::Y * ABOVE_HAND
            });
            let facing = looking(foot, foot + Vec3::Y * 0.15 - head.translation);
            self.transform = affine(&facing)
                * Affine3A::from_scale(vec3(1.0, -1.0, 1.0) * METRES_PER_POINT)
                * Affine3A::from_translation(vec3(-SIZE.x / 2.0, -SIZE.y, 0.0));
        }
        if let Some(hand) = &mut tracking.hands[LEFT] {
            // This hand is busy holding the menu.
            hand.menu_distance = Some(0.0);
        }
        let hit = tracking.hands[RIGHT].and_then(|hand| self.hit(&hand.aim));
        self.cursor = hit.map(|(point, _)| point);
        self.events.push(self.cursor.map_or(Event::PointerGone, Event::PointerMoved));
        if let Some(hand) = &mut tracking.hands[RIGHT] {
            hand.menu_distance = hit.map(|(_, distance)| distance);
            if std::mem::replace(&mut self.was_pressed, hand.trigger) != hand.trigger {
                let pos = hit.map_or(pos2(-1.0, -1.0), |(point, _)| point);
                let (button, modifiers) = (PointerButton::Primary, Default::default());
                self.events.push(Event::PointerButton { pos, button, pressed: hand.trigger, modifiers });
            }
        }
    }

    pub fn context(&self) -> &egui::Context {
        &self.canvas.context
    }

    /// Makes a panel of what [`Self::paint`] has returned.
    pub fn as_panel(painted: &[Overlay]) -> Option<Panel> {
        Canvas::as_panel("menu", SIZE, painted)
    }

    /// Returns overlays, and buttons, in the play area's space.
    pub fn paint(&mut self, dt: f32, state: &UiContext, output: &mut MenuOutput) -> Vec<Overlay> {
        self.time += f64::from(dt);
        let input =
            RawInput { time: Some(self.time), ..Canvas::input(SIZE, std::mem::take(&mut self.events)) };
        let overlays = self.canvas.paint(input, self.transform, |context| {
            let area =
                Area::new(Id::unique("menu")).anchor(Align2::CENTER_BOTTOM, egui::Vec2::ZERO).fade_in(false);
            self.card = area.show(context, |ui| menu::show(ui, state, SIZE.y, output)).response.rect;
            if let Some(point) = self.cursor {
                context.debug_painter().circle(point, 4.0, ACCENT, (1.5, CARD));
            }
        });
        output.buttons.iter_mut().for_each(|(_, at)| *at = self.transform.transform_point3(*at));
        overlays
    }

    /// Where a ray meets the menu, and how far along the ray that is.
    fn hit(&self, ray: &Pose) -> Option<(Pos2, f32)> {
        let to_points = self.transform.inverse();
        let (origin, direction) =
            (to_points.transform_point3(ray.translation), to_points.transform_vector3(forward(ray)));
        let distance = -origin.z / direction.z;
        let point = origin + direction * distance;
        Some((pos2(point.x, point.y), distance))
            .filter(|(point, _)| distance > 0.0 && self.card.contains(*point))
    }
}
