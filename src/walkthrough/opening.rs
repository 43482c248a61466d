//! Opens a scene together with its layout. This is slow, so the loader runs it on another thread.

use std::path::Path;

use anyhow::Result;

use super::WalkthroughOptions;
use super::arrangement::{ArrangedModel, LoadNeeds, link_to};
use super::editor::LayoutEditor;
use super::layout_search::{self, LayoutSearch};
use crate::catalogue::{Received, Source};
use crate::layout::{Layout, Operation};
use crate::store;

pub struct OpenedScene {
    pub model: ArrangedModel,
    pub editor: LayoutEditor,
}

pub fn open(source: &Source, options: &WalkthroughOptions) -> Result<OpenedScene> {
    if let Some(Received { layout, .. }) = &source.received {
        let needs = LoadNeeds { drawing: options.is_drawn, record: false };
        let model = ArrangedModel::load_with(source, Layout::clone(layout), None, needs)?;
        return Ok(OpenedScene { editor: LayoutEditor::unsaved(model.layout.clone()), model });
    }
    let folder = options.layouts_folder.as_deref();
    let path = folder.and_then(|folder| source.layout.clone().or(layout_search::own_path(source, folder)));
    let Some((folder, path)) = folder.zip(path) else {
        let model = ArrangedModel::open_with(source, LoadNeeds { drawing: options.is_drawn, record: false })?;
        return Ok(OpenedScene { editor: LayoutEditor::unsaved(model.layout.clone()), model });
    };
    let is_missing = path.try_exists().is_ok_and(|exists| !exists);
    let Some(model_file) = source.path().filter(|_| is_missing && source.layout.is_none()) else {
        return open_with_layout(source, &path, options);
    };
    let search = LayoutSearch::new(model_file, folder);
    let found = match search.by_record() {
        Some(found) => found,
        None => {
            let plain = open_with_layout(source, &path, options)?;
            let Some(found) = search.by_contents(&plain.model) else { return Ok(plain) };
            found
        }
    };
    let (path, notice) = search.adopt(found, &path);
    let mut opened = open_with_layout(source, &path, options)?;
    opened.model.messages.insert(0, notice);
    Ok(opened)
}

fn open_with_layout(source: &Source, path: &Path, options: &WalkthroughOptions) -> Result<OpenedScene> {
    let mut editor = LayoutEditor::saved_in(path, source.is_fresh)?;
    // What the command line says of the unit is kept in the layout, where the menu can change it.
    let mut import = editor.layout().shown().import.clone();
    import.metres_per_unit = source.options.metres_per_unit.or(import.metres_per_unit);
    import.z_up = source.options.z_up.or(import.z_up);
    editor
        .apply_without_undo(Operation::SetImport { alternative: editor.layout().current.clone(), import })?;
    for file in &source.with {
        editor.apply_without_undo(link_to(file, editor.layout(), store::folder_of(path)))?;
    }

    let needs = LoadNeeds { drawing: options.is_drawn, record: !editor.is_unread() };
    let model = ArrangedModel::load_with(source, editor.layout().clone(), Some(path), needs)?;
    if source.layout.is_some() && !editor.is_unread() && !path.exists() {
        editor.mark_for_saving();
    }
    Ok(OpenedScene { model, editor })
}
