//! Cuts boxes out of solids, and fills the holes in walls.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::face::{Face, PlaneAxes, Shading};
use super::solid::Solid;
use super::zone::Zone;
use super::{FLUSH, PARALLEL};
use crate::math::{BoundingVolume, Plane, edges};
use crate::region::{self, Contour, Region};

/// Takes a box out of the faces that pass a test. A closed solid gets new faces where it is cut, which are shaded like
/// its largest. Returns whether anything was cut.
pub fn cut(solid: &mut Solid, zone: &Zone, is_cut: impl Fn(&Face) -> bool) -> bool {
    let (near, mut has_changed, mut faces) = (zone.bounds.loosened(FLUSH), false, Vec::new());
    for face in &solid.faces {
        let is_near = is_cut(face) && near.intersects(&zone.measure(face.points()));
        let inside = if is_near { section_of_box(zone, face) } else { Region::new() };
        let rest = (!inside.is_empty()).then(|| face.reshaped(|own, _| region::without(&own, &inside)));
        match rest
            .filter(|rest| rest.iter().map(Face::area).sum::<f32>() < face.area() - 10.0 * FLUSH * FLUSH)
        {
            Some(rest) => {
                faces.extend(rest);
                has_changed = true;
            }
            None => faces.push(face.clone()),
        }
    }
    if let Some(largest) = solid.largest_face(|_| true).filter(|_| solid.is_closed && has_changed) {
        for side in sides_of(zone) {
            // The section is taken just outside the box, so that a face that lies in its side is no cut.
            let beyond = Plane { offset: side.plane().offset + FLUSH, ..side.plane() };
            let axes = side.axes();
            let cap =
                region::common(&section(solid, &beyond, &axes), &side.region(|point| axes.flatten(point)));
            faces.extend(Face::all_of(
                cap,
                |at| axes.lift(at),
                -side.normal,
                largest.shading.turned_to(-side.normal),
            ));
        }
    }
    solid.faces = faces;
    has_changed
}

/// A box's faces, in the order of [`Zone::sides`].
pub fn sides_of(zone: &Zone) -> [Face; 6] {
    let mut faces = Solid::block(zone).faces;
    zone.sides().map(|side| {
        let nearest =
            faces.iter_mut().max_by(|a, b| a.normal.dot(side.normal).total_cmp(&b.normal.dot(side.normal)));
        let empty =
            || Face { normal: side.normal, rings: vec![vec![zone.centre()]], shading: Shading::PLAIN };
        nearest.map_or_else(empty, |face| face.clone())
    })
}

/// What a box covers of a face's plane, in the face's axes. A face in one of the box's sides is inside the box if it
/// faces out of it, as a wall's foot does in a doorway and the floor does not.
fn section_of_box(zone: &Zone, face: &Face) -> Region {
    let (axes, reach) = (face.axes(), zone.size().length());
    let middle = axes.flatten(zone.centre());
    let square = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
    let mut polygon = Vec::from(square.map(|way| axes.lift(middle + way * reach)));
    for side in zone.sides() {
        let (facing, height) = (side.normal.dot(face.normal), side.height_of(axes.origin));
        if facing.abs() < PARALLEL {
            polygon = behind(&polygon, &side);
        } else if height > if facing > 0.0 { FLUSH } else { -FLUSH } {
            return Region::new();
        }
    }
    region::covered_by([polygon.into_iter().map(|point| axes.flatten(point))])
}

/// The part of a convex polygon that is behind a plane.
fn behind(polygon: &[Vec3], plane: &Plane) -> Vec<Vec3> {
    let kept = edges(polygon)
        .flat_map(|(a, b)| (plane.height_of(a) < 0.0).then_some(a).into_iter().chain(crossing(a, b, plane)));
    kept.collect()
}

fn crossing(a: Vec3, b: Vec3, plane: &Plane) -> Option<Vec3> {
    let (from, to) = (plane.height_of(a), plane.height_of(b));
    ((from < 0.0) != (to < 0.0)).then(|| a.lerp(b, from / (from - to)))
}

/// The lines in which a plane crosses a solid's faces.
pub fn lines_in<'a>(solid: &'a Solid, plane: &'a Plane) -> impl Iterator<Item = [Vec3; 2]> + 'a {
    solid.faces.iter().flat_map(|face| {
        let mut points = Vec::from_iter(face.edges().filter_map(|(a, b)| crossing(a, b, plane)));
        let along = plane.normal.cross(face.normal);
        points.sort_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
        points.as_chunks().0.to_vec()
    })
}

