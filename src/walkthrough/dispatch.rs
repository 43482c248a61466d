//! Does what each command asks. No arm here is a wildcard, so a new command does not compile until it does something.

use super::command::{Command, ReviewCommand};
use super::snapshot::{Event, viewpoint_names};
use super::{LOCAL, Walkthrough};
use crate::layout::Operation;
use crate::sim::input::Input;
use crate::sim::{Body, Dollhouse, Tool, World};

/// How soon a key must be pressed again, to confirm it.
const CONFIRM_SECONDS: f64 = 5.0;

impl Walkthrough {
    pub(super) fn run(&mut self, command: &Command, input: &mut Input) {
        let (is_guest, visitor) = (self.is_guest(), &mut self.sim.visitors[LOCAL]);
        match command {
            Command::OpenScene(_)
            | Command::OpenSceneIfConfirmed(_)
            | Command::OpenFile(_)
            | Command::SwapCars
                if is_guest =>
            {
                self.reply("The host chooses the scene. To open your own, leave the meeting.")
            }
            Command::Meeting(command) => self.follow_meeting(command),
            Command::ToggleView => visitor.toggle_view(),
            Command::ToggleFlight => visitor.toggle_flight(),
            Command::Zoom(steps) => visitor.zoom(*steps),
            Command::StepThrough => self.sim.actor(LOCAL).step_through(),
            // A game must see the cancel in its own frame, so it goes in with the input.
            Command::CancelDrag => input.cancel = true,
            Command::SelectPointedAt => self.select_pointed_at(),
            Command::NextCar => self.sim.actor(LOCAL).next_car(),
            Command::MoveSun(control, steps) => self.move_sun(*control, *steps),
            Command::SetSun(sun) => self.put_sun_at(*sun),
            Command::SetAppearance(appearance) => self.options.appearance = *appearance,
            Command::SetName(name) => self.name.clone_from(name),
            Command::SetStillCamera(camera) => self.still_camera = *camera,
            Command::OpenScene(index) => self.open_scene(*index),
            Command::OpenSceneIfConfirmed(index) => self.open_scene_if_confirmed(*index),
            Command::OpenFile(path) => self.loader.open(&self.scenes.source_for(path), &self.options),
            Command::SwapCars => {
                if let Some(source) = self.scenes.current() {
                    self.loader.open(&source.as_own().with_other_car(), &self.options);
                }
            }
            Command::Review(command) => match self.is_reviewing() {
                true => self.review(command),
                false if *command == ReviewCommand::ToggleDollhouse => self.sim.actor(LOCAL).next_car(),
                false => self.reply("That works in a building, and none is open."),
            },
        }
    }

    fn review(&mut self, command: &ReviewCommand) {
        let (visitor, world) = (&mut self.sim.visitors[LOCAL], &self.sim.world);
        match command {
            ReviewCommand::TakeUp(tool) => self.take_up(Some(*tool)),
            ReviewCommand::ToggleTool(tool) => {
                let is_out = visitor.tool.is_like(*tool);
                self.take_up((!is_out).then_some(*tool));
            }
            ReviewCommand::SetBrush(brush) => {
                self.brush = brush.clone();
                self.sim.actor(LOCAL).take_up(Tool::Paint);
            }
            ReviewCommand::CancelMeasurement => visitor.tape.from = None,
            ReviewCommand::Become(body) => {
                visitor.set_body(*body);
                self.events.push(Event::BodyChanged);
            }
            ReviewCommand::NextBody => {
                let now = Body::ALL.iter().position(|body| *body == visitor.body()).unwrap_or(0);
                self.review(&ReviewCommand::Become(Body::ALL[(now + 1) % Body::ALL.len()]));
            }
            ReviewCommand::ToggleDollhouse => {
                self.sim.actor(LOCAL).toggle_dollhouse();
                self.events.push(Event::DollhouseToggled);
            }
            ReviewCommand::ChangeStorey(steps) => self.in_dollhouse(|dollhouse, world| {
                dollhouse.cuts.change_storey(&world.scene.building.storeys, *steps > 0)
            }),
            ReviewCommand::SetCut(height) => {
                self.in_dollhouse(|dollhouse, _| dollhouse.cuts.set_height(*height))
            }
            ReviewCommand::ToggleSection => {
                let feet = visitor.feet();
                self.in_dollhouse(|dollhouse, world| dollhouse.toggle_section(world, feet))
            }
            ReviewCommand::TurnSection => self.in_dollhouse(|dollhouse, _| dollhouse.turn_section()),
            ReviewCommand::SetSectionDepth(depth) => self.in_dollhouse(|dollhouse, _| {
                dollhouse.cuts.section.iter_mut().for_each(|section| section.depth = depth.clamp(0.0, 1.0))
            }),
            ReviewCommand::Selection(command) => self.follow_selection(command),
            ReviewCommand::GoToViewpoint(index) => self.go_to_viewpoint(*index),
            ReviewCommand::GoToNote(id) => self.go_to_note(id),
            ReviewCommand::NextViewpoint => {
                let count = viewpoint_names(self.editor.layout(), &world.scene.building).count();
                self.go_to_viewpoint(self.next_viewpoint % count.max(1));
            }
            ReviewCommand::ShowAlternative(index) => self.show_alternative(*index),
            ReviewCommand::NextAlternative if self.editor.layout().alternatives.len() == 1 => {
                self.reply("There is only this layout. The menu's Layouts page makes a copy of it.")
            }
            ReviewCommand::NextAlternative => self.show_alternative(self.editor.layout().shown_index() + 1),
            ReviewCommand::Undo => self.undo(),
            ReviewCommand::Redo => self.redo(),
            ReviewCommand::Add(piece, spot) => self.add_piece(piece, *spot),
            ReviewCommand::Edit(edit) => self.edit(edit),
        }
    }

