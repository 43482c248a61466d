//! What makes a cut-open building look like an architect's model: caps on its cut walls, a base, and a table.

use std::sync::{Arc, Weak};

use egui::Color32;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::math::{Aabb, BoundingVolume, Plane, Polygon, affine, clip, transform_bounds};
use crate::model::AlphaMode;
use crate::outputs::drawings::outline::{Section, fill, is_wall, islands_seen_in};
use crate::render_scene::{Overlay, SectionBox};
use crate::sim::World;
use crate::ui::strokes::Strokes;
use crate::ui::theme::{ACCENT, ALLOWED};
use crate::walkthrough::Snapshot;

const WALL: Color32 = Color32::from_rgb(58, 62, 70);
const FURNITURE: Color32 = Color32::from_rgb(176, 160, 138);
const BASE: Color32 = Color32::from_rgb(74, 80, 90);
const WOOD: Color32 = Color32::from_rgb(186, 146, 102);
const CARPET: Color32 = Color32::from_rgb(128, 132, 138);
/// The colours of the floor near the model, and far from it.
const NEAR_FLOOR: Color32 = Color32::from_rgb(208, 211, 214);
const FAR_FLOOR: Color32 = Color32::from_rgb(150, 157, 166);
/// Anything smaller across than this many metres gets no cap.
const MIN_CAP_SIZE: f32 = 0.05;
/// A fixed part that is more than this many metres wide each way is a floor or a roof.
const MIN_SLAB_WIDTH: f32 = 1.8;
/// The size of a handle, in radians.
const HANDLE_ANGLE: f32 = 0.02;
/// Half the width of the cap on a wall that has no thickness, in metres.
const THIN_WALL_HALF_WIDTH: f32 = 0.015;

/// Draws the caps on any cut, and the dollhouse's base and table. The caps are kept until the world or the cut changes.
#[derive(Default)]
pub struct Cutaway {
    /// The building, the world's revision and the cut that `caps` were made for.
    building: Weak<crate::model::Model>,
    revision: u64,
    section_box: Option<SectionBox>,
    caps: Vec<(Polygon, Color32)>,
}

impl Cutaway {
    /// What goes under other marks, what goes over them, and the handles.
    pub fn paint(&mut self, snapshot: &Snapshot) -> [Overlay; 3] {
        let [mut under, mut over, mut handles] = [(); 3].map(|()| Strokes::seen_by(snapshot.visitor));
        if let Some(cut) = snapshot.visitor.section_box() {
            self.update_caps(snapshot, cut);
            self.caps.iter().for_each(|(corners, colour)| over.face(corners, *colour));
        }
        if let Some(dollhouse) = &snapshot.visitor.dollhouse {
            let (cut, section_box) = (dollhouse.section_box(), dollhouse.section_box().bounds);
            if let Some((table, area)) = dollhouse.table.zip(dollhouse.play_area()) {
                let to_scene = affine(&area)
                    * Affine3A::from_scale(Vec3::splat(table.scale))
                    * Affine3A::from_translation(table.top);
                draw_floor(
                    &mut under,
                    to_scene.transform_point3(Vec3::NEG_Y * table.top.y),
                    4.0 * table.scale,
                );
                draw_table(
                    &mut under,
                    &to_scene,
                    table.top.y,
                    section_box.half_extents().xz().length() / table.scale + 0.02,
                );
            } else {
                draw_floor(
                    &mut under,
                    section_box.center().with_y(section_box.mins.y - 0.01),
                    section_box.extents().xz().length(),
                );
            }
            let ground = snapshot.world.scene.building.storeys[0]
                .elevation
                .clamp(section_box.mins.y, section_box.maxs.y)
                - 0.03;
            if dollhouse.cuts.section.is_none() && dollhouse.plan.is_none() {
                draw_base(&mut under, &Aabb::new(section_box.mins, section_box.maxs.with_y(ground)));
            }
            let mut ring = |at: Vec3, colour| over.ring(at + Vec3::Y * 0.04, Vec3::Y, [0.24, 0.36], colour);
            if cut.contains_point(snapshot.visitor.feet()) {
                ring(snapshot.visitor.feet(), ACCENT);
            }
            dollhouse.landing.into_iter().for_each(|feet| ring(feet, ALLOWED));
            if let Some(pointed) = dollhouse.pointed.filter(|_| snapshot.visitor.aim.is_none()) {
                over.dot(
                    pointed.point,
                    [0.0, 0.012],
                    if dollhouse.landing.is_some() { ALLOWED } else { ACCENT },
                );
            }
            for handle in dollhouse.handles() {
                let is_active =
                    dollhouse.active_handle.is_some_and(|active| active.is_section == handle.is_section);
                draw_handle(
                    &mut handles,
                    handle.position,
                    handle.axis,
                    if is_active { ALLOWED } else { ACCENT },
                );
            }
        }
        [under.overlay, over.overlay, Overlay { is_depth_tested: false, ..handles.overlay }]
    }

