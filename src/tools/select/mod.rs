//! Selects elements, goes to them, and puts them out of view. None of that changes the layout.

mod details;
mod properties;
mod tree;

use anyhow::Context;
use glam::Vec3;
use lucide_icons::Icon;
use rustc_hash::FxHashSet;
use winit::keyboard::KeyCode;

use crate::math::clip;
use crate::model::{ElementId, ObjectKind};
use crate::sim::{MOUSE, PointerMode, Vantage, World};
use crate::ui::theme::ACCENT;
use crate::ui::{
    Action, ActionRow, Annotator, Effect, Group, Hint, Page, PointerTool, Tool, UiContext, Workspace,
};

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("select", "Select", &[KeyCode::Digit4], Effect::Toggle(&TREE))
        .in_review()
        .in_toolbar(Group::Change, Icon::MousePointer2, "Select", "Find, inspect and move anything")
        .in_menu("Select")];

pub static POINTER: PointerTool = PointerTool {
    needs_page: Some(|page| page.shows_selection),
    ..PointerTool::new(
        "select",
        PointerMode::Select,
        "The trigger slides furniture. That hand's stick turns it by 15°.",
    )
};

static TREE: Page = Page { pointer: Some(&POINTER), shows_selection: true, ..Page::new(tree::show) };
/// What is selected. At a desk this page stands beside the other.
pub static DETAILS: Page = Page { shows_selection: true, ..Page::new(details::show) };

#[derive(Default)]
pub struct Select;

impl Tool for Select {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    /// A finish on a face hides the glow of what it lies on, so a selected part of the building gets a sheen over that.
    fn annotate(&mut self, annotator: &mut Annotator) {
        const STANDOFF: f32 = 0.004;
        const MOST_TRIANGLES: usize = 4000;
        let (world, selection) = (annotator.snapshot.world, &annotator.snapshot.visitor.selection);
        let parts = selection
            .iter()
            .filter_map(|&own| Some((own, world.scene.building.elements.get(own)?.bounds?)))
            .flat_map(|(own, bounds)| {
                Vec::from_iter(world.spatial.parts_in(&bounds).filter(|&part| {
                    world.scene.part(part).element == own
                        && world.owner(part).is_none()
                        && world.is_in_view(part)
                }))
            });
        let triangles = parts.map(|part| world.spatial.placed_mesh(part)).flat_map(|(mesh, transform)| {
            (0..mesh.triangles.len()).map(|index| mesh.corners_at(index, transform))
        });
        for corners @ [a, b, c] in triangles.take(MOST_TRIANGLES) {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let towards_eye = normal * normal.dot(annotator.shading.eye - a).signum();
            let top = annotator.section_box.map_or(f32::MAX, |own| own.maxs.y);
            let seen =
                clip(&corners.map(|own| own + towards_eye * STANDOFF).into_iter().collect(), |at| top - at.y);
            annotator.shading.face(&seen, ACCENT.gamma_multiply(0.3));
        }
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        let mouse = &state.snapshot.visitor.draggers[MOUSE];
        (*state.pointer == POINTER && mouse.held().or(mouse.hovered()).is_none())
            .then(|| ("Selecting".into(), "click anything  ·  Shift adds  ·  the right button looks round"))
    }

    fn side_page(&self, state: &UiContext) -> Option<&'static Page> {
        let has_any =
            !state.snapshot.visitor.selection.is_empty() || !state.snapshot.world.out_of_view().is_empty();
        (has_any && state.interface.page().is_some_and(|page| page.shows_selection && *page != DETAILS))
            .then_some(&DETAILS)
    }
}

/// Selects an element. To `extend` the selection is to add the element to it, or take it out.
pub fn element(id: ElementId, extends: bool) -> Action {
    Action::sure(move |workspace| {
        let found = workspace.walkthrough.world().elements_with(std::slice::from_ref(&id));
        let visitor = workspace.visitor_mut();
        found.into_iter().for_each(|element| visitor.select(element, extends || visitor.selects_several));
    })
}

