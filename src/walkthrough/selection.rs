//! Selecting elements, going to them, and putting them out of view. That lasts until the model is closed.

use rustc_hash::FxHashSet;

use super::command::SelectionCommand;
use super::{LOCAL, Walkthrough};
use crate::model::ObjectKind;
use crate::sim::Vantage;

impl Walkthrough {
    pub(super) fn select_pointed_at(&mut self) {
        let (visitor, scene) = (&mut self.sim.visitors[LOCAL], &self.sim.world.scene);
        let pointed = visitor.pointed_at().map(|object| scene.element_of(object));
        if let Some(element) = pointed.filter(|element| !visitor.selection.contains(element)) {
            visitor.select(element, false);
        }
    }

    pub(super) fn follow_selection(&mut self, command: &SelectionCommand) {
        let (visitor, world) = (&mut self.sim.visitors[LOCAL], &mut self.sim.world);
        let (scene, mut out_of_view) = (&world.scene, FxHashSet::clone(world.out_of_view()));
        match *command {
            SelectionCommand::Only(element) | SelectionCommand::Toggle(element)
                if element >= scene.element_count() =>
            {
                return;
            }
            SelectionCommand::Only(element) => return visitor.select(element, visitor.selects_several),
            SelectionCommand::Toggle(element) => return visitor.select(element, true),
            SelectionCommand::Clear => return visitor.selection.clear(),
            SelectionCommand::ToggleSeveral => return visitor.selects_several ^= true,
            SelectionCommand::GoTo => {
                let last = visitor.selection.last().copied();
                if !last.is_some_and(|element| self.sim.actor(LOCAL).go_to_element(element)) {
                    self.reply("Select something that can be seen first.");
                }
                return;
            }
            SelectionCommand::GoToRoom(room) => {
                return match scene.building.rooms.get(room).and_then(|room| Vantage::in_room(world, room)) {
                    Some(vantage) => self.sim.actor(LOCAL).go_to(vantage),
                    None => self.reply("That room has no floor to stand on."),
                };
            }
            SelectionCommand::Hide => out_of_view.extend(visitor.selection.drain(..)),
            SelectionCommand::Isolate => {
                out_of_view = (0..scene.element_count())
                    .filter(|element| !visitor.selection.contains(element))
                    .collect()
            }
            SelectionCommand::HideClass => {
                let classes: FxHashSet<_> =
                    visitor.selection.drain(..).map(|element| &scene.element(element).class).collect();
                out_of_view.extend(
                    (0..scene.element_count())
                        .filter(|&element| classes.contains(&scene.element(element).class)),
                );
            }
            SelectionCommand::ShowAll => out_of_view.clear(),
        }
        world.set_out_of_view(out_of_view);
        self.hide_veneers_with_their_faces();
    }

    /// A veneer is out of view just when what it lies on is.
    fn hide_veneers_with_their_faces(&mut self) {
        const DEPTH: f32 = 0.01;
        let world = &mut self.sim.world;
        let mut out_of_view = FxHashSet::clone(world.out_of_view());
        for (object, added) in
            world.scene.added().filter(|&(object, _)| world.scene.object(object).kind == ObjectKind::Veneer)
        {
            let corners = added.model.meshes[0].corners_at(0, &world.scene.part(added.first_part).transform);
            let beneath =
                world.spatial.nearest_part(corners.iter().sum::<glam::Vec3>() / 3.0, DEPTH, |part| {
                    world.owner(part).is_none()
                });
            match beneath.is_some_and(|(part, _)| !world.is_in_view(part)) {
                true => out_of_view.insert(world.scene.element_of(object)),
                false => out_of_view.remove(&world.scene.element_of(object)),
            };
        }
        world.set_out_of_view(out_of_view);
    }
}
