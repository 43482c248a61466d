//! What tools draw in the scene: lines, dimensions, labels and shading.

use egui::Color32;
use glam::Vec3;

use super::labels::{Label, LabelStyle, Labels};
use super::marks;
use super::strokes::Strokes;
use crate::math::{Aabb, forward};
use crate::render_scene::Overlay;
use crate::settings::Settings;
use crate::walkthrough::Snapshot;

/// The angle that one point of a label spans in a headset, in radians.
const VR_RADIANS_PER_POINT: f32 = 0.0019;
/// The height in points of the window that labels are sized for.
const REFERENCE_WINDOW_HEIGHT: f32 = 720.0;

/// Gathers the marks of one frame. They are drawn in the order of these fields.
pub struct Annotator<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub settings: &'a Settings,
    /// In the dollhouse, nothing outside this box is drawn.
    pub section_box: Option<Aabb>,
    pub under: Vec<Overlay>,
    /// Maps that lie over the floor.
    pub shading: Strokes,
    pub strokes: Strokes,
    pub over: Vec<Overlay>,
    /// Marks that nothing hides.
    pub on_top: Strokes,
    pub labels: Vec<Label>,
    pub lettering: Vec<Label>,
}

impl<'a> Annotator<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, settings: &'a Settings) -> Self {
        let section_box = snapshot.visitor.dollhouse.as_ref().map(|dollhouse| dollhouse.section_box().bounds);
        let [shading, strokes, on_top] = [(); 3].map(|()| Strokes::seen_by(snapshot.visitor));
        let (under, over, labels) = (vec![marks::contact_shadows(snapshot)], Vec::new(), Vec::new());
        Self {
            snapshot,
            settings,
            section_box,
            under,
            shading,
            strokes,
            over,
            on_top,
            labels,
            lettering: Vec::new(),
        }
    }

    pub(super) fn into_overlays(self, labels: &mut Labels) -> Vec<Overlay> {
        let visitor = self.snapshot.visitor;
        let at_a_desk =
            2.0 * (visitor.fov_y(self.settings.preferences().fov_y) / 2.0).tan() / REFERENCE_WINDOW_HEIGHT;
        let radians_per_point = if visitor.in_vr() { VR_RADIANS_PER_POINT } else { at_a_desk };
        let styled = |all: Vec<Label>, style| all.into_iter().map(move |label| (label, style));
        let all = styled(self.labels, LabelStyle::CARD).chain(styled(self.lettering, LabelStyle::LETTERING));
        let labels = labels.paint(all.collect(), &visitor.eye, radians_per_point, !visitor.in_vr());
        let strokes = vec![self.shading.overlay, self.strokes.overlay, marks::wheelchairs(self.snapshot)];
        let on_top = vec![Overlay { is_depth_tested: false, ..self.on_top.overlay }];
        [self.under, strokes, self.over, on_top, labels].into_iter().flatten().collect()
    }

    /// Draws a dimension line that is labelled with its own length.
    pub fn length(&mut self, ends: [Vec3; 2], colours: [Color32; 2], radius: f32) {
        self.dimension(ends, self.settings.units.length(ends[0].distance(ends[1])), colours, radius);
    }

    /// Draws a dimension line with its label. The colours are the line's and the text's.
    pub fn dimension(&mut self, ends: [Vec3; 2], text: String, [line, colour]: [Color32; 2], radius: f32) {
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

    pub fn is_in_sight(&self, point: Vec3) -> bool {
        let (world, eye) = (self.snapshot.world, self.snapshot.visitor.eye.translation);
        match &self.snapshot.visitor.dollhouse {
            Some(dollhouse) => {
                point.y
                    > world.scene.building.storeys[dollhouse.cuts.storey(&world.scene.building.storeys)]
                        .elevation
                        - 0.2
            }
            None => {
                let (section, ahead) =
                    (self.snapshot.visitor.section_box(), (point - eye).normalize_or_zero());
                let cut_away =
                    section.and_then(|section| section.clip_ray(eye, ahead)).map_or(0.0, |[near, _]| near);
                let hides = |part| world.movable(part).is_none() && world.is_in_view(part);
                section.is_none_or(|section| section.contains_point(point))
                    && world.spatial.is_clear(
                        eye.move_towards(point, cut_away),
                        point.move_towards(eye, 0.1),
                        hides,
                    )
            }
        }
    }
}
