//! The file dialog. It is ours and not the system's, so that it works in a headset too.

use std::path::{Path, PathBuf};

use egui::{Button, Label, RichText, Ui, vec2};

use super::Action;
use super::menu::{ROW, WIDTH};
use super::theme::{self, ACCENT, QUIET, caption};
use crate::import::is_model;
use crate::log::printable;

const ROWS: usize = 7;
const MOST_ENTRIES: usize = 20_000;

pub struct Browser {
    /// `None` above the top of a drive, where the drives are listed.
    folder: Option<PathBuf>,
    /// Models first, then folders; or why they cannot be listed.
    entries: Result<Vec<Entry>, String>,
    page: usize,
}

struct Entry {
    is_folder: bool,
    name: String,
    path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Up,
    Home,
    Page(usize),
    Pick(usize),
}

impl Browser {
    /// In a model's folder, or else the current one.
    pub fn beside(model: Option<&Path>) -> Self {
        let beside = model.and_then(|model| Some(std::path::absolute(model).ok()?.parent()?.to_owned()));
        Self::of(beside.or(std::env::current_dir().ok()))
    }

    fn of(folder: Option<PathBuf>) -> Self {
        let paths = match &folder {
            Some(folder) => {
                folder.read_dir().map(|all| all.flatten().take(MOST_ENTRIES).map(|e| e.path()).collect())
            }
            None => Ok(('A'..='Z')
                .map(|drive| format!("{drive}:\\").into())
                .chain(["/".into()])
                .collect::<Vec<PathBuf>>()),
        };
        let entry = |path: PathBuf| {
            let name = printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
            let is_folder = path.is_dir();
            (!name.starts_with('.') && (is_folder || is_model(&path))).then_some(Entry {
                is_folder,
                name,
                path,
            })
        };
        let entries = paths.map_err(|error| format!("This folder cannot be read: {error}")).map(|paths| {
            let mut entries: Vec<_> = paths.into_iter().filter_map(entry).collect();
            entries.sort_by_cached_key(|entry| (entry.is_folder, entry.name.to_lowercase()));
            entries
        });
        Self { folder, entries, page: 0 }
    }

    /// Returns the model, once one is picked.
    pub fn take(&mut self, step: Step) -> Option<PathBuf> {
        match step {
            Step::Up => *self = Self::of(self.folder.as_ref()?.parent().map(Path::to_owned)),
            Step::Home => *self = Self::of(std::env::home_dir()),
            Step::Page(page) => self.page = page,
            Step::Pick(index) => match self.entries.as_ref().ok()?.get(index)? {
                Entry { is_folder: true, path, .. } => *self = Self::of(Some(path.clone())),
                Entry { path, .. } => return Some(path.clone()),
            },
        }
        None
    }

    pub fn show(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let gap = ui.spacing().item_spacing.x;
        let third = (WIDTH - 2.0 * gap) / 3.0;
        let mut button = |ui: &mut Ui, width, button: Button, action: Option<Action>| {
            let response =
                ui.add_enabled_ui(action.is_some(), |ui| ui.add_sized(vec2(width, ROW), button.truncate()));
            actions.extend(action.filter(|_| response.inner.clicked()));
        };
        let step = |step| Some(Action::InBrowser(step));
        theme::card().show(ui, |ui| {
            ui.set_width(WIDTH);
            caption(ui, "OPEN A MODEL");
            let name = self.folder.as_deref().map(|folder| folder.file_name().unwrap_or(folder.as_os_str()));
            ui.add(Label::new(printable(&name.unwrap_or("Drives".as_ref()).to_string_lossy())).truncate());
            ui.horizontal(|ui| {
                button(ui, third, Button::new("Up"), self.folder.as_ref().and(step(Step::Up)));
                button(ui, third, Button::new("Home"), step(Step::Home));
                button(ui, third, Button::new("Cancel"), Some(Action::ToggleMenu));
            });
            let entries = self.entries.as_deref().unwrap_or_default();
            ui.allocate_ui(vec2(WIDTH, ROWS as f32 * (ROW + gap)), |ui| {
                ui.set_min_height(ROWS as f32 * (ROW + gap) - gap);
                for (i, entry) in entries.iter().enumerate().skip(self.page * ROWS).take(ROWS) {
                    let text = match entry.is_folder {
                        true => RichText::new(format!("{} /", entry.name)),
                        false => RichText::new(&entry.name).color(ACCENT),
                    };
                    button(ui, WIDTH, Button::new(text), step(Step::Pick(i)));
                }
                if entries.is_empty() {
                    let why =
                        self.entries.as_ref().err().map_or("No .glb, .gltf or .zip file is here.", |why| why);
                    ui.add(Label::new(RichText::new(why).color(QUIET)).wrap());
                }
            });
            let pages = entries.len().div_ceil(ROWS).max(1);
            ui.horizontal(|ui| {
                button(
                    ui,
                    third,
                    Button::new("Back"),
                    self.page.checked_sub(1).and_then(|p| step(Step::Page(p))),
                );
                ui.add_sized(vec2(third, ROW), Label::new(format!("{} of {pages}", self.page + 1)));
                button(
                    ui,
                    third,
                    Button::new("More"),
                    step(Step::Page(self.page + 1)).filter(|_| self.page + 1 < pages),
                );
            });
        });
    }
}
