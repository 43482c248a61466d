//! Opens a scene together with its layout. The window and the commands find the same one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::layout_search::{self, LayoutSearch};
use super::log::Reader;
use super::{Document, Origin, saved_folder};
use crate::arrange::{ArrangeOptions, ArrangedModel, Imports, LayoutFiles, Resource, arrange};
use crate::catalogue::Source;
use crate::import::Scope;
use crate::job::Progress;
use crate::layout::{Alternative, ImportSettings, Layout, LinkedModel};
use crate::store::{self, Autosave};

/// What will be done with the layout's file.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Access {
    /// A command reads the file, and nothing is written.
    #[default]
    Read,
    /// A command will change the file, which need not exist yet.
    Change,
    /// A window keeps the file saved.
    Autosave,
}

#[derive(Clone, Default)]
pub struct OpenOptions {
    pub access: Access,
    /// Where the user's layouts are kept. Without this, only a layout that the source names is used.
    pub layouts_folder: Option<PathBuf>,
    /// Where work goes that can be saved nowhere else.
    pub rescue_folder: Option<PathBuf>,
    pub is_drawn: bool,
    /// More than one building will be made from the imports, so they are not read again for each.
    pub keeps_imports: bool,
    /// Whoever asks for the walls first must then make the building again.
    pub scope: Scope,
}

pub struct Opened {
    pub document: Document,
    pub model: ArrangedModel,
}

pub fn open(source: &Source, options: &OpenOptions, progress: &Progress) -> Result<Opened> {
    let mut scoped = source.clone();
    scoped.options.scope = options.scope;
    let imports = Imports::new(scoped, LayoutFiles::default());
    let open_at = |path: Option<&Path>, is_last| open_with(&imports, path, options, is_last, progress);
    let folder = options.layouts_folder.as_deref().filter(|_| source.layout.is_none());
    let own_path = folder.and_then(|folder| layout_search::own_path(source, folder));
    if source.is_fresh && options.access == Access::Read {
        return open_at(None, true);
    }
    let is_missing =
        own_path.as_ref().is_some_and(|path| path.metadata().is_err_and(|error| store::is_absence(&error)));
    let Some(((folder, own_path), model_file)) =
        folder.zip(own_path.clone()).zip(source.path()).filter(|_| is_missing)
    else {
        return open_at(source.layout.as_deref().or(own_path.as_deref()), true);
    };

    let content_hash = imports.import(&Resource::Model, progress)?.content_hash.clone();
    let search = LayoutSearch::new(model_file, folder);
    let found = match search.by_record(&content_hash) {
        Some(found) => found,
        None => {
            let mut plain = open_at(Some(&own_path), !search.has_candidates())?;
            let Some(found) = search.by_contents(&plain.model) else {
                plain.model.messages.extend(search.warnings());
                return Ok(plain);
            };
            found
        }
    };
    let (path, notice) = match options.access {
        Access::Read => (found.path.clone(), None),
        Access::Change | Access::Autosave => search.adopt(found, source, &own_path),
    };
    let mut opened = open_at(Some(&path), true)?;
    opened.model.messages.splice(..0, notice.into_iter().chain(search.warnings()));
    Ok(opened)
}

/// `is_last` says that this opening will not be given up for one with another layout.
fn open_with(
    imports: &Imports,
    path: Option<&Path>,
    options: &OpenOptions,
    is_last: bool,
    progress: &Progress,
) -> Result<Opened> {
    let source = imports.source();
    let mut document = match (&source.received, path) {
        (Some(received), _) => document_of(imports, received.layout.clone(), path, is_last),
        (None, Some(path)) if options.access == Access::Autosave => autosaved(imports, path, is_last),
        (None, Some(path)) => read_once(imports, path, options.access, is_last)?,
        (None, None) => document_of(imports, Layout::default(), None, is_last),
    };
    document.rescue_folder.clone_from(&options.rescue_folder);
    follow_command_line(&mut document, source, progress)?;

    let is_saved = document.path().is_some() && options.access != Access::Read;
    let arrange_options = ArrangeOptions {
        is_drawn: options.is_drawn,
        is_without_ground: source.options.is_without_ground,
        records_model: is_saved && !document.is_unread(),
        is_last_use: is_last && !options.keeps_imports,
        scope: options.scope,
    };
    let mut model = arrange(document.imports(), document.layout(), arrange_options, progress)?;
    if let Some(path) = document.path().filter(|_| is_saved) {
        let copied = document.imports().files().copy_attachments(document.layout(), store::folder_of(path));
        model.messages.extend(copied.err().map(|error| format!("{error:#}")));
    }
    Ok(Opened { document, model })
}

