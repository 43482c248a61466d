//! `roomwalk edit`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, DVec3};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::arguments::EditArguments;
use crate::arrange::{ArrangedModel, edit_building, edited_building};
use crate::catalogue::read_json;
use crate::document::{self, Access, OpenOptions, Opened};
use crate::layout::{BuildingRecord, Flips, Layout, OpeningKind, StairTurn};
use crate::log;
use crate::math::on_ground;
use crate::model::{ElementId, Model};
use crate::remodel::edits::{Edit, USUAL_WALL};

/// Each edit is checked against all that came before it, so the time grows faster than their number.
const MOST_EDITS: usize = 1000;
/// Each verb, with the keys that may stand beside it.
const VERBS: [(&str, &[&str]); 10] = [
    ("remove", &[]),
    ("move_wall", &["by"]),
    ("add_wall", &["name"]),
    ("add_door", &["name"]),
    ("add_window", &["name"]),
    ("change_opening", &["at", "width", "height", "flip_hinge", "flip_swing"]),
    ("add_storey", &["name"]),
    ("add_stair", &["name"]),
    ("add_roof", &["name"]),
    ("name_room", &["name"]),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewWall {
    from: DVec3,
    to: DVec3,
    thickness: Option<f32>,
    height: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewOpening {
    at: DVec3,
    width: Option<f32>,
    height: Option<f32>,
    kind: Option<OpeningKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewStair {
    at: DVec3,
    towards: DVec2,
    width: f32,
    #[serde(default)]
    turn: StairTurn,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRoof {
    pitch: f32,
}

/// The keys that stand beside a verb.
#[derive(Deserialize)]
struct Details {
    name: Option<String>,
    by: Option<DVec2>,
    at: Option<DVec3>,
    width: Option<f32>,
    height: Option<f32>,
    #[serde(default)]
    flip_hinge: bool,
    #[serde(default)]
    flip_swing: bool,
}

pub fn run(arguments: &EditArguments) -> Result<()> {
    let (source, edits): (_, Vec<Value>) = (arguments.scene.source(), read_json(&arguments.edits)?);
    ensure!(
        edits.len() <= MOST_EDITS,
        "there are {} edits, and one run takes at most {MOST_EDITS}",
        edits.len()
    );
    let Opened { document, mut model } =
        super::open(&source, &OpenOptions { access: Access::Change, ..super::open_options() })?;
    super::report_on(&model);
    ensure!(model.game.is_none(), "{source} is a game, and cannot be changed");
    let path = document.path().with_context(|| format!("{source} has no layout. Name one with --layout"))?;
    let (before, record, mut ids, mut flags) =
        (model.layout.clone(), model.record.clone(), Vec::new(), Vec::new());
    for (number, json) in (1..).zip(&edits) {
        let (id, flag) = make(json, &mut model)
            .with_context(|| format!("edit {number} of {} cannot be made, so none is", edits.len()))?;
        flags.extend(flag.map(|flag| {
            format!("warning: edit {number} changes {flag}. roomwalk gives no structural advice")
        }));
        ids.push(id);
    }
    save(path, &before, &model.layout, record)?;
    flags.iter().for_each(log::say);
    super::print(json!({"elements": ids}))
}

/// Saves what a command has changed of a layout, into whatever its file holds by now.
pub fn save(path: &Path, before: &Layout, after: &Layout, record: Option<BuildingRecord>) -> Result<()> {
    // The saved layout lacks what only this command line has added, and may have changed since it was read.
    document::change_file(path, |saved| {
        let (mut was, mut now) = (before.clone(), after.clone());
        if saved.alternatives.get(&now.current).is_none() {
            was.alternatives.remove(&now.current);
            was.current = saved.current.clone();
        }
        // The edits hold only for the building as the command line has it read.
        was.alternatives
            .iter_mut()
            .filter(|own| own.id == now.current)
            .for_each(|own| own.import = Default::default());
        now.building = None;
        was.building = None;
        *saved = saved.with(&was.operations_to(&now))?;
        saved.building = record.or(saved.building.take());
        Ok(())
    })
    .map(drop)
}

/// Returns the id of what the edit has made or changed, and what kind of wall it has changed if that calls for care.
fn make(json: &Value, model: &mut ArrangedModel) -> Result<(ElementId, Option<String>)> {
    let (edit, name) = parse(json.as_object().context("it is no object")?, &model.world.scene.building)?;
    let flagged = edited_building(&model.world, &model.arrangement).flagged_by(&edit);
    let flag = flagged.and_then(|wall| Some(format!("{:?}, {}", wall.name, wall.flag()?)));
    let mut layout = model.layout.clone();
    let id = edit_building(&edit, name.as_deref(), &model.world, &model.arrangement, layout.shown_mut())?;
    *model = model.rearranged(&layout)?;
    Ok((id, flag))
}

fn parse(keys: &Map<String, Value>, building: &Model) -> Result<(Edit, Option<String>)> {
    let Some(&(verb, allowed)) = VERBS.iter().find(|(verb, _)| keys.contains_key(*verb)) else {
        bail!("it has none of the keys {}", VERBS.map(|(verb, _)| verb).join(", "))
    };
    if let Some(key) = keys.keys().find(|&key| key != verb && !allowed.contains(&key.as_str())) {
        bail!("{key:?} does not go with {verb:?}");
    }
    let Details { name, by, at, width, height, flip_hinge, flip_swing } = Deserialize::deserialize(keys)?;
    let (value, point) = (&keys[verb], |point| building.to_local(point));
    let id = || value.as_str().map(ElementId::from).with_context(|| format!("{verb:?} takes an id, as text"));
    let edit = match verb {
        "remove" => Edit::Remove(id()?),
        "move_wall" => Edit::PushWall { id: id()?, by: on_ground(by.context("it lacks \"by\"")?.as_vec2()) },
        "add_wall" => {
            let NewWall { from, to, thickness, height } = Deserialize::deserialize(value)?;
            let (thickness, height) = (thickness.unwrap_or(USUAL_WALL[0]), height.unwrap_or(USUAL_WALL[1]));
            Edit::AddWall { from: point(from)?, to: point(to)?, thickness, height }
        }
        "add_door" | "add_window" => {
            let NewOpening { at, width, height, kind } = Deserialize::deserialize(value)?;
            let kinds = if verb == "add_door" { OpeningKind::DOORS } else { OpeningKind::WINDOWS };
            let kind = kind.unwrap_or(kinds[0]);
            ensure!(
                kinds.contains(&kind) || kind == OpeningKind::Plain,
                "{verb:?} makes no {}",
                kind.title().to_lowercase()
            );
            let [usual_width, usual_height, _] = kind.usual_size();
            Edit::AddOpening {
                kind,
                at: point(at)?,
                width: width.unwrap_or(usual_width),
                height: height.unwrap_or(usual_height),
            }
        }
        "change_opening" => {
            let flips = Flips { hinge: flip_hinge, swing: flip_swing };
            Edit::ChangeOpening { id: id()?, at: at.map(point).transpose()?, width, height, flips }
        }
        "add_storey" => Edit::AddStorey,
        "add_stair" => {
            let NewStair { at, towards, width, turn } = Deserialize::deserialize(value)?;
            Edit::AddStair { at: point(at)?, towards: on_ground(towards.as_vec2()), width, turn }
        }
        "add_roof" => Edit::AddRoof { pitch: NewRoof::deserialize(value)?.pitch },
        _ => Edit::NameRoom(id()?),
    };
    Ok((edit, name))
}
