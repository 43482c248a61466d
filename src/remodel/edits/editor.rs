//! Turns an edit into the entries of a layout, and refuses one that cannot be built.

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec3};

use crate::layout::{
    Alternative, BuildingChange, Built, Construction, ElementRef, Flips, Hole, RoomName, new_id, numbered,
};
use crate::math::on_ground;
use crate::model::ElementId;
use crate::region;
use crate::remodel::enclosures::SLAB_THICKNESS;
use crate::remodel::placing::{Placing, length_in_layout};
use crate::remodel::pushing::run_of;
use crate::remodel::shape::sliding::Push;
use crate::remodel::shape::{FLUSH, Zone};
use crate::remodel::survey::{Opening, Survey, Wall};
use crate::remodel::{BuildingWork, rooms, walls};

use super::{Edit, EditedBuilding};

/// Makes an edit, or else refuses it and leaves the alternative as it was. `name` is for whatever the edit makes.
/// Returns the id of what it has made or changed.
pub fn apply(
    edit: &Edit,
    name: Option<&str>,
    building: EditedBuilding,
    alternative: &mut Alternative,
) -> Result<ElementId> {
    let mut editor =
        Editor { building, placing: &building.remodeller.placing, shown: alternative.clone(), name };
    // What a later export has taken up is the model's own now, and is changed as such.
    editor
        .shown
        .built
        .retain(|built| !building.remodeller.placing.has_built(building.remodeller.survey(), built));
    let id = editor.make(edit)?;
    crate::layout::Tracked::check(&editor.shown)?;
    let failures_of =
        |alternative: &Alternative| building.remodeller.outcome_of(&BuildingWork::of(alternative)).failures;
    let mut failures = failures_of(&editor.shown);
    if !failures.is_empty() {
        let before = failures_of(alternative);
        failures.retain(|failure| failure.id == id || before.iter().all(|known| known.id != failure.id));
    }
    // A room that has gone needs no name.
    let (names, failures): (Vec<_>, Vec<_>) = failures
        .into_iter()
        .partition(|failure| editor.shown.rooms.get(&failure.id.0.clone().into()).is_some());
    match failures.iter().find(|failure| failure.id == id).or(failures.first()) {
        Some(failure) if failure.id == id => bail!("{}", failure.why),
        Some(failure) => bail!("{:?} would no longer fit: {}", failure.name, failure.why),
        None => names.into_iter().for_each(|failure| editor.shown.rooms.remove(&failure.id.0.into())),
    }
    *alternative = editor.shown;
    Ok(id)
}

struct Editor<'a> {
    building: EditedBuilding<'a>,
    placing: &'a Placing,
    shown: Alternative,
    name: Option<&'a str>,
}

