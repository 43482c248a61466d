//! The report of what differs between two revisions: the rooms, and then each storey's changes under a key plan.

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use svg::Node;
use svg::node::element::Group;

use super::flow::{BODY, CHAPTER, Flow, SMALL, STRONG, WIDTH};
use crate::layout::Note;
use crate::length::UnitSystem;
use crate::math::{Aabb, bounds_of};
use crate::outputs::comparison::{Change, Comparison, Side};
use crate::outputs::paper::{outline, path, shortened, text};
use crate::region;
use crate::sim::World;

/// These are in millimetres on paper.
const PLAN_HEIGHT: f32 = 105.0;
const PLAN_MARGIN: f32 = 6.0;
const SMALLEST_MARK: f32 = 1.2;
/// A key plan with more changes has no room for their numbers.
const MOST_NUMBERED: usize = 60;

/// `names` are those of the earlier revision and the later.
pub fn comparison(
    comparison: &Comparison,
    [earlier, later]: &[String; 2],
    units: UnitSystem,
) -> Result<Vec<u8>> {
    let about = format!("From {earlier} to {later}. Compared on {}.", Note::day_of(&Note::now()));
    let mut flow = Flow::new("What has changed", &about);
    flow.skip(3.0);
    if comparison.changes.is_empty() && comparison.rooms.is_empty() {
        flow.write("Nothing differs.", BODY);
    }
    for (colour, label, count) in comparison.legend() {
        flow.row(Some(colour), &format!("{label}: {count}"), &[], BODY);
    }
    if !comparison.rooms.is_empty() {
        flow.chapter("What it means for the rooms");
    }
    for room in &comparison.rooms {
        flow.skip(1.5);
        flow.write(&room.title, STRONG);
        flow.write(&room.effects(units).join(" "), BODY);
    }
    let building = &comparison.worlds[1].scene.building;
    let mut numbered = Vec::from_iter(comparison.changes.iter().map(|own| (comparison.storey_of(own), own)));
    numbered.sort_by_key(|own| own.0);
    let numbered =
        Vec::from_iter(numbered.into_iter().zip(1..).map(|((storey, own), number)| (storey, number, own)));
    for changes in numbered.chunk_by(|a, b| a.0 == b.0) {
        match changes[0].0 {
            None => flow.chapter("The building as a whole"),
            Some(storey) => {
                let (plan, height) = key_plan(comparison, storey, changes);
                flow.rule(height + 20.0);
                flow.write(&building.storeys[storey].name, CHAPTER);
                flow.drawing(plan, height);
            }
        }
        for &(_, number, change) in changes {
            flow.skip(1.5);
            flow.row(Some(change.aspect().legend().1), &format!("{number}. {}", change.name), &[], STRONG);
            let facts = [Some(change.class.clone()), comparison.place_of(change), Some(change.id.0.clone())];
            flow.write_within(
                &Vec::from_iter(facts.into_iter().flatten()).join("  ·  "),
                SMALL,
                8.0,
                WIDTH - 8.0,
            );
            flow.write_within(&change.details(), BODY, 8.0, WIDTH - 8.0);
        }
    }
    flow.into_pdf()
}

/// A storey's rooms, with the box round each change. Gives its height too.
fn key_plan(
    comparison: &Comparison,
    storey: usize,
    changes: &[(Option<usize>, usize, &Change)],
) -> (Group, f32) {
    let [earlier, later] = &comparison.worlds;
    let (building, yaw) = (&later.scene.building, later.wall_yaw(&later.scene.building.rooms_bounds));
    let rooms = Vec::from_iter(building.rooms.iter().filter(|room| room.storey == Some(storey)));
    let marks =
        Vec::from_iter(changes.iter().filter(|own| !own.2.is_consequence).map(|&(_, number, change)| {
            let has_shape = |own: &&Side| own.bounds.is_some();
            let was = change.before.as_ref().filter(has_shape).filter(|_| change.aspect().is_of_geometry());
            let was = was.map(|own| corners(earlier, own));
            (
                number,
                change.aspect().legend().1,
                was,
                change.after.as_ref().filter(has_shape).map(|own| corners(later, own)),
            )
        }));
    let marked = marks.iter().flat_map(|(.., was, is)| was.iter().chain(is).flatten());
    let all = rooms.iter().flat_map(|room| room.floor.iter().flatten()).chain(marked);
    let extent = bounds_of(all.map(|at| at.rotate_y(-yaw)));
    let size = extent.extents().xz().max(Vec2::ONE);
    let scale = ((vec2(WIDTH, PLAN_HEIGHT) - 2.0 * PLAN_MARGIN) / size).min_element();
    let corner = vec2((WIDTH - size.x * scale) / 2.0, PLAN_MARGIN);
    let on_paper = |at: Vec3| corner + (at.rotate_y(-yaw) - extent.mins).xz() * scale;

    let mut plan = Group::new();
    for room in rooms {
        let floor = region::sealed(region::covered_by(room.floor.iter().map(|own| own.map(on_paper))));
        let rings =
            floor.iter().flatten().map(|ring| ring.iter().chain(&ring[..1]).map(|&at| at.into()).collect());
        plan.append(path(&Vec::from_iter(rings), "room"));
        let [low, high] = region::corners(&floor);
        if (high - low).min_element() > 7.0 {
            let name = text(&shortened(&room.name, 2.2, high.x - low.x), region::middle(&floor), 2.2);
            plan.append(name.set("class", "muted").set("text-anchor", "middle"));
        }
    }
    for (number, [red, green, blue], was, is) in &marks {
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        let styles = ["fill:none;stroke-dasharray:.8 .5".into(), format!("fill:{colour};fill-opacity:.45")];
        for (corners, style) in [was, is].into_iter().zip(styles) {
            let ring = Vec::from_iter(corners.iter().flatten().copied().map(on_paper));
            plan.append(
                path(&[ring], "")
                    .set("style", format!("stroke:{colour};stroke-width:{};{style}", SMALLEST_MARK / 3.0)),
            );
        }
        if let Some(ring) = is.as_ref().or(was.as_ref()).filter(|_| marks.len() <= MOST_NUMBERED) {
            let at = on_paper(ring[0].midpoint(ring[2])) + vec2(1.0, -1.0) * SMALLEST_MARK;
            plan.append(text(&number.to_string(), at, 3.0).set("class", "heading"));
        }
    }
    (plan, size.y * scale + 2.0 * PLAN_MARGIN)
}

/// The closed outline, from above, of the box that is square to an element.
fn corners(world: &World, side: &Side) -> Vec<Vec3> {
    let points = side.parts.iter().flat_map(|(part, transform)| world.scene.mesh_of(*part).points(transform));
    let Aabb { mins, maxs } = bounds_of(points.map(|at| at.rotate_y(-side.yaw)));
    outline([mins.xz(), maxs.xz()])
        .into_iter()
        .map(|at| Vec3::new(at.x, 0.0, at.y).rotate_y(side.yaw))
        .collect()
}
