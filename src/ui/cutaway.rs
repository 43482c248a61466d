//! What makes a building that is cut open into a model: solid tops to its walls, a base, and a table.

use std::sync::{Arc, Weak};

use egui::Color32;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};

use super::strokes::Strokes;
use super::theme::{ACCENT, ALLOWED, REFUSED};
use crate::math::{Aabb, affine};
use crate::model::AlphaMode;
use crate::outputs::plan::outline::{Section, fill, is_wall, islands_in};

use crate::render_scene::Overlay;
use crate::walkthrough::Snapshot;

const WALL: Color32 = Color32::from_rgb(58, 62, 70);
const FURNITURE: Color32 = Color32::from_rgb(176, 160, 138);
const BASE: Color32 = Color32::from_rgb(74, 80, 90);
const WOOD: Color32 = Color32::from_rgb(186, 146, 102);
const CARPET: Color32 = Color32::from_rgb(128, 132, 138);
/// Near the model, and far from it.
const BACKDROP: [Color32; 2] = [Color32::from_rgb(208, 211, 214), Color32::from_rgb(150, 157, 166)];
/// In metres.
const SMALLEST: f32 = 0.05;
const SHEET: f32 = 0.015;

#[derive(Default)]
pub struct Cutaway {
    /// The scene, its revision and the height that `caps` are for.
    made_for: (Weak<crate::model::Model>, u64, f32),
    caps: Vec<([Vec2; 4], Color32)>,
}

impl Cutaway {
    /// What goes under other marks, and what goes over them.
    pub fn paint(&mut self, snapshot: &Snapshot) -> [Overlay; 2] {
        let [mut under, mut over] = [(); 2].map(|()| Strokes::seen_from(snapshot.visitor.eye.translation));
        if let Some(dollhouse) = &snapshot.visitor.dollhouse {
            let kept = dollhouse.section_box();
            if let Some((table, area)) = dollhouse.table.zip(dollhouse.play_area()) {
                let to_scene = affine(&area)
                    * Affine3A::from_scale(Vec3::splat(table.scale))
                    * Affine3A::from_translation(table.top);
                draw_backdrop(
                    &mut under,
                    to_scene.transform_point3(Vec3::NEG_Y * table.top.y),
                    4.0 * table.scale,
                );
                draw_table(
                    &mut under,
                    &to_scene,
                    table.top.y,
                    kept.half_extents().xz().length() / table.scale + 0.02,
                );
            } else {
                draw_backdrop(
                    &mut under,
                    kept.center().with_y(kept.mins.y - 0.01),
                    kept.extents().xz().length(),
                );
            }
            let ground =
                snapshot.world.scene.building.storeys[0].elevation.clamp(kept.mins.y, kept.maxs.y) - 0.03;
            draw_base(&mut under, &Aabb::new(kept.mins, kept.maxs.with_y(ground)));
            self.keep_up(snapshot, &kept);
            for (corners, colour) in &self.caps {
                over.face(
                    &corners.map(|at| vec3(at.x, kept.maxs.y, at.y).clamp(kept.mins, kept.maxs)),
                    *colour,
                );
            }
            let mut ring = |at: Vec3, colour| over.ring(at + Vec3::Y * 0.04, Vec3::Y, [0.24, 0.36], colour);
            if kept.contains_local_point(snapshot.visitor.feet()) {
                ring(snapshot.visitor.feet(), ACCENT);
            }
            if let Some(aim) = dollhouse.cursor {
                aim.landing.into_iter().for_each(|feet| ring(feet, ALLOWED));
                over.dot(aim.point, [0.0, 0.012], if aim.landing.is_some() { ALLOWED } else { REFUSED });
            }
        }
        [under.overlay, over.overlay]
    }

