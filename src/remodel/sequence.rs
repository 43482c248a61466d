//! Does a layout's building work, in an order in which each entry finds what it needs.

use anyhow::{Context, Result, anyhow};
use glam::DVec3;

use super::enclosures::{self, Standing};
use super::placing::Placing;
use super::shape::Zone;
use super::stairs::{self, Stair};
use super::survey::{Opening, Survey};
use super::walls::{self, NewWall};
use super::workshop::{PieceId, Workshop};
use super::{joinery, openings, pushing, removing, roofs, rooms};
use crate::layout::{Alternative, BuildingChange, Built, Construction, Flips, Hole, List, RoomName};
use crate::model::{ElementId, Storey};

/// All that an alternative does to the building itself.
#[derive(Clone, Default, PartialEq)]
pub struct BuildingWork {
    pub changes: List<BuildingChange>,
    pub built: List<Built>,
    pub room_names: List<RoomName>,
}

/// An entry that cannot be carried out.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub id: ElementId,
    pub name: String,
    pub why: String,
}

impl BuildingWork {
    pub fn of(alternative: &Alternative) -> Self {
        let Alternative { building_changes, built, rooms, .. } = alternative;
        Self { changes: building_changes.clone(), built: built.clone(), room_names: rooms.clone() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

struct Site<'a> {
    shop: Workshop<'a>,
    placing: &'a Placing,
    failures: Vec<Failure>,
}

pub fn carry_out<'a>(
    work: &BuildingWork,
    placing: &'a Placing,
    authored: &Survey,
) -> (Workshop<'a>, Vec<Failure>) {
    let mut site = Site { shop: Workshop::new(&placing.model, authored), placing, failures: Vec::new() };
    let changes = Vec::from_iter(work.changes.iter().filter_map(|change| {
        let found = placing.find(authored, &change.element);
        // A later export may have taken the change up.
        let is_done = found.as_ref().map_or(change.removed, |id| placing.has_taken_up(authored, id, change));
        let found = (!is_done).then(|| found.context("the model no longer has it"))?;
        Some((site.note(&change.element.id, &change.element.name, found)?, change))
    }));
    let mut built = work.built.clone();
    built.retain(|own| !placing.has_built(authored, own));
    let (in_openings, others): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|(id, _)| authored.opening(id).is_some());
    // An opening that moves is taken out first, so that it is in the way of no wall.
    let lifted = Vec::from_iter(in_openings.into_iter().filter_map(|(id, change)| {
        let closed = openings::close(&mut site.shop, &id);
        Some((site.note(&change.element.id, &change.element.name, closed)?, change))
    }));
    let is_pushed = |change: &BuildingChange| change.pushed != DVec3::ZERO;
    site.remove(others.iter().filter(|(_, change)| !is_pushed(change)));
    site.push(others.iter().filter(|(_, change)| is_pushed(change)).collect());
    site.remove(others.iter().filter(|(_, change)| is_pushed(change)));
    let mut standing = site.build_walls(&built);
    enclosures::add(&mut site.shop, &mut standing);
    lifted.into_iter().for_each(|((opening, contents), change)| site.put_back(opening, &contents, change));
    for built in &built {
        let outcome = site.build(built, authored, &standing);
        site.note(&built.id, &built.name, outcome);
    }
    for RoomName { id, point, name } in &work.room_names {
        let is_named = placing.point(*point).is_ok_and(|point| rooms::rename(&mut site.shop, point, name));
        site.note(&id.0.as_str().into(), name, is_named.then_some(()).context("there is no room there"));
    }
    (site.shop, site.failures)
}

