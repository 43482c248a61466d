//! What a review draws in the scene: measurements, clearances, notes, daylight, other people, and the floor that is in reach.

use egui::Color32;
use glam::{Vec3, vec3};

use super::context::{DaylightFigures, UiContext};
use super::cutaway::Cutaway;
use super::labels::{Label, Labels};
use super::strokes::Strokes;
use super::text::displayed;
use super::theme::{ACCENT, ALLOWED, CARD, REFUSED, TEXT};
use super::{marks, people};
use crate::math::{Aabb, forward};
use crate::outputs::daylight::DaylightMeasure;
use crate::render_scene::Overlay;
use crate::sim::tape::SnapKind;
use crate::walkthrough::Snapshot;

const MEASUREMENT_COLOUR: Color32 = Color32::from_rgb(36, 132, 255);
const REACH_COLOUR: Color32 = Color32::from_rgba_premultiplied(14, 96, 78, 110);
const MAP_OPACITY: f32 = 0.72;
/// On level ground under the standard overcast sky.
const OVERCAST_LUX: f32 = 10_000.0;
/// In characters.
const MAX_PIN_TITLE_LENGTH: usize = 17;
/// The angle that one point of a label spans in a headset, in radians.
const VR_RADIANS_PER_POINT: f32 = 0.0019;
/// The height in points of the window that labels are sized for.
const REFERENCE_WINDOW_HEIGHT: f32 = 720.0;

/// Draws measurements, clearances, the reach and the dollhouse's cutaway into the scene.
pub struct Annotations {
    labels: Labels,
    cutaway: Cutaway,
}

/// The strokes and labels of one frame, as they are gathered.
struct AnnotationBuilder<'a> {
    snapshot: &'a Snapshot<'a>,
    strokes: Strokes,
    labels: Vec<Label>,
    /// In the dollhouse, nothing outside this is drawn.
    section_box: Option<Aabb>,
}

impl Annotations {
    pub fn new() -> Self {
        Self { labels: Labels::new(), cutaway: Cutaway::default() }
    }

    pub fn paint(&mut self, state: &UiContext) -> Vec<Overlay> {
        let (snapshot, units) = (state.snapshot, state.settings.units);
        let section_box = snapshot.visitor.dollhouse.as_ref().map(|dollhouse| dollhouse.section_box().bounds);
        let mut builder = AnnotationBuilder {
            snapshot,
            strokes: Strokes::seen_from(snapshot.visitor.eye.translation),
            labels: Vec::new(),
            section_box,
        };
        if let Some(shading) = state.reach {
            shading.rectangles.iter().for_each(|&corners| builder.shade(corners));
            for barrier in &shading.reach.barriers {
                builder.dimension(
                    barrier.ends.map(|end| end + Vec3::Y * 0.06),
                    barrier.caption(units),
                    [REFUSED, REFUSED.lerp_to_gamma(TEXT, 0.45)],
                    0.02,
                );
            }
        }
        if let Some((figures, measure)) = state.daylight.zip(state.interface.daylight) {
            builder.daylight(figures, measure);
        }
        for (number, note) in (1..).zip(&snapshot.layout.notes).filter(|(_, note)| !note.is_closed()) {
            note.point
                .and_then(|point| snapshot.frame.to_world(point).ok())
                .into_iter()
                .for_each(|at| builder.pin(at, number, &note.title));
        }
        for other in snapshot.others {
            builder.labels.extend(people::mark(&mut builder.strokes, other, snapshot));
        }
        let length = |[from, to]: [Vec3; 2]| units.length(from.distance(to));
        for ends in snapshot.measurements.iter().copied() {
            builder.dimension(ends, length(ends), [MEASUREMENT_COLOUR, TEXT], 0.004);
        }
        for &ends in snapshot.visitor.draggers.iter().flat_map(|dragger| dragger.clearances()) {
            builder.dimension(ends, length(ends), [ALLOWED; 2], 0.005);
        }
        snapshot
            .visitor
            .tape
            .preview
            .into_iter()
            .for_each(|ends| builder.dimension(ends, length(ends), [ACCENT; 2], 0.003));
        snapshot
            .visitor
            .tape
            .from
            .into_iter()
            .for_each(|from| builder.strokes.dot(from, [0.0, 0.014], ACCENT));
        if let Some(cursor) = snapshot.visitor.tape.cursor {
            // A corner gets the boldest mark, and a face the faintest.
            let (size, colour) = match cursor.kind {
                SnapKind::Corner => (0.034, ALLOWED),
                SnapKind::Edge => (0.024, ALLOWED),
                SnapKind::Face => (0.016, ACCENT),
            };
            builder.strokes.dot(cursor.point, [size - 0.009, size + 0.003], CARD);
            builder.strokes.dot(cursor.point, [size - 0.006, size], colour);
        }

        let desk_radians_per_point =
            2.0 * (state.settings.preferences().fov_y / 2.0).tan() / REFERENCE_WINDOW_HEIGHT;
        let labels = self.labels.paint(
            builder.labels,
            &snapshot.visitor.eye,
            if state.snapshot.visitor.in_vr() { VR_RADIANS_PER_POINT } else { desk_radians_per_point },
            !state.snapshot.visitor.in_vr(),
        );
        let [under, over, handles] = self.cutaway.paint(snapshot);
        [under, builder.strokes.overlay, marks::wheelchairs(snapshot), over, handles]
            .into_iter()
            .chain(labels)
            .collect()
    }
}