    fn keep_up(&mut self, snapshot: &Snapshot, kept: &Aabb) {
        let (world, cut) = (snapshot.world, kept.maxs.y);
        if (self.made_for.0.as_ptr(), self.made_for.1, self.made_for.2)
            == (Arc::as_ptr(&world.scene.building), world.revision, cut)
        {
            return;
        }
        (self.made_for, self.caps) =
            ((Arc::downgrade(&world.scene.building), world.revision, cut), Vec::new());
        let mut faces = Vec::new();
        for island in islands_in(world, &Aabb::new(kept.mins.with_y(cut), kept.maxs), SMALLEST) {
            let part = world.scene.part(island.part);
            // A door may swing on, and glass has no thickness to show.
            if part.owner.is_some_and(|owner| world.scene.object(owner).is_door())
                || world.scene.material_of(island.part).alpha == AlphaMode::Blend
            {
                continue;
            }
            let (Section { solid, rest }, is_wall) = (island.section(cut), is_wall(world, island.part));
            faces.extend(rest.into_iter().filter(|_| part.owner.is_none()));
            self.caps
                .extend(fill(&solid).into_iter().map(|quad| (quad, if is_wall { WALL } else { FURNITURE })));
        }
        let Section { solid, rest } = Section::between(&faces, kept);
        let strips = rest.iter().flat_map(|line| line.windows(2)).map(|pair| {
            let across = (pair[1] - pair[0]).perp().normalize_or_zero() * SHEET;
            [pair[0] - across, pair[0] + across, pair[1] + across, pair[1] - across]
        });
        self.caps.extend(fill(&solid).into_iter().chain(strips).map(|quad| (quad, WALL)));
        self.caps.sort_by_key(|(_, colour)| *colour == WALL);
    }
}

fn shaded(colour: Color32, normal: Vec3) -> Color32 {
    Color32::BLACK.lerp_to_gamma(colour, 0.72 + normal.dot(vec3(0.14, 0.28, 0.07)))
}

/// A plain floor out to the horizon.
fn draw_backdrop(strokes: &mut Strokes, centre: Vec3, size: f32) {
    for (radii, colours) in
        [([0.0, 0.4], [BACKDROP[0]; 2]), ([0.4, 1.6], BACKDROP), ([1.6, 100.0], [BACKDROP[1]; 2])]
    {
        strokes.band([centre; 2], Vec3::Y, radii.map(|radius| radius * size), colours, 48);
    }
}

/// A box without its lid. Overlays have no depth of their own, so the bottom goes first.
fn draw_base(strokes: &mut Strokes, base: &Aabb) {
    let rim = |y: f32| {
        [
            (base.mins.x, base.mins.z),
            (base.maxs.x, base.mins.z),
            (base.maxs.x, base.maxs.z),
            (base.mins.x, base.maxs.z),
        ]
        .map(|(x, z)| vec3(x, y, z))
    };
    strokes.face(&rim(base.mins.y), BASE);
    draw_sides(strokes, &rim(base.mins.y), Vec3::Y * base.extents().y, BASE);
}

/// Those of a prism that face the eye. The rim runs clockwise from above.
fn draw_sides(strokes: &mut Strokes, rim: &[Vec3], up: Vec3, colour: Color32) {
    for (a, b) in crate::math::edges(rim) {
        let outward = Vec3::Y.cross(b - a).normalize_or_zero();
        if outward.dot(strokes.eye - a) > 0.0 {
            strokes.face(&[a, b, b + up, a + up], shaded(colour, outward));
        }
    }
}

/// A round one, on a rug. `to_scene` takes real metres from the middle of its top.
fn draw_table(strokes: &mut Strokes, to_scene: &Affine3A, height: f32, radius: f32) {
    for (radius, [bottom, top], colour) in [
        (1.1, [-height; 2], CARPET),
        (0.3, [-height, 0.03 - height], BASE),
        (0.05, [0.03 - height, -0.04], BASE),
        (radius, [-0.04, -0.001], WOOD),
    ] {
        let circle = |y: f32| -> Vec<_> {
            (0..48)
                .map(|i| {
                    to_scene.transform_point3(
                        vec3(radius, y, 0.0).rotate_y(-std::f32::consts::TAU * i as f32 / 48.0),
                    )
                })
                .collect()
        };
        draw_sides(strokes, &circle(bottom), to_scene.transform_vector3(Vec3::Y * (top - bottom)), colour);
        strokes.face(&circle(top), colour);
    }
}