impl Site<'_> {
    fn note<T>(&mut self, id: &ElementId, name: &str, outcome: Result<T>) -> Option<T> {
        let failure = |why| Failure { id: id.clone(), name: name.into(), why: format!("{why:#}") };
        outcome.map_err(|why| self.failures.push(failure(why))).ok()
    }

    fn remove<'b>(&mut self, changes: impl Iterator<Item = &'b (ElementId, &'b BuildingChange)>) {
        for (id, _) in changes.filter(|(_, change)| change.removed) {
            // What has gone with its wall or its whole is as the layout wants it.
            removing::remove(&mut self.shop, id).ok();
        }
    }

    /// One wall may have to get out of another's way, so those that fail are tried again.
    fn push(&mut self, mut pending: Vec<&(ElementId, &BuildingChange)>) {
        loop {
            let tried = pending.iter().map(|&own @ (id, change)| {
                (own, pushing::push(&mut self.shop, id, self.placing.vector(change.pushed)))
            });
            let failed = Vec::from_iter(tried.filter(|(_, outcome)| outcome.is_err()));
            if failed.len() == pending.len() {
                for ((_, change), outcome) in failed {
                    self.note(&change.element.id, &change.element.name, outcome);
                }
                return;
            }
            pending = failed.into_iter().map(|(own, _)| own).collect();
        }
    }

    fn build_walls(&mut self, built: &List<Built>) -> Vec<Standing> {
        let authored = Vec::from_iter(
            self.shop.survey.walls.iter().filter(|wall| wall.fault.is_none()).map(|wall| wall.zone),
        );
        let mut all = Vec::new();
        for Built { id, name, is } in built {
            let &Construction::Wall { from, to, thickness, height } = is else { continue };
            let ends = self.placing.point(from).and_then(|from| Ok((from, self.placing.point(to)?)));
            let line = self
                .note(id, name, ends)
                .map(|(from, to)| Zone::on_line(from, to, thickness as f32, height as f32));
            all.extend(line.map(|line| NewWall { id, name, line }));
        }
        let standing = all.iter().enumerate().filter_map(|(index, wall)| {
            let built = walls::build(&mut self.shop, index, &all, &authored);
            Some(Standing {
                id: wall.id.clone(),
                zone: wall.line,
                footprint: self.note(wall.id, wall.name, built)?,
            })
        });
        standing.collect()
    }

    /// Checks and cuts a hole. Returns where it is.
    fn cut(
        &mut self,
        wall: &ElementId,
        place: impl FnOnce(&Zone) -> Zone,
        cause: &ElementId,
    ) -> Result<Zone> {
        let wall = self.shop.survey.wall(wall).context("its wall has gone")?.clone();
        let hole = place(&wall.zone);
        openings::check(&mut self.shop, &wall, &hole)?;
        openings::cut(&mut self.shop, &wall, &hole, cause);
        Ok(hole)
    }

    fn cut_hole(&mut self, wall: &ElementId, hole: &Hole, cause: &ElementId) -> Result<Zone> {
        let at = self.placing.point(hole.at)?;
        self.cut(wall, |zone| openings::hole_in(zone, at, hole.width as f32, hole.height as f32), cause)
    }

    /// One that cannot go where the layout has it goes back where the model has it.
    fn put_back(&mut self, was: Opening, contents: &[PieceId], change: &BuildingChange) {
        let wanted = change.opening.filter(|_| !change.removed && self.shop.survey.wall(&was.wall).is_some());
        let placed = wanted.and_then(|hole| {
            let fitted = self.cut_hole(&was.wall, &hole, &was.id).and_then(|zone| {
                openings::refit(&mut self.shop, &was, contents, &zone, hole.flipped).map(|()| zone)
            });
            self.note(&change.element.id, &change.element.name, fitted).or_else(|| {
                let zone = self.cut(&was.wall, |wall| was.zone.spanning(2, wall.limits(2)), &was.id).ok()?;
                openings::refit(&mut self.shop, &was, contents, &zone, Flips::default()).ok().map(|()| zone)
            })
        });
        self.shop.lifted.retain(|piece| !contents.contains(piece));
        match placed {
            Some(zone) => {
                self.shop.survey.openings.push(Opening { zone, shares_hole: false, is_square: true, ..was })
            }
            None => {
                contents.iter().for_each(|&piece| self.shop.discard(piece));
                was.elements.iter().for_each(|element| self.shop.remove(element));
            }
        }
    }

    /// Builds anything but a wall.
    fn build(&mut self, Built { id, name, is }: &Built, authored: &Survey, walls: &[Standing]) -> Result<()> {
        match *is {
            Construction::Wall { .. } => {}
            Construction::Opening { kind, ref wall, hole } => {
                let is_there = self.shop.survey.wall(&wall.id).is_some();
                let wall = if is_there {
                    wall.id.clone()
                } else {
                    self.placing.find(authored, wall).context("its wall has gone")?
                };
                let zone = self.cut_hole(&wall, &hole, id)?;
                joinery::add(&mut self.shop, (id, name), kind, &wall, &zone, hole.flipped);
            }
            Construction::Storey { at } => {
                self.shop
                    .new_storeys
                    .push(Storey { name: name.clone(), elevation: self.placing.point(at)?.y });
            }
            Construction::Stair { at, towards, width, rise, turn } => {
                let (at, towards) = (self.placing.point(at)?, self.placing.vector(towards));
                let stair = Stair { at, towards, width: width as f32, rise: rise as f32, turn };
                stairs::build(&mut self.shop, id, name, &stair)
                    .map_err(|wall| anyhow!("it would run into {wall:?}"))?;
            }
            Construction::Roof { at, pitch } => {
                roofs::build(&mut self.shop, (id, name), self.placing.point(at)?.y, pitch as f32, walls)?;
            }
        }
        Ok(())
    }
}
