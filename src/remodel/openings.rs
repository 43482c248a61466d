//! Cuts and fills the holes in walls, and fits a door or a window to its new hole. Every length here is in metres.

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};
use rustc_hash::FxHashSet;

use super::attachments::{self, LINING, is_on_wall, is_skirting};
use super::levels;
use super::shape::{FLUSH, Solid, Zone, carving};
use super::survey::{FRAME_REACH, Filling, Opening, Wall};
use super::workshop::{PieceId, Workshop};
use crate::layout::Flips;
use crate::math::{Aabb, BoundingVolume, Plane};
use crate::model::{DoorLeaf, ElementId, LeafMotion, ObjectKind, Room};
use crate::region;

/// A hole may pass its wall's edge by this much, and is cut at that edge.
const AT_EDGE: f32 = 0.011;

/// The pieces of a door or a window, with its frame, its trim and its reveals.
pub fn contents_of(shop: &mut Workshop, opening: &Opening) -> Vec<PieceId> {
    const MAX_THRESHOLD: f32 = 0.03;
    let (hole, reach) = (&opening.zone, opening.zone.grown(FRAME_REACH));
    let mut merged = shop.near(&reach);
    merged.retain(|&piece| {
        let (element, bounds) = (shop.element_of(piece), shop.measure(piece, hole));
        let is_in_hole =
            hole.grown(Vec3::new(0.06, 0.06, FRAME_REACH.z)).bounds.contains_local_point(bounds.center());
        let is_floor =
            bounds.maxs.y < hole.bounds.mins.y + MAX_THRESHOLD && opening.filling != Filling::Window;
        let is_wall = shop.survey.walls_of(&element.id).any(|wall| wall.is_whole);
        let is_of_another = shop.survey.opening(&element.id).is_some();
        element.guessed.class
            && reach.bounds.contains(&bounds)
            && is_in_hole
            && !(is_floor || is_wall || is_of_another)
    });
    [merged, shop.pieces_of(&opening.elements)].concat()
}

/// Whether a piece is nothing but the sides of a hole, in a wall that is only faces.
fn is_reveal(shop: &Workshop, piece: PieceId, hole: &Zone) -> bool {
    let (solid, inside) = (shop.solid(piece), hole.grown(Vec3::new(-3.0 * FLUSH, -3.0 * FLUSH, 1.0)));
    let is_on_side = |point| hole.grown(Vec3::splat(3.0 * FLUSH)).contains(point) && !inside.contains(point);
    !solid.is_closed
        && !solid.faces.is_empty()
        && solid.points().all(is_on_side)
        && !solid.faces.iter().any(|face| face.is_along(hole.normal()))
}

/// Fills an opening's hole. Returns the pieces that stood in it, which are left where they are.
pub fn close(shop: &mut Workshop, id: &ElementId) -> Result<(Opening, Vec<PieceId>)> {
    let opening = shop.survey.opening(id).context("it is in no straight wall")?.clone();
    let wall = shop.survey.wall(&opening.wall).context("its wall has gone")?.clone();
    let (reveals, contents): (Vec<_>, Vec<_>) =
        contents_of(shop, &opening).into_iter().partition(|&piece| is_reveal(shop, piece, &opening.zone));
    reveals.into_iter().for_each(|piece| shop.discard(piece));
    let hole = shop.survey.through_layers(&wall, &opening.zone);
    let mut fabric = attachments::fabric_of(shop, &wall, &hole.grown(FRAME_REACH.with_z(0.0)));
    fabric.retain(|piece| !contents.contains(piece));
    let (skirtings, fabric): (Vec<_>, Vec<_>) =
        fabric.into_iter().partition(|&piece| is_skirting(shop, piece, &wall.zone));
    let mut is_closed = false;
    for &piece in fabric.iter().filter(|_| !opening.shares_hole) {
        shop.reshape(piece, |solid| {
            let (count, has_closed) =
                (solid.faces.len(), carving::fill(solid, &hole.grown(Vec3::Z * LINING / 2.0)));
            is_closed |= has_closed;
            has_closed || solid.faces.len() != count
        });
    }
    let largest =
        fabric.iter().copied().max_by_key(|&piece| shop.world_bounds(piece).extents().length().to_bits());
    if let Some(piece) = largest.filter(|_| !is_closed) {
        add_beside(shop, piece, &hole);
    }
    close_skirting(shop, &skirtings, &hole);
    let is_this_hole = |own: &Opening| {
        own.id == opening.id || (own.filling == Filling::Nothing && hole.contains(own.zone.centre()))
    };
    shop.survey.openings.retain(|own| !is_this_hole(own));
    shop.lifted.extend(&contents);
    Ok((opening, contents))
}