    fn update_caps(&mut self, snapshot: &Snapshot, cut: SectionBox) {
        let world = snapshot.world;
        if (self.building.as_ptr(), self.revision, self.section_box)
            == (Arc::as_ptr(&world.scene.building), world.revision, Some(cut))
        {
            return;
        }
        let (planes, mut caps) = (snapshot.visitor.cutting_planes(), Vec::new());
        for plane in &planes {
            for (corners, colour) in caps_on(world, plane, &cut.bounds) {
                // Each cut may add a corner, so the pieces are made triangles again after it.
                let others = planes.iter().filter(|&other| other != plane);
                let pieces = others.fold(vec![corners], |pieces, other| {
                    Vec::from_iter(
                        pieces.iter().flat_map(fan).map(|triangle| clip(&triangle, |at| other.height_of(at))),
                    )
                });
                caps.extend(pieces.into_iter().map(|corners| (corners, colour)));
            }
        }
        caps.sort_by_key(|(_, colour)| *colour == WALL);
        let building = Arc::downgrade(&world.scene.building);
        *self = Self { building, revision: world.revision, section_box: Some(cut), caps };
    }
}

fn fan(corners: &Polygon) -> impl Iterator<Item = Polygon> {
    (2..corners.len()).map(|i| Polygon::from_iter([corners[0], corners[i - 1], corners[i]]))
}

/// The faces that are left where a plane cuts away what is behind it, within a box.
fn caps_on(world: &World, plane: &Plane, bounds: &Aabb) -> Vec<(Polygon, Color32)> {
    // In this frame the plane is level, and what is above it is cut away.
    let to_frame = Affine3A::from_quat(Quat::from_rotation_arc(-plane.normal, Vec3::Y));
    let (region, height) = (transform_bounds(bounds, &to_frame), -plane.offset);
    let slice = Aabb::new(region.mins.with_y(height), region.maxs.with_y(height));
    let (mut faces, mut quads) = (Vec::new(), Vec::new());
    for island in islands_seen_in(world, to_frame, slice, MIN_CAP_SIZE, |_| true) {
        let part = world.scene.part(island.part);
        // A door may move, and glass has no thickness to show, so neither gets a cap.
        if part.owner.is_some_and(|owner| world.scene.object(owner).is_door())
            || !world.is_in_view(island.part)
            || world.scene.material_of(island.part).alpha == AlphaMode::Blend
        {
            continue;
        }
        let is_slab = part.owner.is_none()
            && plane.normal.y == 0.0
            && part.bounds.extents().xz().min_element() > MIN_SLAB_WIDTH;
        let (Section { solid, rest }, is_fabric) =
            (island.section(height), is_slab || is_wall(world, island.part));
        faces.extend(rest.into_iter().filter(|_| part.owner.is_none()));
        quads.extend(fill(&solid).into_iter().map(|quad| (quad, if is_fabric { WALL } else { FURNITURE })));
    }
    let Section { solid, rest } = Section::between(&faces, &region);
    let strips = rest.iter().flat_map(|line| line.windows(2)).map(|pair| {
        let across = (pair[1] - pair[0]).perp().normalize_or_zero() * THIN_WALL_HALF_WIDTH;
        [pair[0] - across, pair[0] + across, pair[1] + across, pair[1] - across]
    });
    quads.extend(fill(&solid).into_iter().chain(strips).map(|quad| (quad, WALL)));
    let (to_world, limits) = (to_frame.inverse(), bounds.loosened(1e-3));
    let in_bounds = |corners: Polygon, axis: usize| {
        clip(&clip(&corners, |at| at[axis] - limits.mins[axis]), |at| limits.maxs[axis] - at[axis])
    };
    let in_world = |quad: [Vec2; 4]| {
        Polygon::from_iter(quad.map(|at| to_world.transform_point3(vec3(at.x, height, at.y))))
    };
    quads.into_iter().map(|(quad, colour)| ((0..3).fold(in_world(quad), in_bounds), colour)).collect()
}

/// A knob with an arrow each way along its axis.
fn draw_handle(strokes: &mut Strokes, at: Vec3, axis: Vec3, colour: Color32) {
    let size = HANDLE_ANGLE * at.distance(strokes.eye);
    for way in [axis, -axis] {
        strokes.line([at, at + way * 1.6 * size], [colour; 2], 0.12 * size);
        strokes.band([at + way * 1.4 * size, at + way * 2.4 * size], way, [0.5 * size, 0.0], [colour; 2], 12);
    }
    strokes.dot(at, [0.0, 1.7 * HANDLE_ANGLE], WALL);
    strokes.dot(at, [0.0, 1.35 * HANDLE_ANGLE], colour);
}

fn shaded(colour: Color32, normal: Vec3) -> Color32 {
    Color32::BLACK.lerp_to_gamma(colour, 0.72 + normal.dot(vec3(0.14, 0.28, 0.07)))
}

/// A plain floor out to the horizon.
fn draw_floor(strokes: &mut Strokes, centre: Vec3, size: f32) {
    for (radii, colours) in
        [([0.0, 0.4], [NEAR_FLOOR; 2]), ([0.4, 1.6], [NEAR_FLOOR, FAR_FLOOR]), ([1.6, 100.0], [FAR_FLOOR; 2])]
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

/// Draws the sides of a prism that face the eye. The rim runs clockwise from above.
fn draw_sides(strokes: &mut Strokes, rim: &[Vec3], up: Vec3, colour: Color32) {
    for (a, b) in crate::math::edges(rim) {
        let outward = Vec3::Y.cross(b - a).normalize_or_zero();
        if outward.dot(strokes.eye - a) > 0.0 {
            strokes.face(&[a, b, b + up, a + up], shaded(colour, outward));
        }
    }
}

/// Draws a round table on a rug. `to_scene` takes real metres from the middle of its top.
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
