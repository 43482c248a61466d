//! Does what a key, a button or the menu asks for.

use super::visit::Visit;
use crate::light::SunControl;
use crate::review::{Edit, Subject};

use crate::settings::Change;
use crate::sim::input::Input;
use crate::sim::{Body, Tool};
use crate::ui::{Action, Browser, Keystroke, Page, Product, Purpose};

/// In metres.
const CUT_STEP: f32 = 0.25;
const LONGEST_NAME: usize = 40;

impl Visit {
    pub(super) fn act(&mut self, action: Action, input: &mut Input) {
        let is_walked = self.sim.world.game.is_none();
        match action {
            Action::ToggleView => input.toggle_view ^= true,
            Action::ToggleFlight => input.toggle_flight ^= true,
            Action::Zoom(steps) if let Some(dollhouse) = &mut self.sim.dollhouse => dollhouse.zoom(steps),
            Action::Zoom(steps) => self.sim.camera.zoom(steps),
            Action::StepThrough => input.step_through = true,
            Action::OpenScene(scene) => self.scenes.open(scene),
            Action::Browse(Purpose::Add) if !is_walked => {}
            Action::Browse(purpose) => {
                let last_added = self.review.stock.files.last().filter(|_| purpose == Purpose::Add);
                let near =
                    last_added.map(|path| &**path).or(self.scenes.source().and_then(|source| source.path()));
                (self.showing.browser, self.showing.menu) = (Some(Browser::beside(near, purpose)), true);
            }
            Action::InBrowser(step) => {
                if let Some(path) = self.showing.browser.as_mut().and_then(|browser| browser.take(step)) {
                    self.take_file(path);
                }
            }
            Action::TurnSun(dial, steps) => {
                self.moment.adjust(dial, steps);
                if self.showing.page() != Some(Page::Sun) {
                    self.showing.flash(SunControl::ALL.map(|dial| self.moment.label(dial)).join("  ·  "));
                }
            }
            Action::NextCar => input.next_car += 1,
            Action::ToggleDollhouse if !is_walked => input.next_car += 1,
            Action::SwapCars => self.scenes.swap_cars(),
            Action::Save(product) => self.save(product),

            Action::Set(change) => self.change_setting(change),
            Action::Bind(key) => {
                if let Some(Page::Binding(control)) = self.showing.page() {
                    self.settings.keys.bind(control, key);
                    self.showing.turn_to(Page::keys_with(control));
                }
            }
            Action::Type(keystroke) => self.type_name(keystroke),
            Action::TurnTo(page) => self.showing.turn_to(page),
            Action::ToggleMenu => {
                self.showing.set_menu(!self.showing.menu);
                self.sim.selected = self.sim.subject();
                if self.sim.dollhouse.is_some() {
                    self.showing.turn_to(Page::Dollhouse);
                }
            }
            Action::ToggleHelp => self.showing.help ^= true,
            Action::ToggleFigures => self.showing.toggle_figures(),
            Action::ToggleVr => (self.switches_vr, self.showing.menu) = (true, false),
            Action::ToggleFullScreen => self.desktop.toggle_full_screen(),
            Action::Back => self.go_back(input),
            Action::SetOff => self.showing.help = false,
            _ if is_walked && self.scenes.current.is_some() => self.review(action),
            _ => {}
        }
    }

    /// A file that was picked, or dropped. It is added if the dialog is asking for that, and otherwise opened.
    pub(super) fn take_file(&mut self, path: std::path::PathBuf) {
        if self.showing.browser.take().is_some_and(|browser| browser.purpose == Purpose::Add) {
            self.review.add_file(&self.sim, &path);
            self.back_to_the_scene();
        } else {
            self.scenes.open_file(path);
        }
    }