impl Editor<'_> {
    fn make(&mut self, edit: &Edit) -> Result<ElementId> {
        match *edit {
            Edit::Remove(ref id) => self.remove(id),
            Edit::PushWall { ref id, by } => self.push(self.building.wall(id)?, by),
            Edit::AddWall { from, to, thickness, height } => {
                let ([from, to], [thickness, height]) = (
                    [from, to].map(|end| self.placing.point_in_layout(end)),
                    [thickness, height].map(length_in_layout),
                );
                Ok(self.add("Wall", Construction::Wall { from, to, thickness, height }))
            }
            Edit::ResizeWall { ref id, thickness: new_thickness, height: new_height } => {
                let Some(Built { is: Construction::Wall { thickness, height, .. }, .. }) =
                    self.shown.built.get_mut(id)
                else {
                    bail!("only a new wall can be given another thickness or height")
                };
                (*thickness, *height) = (length_in_layout(new_thickness), length_in_layout(new_height));
                Ok(id.clone())
            }
            Edit::AddOpening { kind, at, width, height } => {
                let wall = self.building.wall_for_hole(at, height).context("there is no wall there")?;
                let hole = self.hole(&wall.zone, at, [width, height], Flips::default());
                Ok(self
                    .add(kind.title(), Construction::Opening { kind, wall: self.reference(&wall.id)?, hole }))
            }
            Edit::ChangeOpening { ref id, at, width, height, flips } => {
                let opening = self.building.survey.opening(id).with_context(|| self.no_opening(id))?;
                self.change_opening(opening, at, [width, height], flips)
            }
            Edit::AddStorey => self.add_storey(),
            Edit::AddStair { at, towards, width, turn } => {
                let rise =
                    self.building.storey_over(at.y).context("there is no storey over it. Add one first")?
                        - at.y;
                let (at, towards) = (
                    self.placing.point_in_layout(at),
                    self.placing.vector_in_layout(towards.normalize_or_zero()),
                );
                let [width, rise] = [width, rise].map(length_in_layout);
                Ok(self.add("Stair", Construction::Stair { at, towards, width, rise, turn }))
            }
            Edit::AddRoof { pitch } => {
                let at = self.placing.point_in_layout(self.highest_walls()?[0].zone.foot());
                self.shown.built.retain(|built| !matches!(built.is, Construction::Roof { .. }));
                Ok(self.add("Roof", Construction::Roof { at, pitch: length_in_layout(pitch) }))
            }
            Edit::NameRoom(ref id) => self.name_room(id),
        }
    }

    fn add(&mut self, stem: &str, is: Construction) -> ElementId {
        let own = || numbered(stem, 1, |name| self.shown.built.iter().any(|built| built.name == name));
        let (id, name) = (ElementId::new_global(), self.name.map_or_else(own, String::from));
        self.shown.built.put(Built { id: id.clone(), name, is });
        id
    }

    fn no_opening(&self, id: &ElementId) -> String {
        match self.building.model.elements.iter().find(|element| element.id == *id) {
            Some(element) => format!("{:?} is no door or window in a straight wall", element.title()),
            None => format!("nothing has the id {:?}", id.0),
        }
    }

    /// How the layout names a wall, an opening or an element: as authored, or else as it has been built.
    fn reference(&self, id: &ElementId) -> Result<ElementRef> {
        let (remodeller, now) = (self.building.remodeller, self.building.survey);
        let in_survey = |survey: &Survey| {
            let wall = survey.wall(id).map(|wall| (&wall.name, wall.zone));
            let (name, zone) =
                wall.or_else(|| survey.opening(id).map(|opening| (&opening.name, opening.zone)))?;
            Some(self.placing.reference(id, name, &zone.world_bounds()))
        };
        let element = remodeller.authored().elements.iter().find(|element| element.id == *id);
        let of_element = || {
            element.map(|own| {
                self.placing.reference(id, own.title(), &own.bounds.unwrap_or(remodeller.authored().bounds))
            })
        };
        let is_built = self.shown.built.get(id).is_some();
        in_survey(remodeller.survey())
            .or_else(of_element)
            .or_else(|| in_survey(now).filter(|_| is_built))
            .with_context(|| match self.building.model.elements.iter().find(|element| element.id == *id) {
                Some(element) => {
                    format!("{:?} comes of another change, and goes when that is taken back", element.title())
                }
                None => format!("nothing has the id {:?}", id.0),
            })
    }

    /// The entry for something of the model's own. One that changes nothing is dropped.
    fn change(&mut self, id: &ElementId, change: impl FnOnce(&mut BuildingChange)) -> Result<ElementId> {
        let (element, survey) = (self.reference(id)?, self.building.remodeller.survey());
        let is_for_it = |own: &&BuildingChange| self.placing.find(survey, &own.element).as_ref() == Some(id);
        let known = self
            .shown
            .building_changes
            .get(id)
            .or_else(|| self.shown.building_changes.iter().find(is_for_it))
            .cloned();
        let unchanged = BuildingChange { element, removed: false, pushed: DVec3::ZERO, opening: None };
        let pending = known.clone().filter(|own| !self.placing.has_taken_up(survey, id, own));
        let mut entry =
            BuildingChange { element: unchanged.element.clone(), ..pending.unwrap_or(unchanged.clone()) };
        change(&mut entry);
        known
            .filter(|old| old.element.id != *id || entry == unchanged)
            .into_iter()
            .for_each(|old| self.shown.building_changes.remove(&old.element.id));
        if entry != unchanged {
            self.shown.building_changes.put(entry);
        }
        Ok(id.clone())
    }

    fn remove(&mut self, id: &ElementId) -> Result<ElementId> {
        let EditedBuilding { survey, model, .. } = self.building;
        let is_there =
            model.elements.iter().any(|element| element.id == *id) || self.shown.built.get(id).is_some();
        let id = match (survey.opening(id), self.building.wall(id)) {
            (Some(opening), _) => &opening.id,
            (None, Ok(wall)) => &wall.id,
            (None, Err(_)) if is_there => id,
            (None, Err(why)) => return Err(why),
        };
        let hosts = |built: &Built| matches!(&built.is, Construction::Opening { wall, .. } if wall.id == *id);
        self.shown.built.retain(|built| !hosts(built));
        match self.shown.built.get(id).map(|built| built.is.clone()) {
            Some(is) => {
                self.shown.built.remove(id);
                if let Construction::Storey { at } = is {
                    self.shown
                        .built
                        .retain(|built| level_of(&built.is).is_none_or(|level| level < at.y - 0.01));
                }
                Ok(id.clone())
            }
            None => self.change(id, |change| (change.removed, change.opening) = (true, None)),
        }
    }

    fn push(&mut self, wall: &Wall, by: Vec3) -> Result<ElementId> {
        ensure!(by.is_finite() && by.length() < *Construction::WALL_LENGTHS.end() as f32, "that is too far");
        let (run, zone) = run_of(self.building.survey, wall);
        let is_new = self.shown.built.get(&wall.id).is_some();
        let meets = |other: &&Wall| {
            other.id != wall.id
                && wall.zone.grown(Vec3::new(walls::JOINT, -0.1, walls::JOINT)).intersects(&other.zone)
        };
        let neighbours = Vec::from_iter(self.building.survey.walls.iter().filter(meets));
        let push = Push { band: zone, distance: by.dot(zone.normal()) };
        let offset = if is_new && neighbours.is_empty() { by.with_y(0.0) } else { push.offset() };
        ensure!(offset.length() > FLUSH, "a wall is pushed square to its faces, and that is along them");
        let placing = self.placing;
        let slide = |end: &mut DVec3, along: Option<Vec3>| {
            *end += placing.vector_in_layout(along.and_then(|way| push.along(way)).unwrap_or(offset));
            *end = placing.point(*end).map_or(*end, |end| placing.point_in_layout(end));
        };
        let line = self.shown.built.get(&wall.id).and_then(|built| ends_of(&built.is, placing));
        for built in self.shown.built.iter_mut() {
            let Some(ends @ [start, finish]) = ends_of(&built.is, placing) else {
                if let Construction::Opening { wall: host, hole, .. } = &mut built.is
                    && is_new
                    && host.id == wall.id
                {
                    slide(&mut hole.at, None);
                }
                continue;
            };
            let Construction::Wall { from, to, .. } = &mut built.is else { continue };
            let is_level = (start.y - zone.bounds.mins.y).abs() < 1.0;
            for (end, at) in [from, to].into_iter().zip(ends) {
                let is_at_corner =
                    line.is_some_and(|own| own.iter().any(|&corner| walls::is_same_corner(corner, at)));
                if built.id == wall.id {
                    let met = neighbours.iter().find(|other| {
                        walls::touches(at, &other.zone) && push.along(other.zone.along).is_some()
                    });
                    slide(end, met.map(|other| other.zone.along));
                } else if is_level && !run.contains(&built.id) && (is_at_corner || walls::touches(at, &zone))
                {
                    slide(end, Some(finish - start));
                }
            }
            let is_reversed = |[from, to]: [Vec3; 2]| (to - from).dot(finish - start) <= 0.0;
            ensure!(
                !ends_of(&built.is, placing).is_some_and(is_reversed),
                "it would leave nothing of {:?}",
                built.name
            );
        }
        if is_new {
            return Ok(wall.id.clone());
        }
        // Walls that move together have one entry between them.
        let lead = run
            .iter()
            .find(|id| self.shown.building_changes.get(id).is_some_and(|own| own.pushed != DVec3::ZERO));
        self.change(lead.unwrap_or(&wall.id), |change| {
            let pushed = placing.vector(change.pushed) + offset;
            change.pushed =
                if pushed.length() < FLUSH { DVec3::ZERO } else { placing.vector_in_layout(pushed) };
        })
    }

    fn hole(&self, wall: &Zone, at: Vec3, size: [f32; 2], flipped: Flips) -> Hole {
        let [width, height] = size.map(length_in_layout);
        Hole {
            at: self.placing.point_in_layout(wall.world(wall.local(at).with_z(wall.bounds.center().z))),
            width,
            height,
            flipped,
        }
    }

    fn change_opening(
        &mut self,
        opening: &Opening,
        at: Option<Vec3>,
        size: [Option<f32>; 2],
        flips: Flips,
    ) -> Result<ElementId> {
        const MAX_OFF_WALL: f32 = 0.3;
        let (Opening { id, zone, .. }, survey) = (opening, self.building.survey);
        let at = at.unwrap_or(zone.foot());
        let depth = survey.wall(&opening.wall).map_or(*zone, |wall| survey.through_layers(wall, zone));
        let is_on_wall =
            (zone.local(at).z - depth.bounds.center().z).abs() < depth.size().z / 2.0 + MAX_OFF_WALL;
        ensure!(is_on_wall, "it can only slide along its own wall, and that point is off it");
        let moved = self.hole(zone, at, [0, 1].map(|side| size[side].unwrap_or(zone.size()[side])), flips);
        let turned = |was: Flips| Hole {
            flipped: Flips { hinge: was.hinge ^ flips.hinge, swing: was.swing ^ flips.swing },
            ..moved
        };
        if let Some(Built { is: Construction::Opening { hole, .. }, .. }) = self.shown.built.get_mut(id) {
            *hole = turned(hole.flipped);
            return Ok(id.clone());
        }
        self.change(id, |change| {
            change.opening = Some(turned(change.opening.map(|hole| hole.flipped).unwrap_or_default()))
        })
    }

    /// The straight walls of the highest storey that has any.
    fn highest_walls(&self) -> Result<Vec<&Wall>> {
        let EditedBuilding { survey, model, .. } = self.building;
        let on = |level: f32| {
            Vec::from_iter(
                survey
                    .walls
                    .iter()
                    .filter(|own| own.fault.is_none() && (own.zone.bounds.mins.y - level).abs() < 0.3),
            )
        };
        model
            .storeys
            .iter()
            .rev()
            .map(|storey| on(storey.elevation))
            .find(|walls| !walls.is_empty())
            .context("there are no walls yet")
    }

    fn add_storey(&mut self) -> Result<ElementId> {
        let (walls, model) = (self.highest_walls()?, self.building.model);
        let built = |wall: &&Wall| {
            Some((wall.zone, self.shown.built.get(&wall.id).filter(|_| wall.is_outside)?.is.clone()))
        };
        let outside = Vec::from_iter(walls.iter().filter_map(built));
        ensure!(
            !outside.is_empty(),
            "a storey goes over a closed ring of new walls, and the highest storey has none"
        );
        let level =
            outside.iter().map(|(zone, _)| zone.bounds.maxs.y).fold(f32::MIN, f32::max) + SLAB_THICKNESS;
        let at = self.placing.point_in_layout(outside[0].0.foot().with_y(level));
        let default = numbered("Level", model.storeys.len() + 1, |name| {
            model.storeys.iter().any(|storey| storey.name == name)
        });
        let (id, name) = (ElementId::new_global(), self.name.take().map_or(default, String::from));
        self.shown.built.put(Built { id: id.clone(), name, is: Construction::Storey { at } });
        for (_, wall) in outside {
            let Construction::Wall { from, to, thickness, height } = wall else { continue };
            self.add(
                "Wall",
                Construction::Wall { from: from.with_y(at.y), to: to.with_y(at.y), thickness, height },
            );
        }
        for built in self.shown.built.iter_mut() {
            if let Construction::Roof { at: under, .. } = &mut built.is {
                *under = at;
            }
        }
        Ok(id)
    }

    fn name_room(&mut self, id: &ElementId) -> Result<ElementId> {
        let room = self
            .building
            .model
            .rooms
            .iter()
            .find(|room| room.id == *id)
            .with_context(|| format!("no room has the id {:?}", id.0))?;
        let name =
            self.name.map(str::trim).filter(|name| !name.is_empty()).context("give the room a name")?.into();
        let middle = on_ground(region::middle(&rooms::outline_of(room))).with_y(room.bounds().mins.y + 0.5);
        let is_in_room =
            |own: &&RoomName| self.placing.point(own.point).is_ok_and(|point| room.contains(point));
        let known = Vec::from_iter(self.shown.rooms.iter().filter(is_in_room).map(|own| own.id.clone()));
        known.iter().skip(1).for_each(|own| self.shown.rooms.remove(own));
        let point = self.placing.point_in_layout(middle);
        self.shown.rooms.put(RoomName { id: known.first().cloned().unwrap_or_else(new_id), point, name });
        Ok(id.clone())
    }
}

fn ends_of(built: &Construction, placing: &Placing) -> Option<[Vec3; 2]> {
    let &Construction::Wall { from, to, .. } = built else { return None };
    Some([placing.point(from).ok()?, placing.point(to).ok()?])
}

/// The height that something stands at, or that a stair climbs to.
fn level_of(built: &Construction) -> Option<f64> {
    match *built {
        Construction::Wall { from: at, .. } | Construction::Storey { at } | Construction::Roof { at, .. } => {
            Some(at.y)
        }
        Construction::Opening { hole, .. } => Some(hole.at.y),
        Construction::Stair { at, rise, .. } => Some(at.y + rise),
    }
}
