//! What a plane cuts of a building. In the plane's own frame it is level, and is looked at from above.

use glam::{Affine3A, Vec3};

use super::layers::{Layer, Shape};
use super::outline::{Section, WorldIsland};
use super::polylines::{Polylines, area_within, outside_of};
use super::subject::{Subject, Substance};
use crate::math::{Aabb, on_ground};
use crate::region::{self, Region};

/// Anything smaller across than this many metres is left out.
const MIN_SIZE: f32 = 0.04;
/// A line within this many metres of the fabric is on it.
const ON_FABRIC: f32 = 0.002;
/// In a section, a space between faces that is twice this many metres across is hollow, as one under a stair is. It is
/// drawn with a lining.
const HOLLOW: f32 = 0.5;
const LINING: f32 = 0.2;

pub struct Cut {
    /// The solid walls, columns and floors.
    pub solids: Region,
    /// The space between faces that have no solid of their own.
    pub between_faces: Region,
    /// The sloping roofs, which only a plan tells from the other solids.
    pub roofs: Region,
    /// The glass, the joinery and the fabric that has no thickness, in the order of drawing.
    pub details: Vec<Shape>,
}

impl Cut {
    /// Cuts along the top of a region. A plan has symbols for its doors and stairs, and a section cuts them as they are.
    pub fn through(subject: &Subject, to_frame: Affine3A, region: &Aabb) -> Self {
        let (height, is_plan) = (region.maxs.y, to_frame.transform_vector3(Vec3::Y).y > 0.5);
        let slice = Aabb::new(region.mins.with_y(height), region.maxs);
        let is_wanted = |own| own != Substance::Furniture && !(is_plan && own == Substance::DoorLeaf);
        let (mut solids, mut roofs, mut faces, mut details) =
            (Vec::new(), Vec::new(), Polylines::new(), Vec::new());
        for (island, substance) in subject.islands(to_frame, slice, MIN_SIZE, is_wanted) {
            let Section { solid, rest } = island.section(height);
            let scene = &subject.world.scene;
            let is_guessed = scene.element(scene.part(island.part).element).guessed.class;
            if substance == Substance::Fabric
                || (is_guessed && matches!(substance, Substance::Fitting | Substance::Stair))
            {
                faces.extend(rest.iter().cloned());
            }
            match substance {
                Substance::Glass => {
                    details.push(Shape { lines: [solid, rest].concat(), layer: Layer::Glass })
                }
                Substance::Fabric if is_plan && is_sloping(&island, height) => {
                    roofs.push(area_within(&solid));
                    details.push(Shape { lines: rest, layer: Layer::Joinery });
                }
                Substance::Fabric | Substance::Stair if substance == Substance::Fabric || !is_plan => {
                    solids.push(area_within(&solid));
                    details.push(Shape { lines: rest, layer: Layer::Line });
                }
                _ => {
                    details.push(Shape { lines: solid, layer: Layer::Fitting });
                    details.push(Shape { lines: rest, layer: Layer::Joinery });
                }
            }
        }
        let Section { solid, rest } = Section::between(&faces, region);
        let mut between_faces = region::tidied(area_within(&solid));
        if !is_plan {
            // A ring that is too wide for a wall, and is no room, has a loft or the like in it.
            let mut wide =
                area_within(&rest.into_iter().filter(|line| line.first() == line.last()).collect());
            wide.retain(|patch| {
                let middle = on_ground(region::middle(std::slice::from_ref(patch))).with_y(height);
                let building = &subject.world.scene.building;
                !building.rooms.is_empty()
                    && building.room_at(to_frame.inverse().transform_point3(middle)).is_none()
            });
            between_faces = region::joined([between_faces, wide]);
            let hollows = region::offset(&region::offset(&between_faces, -HOLLOW), HOLLOW - LINING);
            between_faces = region::without(&between_faces, &hollows);
        }
        let (mut open, mut details): (Vec<_>, Vec<_>) =
            details.into_iter().partition(|shape| matches!(shape.layer, Layer::Line | Layer::Joinery));
        let filled = region::offset(&between_faces, ON_FABRIC);
        for layer in [Layer::Joinery, Layer::Line] {
            let lines = open.iter_mut().filter(|own| own.layer == layer).flat_map(|own| own.lines.drain(..));
            details.push(Shape { lines: outside_of(&lines.collect(), &filled), layer });
        }
        details.retain(|shape| !shape.lines.is_empty());
        details.sort_by_key(|shape| (shape.layer != Layer::Fitting, shape.layer == Layer::Glass));
        Self { solids: region::joined(solids), between_faces, roofs: region::joined(roofs), details }
    }

    /// All that is filled in as fabric.
    pub fn fabric(&self) -> Region {
        region::joined([self.solids.clone(), self.between_faces.clone()])
    }
}

/// Whether most of what is cut of an island slopes, as a roof does and a gable does not.
fn is_sloping(island: &WorldIsland, height: f32) -> bool {
    const MIN_SINE: f32 = 0.2;
    let crossing =
        island.triangles.iter().filter(|own| own.iter().any(|at| (at.y < height) != (own[0].y < height)));
    let votes = crossing.map(|&[a, b, c]| {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        if normal.y.abs() > MIN_SINE { area } else { -area }
    });
    votes.sum::<f32>() > 0.0
}
