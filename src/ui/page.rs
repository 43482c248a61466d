//! The menu's pages.

use crate::settings::Control;

/// How many controls a page of keys lists.
pub const KEYS_PER_PAGE: usize = 6;

/// A page of the menu. Where it holds a number, that is the page of its list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Main,
    Sun,
    Look,
    Arrange,
    Measure,
    Views(usize),
    Dollhouse,
    Person,
    Layouts(usize),
    /// The other trades' models.
    LinkedModels(usize),
    /// The model's unit and up axis.
    Import,
    Share,
    /// Renames this viewpoint, or else the shown alternative.
    Naming(Option<usize>),
    Settings,
    Headset,
    Keys(usize),
    /// Asks for a control's new key.
    Binding(Control),
}

impl Page {
    /// The page of keys that lists a control.
    pub fn keys_with(control: Control) -> Self {
        Self::Keys(control as usize / KEYS_PER_PAGE)
    }

    /// The page that leads to [`Self::Naming`].
    pub fn before_naming(viewpoint: Option<usize>) -> Self {
        if viewpoint.is_some() { Self::Views(0) } else { Self::Layouts(0) }
    }
}