/// With `is_last`, the document takes over what `imports` has read.
fn document_of(imports: &Imports, layout: Layout, path: Option<&Path>, is_last: bool) -> Document {
    let own = imports.for_layout(LayoutFiles::new(imports.source(), &layout, path));
    if is_last {
        imports.release_models();
    }
    Document::new(own, layout)
}

fn read_once(imports: &Imports, path: &Path, access: Access, is_last: bool) -> Result<Document> {
    let (is_named, rescue) = (imports.source().layout.is_some(), store::rescue_path(path));
    let (layout, path, warning) = match store::read::<Layout>(path) {
        Ok(None) if is_named && access == Access::Read => {
            bail!("there is no layout at {}. The window makes one", path.display())
        }
        // The window has been keeping its work in the rescue file.
        Err(damage) if !is_named && rescue.is_file() => {
            (store::read(&rescue)?, &*rescue, Some(format!("warning: {damage:#}")))
        }
        Err(damage) if !is_named => bail!("{damage:#}. With --fresh, the model is used as authored"),
        layout => (layout?, path, None),
    };
    let has_file = layout.is_some() || access == Access::Change;
    let mut document = document_of(imports, layout.unwrap_or_default(), Some(path), is_last);
    (document.path, document.messages) = (has_file.then(|| path.to_owned()), Vec::from_iter(warning));
    Ok(document)
}

/// A fresh start shows an empty alternative, which is saved only once it has been changed.
fn autosaved(imports: &Imports, path: &Path, is_last: bool) -> Document {
    let (source, (mut autosave, saved)) = (imports.source(), Autosave::<Layout>::open(path));
    if source.layout.is_some() && saved.is_none() && !autosave.is_unread() && !path.exists() {
        autosave.request_save();
    }
    let mut layout = saved.unwrap_or_default();
    if source.is_fresh && !layout.shown().is_empty() {
        layout.branch(Alternative::default());
    }
    let mut document = document_of(imports, layout, Some(path), is_last);
    document.autosave = Some(autosave);
    document.log.read(Reader::Saving);
    if !document.is_unread() {
        document.change(Origin::Bookkeeping, |layout| layout.saved_in = saved_folder(path)).ok();
    }
    document
}

/// What the command line says goes into the layout, where the menu can change it. A command's layout is not saved, so
/// there it holds for every alternative.
fn follow_command_line(document: &mut Document, source: &Source, progress: &Progress) -> Result<()> {
    let mut layout = document.layout().clone();
    if let Some(name) = &source.alternative {
        let names = Vec::from_iter(layout.alternatives.iter().map(|known| &known.name));
        let named = layout.alternatives.iter().find(|known| known.name == *name);
        layout.current = named
            .with_context(|| format!("the layout has no alternative {name:?}, only {names:?}"))?
            .id
            .clone();
    }
    let (current, is_saved) = (layout.current.clone(), document.autosave.is_some());
    for Alternative { import, .. } in
        layout.alternatives.iter_mut().filter(|known| !is_saved || known.id == current)
    {
        import.metres_per_unit = source.options.metres_per_unit.or(import.metres_per_unit);
        import.z_up = source.options.z_up.or(import.z_up);
        import.shows_demolished |= source.options.shows_demolished;
    }
    for path in &source.with {
        let file = document.imports().files().name_of(path)?;
        document.imports().import(&Resource::LinkedModel(file.clone()), progress)?;
        link_model(&mut layout, file);
    }
    document.change(Origin::User, |open| *open = layout)
}

/// Has a layout show a further model, whether or not it has that file already.
pub fn link_model(layout: &mut Layout, file: String) {
    let known = layout.linked_models.iter().find(|linked| linked.file == file).cloned();
    // The file serves as the id, so that two windows that add it agree.
    let new = LinkedModel { id: file.clone().into(), file, hidden: false, import: ImportSettings::default() };
    layout.linked_models.put(LinkedModel { hidden: false, ..known.unwrap_or(new) });
}
