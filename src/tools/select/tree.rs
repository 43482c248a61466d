//! The searchable tree of models, storeys, rooms and elements.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Align2, FontId, Id, Rect, Sense, vec2};
use lucide_icons::Icon;
use rustc_hash::FxHashSet;

use crate::model::{ElementId, Model};
use crate::sim::World;
use crate::tools::furniture::edits;
use crate::ui::UiContext;
use crate::ui::rows::{Rows, choice, link};
use crate::ui::text::displayed;
use crate::ui::theme::{self, HOVERED, MUTED_TEXT, SELECTED, TEXT};
use crate::ui::widgets::is_found;

/// Each level is indented by this many points.
const INDENT: f32 = 13.0;
/// A line has this share of a button's height.
const LINE_SHARE: f32 = 0.72;

/// Models and storeys go by their names. What is in no storey has `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    Model(Arc<str>),
    Storey(Arc<str>, Option<String>),
    Class(Arc<str>, Option<String>, Arc<str>),
    Room(ElementId),
    Added,
    Element(ElementId),
}

struct Line {
    node: Node,
    depth: u8,
    label: String,
    /// A line with nothing under it is neither open nor closed.
    is_open: Option<bool>,
    /// The line's element is out of view.
    is_unseen: bool,
    /// The line is this file's, and has an eye that shows or hides all of it.
    file: Option<usize>,
}

/// The tree as it was last laid out. A large building's takes too long to make in every frame.
#[derive(Clone, Default)]
struct Tree {
    /// The branches that the user has opened, or for the first model closed.
    toggled: FxHashSet<Node>,
    /// The building's address, the counts of objects, of additions and of what is out of view, and the search.
    made_for: Option<([usize; 4], Vec<String>)>,
    lines: Arc<Vec<Line>>,
}

pub fn show(rows: &mut Rows, state: &UiContext) {
    let (snapshot, scene) = (state.snapshot, &state.snapshot.world.scene);
    rows.caption("Select: click anything, or find it here");
    let (words, mut tree) = (rows.search("Search the model"), rows.recall::<Tree>("tree"));
    let wanted = (
        [
            Arc::as_ptr(&scene.building).addr(),
            scene.object_count(),
            snapshot.layout.shown().additions.len(),
            snapshot.world.out_of_view().len(),
        ],
        words.clone(),
    );
    if tree.made_for.as_ref() != Some(&wanted) {
        let title = snapshot.source.map(ToString::to_string).unwrap_or_default();
        let lines = if words.is_empty() {
            branches(snapshot.world, &title, &tree.toggled)
        } else {
            matches(snapshot.world, &words)
        };
        (tree.lines, tree.made_for) = (lines.into(), Some(wanted));
    }
    let (lines, height) = (tree.lines.clone(), LINE_SHARE * rows.row_height());
    rows.scrolled(("tree", &words), lines.len(), height, 2.2, |rows, i| {
        let Line { node, is_open, .. } = &lines[i];
        let (is_pressed, is_on_arrow, is_twice) = line(rows, state, &lines[i], i, height);
        match node {
            _ if !is_pressed => {}
            Node::Element(_) if is_twice => rows.act(super::go_to_selected()),
            Node::Element(element) => {
                let extends = rows.ui.input(|input| input.modifiers.shift || input.modifiers.ctrl);
                rows.act(super::element(element.clone(), extends))
            }
            Node::Room(room) if !is_on_arrow || is_open.is_none() => {
                rows.act(super::go_to_room(room.clone()))
            }
            branch => {
                tree.made_for = None;
                if !tree.toggled.remove(branch) {
                    tree.toggled.insert(branch.clone());
                }
            }
        }
    });
    rows.remember("tree", tree);
    if lines.is_empty() {
        rows.note("Nothing has that in its name, class or type.");
    }
    let has_hidden = snapshot.layout.shown().moves.iter().any(|moved| moved.to.hidden);
    let details = rows.is_in_hand.then(|| link("Details", &super::DETAILS));
    rows.row(
        details
            .into_iter()
            .chain([choice("Show hidden furniture", edits::show_hidden()).only_if(has_hidden).share(2.0)]),
    );
    rows.back_to_main();
}

/// Returns whether it was pressed, whether that was on its arrow, and whether it was the second of two clicks.
fn line(rows: &mut Rows, state: &UiContext, line: &Line, number: usize, height: f32) -> (bool, bool, bool) {
    let place = rows.ui.allocate_space(vec2(rows.width(), height)).1;
    let response =
        rows.ui.interact(place.expand2(vec2(0.0, 3.0)), Id::unique(("tree line", number)), Sense::click());
    let world = state.snapshot.world;
    let is_it =
        |&element: &usize| matches!(&line.node, Node::Element(id) if *id == world.scene.element(element).id);
    let is_selected = state.snapshot.visitor.selection.iter().any(is_it);
    let painter = rows.ui.painter_at(response.rect);
    if is_selected || response.hovered() {
        painter.rect_filled(response.rect, 5, if is_selected { SELECTED } else { HOVERED });
    }
    let arrow =
        Rect::from_min_size(place.min + vec2(INDENT * f32::from(line.depth), 0.0), vec2(20.0, height));
    if let Some(icon) =
        line.is_open.map(|is_open| if is_open { Icon::ChevronDown } else { Icon::ChevronRight })
    {
        painter.text(
            arrow.center(),
            Align2::CENTER_CENTER,
            char::from(icon),
            theme::icon_font(14.0),
            MUTED_TEXT,
        );
    }
    let colour = if line.is_unseen { MUTED_TEXT.gamma_multiply(0.6) } else { TEXT };
    painter.text(
        arrow.right_center(),
        Align2::LEFT_CENTER,
        displayed(&line.label).replace('\n', " "),
        FontId::proportional(14.0),
        colour,
    );
    theme::follow_focus(rows.ui, &response);
    if let Some(file) = line.file {
        let eye = Rect::from_min_max(place.right_top() - vec2(1.5 * height, 0.0), place.right_bottom());
        let (icon, verb) = if line.is_unseen { (Icon::EyeOff, "Show") } else { (Icon::Eye, "Hide") };
        let name = format!("{verb} {}", line.label);
        let button =
            egui::Button::new(egui::RichText::new(char::from(icon)).font(theme::icon_font(14.0))).small();
        if rows.ui.place(eye, button).on_hover_text(&name).clicked() {
            rows.act(super::show_model(file, line.is_unseen));
        }
        rows.output.note_place(rows.ui, name, eye.center());
    }
    rows.output.note_place(rows.ui, &line.label, place.center());
    let is_on_arrow = response.interact_pointer_pos().is_some_and(|at| at.x < arrow.right());
    (response.clicked(), is_on_arrow, response.double_clicked())
}

