//! The menu's pages.

use crate::settings::Control;
use crate::sim::Tool;

/// How many controls a page of keys lists.
pub const KEYS_PER_PAGE: usize = 6;

/// A page of the menu. Where it holds a number, that is the page of its list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Main,
    /// What a start with no scene named offers.
    Start,
    /// The tree of models, storeys, rooms and elements.
    Tree,
    /// What is selected. At a desk it has a panel of its own.
    Selection,
    Furniture,
    Finishes,
    Notes,
    /// By its place in the layout.
    Note(usize),
    Daylight,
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
    Meeting,
    /// Renames this viewpoint, or else the shown alternative.
    Naming(Option<usize>),
    Settings,
    Headset,
    Keys(usize),
    /// Asks for a control's new key.
    Binding(Control),
}

impl Page {
    /// The tool that the toolbar takes up with it.
    pub fn tool(self) -> Option<Tool> {
        match self {
            Self::Tree | Self::Furniture => Some(Tool::Select),
            Self::Measure => Some(Tool::Tape),
            _ => None,
        }
    }

    /// Whether a tool stays out at a desk while it is open. Those that need a page are put away with it.
    pub fn keeps(self, tool: Tool) -> bool {
        match tool {
            Tool::Select => self.shows_selection(),
            Tool::Note => self == Self::Notes,
            Tool::Paint => self == Self::Finishes,
            Tool::Drag | Tool::Slide | Tool::Tape | Tool::Span => true,
        }
    }

    pub fn shows_selection(self) -> bool {
        matches!(self, Self::Tree | Self::Selection | Self::Furniture | Self::Arrange)
    }

    /// Whether it is of use only in a building, and not in a game.
    pub fn needs_building(self) -> bool {
        !matches!(self, Self::Main | Self::Start | Self::Sun | Self::Look | Self::Settings | Self::Meeting)
    }

    /// The page of keys that lists a control.
    pub fn keys_with(control: Control) -> Self {
        Self::Keys(control as usize / KEYS_PER_PAGE)
    }

    /// The page that leads to [`Self::Naming`].
    pub fn before_naming(viewpoint: Option<usize>) -> Self {
        if viewpoint.is_some() { Self::Views(0) } else { Self::Layouts(0) }
    }
}
