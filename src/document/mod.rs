//! The open document: a scene's imports, its layout, and the log of every change to that layout.
//!
//! Each change passes through here, and so reaches the undo history, the file and the meeting.

mod copy;
mod history;
mod layout_search;
mod log;
mod opening;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use self::copy::save_copy;
pub use self::history::{Direction, StepNumber};
use self::history::{History, Step};
pub use self::log::{Change, Origin};
use self::log::{Log, Reader};
pub use self::opening::{Access, OpenOptions, Opened, link_model, open};
use crate::arrange::Imports;
use crate::layout::{Layout, Operation, SavedFolder};
use crate::store::{self, Autosave};

/// No change takes a layout's JSON past this. The rest of a file's limit is room for other windows' changes.
const MOST_BYTES: usize = store::MOST_BYTES / 4 * 3;
/// A guest's operation must fit in one message.
pub const MOST_GUEST_OPERATION_BYTES: usize = 900 << 10;

pub struct Document {
    imports: Imports,
    layout: Layout,
    /// The size of the layout as JSON.
    bytes: usize,
    log: Log,
    history: History,
    /// The open undo step. Edits join it until it is closed.
    open_step: Option<StepNumber>,
    /// The layout's file, which a command reads and a window keeps saved.
    path: Option<PathBuf>,
    autosave: Option<Autosave<Layout>>,
    is_view_only: bool,
    /// A guest has changed the layout since the host last had all of their work, and has saved no copy.
    has_work_only_here: bool,
    /// The folder that takes a copy of work that has nowhere else to go.
    rescue_folder: Option<PathBuf>,
    messages: Vec<String>,
}

/// The size of a layout after some operations, or an error if it has grown too large to save.
pub fn size_after(bytes: usize, operations: &[Operation]) -> Result<usize> {
    let [removed, added] = [0, 1].map(|side| operations.iter().map(|own| own.sizes()[side]).sum::<usize>());
    let after = (bytes + added).saturating_sub(removed);
    ensure!(
        after <= MOST_BYTES || after <= bytes,
        "That would make the layout larger than {} MiB, which is the most that is saved",
        MOST_BYTES >> 20
    );
    Ok(after)
}

fn size_of_json(layout: &Layout) -> usize {
    serde_json::to_vec(layout).map_or(0, |json| json.len())
}

/// Makes one change to a layout's file, for a command. A window that has the file open follows the change.
pub fn change_file(path: &Path, change: impl FnOnce(&mut Layout) -> Result<()>) -> Result<Layout> {
    store::update(path, |saved: Layout| {
        let mut changed = saved.clone();
        change(&mut changed)?;
        changed.saved_in = saved_folder(path);
        let operations = saved.operations_to(&changed);
        size_after(size_of_json(&saved), &operations)?;
        saved.with(&operations)
    })
}

fn saved_folder(path: &Path) -> Option<SavedFolder> {
    Some(SavedFolder(std::path::absolute(store::folder_of(path)).ok()?.to_string_lossy().into_owned()))
}

impl Document {
    /// Nothing that is done to this document is saved.
    pub fn new(imports: Imports, layout: Layout) -> Self {
        Self {
            imports,
            bytes: size_of_json(&layout),
            layout,
            log: Log::default(),
            history: History::default(),
            open_step: None,
            path: None,
            autosave: None,
            is_view_only: false,
            has_work_only_here: false,
            rescue_folder: None,
            messages: Vec::new(),
        }
    }

    pub fn imports(&self) -> &Imports {
        &self.imports
    }