impl AnnotationBuilder<'_> {
    fn shade(&mut self, corners: [Vec3; 2]) {
        if self
            .section_box
            .is_none_or(|section_box| (section_box.mins.y..section_box.maxs.y).contains(&corners[0].y))
        {
            let [a, b] = corners.map(|corner| {
                self.section_box
                    .map_or(corner, |section_box| corner.clamp(section_box.mins, section_box.maxs))
                    + Vec3::Y * 0.02
            });
            self.strokes.face(&[a, vec3(b.x, a.y, a.z), b, vec3(a.x, a.y, b.z)], REACH_COLOUR);
        }
    }

    /// The false colours on the working plane, and the reading under the pointer.
    fn daylight(&mut self, figures: &DaylightFigures, measure: DaylightMeasure) {
        let building = &self.snapshot.world.scene.building;
        let storey = match &self.snapshot.visitor.dollhouse {
            Some(dollhouse) => dollhouse.cuts.storey(&building.storeys),
            None => building.storey_at(self.snapshot.visitor.feet().y),
        };
        for (_, room) in building
            .rooms
            .iter()
            .zip(&figures.study.rooms)
            .filter(|(room, _)| room.storey.is_none_or(|own| own == storey))
        {
            for cell in &room.cells {
                let [_, r, g, b] = measure.colour_of(cell).to_be_bytes();
                self.strokes.face(
                    &room.corners_of(cell).map(|corner| corner + figures.offset),
                    Color32::from_rgb(r, g, b).gamma_multiply(MAP_OPACITY),
                );
            }
        }
        self.labels.extend(figures.reading.map(|(at, factor)| Label {
            at,
            text: format!("{:.0} lux when overcast", factor / 100.0 * OVERCAST_LUX),
            colour: ACCENT,
        }));
    }

    fn pin(&mut self, at: Vec3, number: usize, title: &str) {
        if self.is_in_sight(at)
            && self.section_box.is_none_or(|section_box| section_box.contains_local_point(at))
        {
            self.strokes.dot(at, [0.0, 0.02], TEXT);
            self.strokes.dot(at, [0.0, 0.015], REFUSED);
            let title =
                displayed(&String::from_iter(title.chars().take(MAX_PIN_TITLE_LENGTH))).replace('\n', " ");
            self.labels.push(Label { at, text: format!("{number}. {title}"), colour: TEXT });
        }
    }

    /// Draws a dimension line with its label. The colours are the line's and the text's.
    fn dimension(&mut self, ends: [Vec3; 2], text: String, [line, colour]: [Color32; 2], radius: f32) {
        if self
            .section_box
            .is_some_and(|section_box| ends.iter().all(|&end| !section_box.contains_local_point(end)))
        {
            return;
        }
        self.strokes.line(ends, [line; 2], radius);
        ends.into_iter().for_each(|end| self.strokes.dot(end, [0.0, 0.012], line));
        // The label goes in the middle if that is in view, and otherwise as near to it as can be.
        let places = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92].map(|share| ends[0].lerp(ends[1], share));
        let eye = &self.snapshot.visitor.eye;
        let off_centre = |at: &Vec3| (*at - eye.translation).angle_between(forward(eye));
        let in_sight = || places.into_iter().filter(|&at| self.is_in_sight(at));
        let at = in_sight()
            .find(|at| off_centre(at) < 0.5)
            .or_else(|| in_sight().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))));
        self.labels.extend(at.map(|at| Label { at, text, colour }));
    }

    fn is_in_sight(&self, point: Vec3) -> bool {
        let (world, eye) = (self.snapshot.world, self.snapshot.visitor.eye.translation);
        match &self.snapshot.visitor.dollhouse {
            Some(dollhouse) => {
                point.y
                    > world.scene.building.storeys[dollhouse.cuts.storey(&world.scene.building.storeys)]
                        .elevation
                        - 0.2
            }
            None => world
                .spatial
                .is_clear(eye, point.move_towards(eye, 0.1), |part| world.movable(part).is_none()),
        }
    }
}
