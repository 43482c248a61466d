//! Sections and elevations: what an upright plane cuts of a building, and what is seen beyond it. Lengths are in metres.

mod ground;
mod hidden_lines;
pub(super) mod planes;
pub(super) mod sheet;

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use self::hidden_lines::Scenery;
use super::cut::Cut;
use super::layers::{Layer, Shape};
use super::polylines::{area_within, corners_round, inside_of};
use super::subject::{Subject, Substance};
use super::work;
use crate::math::{Aabb, BoundingVolume, Plane, transform_bounds};
use crate::region;

/// The ground line runs this far past the building.
const GROUND_MARGIN: f32 = 0.8;

/// One sheet of a set of sections and elevations.
#[derive(Clone)]
pub struct View {
    pub title: String,
    /// The plane's normal is the way that one looks.
    pub plane: Plane,
    /// The ends of the plane's line across the building, from left to right.
    pub ends: [Vec3; 2],
}

/// A view as flat shapes. Its x runs to the right, and its y down from the world's zero.
struct Projection {
    shapes: Vec<Shape>,
    /// The corners round the building, unless none of it is in view.
    corners: Option<[Vec2; 2]>,
    is_cut: bool,
}

/// Takes the world to a frame in which a plane is level at a height of 0, and is looked at from above.
fn frame_of(plane: &Plane) -> Affine3A {
    let turn = Mat3::from_cols(plane.normal.cross(Vec3::Y), -plane.normal, Vec3::NEG_Y).transpose();
    Affine3A::from_mat3_translation(turn, Vec3::Y * plane.offset)
}

impl Projection {
    /// Movable furniture is left out. With the building as it exists, the cut marks what is demolished and what is new.
    fn of(subject: &Subject, existing: Option<&Subject>, plane: &Plane) -> Self {
        let to_frame = frame_of(plane);
        let all = transform_bounds(&subject.bounds, &(to_frame * subject.to_plan().inverse())).loosened(0.01);
        let region = Aabb::new(all.mins.with_y(all.mins.y.min(0.0)), all.maxs.with_y(0.0));
        let cut = Cut::through(subject, to_frame, &region);
        let fabric = cut.fabric();
        let ground = ground::profile(subject, to_frame, &all, GROUND_MARGIN);

        let mut scenery = Scenery::new([region.mins.xz(), region.maxs.xz()]);
        // What is smaller than this would be a dot on the sheet.
        let min_size = (region.extents().xz().max_element() / 1000.0).max(0.03);
        for (island, substance) in
            subject.islands(to_frame, region, min_size, |own| own != Substance::Furniture)
        {
            let material = subject.world.scene.authored_material_of(island.part);
            let is_fabric = matches!(substance, Substance::Fabric | Substance::Stair);
            if !material.is_alpha_tested() {
                scenery.add(&island, material, if is_fabric { Layer::Beyond } else { Layer::FittingsBeyond });
            }
        }
        let fittings = cut.details.iter().filter(|own| own.layer == Layer::Fitting);
        fittings.for_each(|own| scenery.add_mask(&area_within(&own.lines)));
        scenery.add_mask(&fabric);
        let is_cut = !fabric.is_empty() || !cut.details.is_empty();
        if !is_cut {
            scenery.add_mask(&ground::earth_under(&ground, region.maxs.z + 1.0));
        }

        let before = existing.map(|own| Cut::through(own, to_frame, &region).fabric());
        let mut shapes = scenery.visible_lines();
        shapes.extend(cut.details);
        shapes.extend(work::fabric_shapes(&fabric, before.as_ref()));
        let frame = region::rectangle(region.mins.xz(), region.maxs.xz());
        for shape in shapes.iter_mut().filter(|own| own.layer == Layer::Line) {
            shape.lines = inside_of(&shape.lines, &frame);
        }
        let corners = corners_round(shapes.iter().flat_map(|own| own.lines.iter().flatten().copied()));
        let lines =
            corners.map(|corners| ground::outside_the_building(&ground, &fabric, corners, GROUND_MARGIN));
        shapes.push(Shape { lines: lines.unwrap_or_default(), layer: Layer::Ground });
        Self { shapes, corners, is_cut }
    }
}