    fn in_dollhouse(&mut self, change: impl FnOnce(&mut Dollhouse, &World)) {
        if let Some(dollhouse) = &mut self.sim.visitors[LOCAL].dollhouse {
            change(dollhouse, &self.sim.world);
        }
    }

    fn open_scene(&mut self, index: usize) {
        match self.scenes.all().get(index) {
            Some(_) if self.scenes.current_index() == Some(index) => self.loader.cancel_opening(),
            Some(source) if !self.loader.is_opening(source) => {
                self.loader.open(&source.as_own(), &self.options)
            }
            Some(_) | None => {}
        }
    }

    fn open_scene_if_confirmed(&mut self, index: usize) {
        let asked = self.scene_to_confirm.replace((index, self.sim.time));
        let is_confirmed =
            asked.is_some_and(|(scene, time)| scene == index && self.sim.time - time < CONFIRM_SECONDS);
        match self.scenes.all().get(index).filter(|_| self.model_file().is_some() && !is_confirmed) {
            Some(other) => self.reply(format!(
                "Press that key again to leave this model for the {}.",
                other.to_string().to_lowercase()
            )),
            None => {
                self.scene_to_confirm = None;
                self.open_scene(index);
            }
        }
    }

    /// With `None`, puts away the tool that is out.
    fn take_up(&mut self, tool: Option<Tool>) {
        if self.visitor().dollhouse.is_some() && tool.is_some_and(Tool::measures) {
            self.sim.actor(LOCAL).toggle_dollhouse();
        }
        match tool {
            Some(tool) => self.sim.actor(LOCAL).take_up(tool),
            None => self.sim.actor(LOCAL).put_tool_away(),
        }
        self.events.push(Event::ToolTakenUp);
    }

    fn go_to_viewpoint(&mut self, index: usize) {
        self.next_viewpoint = index + 1;
        let (own, building) = (&self.editor.layout().viewpoints, self.sim.world.scene.building.clone());
        let own_count = own.len();
        let event = if let Some(viewpoint) = &own.get(index).cloned() {
            viewpoint.sun.iter().for_each(|sun| self.set_sun(sun));
            self.options.appearance = viewpoint.appearance.unwrap_or(self.options.appearance);
            let gone =
                self.arrangement.frame.vantage(viewpoint).map(|vantage| self.sim.actor(LOCAL).go_to(vantage));
            Event::Reply(gone.map_or_else(|error| format!("{error:#}"), |()| viewpoint.name.clone()))
        } else if let Some(camera) = building.cameras.get(index - own_count) {
            self.sim.actor(LOCAL).look_through(&camera.pose);
            Event::Reply(camera.name.clone())
        } else {
            Event::NoViewpoint
        };
        self.events.push(event);
    }

    /// Looking at another alternative is no step to undo.
    fn show_alternative(&mut self, index: usize) {
        self.bring_to_rest();
        let alternatives = &self.editor.layout().alternatives;
        let shown = &alternatives[index % alternatives.len()];
        let (show, name) = (Operation::Show { alternative: shown.id.clone() }, shown.name.clone());
        let outcome = self.editor.apply_without_undo(show);
        self.conclude(outcome.map(|()| name));
    }
}