/// Adds a block that looks like a piece, to the same element.
fn add_beside(shop: &mut Workshop, piece: PieceId, block: &Zone) {
    let shading = shop.solid(piece).largest_face(|_| true).map(|face| face.shading);
    shop.add_part(
        shop.parts[piece.part].clone(),
        [shading.iter().fold(Solid::block(block), Solid::shaded_like)],
    );
}

/// Carries the skirting on each side of a wall on across a doorway that has been filled.
fn close_skirting(shop: &mut Workshop, skirtings: &[PieceId], hole: &Zone) {
    const PAST_ARCHITRAVE: f32 = 0.1;
    let ([left, right], wide) = (hole.limits(0), hole.grown(Vec3::X * PAST_ARCHITRAVE));
    for (face, way) in hole.limits(2).into_iter().zip([-1.0, 1.0]) {
        let strip = wide.spanning(2, [face, face + way * LINING]).grown(Vec3::splat(FLUSH));
        let section = |piece: PieceId, along: f32| {
            let (solid, plane) = (shop.solid(piece), Plane { normal: hole.along, offset: along });
            let points = Vec::from_iter(
                carving::lines_in(&solid, &plane).flatten().filter(|&point| strip.contains(point)),
            );
            (!points.is_empty()).then(|| (piece, hole.measure(points)))
        };
        let at = |along| skirtings.iter().find_map(|&piece| section(piece, along));
        let Some((piece, profile)) = at(left - PAST_ARCHITRAVE).or(at(right + PAST_ARCHITRAVE)) else {
            continue;
        };
        if at(left.midpoint(right)).is_none() && profile.extents().y > FLUSH {
            let front = if way > 0.0 { profile.maxs.z } else { profile.mins.z };
            add_beside(
                shop,
                piece,
                &hole.with(profile).spanning(0, wide.limits(0)).spanning(2, [face, front - way * FLUSH]),
            );
        }
    }
}

/// Where a hole goes in a wall. `at` is the middle of its bottom edge, at any depth.
pub fn hole_in(wall: &Zone, at: Vec3, width: f32, height: f32) -> Zone {
    let (Vec3 { x, y, .. }, Aabb { mins, maxs }) = (wall.local(at), wall.bounds);
    let snapped = |own: f32, edge: f32| if (own - edge).abs() < AT_EDGE { edge } else { own };
    let low = vec3(snapped(x - width / 2.0, mins.x), snapped(y, mins.y), mins.z);
    wall.with(Aabb::new(low, vec3(snapped(x + width / 2.0, maxs.x), snapped(y + height, maxs.y), maxs.z)))
}

/// Refuses a hole that its wall has no room for.
pub fn check(shop: &mut Workshop, wall: &Wall, hole: &Zone) -> Result<()> {
    // A frame may stand this far behind the face of a wall that meets its own.
    const MAX_HIDDEN: f32 = 0.15;
    wall.fault.map_or(Ok(()), |fault| bail!("its wall {fault}, so no opening can be made in it"))?;
    let (over, under) = (hole.bounds.maxs - wall.zone.bounds.maxs, wall.zone.bounds.mins - hole.bounds.mins);
    ensure!(over.x.max(under.x) < FLUSH, "it would reach past the end of its wall");
    ensure!(over.y < FLUSH, "it would reach past the top of its wall");
    ensure!(under.y < MAX_HIDDEN, "it would reach below its wall");
    let inner = hole.grown(Vec3::new(-2.0 * FLUSH, -2.0 * FLUSH, 0.0));
    if let Some(other) = shop.survey.openings_in(&wall.id).find(|other| inner.intersects(&other.zone)) {
        bail!("it would run into {:?}", other.name);
    }
    let core = hole.grown(-vec3(MAX_HIDDEN, MAX_HIDDEN, 0.0).min(hole.size() / 2.5) + Vec3::Z * LINING);
    let crosses = |other: &&Wall| {
        other.fault.is_none() && !other.zone.is_parallel_to(hole) && core.intersects(&other.zone)
    };
    if let Some(other) = shop.survey.walls.iter().find(crosses) {
        bail!("it would run into {:?}", other.name);
    }
    let solids =
        Vec::from_iter(attachments::fabric_of(shop, wall, hole).into_iter().map(|piece| shop.solid(piece)));
    let faces = solids
        .iter()
        .flat_map(|solid| &solid.faces)
        .filter(|face| face.is_along(hole.normal()) && is_on_wall(face, hole));
    let covered = region::joined(faces.map(|face| face.region(|point| hole.local(point).xy())));
    let wanted = region::common(&hole.elevation(), &wall.zone.elevation());
    ensure!(
        region::area(&region::without(&wanted, &covered)) < 0.02 * region::area(&wanted),
        "its wall is not solid there"
    );
    Ok(())
}

