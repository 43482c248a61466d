//! The tools. Each is one folder, with its state, its keys and buttons, its pages and the edits that it makes.

pub mod build;
pub mod compare;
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
pub mod quantities;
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
        new::<dollhouse::Dollhouse>(),
        new::<plan::Plan>(),
        new::<views::Views>(),
        new::<sun::Sun>(),
        new::<look::Look>(),
        new::<measure::Measure>(),
        new::<daylight::Daylight>(),
        new::<notes::Notes>(),
        new::<layouts::Layouts>(),
        new::<meeting::Meetings>(),
        new::<photo::Photo>(),
        new::<share::Share>(),
        new::<person::Person>(),
        new::<quantities::QuantitiesTool>(),
        new::<compare::Compare>(),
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
