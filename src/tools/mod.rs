//! The tools. Each is one folder, with its state, its keys and buttons, its pages and the edits that it makes.

pub mod build;
pub mod daylight;
pub mod dollhouse;
pub mod finishes;
pub mod furniture;
pub mod hockey;
pub mod lamps;
pub mod layouts;
pub mod lifts;
pub mod look;
pub mod measure;
pub mod meeting;
pub mod menu;
pub mod notes;
pub mod person;
pub mod photo;
pub mod plan;
pub mod rink;
pub mod saving;
pub mod scenes;
pub mod select;
pub mod settings;
pub mod share;
pub mod staging;
pub mod sun;
#[cfg(test)]
pub mod tests;
pub mod trades;
pub mod undo;
pub mod views;
pub mod walking;

use crate::ui::{Tool, Toolbox};

/// Buttons come in this order, within each group of the toolbar and of the main menu.
pub fn all() -> Toolbox {
    let tools = vec![
        new::<scenes::Scenes>(),
        new::<walking::Walking>(),
        new::<select::Select>(),
        new::<build::Build>(),
        new::<staging::Staging>(),
        new::<furniture::Furniture>(),
        new::<finishes::Finishes>(),
        new::<measure::Measure>(),
        new::<dollhouse::Dollhouse>(),
        new::<plan::Plan>(),
        new::<sun::Sun>(),
        new::<daylight::Daylight>(),
        new::<look::Look>(),
        new::<views::Views>(),
        new::<notes::Notes>(),
        new::<layouts::Layouts>(),
        new::<meeting::Meetings>(),
        new::<share::Share>(),
        new::<photo::Photo>(),
        new::<person::Person>(),
        new::<trades::Trades>(),
        new::<lifts::Lifts>(),
        new::<undo::Undo>(),
        new::<menu::Menu>(),
        new::<settings::SettingsTool>(),
        new::<saving::Saving>(),
        new::<rink::Rink>(),
        new::<hockey::Hockey>(),
    ];
    Toolbox::new(tools, &menu::PAGE)
}

fn new<T: Tool + Default>() -> Box<dyn Tool> {
    Box::<T>::default()
}