/// The area in which a plane crosses a closed solid.
fn section(solid: &Solid, plane: &Plane, axes: &PlaneAxes) -> Region {
    let mut lines = Vec::from_iter(lines_in(solid, plane).map(|ends| ends.map(|end| axes.flatten(end))));
    let mut rings = Vec::new();
    while let Some([first, mut last]) = lines.pop() {
        let mut ring: Contour = vec![first.into()];
        while let Some(next) = (0..lines.len()).min_by_key(|&i| lines[i][0].distance(last).to_bits()) {
            if lines[next][0].distance(last) >= first.distance(last) {
                break;
            }
            ring.push(last.into());
            last = lines.swap_remove(next)[1];
        }
        rings.push(ring);
    }
    region::within(rings)
}

/// Closes a hole in each face of a wall that lies round it, and takes away its reveals. `hole` goes right through the
/// wall. Returns whether any face was closed.
pub fn fill(solid: &mut Solid, hole: &Zone) -> bool {
    // One layer of a wall may have a larger hole than another, as for a rebate.
    const MAX_REBATE: f32 = 0.1;
    let (normal, flat) = (hole.normal(), |point| hole.local(point).xy());
    let ([front, back], near) = (hole.limits(2), hole.grown(Vec3::splat(MAX_REBATE)).elevation());
    let is_within =
        |face: &Face| face.points().all(|at| (front - FLUSH..back + FLUSH).contains(&hole.local(at).z));
    let (mut plugs, core) = (Vec::new(), hole.grown(-hole.size() / 4.0).elevation());
    let skins = Vec::from_iter(solid.faces.iter().filter(|face| face.is_along(normal) && is_within(face)));
    for (i, face) in
        skins.iter().enumerate().filter(|&(i, face)| !skins[..i].iter().any(|own| own.is_coplanar_with(face)))
    {
        let in_plane = skins[i..].iter().filter(|own| face.is_coplanar_with(own));
        let covered = region::joined(in_plane.map(|own| own.region(flat)));
        let [min, max] = region::corners(&covered);
        let mut open =
            region::tidied(region::without(&region::common(&near, &region::rectangle(min, max)), &covered));
        open.retain(|patch| !region::common(&vec![patch.clone()], &core).is_empty());
        // The narrow face of a rebate lies round the hole too, but ends with it.
        if (max - min).cmpgt(hole.size().xy() + 2.0 * MAX_REBATE).any() && !open.is_empty() {
            let depth = hole.local(face.rings[0][0]).z;
            plugs.extend(Face::all_of(open, |at| hole.world(at.extend(depth)), face.normal, face.shading));
        }
    }
    let filled = region::joined(plugs.iter().map(|plug| plug.region(flat)).chain([hole.elevation()]));
    let is_reveal = |face: &Face| {
        is_within(face) && face.points().all(|at| region::distance_to(&filled, flat(at)) < 2.0 * FLUSH)
    };
    if solid.is_closed && plugs.is_empty() {
        return false;
    }
    let whole = hole.measure(solid.points());
    solid.faces.retain(|face| !is_reveal(face));
    // A doorway has taken a piece out of the wall's bottom face too.
    let plug = hole.with(hole.measure(plugs.iter().flat_map(Face::points)));
    if let Some(shading) = plugs.first().filter(|_| solid.is_closed).map(|face| face.shading) {
        let sides = sides_of(&plug).into_iter().zip(hole.with(whole).sides()).take(4);
        let outer = sides.filter(|(face, side)| side.height_of(face.rings[0][0]).abs() < FLUSH);
        solid.faces.extend(outer.map(|(face, _)| Face { shading: shading.turned_to(face.normal), ..face }));
    }
    let has_closed = !plugs.is_empty();
    solid.faces.extend(plugs);
    solid.merge_coplanar();
    has_closed
}

/// Parts each face that crosses a level.
pub fn split_at(solid: &mut Solid, height: f32) {
    let parts = solid.faces.drain(..).flat_map(|face| {
        let crosses = |way: f32| face.points().any(|point| (point.y - height) * way > FLUSH);
        if !crosses(1.0) || !crosses(-1.0) {
            return vec![face];
        }
        let half = |is_upper: bool| {
            face.reshaped(|own, axes| {
                let ([min, max], level) = (region::corners(&own), (height - axes.origin.y) / axes.y.y);
                let upper = region::rectangle((min - 1.0).with_y(level), max + 1.0);
                if is_upper { region::common(&own, &upper) } else { region::without(&own, &upper) }
            })
        };
        [half(true), half(false)].concat()
    });
    solid.faces = parts.collect();
}