    /// What makes sense only in a building.
    fn review(&mut self, action: Action) {
        let (sim, layout) = (&mut self.sim, &self.review.layout);
        match action {
            Action::Edit(edit) => {
                let told = self.review.edit(edit, sim);
                self.showing.flash(told);
            }
            Action::Remove if sim.tool.measures() => self.review(Action::Edit(Edit::RemoveMeasurement)),
            Action::Remove => self.review(Action::Edit(Edit::Hide(Subject::PointedAt))),
            Action::NextLayout if layout.alternatives.len() == 1 => self
                .showing
                .flash("There is only this layout. The menu's Layouts page makes a copy of it.".into()),
            Action::NextLayout => self.review(Action::Edit(Edit::Flip(layout.index() + 1))),
            Action::ToggleTool(tool) => {
                let is_out = sim.tool == tool || (sim.tool.measures() && tool.measures());
                self.review(Action::TakeUp(if is_out { Tool::Drag } else { tool }));
            }
            Action::TakeUp(tool) => {
                if sim.dollhouse.is_some() {
                    sim.toggle_dollhouse();
                }
                sim.take_up(tool);
                if sim.in_vr() {
                    self.showing.flash(advice_in_vr(tool).into());
                }
                self.back_to_the_scene();
            }
            Action::ToggleDollhouse => {
                sim.toggle_dollhouse();
                if sim.in_vr() && sim.dollhouse.is_some() {
                    self.showing.flash(
                        "The trigger goes to a floor. A stick turns the model, or moves the cut.".into(),
                    );
                }
                self.showing.help = false;
                self.showing.set_menu(false);
            }
            Action::ChangeStorey(steps) if let Some(dollhouse) = &mut sim.dollhouse => {
                dollhouse.change_storey(&sim.world, steps > 0)
            }
            Action::RaiseCut(steps) if let Some(dollhouse) = &mut sim.dollhouse => {
                dollhouse.raise_cut(&sim.world, CUT_STEP * f32::from(steps))
            }
            Action::GoToView(index) => {
                let name = self.review.view_names(&sim.world.scene).nth(index).map(str::to_owned);
                let gone = self.review.go_to_view(sim, index);
                self.showing.next_view = index + 1;
                self.showing.flash(match (gone, name) {
                    (Err(error), _) => format!("{error:#}"),
                    (_, name) => name.unwrap_or(
                        self.settings.keys.spell("There are no viewpoints yet. <keep_view> keeps this one."),
                    ),
                });
            }
            Action::NextView => {
                let count = self.review.view_names(&sim.world.scene).count();
                self.review(Action::GoToView(self.showing.next_view % count.max(1)));
            }
            Action::Become(body) => {
                sim.world.body = *body;
                if !self.showing.menu {
                    self.showing.flash(format!(
                        "{}. {}",
                        body.title(),
                        body.description(self.settings.units)
                    ));
                }
            }
            Action::NextBody => {
                let next = Body::ALL.iter().cycle().skip_while(|body| **body != sim.world.body).nth(1);
                next.into_iter().for_each(|body| self.review(Action::Become(body)));
            }
            Action::ToggleReach => self.showing.reach ^= true,
            _ => {}
        }
    }

    fn back_to_the_scene(&mut self) {
        if self.showing.menu && !self.sim.in_vr() {
            self.desktop.take_mouse();
        }
        self.showing.set_menu(false);
    }

    fn go_back(&mut self, input: &mut Input) {
        if self.sim.draggers.iter().any(|dragger| dragger.held().is_some()) {
            input.cancel = true;
        } else if let Some(Page::Binding(control)) = self.showing.page() {
            self.showing.turn_to(Page::keys_with(control));
        } else if self.sim.dollhouse.is_some() && !self.showing.menu {
            self.sim.toggle_dollhouse();
        } else if self.sim.tape.from.take().is_none() {
            self.showing.set_menu(false);
            self.showing.help = false;
            self.desktop.free_mouse();
        }
    }

    fn type_name(&mut self, keystroke: Keystroke) {
        let (Some(Page::Naming(viewpoint)), typed) = (self.showing.page(), &mut self.showing.typed) else {
            return;
        };
        match keystroke {
            Keystroke::Letter(letter) => {
                typed.extend((typed.chars().count() < LONGEST_NAME).then_some(letter))
            }
            Keystroke::RubOut => _ = typed.pop(),
            Keystroke::Done if self.review.rename(&self.sim, viewpoint, typed) => {
                self.showing.turn_to(if viewpoint.is_some() { Page::Views(0) } else { Page::Layouts(0) })
            }
            Keystroke::Done => self.showing.flash("Give a name that no other layout has.".into()),
        }
    }

    fn change_setting(&mut self, change: Change) {
        self.settings.change(change);
        if let Change::Quality(_) = change {
            let options = self.graphics_options();
            self.graphics.iter_mut().for_each(|graphics| graphics.follow(&options));
        }
    }

    fn save(&mut self, product: Product) {
        let Some(source) = self.scenes.source() else { return };
        match product {
            Product::Picture => return self.wants_picture = true,
            Product::Plan => self.products.save_plan(
                source,
                &self.review,
                self.sim.world.clone(),
                self.survey.start,
                self.settings.units,
            ),
            Product::Model => self.products.save_model(source, &self.review),
        }
        self.showing.flash("Saving…".into());
    }
}

fn advice_in_vr(tool: Tool) -> &'static str {
    match tool {
        Tool::Drag => "The trigger drags a thing freely.",
        Tool::Slide => "The trigger slides furniture. That hand's stick turns it by 15°.",
        Tool::Tape => "Pull the trigger at each end. The grip on a wall or floor measures the room.",
        Tool::Span => "Pull the trigger on a wall for the room's width, or on the floor for its height.",
    }
}
