//! Turns presses and drags into edits, and says what each would do while it is under way. Lengths are in metres.

use glam::{Vec3, Vec3Swizzles};

use super::aiming::{Aim, Subject};
use super::snapping::{self, Snapped};
use super::{CHANGE, OPENING, SCALE, SHIFT, STAIR, WALL};
use crate::layout::{Construction, Flips, OpeningKind, StairTurn};
use crate::math::on_ground;
use crate::remodel::edits::{Edit, USUAL_WALL};
use crate::remodel::shape::Zone;
use crate::remodel::{outline_of_stair, run_of};
use crate::ui::{Hint, PointerTool};
use crate::walkthrough::Visit;

const OUTSIDE_WALL_THICKNESS: f32 = 0.25;
const MAX_WALL_HEIGHT: f32 = 6.0;

/// What the next wall, opening or stair is to be like.
pub struct Choices {
    /// By default a wall is thicker out of doors, and reaches the ceiling.
    pub thickness: Option<f32>,
    pub height: Option<f32>,
    pub kind: OpeningKind,
    /// The opening's width, height and sill.
    pub size: [f32; 3],
    pub stair_width: f32,
    pub turn: StairTurn,
}

impl Default for Choices {
    fn default() -> Self {
        let kind = OpeningKind::Single;
        Self {
            thickness: None,
            height: None,
            kind,
            size: kind.usual_size(),
            stair_width: 0.9,
            turn: StairTurn::Straight,
        }
    }
}

#[derive(Default)]
pub struct Gesture {
    stage: Stage,
    /// The buttons that were up when the pointer was last seen.
    were_up: [bool; 2],
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    /// The button is down on a wall or an opening, which moves along `axis`. The pointer's ray was as given then.
    Holding { subject: Subject, zone: Zone, axis: Vec3, is_wall: bool, ray: [Vec3; 2], has_moved: bool },
    /// The first of two points has been given.
    From(Vec3),
}

/// What the scene shows of a gesture.
#[derive(Default)]
pub struct Preview {
    pub hovered: Option<Subject>,
    pub ghosts: Vec<Zone>,
    pub dimensions: Vec<[Vec3; 2]>,
    pub cursor: Option<Snapped>,
    /// What a click, or letting go, would do.
    edit: Option<Edit>,
}

pub enum Outcome {
    Select(Option<Subject>),
    /// An edit, and what it leaves selected.
    Edit(Edit, Option<Subject>),
    Begun,
    /// The ends of a length on the plan that is traced.
    Measured([Vec3; 2]),
    Shift(Vec3),
}

impl Preview {
    /// The wall that is being drawn, at another length.
    pub fn wall_of_length(&self, length: f32) -> Option<Edit> {
        let Edit::AddWall { from, to, thickness, height } = self.edit.clone()? else { return None };
        Some(Edit::AddWall { from, to: from + (to - from).normalize() * length, thickness, height })
    }
}

impl Gesture {
    pub fn is_under_way(&self) -> bool {
        !matches!(self.stage, Stage::Idle)
    }

    /// Returns whether there was one to end.
    pub fn end(&mut self) -> bool {
        !matches!(std::mem::take(&mut self.stage), Stage::Idle)
    }

    pub fn start(&self) -> Option<Vec3> {
        if let Stage::From(start) = self.stage { Some(start) } else { None }
    }

    /// A wall goes on from the last one's end, unless that has closed a ring or met another wall.
    pub fn follow(&mut self, edit: &Edit, visit: &Visit) {
        let &Edit::AddWall { to, .. } = edit else { return };
        let ends_there = |is: &Construction| match *is {
            Construction::Wall { from, to: end, .. } => [from, end]
                .iter()
                .any(|&own| visit.frame().to_world(own).is_ok_and(|own| own.distance(to) < 0.01)),
            _ => false,
        };
        let survey = crate::arrange::edited_building(visit.world(), visit.arrangement()).survey;
        let is_joined = visit.layout().shown().built.iter().filter(|own| ends_there(&own.is)).count() > 1
            || survey.wall_at(to + Vec3::Y, 0.0).is_some();
        self.stage = if is_joined { Stage::Idle } else { Stage::From(to) };
    }