fn leaf(world: &World, element: usize, depth: u8) -> Line {
    Line {
        node: Node::Element(world.scene.element(element).id.clone()),
        is_unseen: world.out_of_view().contains(&element),
        depth,
        label: world.scene.element(element).title().into(),
        is_open: None,
        file: None,
    }
}

fn added_elements(world: &World) -> impl Iterator<Item = usize> {
    (world.scene.building.elements.len()..world.scene.element_count())
        .filter(|&element| world.element_bounds(element).is_some())
}

fn matches(world: &World, words: &[String]) -> Vec<Line> {
    let building = &world.scene.building;
    let rooms = building.rooms.iter().filter(|room| is_found(words, &[&room.title()]));
    let rooms = rooms.map(|room| Line {
        node: Node::Room(room.id.clone()),
        is_unseen: false,
        depth: 0,
        label: format!("Go to {}", room.title()),
        is_open: None,
        file: None,
    });
    let own = (0..building.elements.len()).filter(|&element| building.elements[element].bounds.is_some());
    let elements = own.chain(added_elements(world)).filter(|&element| {
        let element = world.scene.element(element);
        is_found(
            words,
            &[&element.name, &element.class, element.type_name.as_deref().unwrap_or_default(), &element.id.0],
        )
    });
    rooms.chain(elements.map(|element| leaf(world, element, 0))).collect()
}

fn branches(world: &World, title: &str, toggled: &FxHashSet<Node>) -> Vec<Line> {
    let (building, mut lines) = (&world.scene.building, Vec::new());
    let branch = |lines: &mut Vec<Line>, node: Node, depth: u8, label: String| {
        let is_open = toggled.contains(&node) != (node == Node::Model(title.into()));
        lines.push(Line { node, depth, label, is_open: Some(is_open), is_unseen: false, file: None });
        is_open
    };
    let names = [title].into_iter().chain(building.linked_files.iter().map(|(name, _)| &**name));
    for ((model, name), storeys) in names.enumerate().zip(grouped(building)) {
        let file = Arc::<str>::from(name);
        let (first, is_open) = (lines.len(), branch(&mut lines, Node::Model(file.clone()), 0, name.into()));
        let mut elements = storeys.values().flat_map(ByClass::values).flatten();
        lines[first].is_unseen = elements.all(|element| world.out_of_view().contains(element));
        lines[first].file = Some(model);
        if !is_open {
            continue;
        }
        for (storey, classes) in storeys {
            let name = storey.map_or("In no storey", |storey| &building.storeys[storey].name);
            let level = storey.map(|_| name.to_owned());
            if !branch(&mut lines, Node::Storey(file.clone(), level.clone()), 1, name.into()) {
                continue;
            }
            for room in building.rooms.iter().filter(|room| model == 0 && room.storey == storey) {
                if branch(&mut lines, Node::Room(room.id.clone()), 2, room.title()) {
                    let is_in = |&element: &usize| {
                        building.elements[element].bounds.is_some_and(|bounds| room.contains(bounds.center()))
                    };
                    lines.extend(
                        classes
                            .values()
                            .flatten()
                            .copied()
                            .filter(is_in)
                            .map(|element| leaf(world, element, 3)),
                    );
                }
            }
            for (class, elements) in &classes {
                if branch(
                    &mut lines,
                    Node::Class(file.clone(), level.clone(), class.clone()),
                    2,
                    format!("{class} ({})", elements.len()),
                ) {
                    lines.extend(elements.iter().map(|&element| leaf(world, element, 3)));
                }
            }
        }
    }
    if added_elements(world).next().is_some() && branch(&mut lines, Node::Added, 0, "Added furniture".into())
    {
        lines.extend(added_elements(world).map(|element| leaf(world, element, 1)));
    }
    lines
}

type ByClass = BTreeMap<Arc<str>, Vec<usize>>;

/// The elements that have any geometry: for each model, by storey and then by class.
fn grouped(building: &Model) -> Vec<BTreeMap<Option<usize>, ByClass>> {
    let models = building.file_of_elements();
    let mut groups = vec![BTreeMap::<_, ByClass>::new(); building.linked_files.len() + 1];
    for (i, (element, model)) in building.elements.iter().zip(models).enumerate() {
        if let Some(model) = model {
            groups[model]
                .entry(element.storey)
                .or_default()
                .entry(element.class.clone())
                .or_default()
                .push(i);
        }
    }
    groups
}
