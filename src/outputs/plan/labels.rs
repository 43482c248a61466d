//! Writes a sheet's labels so that none overlaps another. Lengths are millimetres on paper.

use glam::{Vec2, vec2};
use svg::Node;
use svg::node::element::Group;

use crate::outputs::paper::{outline, path, text, width_of};

/// A line of text is this many times as high as its size.
const LEADING: f32 = 1.25;
const PADDING: f32 = 0.4;

/// Some lines of centred text, each with its size.
pub struct Label {
    pub lines: Vec<(String, f32)>,
    pub class: &'static str,
    /// The label's turn, in radians, clockwise.
    pub turn: f32,
}

/// The labels that have been written, and the box round each.
pub struct Labels {
    pub group: Group,
    taken: Vec<[Vec2; 2]>,
}

impl Label {
    pub fn line(words: impl Into<String>, size: f32, class: &'static str) -> Self {
        Self { lines: vec![(words.into(), size)], class, turn: 0.0 }
    }

    /// The least and greatest corner of the box that it takes up.
    pub fn corners_at(&self, middle: Vec2) -> [Vec2; 2] {
        let (size, along) = (self.size(), Vec2::from_angle(self.turn).abs());
        let half = (along * size.x + vec2(along.y, along.x) * size.y) / 2.0 + PADDING;
        [middle - half, middle + half]
    }

    fn size(&self) -> Vec2 {
        let width = self.lines.iter().map(|(words, size)| width_of(words, *size)).fold(0.0, f32::max);
        vec2(width, self.lines.iter().map(|(_, size)| LEADING * size).sum())
    }
}

pub fn overlap([low, high]: [Vec2; 2], other: &[Vec2; 2]) -> bool {
    low.cmplt(other[1]).all() && high.cmpgt(other[0]).all()
}

impl Labels {
    pub fn new() -> Self {
        Self { group: Group::new(), taken: Vec::new() }
    }

    /// Writes a label at the first of some places that is free. Returns whether one was. With `has_ground`, it is on white.
    pub fn write(&mut self, label: &Label, places: impl IntoIterator<Item = Vec2>, has_ground: bool) -> bool {
        let is_free =
            |&middle: &Vec2| !self.taken.iter().any(|other| overlap(label.corners_at(middle), other));
        let Some(middle) = places.into_iter().find(is_free) else { return false };
        self.taken.push(label.corners_at(middle));
        let (mut group, size) = (Group::new().set("class", format!("label {}", label.class)), label.size());
        if label.turn != 0.0 {
            group.assign(
                "transform",
                format!("rotate({:.1} {:.2} {:.2})", label.turn.to_degrees(), middle.x, middle.y),
            );
        }
        if has_ground {
            group.append(path(&[outline([middle - size / 2.0, middle + size / 2.0])], "ground"));
        }
        let mut top = middle.y - size.y / 2.0;
        for (words, size) in &label.lines {
            group.append(text(words, vec2(middle.x, top + 0.95 * size), *size).set("text-anchor", "middle"));
            top += LEADING * size;
        }
        self.group.append(group);
        true
    }

    /// A line with a tick at each end, and its figure beside it, wherever along it there is room.
    pub fn dimension(&mut self, [from, to]: [Vec2; 2], figure: &str, class: &'static str) {
        const SIZE: f32 = 2.8;
        let along = (to - from).normalize_or(Vec2::X);
        let along = if along.x < -1e-3 || (along.x < 1e-3 && along.y > 0.0) { -along } else { along };
        let tick = along + along.perp();
        let rule =
            path(&[vec![from, to], vec![from - tick, from + tick], vec![to - tick, to + tick]], "rule");
        self.group.append(Group::new().set("class", class).add(rule));
        let places = [-1.0, 1.0, -2.6, 2.6].into_iter().flat_map(|side| {
            [0.5, 0.35, 0.65, 0.2, 0.8].map(|share| from.lerp(to, share) + along.perp() * side * 0.8 * SIZE)
        });
        self.write(&Label { turn: along.to_angle(), ..Label::line(figure, SIZE, class) }, places, false);
    }
}