    /// Follows the pointer for a frame. While that is on a panel, what is under way stays as it was last shown.
    pub fn update(
        &mut self,
        aim: Option<Aim>,
        tool: &PointerTool,
        choices: &Choices,
        preview: &mut Preview,
    ) -> Option<Outcome> {
        let is_holding = matches!(self.stage, Stage::Holding { .. });
        let Some(aim) = aim.filter(|aim| !aim.is_blocked || is_holding) else {
            self.were_up = [false; 2];
            if is_holding || !self.is_under_way() {
                (self.stage, *preview) = Default::default();
            }
            return None;
        };
        let were_up = std::mem::replace(&mut self.were_up, aim.buttons.map(|is_down| !is_down));
        let [is_press, is_other_press] = [0, 1].map(|button| were_up[button] && aim.buttons[button]);
        *preview = Preview::default();
        if is_other_press {
            self.end();
        }
        match tool {
            _ if *tool == CHANGE => self.change(&aim, is_press, preview),
            _ if *tool == OPENING => {
                place_opening(&aim, choices, preview);
                preview.edit.clone().filter(|_| is_press).map(|edit| Outcome::Edit(edit, None))
            }
            _ => self.between_points(&aim, tool, is_press, choices, preview),
        }
    }

    fn change(&mut self, aim: &Aim, is_press: bool, preview: &mut Preview) -> Option<Outcome> {
        let Stage::Holding { subject, zone, axis, is_wall, ray, has_moved } = &mut self.stage else {
            preview.hovered = aim.subject();
            let subject = preview.hovered.clone().filter(|_| is_press);
            let opening = aim.opening().map(|(own, _)| (own.zone, own.zone.along, false));
            let wall = || {
                aim.wall()
                    .filter(|(own, _)| own.fault.is_none())
                    .map(|(own, _)| (run_of(aim.building.survey, own).1, own.zone.normal(), true))
            };
            let Some((subject, (zone, axis, is_wall))) = subject.clone().zip(opening.or_else(wall)) else {
                return is_press.then_some(Outcome::Select(subject));
            };
            self.stage = Stage::Holding {
                subject,
                zone,
                axis,
                is_wall,
                ray: [aim.origin, aim.direction],
                has_moved: false,
            };
            return None;
        };
        let travel = travel(aim, subject.point, *axis, *ray);
        *has_moved |= travel.abs() > aim.tolerance_at(subject.point) / 2.0;
        let by = *axis * if *has_moved { aim.rounded_at(subject.point, travel) } else { 0.0 };
        let (subject, id) = (subject.clone(), subject.id.clone());
        let edit = (by != Vec3::ZERO).then(|| match is_wall {
            true => Edit::PushWall { id, by },
            false => Edit::ChangeOpening {
                id,
                at: Some(zone.foot() + by),
                width: None,
                height: None,
                flips: Flips::default(),
            },
        });
        preview.ghosts.push(zone.moved(by));
        preview.dimensions.extend(edit.is_some().then_some([subject.point, subject.point + by]));
        (!aim.buttons[0]).then_some(())?;
        self.stage = Stage::Idle;
        Some(edit.map_or(Outcome::Select(Some(subject.clone())), |edit| Outcome::Edit(edit, Some(subject))))
    }

    /// Draws a wall, lays a stair, or measures or slides the plan that is traced.
    fn between_points(
        &mut self,
        aim: &Aim,
        tool: &PointerTool,
        is_press: bool,
        choices: &Choices,
        preview: &mut Preview,
    ) -> Option<Outcome> {
        let start = self.start();
        let pointed = aim.on_floor().or_else(|| aim.at_height(start?.y))?;
        let free =
            Snapped { point: pointed.with_y(start.unwrap_or(pointed).y), is_joined: false, guide: None };
        let end = preview
            .cursor
            .insert(if *tool == WALL { snapping::corner(aim, pointed, start) } else { free })
            .point;
        let Some(start) = start else {
            self.stage = if is_press { Stage::From(end) } else { Stage::Idle };
            return is_press.then_some(Outcome::Begun);
        };
        let is_apart = start.distance(end) > aim.tolerance_at(end).max(0.06);
        if *tool == WALL && is_apart {
            let [thickness, height] = wall_size(aim, [start, end], choices);
            preview.ghosts.push(Zone::on_line(start, end, thickness, height));
            preview.edit = Some(Edit::AddWall { from: start, to: end, thickness, height });
        } else if *tool == STAIR && is_apart {
            let towards =
                on_ground(snapping::direction((end - start).xz(), snapping::wall_axis(aim, start), f32::MAX));
            let (width, turn) = (choices.stair_width, choices.turn);
            let rise = aim.building.storey_over(start.y).map_or(USUAL_WALL[1], |level| level - start.y);
            preview.ghosts = outline_of_stair(start, towards, width, rise, turn);
            preview.edit = Some(Edit::AddStair { at: start, towards, width, turn });
        }
        preview.dimensions.extend((*tool != STAIR && is_apart).then_some([start, end]));
        if *tool == SHIFT {
            return (!aim.buttons[0] && self.end()).then_some(Outcome::Shift(end - start));
        }
        is_press.then_some(())?;
        // A wall that is refused can be tried again from the same corner.
        if *tool != WALL || !is_apart {
            self.end();
        }
        preview
            .edit
            .clone()
            .map(|edit| Outcome::Edit(edit, None))
            .or((*tool == SCALE && is_apart).then_some(Outcome::Measured([start, end])))
    }

