//! The border of a sheet, and the strip along its foot: title, north arrow, scale bar and legend.

use glam::{Vec2, vec2};
use svg::Node;
use svg::node::element::{Circle, Group};

use crate::length::UnitSystem;
use crate::outputs::daylight::DaylightMeasure;
use crate::outputs::paper::{outline, path, shortened, text, wrapped};

// Lengths are millimetres on paper.

pub const BORDER: f32 = 10.0;
pub const HEIGHT: f32 = 28.0;
const TITLE_WIDTH: f32 = 92.0;
const SCALE_WIDTH: f32 = 84.0;
const MAX_BAR_LENGTH: f32 = 52.0;
const NOTE_SIZE: f32 = 2.0;
const METRES_PER_FOOT: f32 = 0.3048;

pub struct TitleBlock<'a> {
    pub project: &'a str,
    pub drawing: String,
    pub sheet: String,
    /// The 50 of 1:50.
    pub scale: f32,
    pub paper: &'a str,
    pub system: UnitSystem,
    /// The direction of north on the sheet.
    pub north: Vec2,
    pub legend: Option<DaylightMeasure>,
    pub notes: Vec<String>,
}

impl TitleBlock<'_> {
    pub fn draw(&self, page: Vec2) -> Group {
        let (low, high) = (vec2(BORDER, page.y - BORDER - HEIGHT), page - BORDER);
        let (title_left, scale_left) = (high.x - TITLE_WIDTH, high.x - TITLE_WIDTH - SCALE_WIDTH);
        let upright = |x: f32| vec![low.with_x(x), high.with_x(x)];
        let under_title = vec![vec2(title_left, high.y - 7.5), high.with_y(high.y - 7.5)];
        let mut group = Group::new()
            .set("class", "title-block")
            .add(path(&[outline([Vec2::splat(BORDER), high]), vec![low, high.with_y(low.y)]], "border"))
            .add(path(&[upright(title_left), upright(scale_left), under_title], "rule"));
        let (at, room) = (vec2(title_left + 3.0, low.y), TITLE_WIDTH - 6.0);
        group.append(
            text(&shortened(self.project, 4.6, room * 0.92), at + Vec2::Y * 8.5, 4.6)
                .set("font-weight", "bold"),
        );
        group.append(text(&shortened(&self.drawing, 3.4, room), at + Vec2::Y * 15.5, 3.4));
        let date = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
        group.append(text(&format!("{date}   ·   {}   ·   roomwalk", self.sheet), at + Vec2::Y * 25.3, 2.5));
        self.north_arrow(&mut group, vec2(scale_left + 13.0, low.y + HEIGHT / 2.0));
        self.scale_bar(&mut group, vec2(scale_left + 28.0, low.y + 15.0));

        let (mut at, room) = (low + vec2(3.0, 4.2), scale_left - low.x - 6.0);
        if let Some(measure) = self.legend {
            group.append(text(measure.title(), at, 2.4).set("font-weight", "bold"));
            for (i, (least, colour)) in measure.legend().into_iter().enumerate() {
                let corner = at + vec2(32.0 + 8.5 * i as f32, -2.6);
                group.append(
                    path(&[outline([corner, corner + vec2(8.5, 2.8)])], "cell")
                        .set("fill", format!("#{colour:06x}")),
                );
                group.append(
                    text(&least.to_string(), corner + Vec2::Y * 5.2, NOTE_SIZE).set("text-anchor", "middle"),
                );
            }
            at.y += 6.2;
        }
        for line in wrapped(&self.notes.join(" "), NOTE_SIZE, room * 1.08) {
            group.append(text(&line, at, NOTE_SIZE));
            at.y += 1.25 * NOTE_SIZE;
        }
        group
    }

    fn north_arrow(&self, group: &mut Group, middle: Vec2) {
        const RADIUS: f32 = 6.5;
        let at = |ahead: f32, aside: f32| middle + (self.north * ahead + self.north.perp() * aside) * RADIUS;
        let needle = vec![at(1.0, 0.0), at(-0.75, 0.45), at(-0.4, 0.0), at(-0.75, -0.45), at(1.0, 0.0)];
        let ring =
            Circle::new().set("cx", middle.x).set("cy", middle.y).set("r", RADIUS).set("class", "rule");
        let letter = text("N", at(1.45, 0.0) + Vec2::Y * 1.2, 3.4)
            .set("text-anchor", "middle")
            .set("font-weight", "bold");
        group.append(
            Group::new().set("class", "north-arrow").add(ring).add(path(&[needle], "wall")).add(letter),
        );
    }

    /// Five lengths of 1, 2 or 5 times a power of ten, in metres or feet.
    fn scale_bar(&self, group: &mut Group, left: Vec2) {
        let (unit, metres) =
            if self.system == UnitSystem::Metric { ("m", 1.0) } else { ("ft", METRES_PER_FOOT) };
        let mm_per_unit = 1000.0 * metres / self.scale;
        let steps = (-1..6).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f32.powi(power)));
        let step = steps.take_while(|step| 5.0 * step * mm_per_unit <= MAX_BAR_LENGTH).last().unwrap_or(0.1);
        let mut bar = Group::new().set("class", "scale-bar");
        for i in 0..=5u8 {
            let at = left + Vec2::X * f32::from(i) * step * mm_per_unit;
            if i < 5 {
                bar.append(path(
                    &[outline([at, at + vec2(step * mm_per_unit, 1.6)])],
                    if i % 2 == 0 { "wall" } else { "rule" },
                ));
            }
            let figure = (f32::from(i) * step * 10.0).round() / 10.0;
            if i % 5 == 0 || step * mm_per_unit > 7.5 {
                let words = if i == 5 { format!("{figure} {unit}") } else { figure.to_string() };
                bar.append(text(&words, at + Vec2::Y * 5.0, 2.2).set("text-anchor", "middle"));
            }
        }
        group.append(bar.add(text(
            &format!("Scale 1:{} on {}", self.scale, self.paper),
            left - Vec2::Y * 3.5,
            3.2,
        )));
    }
}