    /// Takes the imports of files that have changed on disk.
    pub fn replace_imports(&mut self, imports: Imports) {
        self.imports = imports;
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn path(&self) -> Option<&Path> {
        self.autosave.as_ref().map(Autosave::path).or(self.path.as_deref())
    }

    /// Whether the model and its layout have come from a meeting's host.
    pub fn is_received(&self) -> bool {
        self.imports.source().received.is_some()
    }

    pub fn is_view_only(&self) -> bool {
        self.is_view_only
    }

    pub fn set_view_only(&mut self, is_view_only: bool) {
        self.is_view_only = is_view_only;
    }

    /// Starts a step whose edits come later, as a drag's do.
    pub fn begin_step(&mut self) -> StepNumber {
        self.open_step.unwrap_or_else(|| self.history.begin_step())
    }

    /// Until [`Self::close_step`], one undo takes back every edit.
    pub fn open_step(&mut self) {
        self.open_step = Some(self.begin_step());
    }

    pub fn close_step(&mut self) {
        self.open_step = None;
    }

    /// Makes all of the user's operations as part of a step, or none of them.
    pub fn edit(&mut self, step: StepNumber, label: &str, operations: &[Operation]) -> Result<()> {
        let alternative = self.layout.current.clone();
        if let Some(change) = self.apply(operations, Origin::User)? {
            self.history.record(step, Step { label: label.into(), alternative, changes: vec![change] });
        }
        Ok(())
    }

    /// Makes a change that is no step to undo, such as moving the sun.
    pub fn change(&mut self, origin: Origin, change: impl FnOnce(&mut Layout)) -> Result<()> {
        let mut changed = self.layout.clone();
        change(&mut changed);
        self.apply(&self.layout.operations_to(&changed), origin).map(drop)
    }

    /// Merges operations into the layout, all or none. Returns what that changed, if anything.
    pub fn apply(&mut self, operations: &[Operation], origin: Origin) -> Result<Option<Arc<Change>>> {
        self.commit(self.layout.with(operations)?, origin)
    }

    /// Takes the layout as a meeting has it. The history is kept, since operations name what they change by id.
    pub fn follow_meeting(&mut self, layout: Layout) -> Result<Option<Arc<Change>>> {
        self.commit(layout, Origin::Meeting)
    }

    fn commit(&mut self, layout: Layout, origin: Origin) -> Result<Option<Arc<Change>>> {
        let operations = self.layout.operations_to(&layout);
        if operations.is_empty() {
            self.layout = layout;
            return Ok(None);
        }
        if origin == Origin::User {
            self.check_unlocked()?;
            let fits =
                |operation: &Operation| operation.sizes().iter().sum::<usize>() < MOST_GUEST_OPERATION_BYTES;
            let can_be_sent = !self.is_received() || operations.iter().all(fits);
            ensure!(can_be_sent, "That change is too large to send. The host can make it");
        }
        self.bytes = match size_after(self.bytes, &operations) {
            // What is in the file already has been saved.
            Err(_) if origin == Origin::File => size_of_json(&layout),
            size => size?,
        };
        self.layout = layout;
        self.has_work_only_here |= origin == Origin::User && self.is_received();
        Ok(Some(self.log.push(Change { operations, origin })))
    }

    fn check_unlocked(&self) -> Result<()> {
        ensure!(!self.is_view_only, "The host has made you view-only");
        Ok(())
    }

    pub fn has_step(&self, direction: Direction) -> bool {
        self.history.has_step(direction)
    }

    /// Undoes or redoes a step, and leaves whatever others have done since. Returns what happened, in words.
    pub fn take_back(&mut self, direction: Direction) -> Result<String> {
        self.check_unlocked()?;
        let (verb, done) = if direction == Direction::Undo { ("undo", "undone") } else { ("redo", "redone") };
        let Step { label, alternative, changes } =
            self.history.pop(direction).with_context(|| format!("There is nothing to {verb}"))?;
        let operations = Vec::from_iter(changes.iter().flat_map(|change| &change.operations));
        let (mut reverted, is_in_the_way) = self.layout.without(&operations);
        if reverted == self.layout {
            bail!("Not {done}: {label}. Someone else has changed that since, and their work stays");
        }
        // The user is shown the alternative that changes.
        let is_touched = |operation: &&Operation| operation.alternative() == Some(alternative.as_ref());
        let switches = operations.iter().any(|operation| operation.path == ["current"]);
        if !switches && operations.iter().any(is_touched) && reverted.alternatives.get(&alternative).is_some()
        {
            self.change(Origin::User, |layout| layout.current = alternative.clone())?;
            reverted.current = self.layout.current.clone();
        }
        let changes = Vec::from_iter(self.commit(reverted, Origin::User)?);
        self.history.push_reversal(direction, Step { label: label.clone(), alternative, changes });
        Ok(match is_in_the_way {
            true => format!("Partly {done}: {label}. What someone else has changed since stays."),
            false => format!("{}{}: {label}.", done[..1].to_uppercase(), &done[1..]),
        })
    }

    /// The changes since the last call, for a meeting. The first call starts to follow them.
    pub fn changes_to_share(&mut self) -> Vec<Arc<Change>> {
        self.log.read(Reader::Meeting)
    }

    pub fn stop_sharing(&mut self) {
        self.log.stop_following(Reader::Meeting);
    }

    /// Notes that the host has all of a guest's work, or that they have a copy.
    pub fn mark_work_as_kept(&mut self) {
        self.has_work_only_here = false;
    }

    /// Whether the layout's file could not be read when it was opened, and still has not been.
    pub fn is_unread(&self) -> bool {
        self.autosave.as_ref().is_some_and(Autosave::is_unread)
    }

    /// Why saving fails, for as long as it does.
    pub fn save_failure(&self) -> Option<&str> {
        self.autosave.as_ref()?.failure()
    }

    /// What the user should be told once.
    pub fn take_messages(&mut self) -> Vec<String> {
        let of_file = self.autosave.iter_mut().flat_map(Autosave::take_messages);
        of_file.chain(std::mem::take(&mut self.messages)).chain(self.imports.take_messages()).collect()
    }

    /// Call this in each frame. It saves our changes, and takes in those that others have made to the file.
    pub fn sync_with_file(&mut self) {
        self.visit_file(Autosave::poll);
    }

    /// Saves at once, and waits. Fails if any work is left unsaved.
    pub fn save_now(&mut self) -> Result<()> {
        self.visit_file(|autosave, _| autosave.wait());
        self.visit_file(|autosave, layout| {
            autosave.begin(layout);
            autosave.wait()
        });
        match self.autosave.as_ref().filter(|autosave| autosave.has_unsaved_work()) {
            Some(autosave) => bail!("{}", autosave.failure().unwrap_or_default()),
            None => Ok(()),
        }
    }

    fn visit_file(&mut self, visit: impl FnOnce(&mut Autosave<Layout>, &Layout) -> Vec<Operation>) {
        let Some(autosave) = &mut self.autosave else { return };
        for change in self.log.read(Reader::Saving).iter().filter(|change| change.origin != Origin::File) {
            autosave.record(change.operations.iter().cloned());
            if change.origin != Origin::Bookkeeping {
                autosave.request_save();
            }
        }
        let news = visit(autosave, &self.layout);
        if !news.is_empty() {
            let followed = self.commit(self.layout.with_each(&news).0, Origin::File);
            self.messages.extend(followed.err().map(|error| format!("{error:#}")));
        }
    }

    /// Saves a copy of the work in the user's own folder, and tells them where.
    pub fn rescue(&mut self, reason: &str) -> Result<()> {
        let folder = self.rescue_folder.as_deref().context("there is no folder to save a copy in")?;
        let saved = save_copy(&self.imports, &self.layout, folder)?;
        self.messages.push(format!("{reason}. A copy of your work is {saved}"));
        self.has_work_only_here = false;
        Ok(())
    }

    /// Saves for the last time. Work that its own file will not take, or that a meeting's host lacks, is kept in
    /// another place. Fails if there is none.
    pub fn close(&mut self) -> Result<()> {
        if self.has_work_only_here {
            return self
                .rescue("the host does not have your last changes")
                .context("your last changes are not saved");
        }
        if self.save_now().is_ok() {
            return Ok(());
        }
        let Some(Err(error)) = self.autosave.as_mut().map(|autosave| autosave.close(&self.layout)) else {
            return Ok(());
        };
        let rescued = self.rescue(&format!("{error:#}"));
        rescued.map_err(|_| error.context("the last changes are not saved")).inspect_err(|_| {
            self.autosave.iter_mut().for_each(Autosave::request_save);
        })
    }

    /// Gives up whatever is not saved, since the user has a copy of it or does not want it.
    pub fn abandon(&mut self) {
        (self.autosave, self.has_work_only_here) = (None, false);
    }
}
