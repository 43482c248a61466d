//! `roomwalk stage`.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::StageArguments;
use crate::document::{Access, OpenOptions, Opened};
use crate::job::Progress;
use crate::model::ElementId;
use crate::staging::{Request, stage};

pub fn run(arguments: &StageArguments) -> Result<()> {
    let &StageArguments { ref scene, style, seed, ref room, wheelchair } = arguments;
    let source = scene.source();
    let Opened { document, model } =
        super::open(&source, &OpenOptions { access: Access::Change, ..super::open_options() })?;
    super::report_on(&model);
    ensure!(model.game.is_none(), "{source} is a game, and cannot be staged");
    let path = document.path().with_context(|| format!("{source} has no layout. Name one with --layout"))?;
    let request = Request {
        style,
        seed,
        room: room.as_deref().map(ElementId::from),
        keeps_wheelchair_clear: wheelchair,
    };
    let mut layout = model.layout.clone();
    let rooms = stage(&model.world, &model.arrangement, layout.shown_mut(), &request, &Progress::default())?;
    super::edit::save(path, &model.layout, &layout, model.record)?;
    let rooms = rooms
        .into_iter()
        .map(|own| json!({"id": own.id, "name": own.name, "use": own.room_use, "pieces": own.pieces}));
    super::print(json!({"rooms": Vec::from_iter(rooms)}))
}
