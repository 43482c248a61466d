//! What makes the view from above a plan: rooms' names and sizes, dimensions, symbols and a scale bar.

use egui::Color32;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::math::{bounds_of, on_ground};
use crate::outputs::drawings::layers::Layer;
use crate::outputs::drawings::plan::Plan;
use crate::region::{self, Region};
use crate::remodel::outline_of_room;
use crate::sim::{PlanView, World};
use crate::ui::Annotator;
use crate::ui::labels::Label;
use crate::ui::text::displayed;

const INK: Color32 = Color32::from_rgb(40, 44, 52);
const GLASS: Color32 = Color32::from_rgb(47, 134, 194);
/// These are shares of the window's height: a line of lettering, a letter's width, and a dimension's distance from its wall.
const LINE_HEIGHT: f32 = 0.0235;
const LETTER_WIDTH: f32 = 0.009;
const DIMENSION_OFFSET: f32 = 0.045;

/// One storey's lettering. Its x and y are the scene's x and z, turned square to the walls.
pub struct Lettering {
    yaw: f32,
    rooms: Vec<RoomLettering>,
    /// The lines of doors, stairs and glass, each with its colour.
    symbols: Vec<(Vec<Vec2>, Color32)>,
}

struct RoomLettering {
    name: String,
    outline: Region,
    middle: Vec2,
}

impl Lettering {
    pub fn of(world: &World, storey: usize, yaw: f32) -> Self {
        let building = &world.scene.building;
        let rooms = building.rooms.iter().filter(|room| room.storey == Some(storey)).map(|room| {
            let outline = region::tidied(region::mapped(&outline_of_room(room), |at| {
                on_ground(at).rotate_y(-yaw).xz()
            }));
            RoomLettering { name: displayed(&room.name), middle: region::middle(&outline), outline }
        });
        let symbols = Plan::draw(world, storey, yaw, None).shapes.into_iter().flat_map(|shape| {
            let colour = match shape.layer {
                Layer::Door | Layer::Stair => Some(INK),
                Layer::Glass => Some(GLASS),
                _ => None,
            };
            shape.lines.into_iter().filter_map(move |line| Some((line, colour?)))
        });
        Self {
            yaw,
            rooms: rooms.filter(|room| !room.outline.is_empty()).collect(),
            symbols: symbols.collect(),
        }
    }

    /// `cut` is the height that the plan is cut at, and `pointed` is where the pointer is.
    pub fn draw(&self, annotator: &mut Annotator, view: &PlanView, cut: f32, pointed: Option<Vec3>) {
        let (units, lift) =
            (annotator.settings.units, |at: Vec2| on_ground(at).rotate_y(self.yaw).with_y(cut));
        let flat = |at: Vec3| at.rotate_y(-self.yaw).xz();
        for (line, colour) in &self.symbols {
            line.windows(2)
                .for_each(|pair| annotator.strokes.line([pair[0], pair[1]].map(lift), [*colour; 2], 0.0));
        }
        let (line, centre) = (LINE_HEIGHT * view.height, flat(view.point_at(Vec2::ZERO, cut)));
        let is_in_view =
            |room: &&RoomLettering| (room.middle - centre).abs().cmplt(vec2(1.2, 0.55) * view.height).all();
        for RoomLettering { name, outline, middle } in self.rooms.iter().filter(is_in_view) {
            let [min, max] = region::corners(outline);
            let (size, area) = (max - min, units.area(region::area(outline)));
            let fits =
                |text: &String| text.chars().count() as f32 * LETTER_WIDTH * view.height < 1.15 * size.x;
            let is_pointed_at = pointed.is_some_and(|at| region::contains(outline, flat(at)));
            let sizes = units.sides(size.into());
            let texts =
                [name.clone(), area, sizes].into_iter().take_while(|text| is_pointed_at || fits(text));
            let texts = Vec::from_iter(texts.take(if is_pointed_at { 3 } else { (size.y / line) as usize }));
            let top = middle.y - line * (texts.len() as f32 / 2.0 - 1.25);
            for ((row, text), colour) in (0..).zip(texts).zip([Color32::BLACK, INK, INK]) {
                annotator.lettering.push(Label {
                    at: lift(middle.with_y(top + line * row as f32)),
                    text,
                    colour,
                });
            }
        }
        let mut dimension = |ends: [Vec2; 2], outwards: Vec2| {
            let tick = outwards * 0.01 * view.height;
            let lines = [ends, [ends[0] - tick, ends[0] + tick], [ends[1] - tick, ends[1] + tick]];
            lines.into_iter().for_each(|own| annotator.on_top.line(own.map(lift), [INK; 2], 0.0));
            let (at, text) = (
                lift(ends[0].midpoint(ends[1]) + Vec2::Y * 0.75 * line),
                units.length(ends[0].distance(ends[1])),
            );
            annotator.lettering.push(Label { at, text, colour: INK });
        };
        let corners = self.rooms.iter().flat_map(|room| region::corners(&room.outline));
        let (inside, gap) =
            (bounds_of(corners.map(|at| at.extend(0.0))), 0.4 + DIMENSION_OFFSET * view.height);
        let [min, max] = [inside.mins, inside.maxs].map(Vec3::truncate);
        if !self.rooms.is_empty() {
            dimension([min.with_y(max.y + gap), max.with_y(max.y + gap)], Vec2::Y);
            dimension([min.with_x(max.x + 1.5 * gap), max.with_x(max.x + 1.5 * gap)], Vec2::X);
        }
        let (bar, start) =
            (units.round_length(0.2 * view.height), flat(view.point_at(vec2(0.85, -0.8), cut)));
        dimension([start, start + Vec2::X * bar], Vec2::Y);
    }
}