/// Makes what is held or pointed at the subject of the menu's edits.
pub fn select_pointed_at(workspace: &mut Workspace) {
    let sim = &mut workspace.visit_mut().sim;
    let pointed = sim.visitor.pointed_at().map(|object| sim.world.scene.element_of(object));
    if let Some(element) = pointed.filter(|element| !sim.visitor.selection.contains(element)) {
        sim.visitor.select(element, false);
    }
}

pub fn clear() -> Action {
    Action::sure(|workspace| workspace.visitor_mut().selection.clear())
}

/// Switches whether each click adds to the selection.
pub fn toggle_several() -> Action {
    Action::sure(|workspace| workspace.visitor_mut().selects_several ^= true)
}

/// Goes to the element that was selected last.
pub fn go_to_selected() -> Action {
    Action::new(|workspace| {
        let (world, visitor) = (workspace.walkthrough.world(), workspace.visitor());
        let vantage = visitor.selection.last().and_then(|&element| Vantage::seeing(world, visitor, element));
        workspace.actor().go_to(vantage.context("Select something that can be seen first")?);
        Ok(())
    })
}

pub fn go_to_room(id: ElementId) -> Action {
    Action::new(move |workspace| {
        let world = workspace.walkthrough.world();
        let room = world.scene.building.rooms.iter().find(|room| room.id == id);
        let vantage = room
            .and_then(|room| Vantage::seeing_room(world, room))
            .context("That room has no floor to stand on")?;
        workspace.actor().go_to(vantage);
        Ok(())
    })
}

pub fn hide() -> Action {
    change_view(|_, selection, out_of_view| out_of_view.extend(selection.drain(..)))
}

pub fn isolate() -> Action {
    change_view(|world, selection, out_of_view| {
        *out_of_view =
            (0..world.scene.element_count()).filter(|element| !selection.contains(element)).collect()
    })
}

/// Puts everything out of view that has the class of anything selected.
pub fn hide_class() -> Action {
    change_view(|World { scene, .. }, selection, out_of_view| {
        let classes = FxHashSet::from_iter(selection.drain(..).map(|element| &scene.element(element).class));
        out_of_view.extend(
            (0..scene.element_count()).filter(|&element| classes.contains(&scene.element(element).class)),
        );
    })
}

/// Puts a whole file's elements out of view, or brings them back. The first file is 0.
pub fn show_model(file: usize, is_shown: bool) -> Action {
    change_view(move |world, _, out_of_view| {
        for (element, own) in world.scene.building.file_of_elements().into_iter().enumerate() {
            match own == Some(file) {
                true if is_shown => _ = out_of_view.remove(&element),
                true => _ = out_of_view.insert(element),
                false => {}
            }
        }
    })
}

pub fn show_all() -> Action {
    change_view(|_, _, out_of_view| out_of_view.clear())
}

/// `change` is given the selection, and the elements that are out of view.
fn change_view(
    change: impl Fn(&World, &mut Vec<usize>, &mut FxHashSet<usize>) + Send + Sync + 'static,
) -> Action {
    Action::sure(move |workspace| {
        let sim = &mut workspace.visit_mut().sim;
        let mut out_of_view = FxHashSet::clone(sim.world.out_of_view());
        change(&sim.world, &mut sim.visitor.selection, &mut out_of_view);
        sim.world.set_out_of_view(out_of_view);
        hide_veneers_with_their_faces(&mut sim.world);
    })
}

/// A veneer is out of view just when what it lies on is.
pub fn hide_veneers_with_their_faces(world: &mut World) {
    const DEPTH: f32 = 0.01;
    let mut out_of_view = FxHashSet::clone(world.out_of_view());
    for (object, added) in
        world.scene.added().filter(|&(object, _)| world.scene.object(object).kind == ObjectKind::Veneer)
    {
        let corners = added.model.meshes[0].corners_at(0, &world.scene.part(added.first_part).transform);
        let beneath = world
            .spatial
            .nearest_part(corners.iter().sum::<Vec3>() / 3.0, DEPTH, |part| world.owner(part).is_none());
        match beneath.is_some_and(|(part, _)| !world.is_in_view(part)) {
            true => out_of_view.insert(world.scene.element_of(object)),
            false => out_of_view.remove(&world.scene.element_of(object)),
        };
    }
    world.set_out_of_view(out_of_view);
}