    pub fn hint(&self, tool: &PointerTool) -> Hint {
        let (subject, advice) = match self.stage {
            Stage::Holding { is_wall: true, .. } => {
                ("Pushing a wall", "from in front, move up to push it away  ·  Esc puts it back")
            }
            Stage::Holding { .. } => ("Sliding it", "Esc puts it back"),
            Stage::From(_) if *tool == WALL => {
                ("Drawing a wall", "click its end, or type its length  ·  Esc or a second click ends it")
            }
            Stage::From(_) if *tool == STAIR => ("A stair", "click the way that it climbs"),
            Stage::From(_) if *tool == SCALE => ("A known length", "click its other end"),
            _ if *tool == WALL => ("Drawing a wall", "click where it starts"),
            _ if *tool == OPENING => ("A door or a window", "click a wall"),
            _ if *tool == STAIR => ("A stair", "click the middle of its first step"),
            _ if *tool == SCALE => ("A known length", "click one end of it"),
            _ if *tool == SHIFT => ("The plan to trace", "drag it into place"),
            _ => {
                ("Build", "click a wall, a door, a window or a floor  ·  drag to move it  ·  <hide> removes")
            }
        };
        (subject.into(), advice)
    }
}

/// How far along an axis a point has been dragged, since the pointer's origin and direction were `began`.
fn travel(aim: &Aim, point: Vec3, axis: Vec3, began @ [origin, direction]: [Vec3; 2]) -> f32 {
    // A ray that runs nearly along the axis says nothing of it, so there its pitch and the hand's reach push.
    const MAX_COSINE: f32 = 0.8;
    const GAIN: f32 = 2.0;
    let nearest = |[from, way]: [Vec3; 2]| {
        let cosine = way.dot(axis);
        ((from - point).dot(axis) - cosine * (from - point).dot(way)) / (1.0 - cosine * cosine).max(0.05)
    };
    match direction.dot(axis) {
        cosine if cosine.abs() < MAX_COSINE => nearest([aim.origin, aim.direction]) - nearest(began),
        cosine => {
            GAIN * ((aim.origin - origin).dot(axis)
                + cosine.signum() * (aim.direction.y - direction.y) * origin.distance(point) / 2.0)
        }
    }
}

fn wall_size(aim: &Aim, [from, to]: [Vec3; 2], choices: &Choices) -> [f32; 2] {
    let (world, mut ceilings) = (aim.world(), Vec::new());
    for share in [0.25, 0.5, 0.75] {
        let hit = world.spatial.cast_ray(from.lerp(to, share) + Vec3::Y, Vec3::Y, MAX_WALL_HEIGHT, |part| {
            world.owner(part).is_none()
        });
        ceilings.extend(hit.map(|hit| hit.point.y - from.y));
    }
    ceilings.sort_by(f32::total_cmp);
    let ceiling = ceilings.get(ceilings.len() / 2).copied();
    let usual = if ceiling.is_some() { USUAL_WALL[0] } else { OUTSIDE_WALL_THICKNESS };
    [choices.thickness.unwrap_or(usual), choices.height.or(ceiling).unwrap_or(USUAL_WALL[1])]
}

fn place_opening(
    aim: &Aim,
    &Choices { kind, size: [width, height, sill], .. }: &Choices,
    preview: &mut Preview,
) {
    let Some((wall, subject)) = aim.wall() else { return };
    let (zone, [start, end]) = (&wall.zone, wall.zone.limits(0));
    let left = start + aim.rounded_at(subject.point, zone.local(subject.point).x - width / 2.0 - start);
    let (left, foot) = (left.min(end - width).max(start), aim.floor_before(zone, &subject) + sill);
    let hole = zone.spanning(0, [left, left + width]).spanning(1, [foot, foot + height]);
    let on_face = |along: f32| zone.world(zone.local(subject.point).with_x(along));
    preview.ghosts.extend(wall.fault.is_none().then_some(hole));
    let gaps = [[start, left], [left + width, end]]
        .into_iter()
        .filter(|[from, to]| to - from > 0.02 && wall.fault.is_none());
    preview.dimensions.extend(gaps.map(|gap| gap.map(on_face)));
    preview.edit = Some(Edit::AddOpening { kind, at: hole.foot(), width, height });
}