/// Cuts a hole through a wall, its layers and its finishes, and carries the floor through a doorway.
pub fn cut(shop: &mut Workshop, wall: &Wall, hole: &Zone, cause: &ElementId) {
    let (deep, mut sheets) = (shop.survey.through_layers(wall, hole), Vec::new());
    attachments::take_down(shop, &wall.zone, &deep);
    let mut fabric = attachments::fabric_of(shop, wall, &deep);
    fabric.sort_by_key(|&piece| !wall.elements.contains(&shop.element_of(piece).id));
    for piece in fabric {
        let is_whole_cut = is_skirting(shop, piece, &wall.zone) || shop.solid(piece).is_closed;
        let depths = if is_whole_cut { Vec::new() } else { reveals_of(shop, piece, &deep) };
        let has_changed = shop.reshape(piece, |solid| {
            carving::cut(solid, &deep.grown(Vec3::Z * LINING), |face| is_whole_cut || is_on_wall(face, &deep))
        });
        for depth in depths.into_iter().filter(|_| has_changed) {
            sheets.extend(sheets.iter().all(|&(_, known)| known != depth).then_some((piece, depth)));
        }
    }
    let is_doorway = hole.bounds.mins.y < wall.zone.bounds.mins.y + 0.2;
    // A wall that is only faces has no inside to show, so the hole is given sides.
    for (piece, depth) in sheets {
        let shading =
            shop.solid(piece).largest_face(|face| face.is_along(hole.normal())).map(|face| face.shading);
        let is_floor = |normal: Vec3| normal.y < -0.5 && hole.bounds.mins.y < wall.zone.bounds.mins.y + FLUSH;
        let sides = carving::sides_of(&deep.spanning(2, depth))
            .into_iter()
            .take(4)
            .filter(|side| !is_floor(side.normal));
        let mut reveal = Solid { faces: sides.collect(), ..Solid::default() };
        reveal.faces.iter_mut().for_each(|face| face.normal = -face.normal);
        shop.add_part(shop.parts[piece.part].clone(), [shading.iter().fold(reveal, Solid::shaded_like)]);
    }
    if is_doorway {
        levels::close(shop, &deep, &[-1.0, 1.0], false, cause);
    }
}

/// The depths over which a sheet gives a hole its sides: all of its own wall, or else each half that it is the face of.
fn reveals_of(shop: &Workshop, sheet: PieceId, hole: &Zone) -> Vec<[f32; 2]> {
    if let Some(wall) = shop.survey.walls_of(&shop.element_of(sheet).id).find(|own| own.is_whole) {
        return vec![hole.with(hole.measure(wall.zone.corners())).limits(2)];
    }
    let ([front, back], middle, solid) = (hole.limits(2), hole.bounds.center().z, shop.solid(sheet));
    let faces = solid.faces.iter().filter(|face| face.is_along(hole.normal()) && is_on_wall(face, hole));
    faces
        .map(|face| if hole.local(face.rings[0][0]).z < middle { [front, middle] } else { [middle, back] })
        .collect()
}

