//! The brush, which puts a colour, a surface or a picture on what is clicked.

mod panel;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::arrange::is_flat_face;
use crate::layout::{Finish, FinishSurface, FinishTarget, new_id};
use crate::platform::desktop::FileKind;
use crate::sim::PointerMode;
use crate::spatial_index::RayHit;
use crate::ui::{Action, ActionRow, Effect, FileRequest, Group, Hint, Page, PointerTool, Tool, UiContext};
use crate::walkthrough::Visit;

/// How wide a picture is taken to be until the user says, in metres.
const PICTURE_WIDTH: f64 = 1.0;

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("finishes", "Finishes", &[KeyCode::Digit6], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(Group::Change, Icon::PaintRoller, "Finishes", "Try another floor, wall or fabric")
        .in_menu("Finishes")];

static PAGE: Page = Page::new(panel::show);

static BRUSH: PointerTool = PointerTool {
    click: Some(|hit| {
        Action::of(move |tool: &mut Finishes, workspace| paint(workspace.visit_mut(), &tool.brush, &hit))
    }),
    needs_page: Some(|page| *page == PAGE),
    ..PointerTool::new(
        "paint",
        PointerMode::Click,
        "The trigger puts the finish on a floor, a wall or a piece.",
    )
};

static PICTURE: FileRequest = FileRequest {
    title: "Choose a picture for a finish",
    kind: Some(FileKind {
        name: "Pictures",
        extensions: || vec!["png", "jpg", "jpeg", "webp", "bmp", "tga", "tif", "tiff"],
    }),
    then: |path| {
        Action::of(move |tool: &mut Finishes, workspace| {
            tool.brush.load = BrushLoad::Picture(path.clone(), PICTURE_WIDTH);
            workspace.hold(&BRUSH);
            Ok(())
        })
    },
};

#[derive(Default)]
pub struct Finishes {
    brush: Brush,
}

/// What a click with the brush puts on, and how far that goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brush {
    pub load: BrushLoad,
    pub scope: BrushScope,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum BrushLoad {
    /// Takes a finish off.
    #[default]
    Original,
    /// The colour is linear.
    Colour(Vec3),
    /// The text is the surface's name.
    Surface(&'static str),
    /// The number is the width of one repeat, in metres.
    Picture(PathBuf, f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BrushScope {
    /// That face of the room. On furniture and small fittings, this is the same as `Element`.
    #[default]
    Face,
    /// What has that material, on that element.
    Element,
    /// Everything that has that material.
    Material,
}

impl Tool for Finishes {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        (*state.pointer == BRUSH)
            .then(|| ("Finishes".into(), "click a floor, a wall or a piece  ·  <undo> undoes"))
    }
}

/// Takes up the brush, loaded with this.
pub fn set_brush(brush: Brush) -> Action {
    Action::of(move |tool: &mut Finishes, workspace| {
        tool.brush = brush.clone();
        workspace.hold(&BRUSH);
        Ok(())
    })
}

pub fn remove_all() -> Action {
    let clear = Action::edit("taking off all finishes", |layout| {
        layout.shown_mut().finishes.clear();
        Ok(())
    });
    clear.then(Action::say("Everything has its own finish again.".into()))
}

fn paint(visit: &mut Visit, brush: &Brush, hit: &RayHit) -> Result<()> {
    let (world, shown, arrangement) = (visit.world(), visit.layout().shown(), visit.arrangement());
    let ids = arrangement.finishes_at(world, hit);
    let (colour, surface) = match &brush.load {
        BrushLoad::Original => {
            let uppermost = ids.first().context("That has its own finish still")?;
            return visit.edit("taking off a finish", |layout| {
                layout.shown_mut().finishes.remove(uppermost);
                Ok(())
            });
        }
        BrushLoad::Colour(colour) => (Some(*colour), None),
        BrushLoad::Surface(name) => (None, Some(FinishSurface::BuiltIn((*name).into()))),
        BrushLoad::Picture(path, width) => (
            None,
            Some(FinishSurface::Picture {
                file: arrangement.imports().files().name_of(path)?,
                width: *width,
            }),
        ),
    };
    let material = world.scene.authored_material_of(hit.part);
    ensure!(material.takes_a_finish(), "Glass, mirrors and leaves take no finish");
    let element = arrangement.element_ref(world, world.scene.part(hit.part).element);
    let on = match brush.scope {
        BrushScope::Material => FinishTarget::Material(material.label()),
        BrushScope::Face if is_flat_face(world, hit) => {
            let mut there = ids.iter().filter_map(|id| shown.finishes.get(id)).map(|finish| &finish.on);
            let (point, normal) = (
                visit.frame().to_layout(hit.point),
                visit.frame().shift.rotation().inverse() * hit.normal.as_dvec3(),
            );
            there.find(|on| matches!(on, FinishTarget::Face { .. })).cloned().unwrap_or(FinishTarget::Face {
                element,
                point,
                normal,
            })
        }
        BrushScope::Face | BrushScope::Element => {
            FinishTarget::Element { element, material: material.label() }
        }
    };
    visit.edit("putting on a finish", |layout| {
        let finishes = &mut layout.shown_mut().finishes;
        // The new finish must show where it was put, so it replaces what would cover it there.
        let would_cover = |finish: &Finish| ids.contains(&finish.id) && layer_of(&finish.on) >= layer_of(&on);
        finishes.retain(|finish| !would_cover(finish) && finish.on != on);
        finishes.put(Finish { id: new_id(), on, colour, surface, staged: false });
        Ok(())
    })
}

/// A finish covers those of lower layers.
fn layer_of(target: &FinishTarget) -> u8 {
    match target {
        FinishTarget::Material(_) => 0,
        FinishTarget::Element { .. } => 1,
        FinishTarget::Room { .. } => 2,
        FinishTarget::Face { .. } => 3,
    }
}
