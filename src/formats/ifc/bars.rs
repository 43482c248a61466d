//! Builds round bars and pipes, which are most of a services model, with as many sides as their size needs.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec2, DVec3};
use ifc_lite_core::IfcType;

use super::placement::axes_of;
use super::step::{Entities, EntityId};
use crate::formats::limits;
use crate::model::{Mesh, VertexAttributes};

/// No side lies further than this many metres inside the true circle, within these limits on their number. A multiple of
/// four puts a corner at each end of the circle's axes.
const MAX_SAGITTA: f64 = 0.0012;
const SIDES: [usize; 2] = [8, 96];

/// A circle or a ring that is drawn out straight. Lengths are in metres.
pub struct Bar {
    radius: f64,
    bore: Option<f64>,
    /// Takes a metre of the bar, which runs along Z, to the whole of it in its product's frame.
    pub from_unit: DAffine3,
}

/// Gives `None` if the item is any other shape.
pub fn read(entities: &mut Entities, item: EntityId) -> Option<Bar> {
    (entities.file.class_of(item)? == IfcType::IfcExtrudedAreaSolid).then_some(())?;
    let (solid, metres) = (entities.get(item)?, entities.file.metres_per_unit);
    let profile = solid.reference("SweptArea").filter(|&id| {
        entities.file.class_of(id).is_some_and(|own| own.is_subtype_of(IfcType::IfcCircleProfileDef))
    });
    let profile = entities.get(profile?).filter(|own| own.enumeration("ProfileType") != Some("CURVE"))?;
    let radius = profile.number("Radius").filter(|&own| own > 0.0)?;
    let bore = profile.number("WallThickness").map(|wall| radius - wall);
    let direction = DVec3::from(
        <[f64; 3]>::try_from(entities.follow(&solid, "ExtrudedDirection")?.numbers("DirectionRatios"))
            .ok()?,
    );
    let along = direction.try_normalize().filter(|own| own.z.abs() > 1e-6)?
        * solid.number("Depth").filter(|&own| own > 0.0)?;
    bore.is_none_or(|bore| 0.0 < bore && bore < radius).then_some(())?;
    let [position, in_profile] = [&solid, &profile].map(|own| match own.reference("Position") {
        Some(axes) => axes_of(entities, axes),
        None => Some(DAffine3::IDENTITY),
    });
    let (DAffine3 { matrix3: axes, translation }, position) = (in_profile?, position?);
    let in_solid = DAffine3::from_cols(axes.x_axis, axes.y_axis, along * metres, translation * metres);
    let from_unit = DAffine3 { translation: position.translation * metres, ..position } * in_solid;
    let reach = from_unit.translation.length() + (along.length() + radius) * metres;
    (reach < limits::ELEMENT_REACH.into()).then(|| Bar {
        radius: radius * metres,
        bore: bore.map(|own| own * metres),
        from_unit,
    })
}

impl Bar {
    /// Whether its ends are square to it, so that it is a metre of bar that is only turned and stretched.
    pub fn is_square_cut(&self) -> bool {
        let axes = self.from_unit.matrix3;
        axes.x_axis.cross(axes.y_axis).dot(axes.z_axis.normalize()) > 1.0 - 1e-9
    }

    /// Gives a metre of the bar, transformed.
    pub fn mesh(&self, transform: &DAffine3) -> Mesh {
        let needed = PI / (1.0 - MAX_SAGITTA / self.radius).max(0.0).acos();
        let sides = (needed.min(SIDES[1] as f64).ceil() as usize).next_multiple_of(4).max(SIDES[0]);
        tube(self.radius, self.bore, sides, transform)
    }
}

/// `transform` takes a tube that runs along Z from 0 to 1 to where it is.
fn tube(radius: f64, bore: Option<f64>, sides: usize, transform: &DAffine3) -> Mesh {
    let (mut positions, mut attributes, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    let for_normals = transform.matrix3.inverse().transpose();
    let ways = Vec::from_iter((0..sides).map(|side| DVec2::from_angle(TAU * side as f64 / sides as f64)));
    // A ring's normals go so far outwards and along.
    let mut ring = |radius: f64, z: f64, [out, along]: [f64; 2]| {
        for way in &ways {
            let mut vertex = VertexAttributes::PLAIN;
            vertex.set_normal((for_normals * (way * out).extend(along)).normalize().as_vec3());
            attributes.push(vertex);
            positions.push(transform.transform_point3((way * radius).extend(z)).as_vec3());
        }
        (positions.len() - sides) as u32
    };
    let (count, outside) = (sides as u32, [0.0, 1.0].map(|z| ring(radius, z, [1.0, 0.0])));
    let mut bands = vec![outside];
    match bore {
        Some(bore) => bands.extend([
            [radius, bore].map(|own| ring(own, 1.0, [0.0, 1.0])),
            [1.0, 0.0].map(|z| ring(bore, z, [-1.0, 0.0])),
            [bore, radius].map(|own| ring(own, 0.0, [0.0, -1.0])),
        ]),
        None => {
            let [start, end] = [(0.0, -1.0), (1.0, 1.0)].map(|(z, along)| ring(radius, z, [0.0, along]));
            triangles.extend(
                (2..count).flat_map(|i| [[start, start + i, start + i - 1], [end, end + i - 1, end + i]]),
            );
        }
    }
    for [from, to] in bands {
        let quads = (0..count).map(|i| (i, (i + 1) % count));
        triangles.extend(
            quads.flat_map(|(i, next)| [[from + i, from + next, to + next], [from + i, to + next, to + i]]),
        );
    }
    triangles.iter_mut().filter(|_| transform.matrix3.determinant() < 0.0).for_each(|own| own.swap(1, 2));
    Mesh::new(positions, attributes, triangles)
}