/// Takes what stood in an opening to another hole in the same wall. Only the spans between its members change their
/// length, so a frame keeps its thickness.
pub fn refit(
    shop: &mut Workshop,
    was: &Opening,
    contents: &[PieceId],
    hole: &Zone,
    flips: Flips,
) -> Result<()> {
    // A door's handle stays at its height.
    const HANDLE_HEIGHT: f32 = 1.25;
    let old = &was.zone;
    if old.size().abs_diff_eq(hole.size(), FLUSH) && flips == Flips::default() {
        shop.shift(contents, hole.foot() - old.foot());
        return Ok(());
    }
    let meshes = Vec::from_iter(contents.iter().filter_map(|&piece| Some((piece, shop.mesh(piece)?))));
    let points = || meshes.iter().flat_map(|(_, mesh)| &mesh.positions).map(|&point| old.local(point));
    let rigid_below =
        [f32::MIN, if was.filling == Filling::Door { old.bounds.mins.y + HANDLE_HEIGHT } else { f32::MIN }];
    let [across, up] = [0, 1].map(|axis| {
        Stretch::new(
            points().map(|point| point[axis]),
            old.limits(axis),
            hole.limits(axis),
            rigid_below[axis],
        )
    });
    let (across, up) = across.zip(up).context("its frame does not fit so small a hole")?;
    let mirror = Vec3::select([flips.hinge, false, flips.swing].into(), Vec3::NEG_ONE, Vec3::ONE);
    let centred = Affine3A::from_translation(hole.centre()) * hole.to_world();
    let mirroring = centred * Affine3A::from_scale(mirror) * centred.inverse();
    let stretched = |point: Vec3| {
        let own = old.local(point);
        hole.world(vec3(
            across.at(own.x),
            up.at(own.y),
            own.z - old.bounds.center().z + hole.bounds.center().z,
        ))
    };
    for (piece, mut mesh) in meshes.clone() {
        mesh.positions.iter_mut().for_each(|point| *point = stretched(*point));
        shop.set_mesh(piece, mesh.transformed(&mirroring));
    }
    for object in FxHashSet::from_iter(contents.iter().filter_map(|piece| shop.parts[piece.part].owner)) {
        let ObjectKind::Door(leaf) = shop.objects[object].kind else { continue };
        let placed = |point| mirroring.transform_point3(stretched(point));
        let (hinge, usual) = (placed(leaf.hinge), usual_motion(&leaf, &shop.rooms));
        let motion = match if flips.swing { usual } else { leaf.motion } {
            LeafMotion::SwingsClockwise if flips.hinge != flips.swing => LeafMotion::SwingsAnticlockwise,
            LeafMotion::SwingsAnticlockwise if flips.hinge != flips.swing => LeafMotion::SwingsClockwise,
            motion => motion,
        };
        let (span, height) =
            (placed(leaf.hinge + leaf.span) - hinge, placed(leaf.hinge + Vec3::Y * leaf.height).y - hinge.y);
        let object = &mut shop.objects[object];
        object.kind = ObjectKind::Door(DoorLeaf { hinge, span, height, motion });
        object.authored_pose.translation = placed(object.authored_pose.translation);
    }
    Ok(())
}

/// A leaf that may go either way is drawn as opening into the smaller room.
fn usual_motion(leaf: &DoorLeaf, rooms: &[Room]) -> LeafMotion {
    let area = |point| rooms.iter().find(|room| room.contains(point)).map_or(f32::MAX, Room::area);
    let [ahead, behind] = leaf.approaches().map(area);
    match leaf.motion {
        LeafMotion::SwingsEitherWay if ahead < behind => LeafMotion::SwingsClockwise,
        LeafMotion::SwingsEitherWay => LeafMotion::SwingsAnticlockwise,
        motion => motion,
    }
}

/// A map along one axis that is straight between its knots, and keeps lengths beyond them.
struct Stretch(Vec<[f32; 2]>);

impl Stretch {
    /// Only the wide gaps between `coordinates` change, and of those only the ones that end past `rigid_below`, if there
    /// are any. Gives `None` if they cannot shrink enough.
    fn new(
        coordinates: impl Iterator<Item = f32>,
        from: [f32; 2],
        to: [f32; 2],
        rigid_below: f32,
    ) -> Option<Self> {
        // A member is narrower than this, and a gap shrinks to no less than the second.
        const MAX_MEMBER: f32 = 0.16;
        const MIN_GAP: f32 = 0.04;
        let mut stops =
            Vec::from_iter(coordinates.filter(|own| (from[0]..from[1]).contains(own)).chain(from));
        stops.sort_by(f32::total_cmp);
        let wide = || {
            stops.windows(2).map(|pair| [pair[0], pair[1]]).filter(|[start, end]| end - start > MAX_MEMBER)
        };
        let upper = Vec::from_iter(wide().filter(|&[_, end]| end > rigid_below));
        let gaps = [upper, wide().collect(), vec![from]].into_iter().find(|gaps| !gaps.is_empty())?;
        let give = |[start, end]: &[f32; 2]| end - start - MIN_GAP;
        let rate = ((to[1] - to[0]) - (from[1] - from[0])) / gaps.iter().map(give).sum::<f32>();
        let (mut knots, mut offset) = (Vec::new(), to[0] - from[0]);
        for gap @ [start, end] in &gaps {
            knots.push([*start, start + offset]);
            offset += rate * give(gap);
            knots.push([*end, end + offset]);
        }
        (rate >= -1.0).then_some(Self(knots))
    }

    fn at(&self, coordinate: f32) -> f32 {
        let next = self.0.partition_point(|[from, _]| *from < coordinate);
        let ([from, to], [end, goal]) = (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        if end > from {
            to + (goal - to) * (coordinate - from) / (end - from)
        } else {
            to + coordinate - from
        }
    }
}
