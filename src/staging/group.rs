//! Pieces that go together, such as a bed with its tables and lamps, laid out about one origin.
//!
//! A group's X runs to the right and its Z forwards. Against a wall, the wall is at z = 0.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::library::{self, Piece};

#[derive(Clone, Default)]
pub struct Group {
    pub items: Vec<Item>,
}

#[derive(Clone, Copy)]
pub struct Item {
    pub piece: &'static Piece,
    /// The size, if it is not the piece's own.
    pub size: Option<Vec3>,
    /// The middle of the underside.
    pub foot: Vec3,
    /// The turn in degrees, where 90 faces +X.
    pub turn: f32,
    pub stance: Stance,
    /// The group does without the item if that does not fit.
    pub is_optional: bool,
    /// The floor that its user needs, as a middle and a size in its own axes.
    pub access: [Option<[Vec2; 2]>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    Standing,
    /// On the last standing item before it.
    OnTop,
    Hung,
    /// Hung from a pole or a batten over a window, which it may cover.
    Draped,
    Rug,
    /// Under the ceiling, and if it is a pendant no lower than this.
    Overhead(f32),
}

pub fn size_of(name: &str) -> Vec3 {
    piece(name).size()
}

fn piece(name: &str) -> &'static Piece {
    library::piece(name).expect("the recipes use only pieces that the library has")
}

impl Item {
    fn new(name: &str, stance: Stance, foot: Vec3) -> Self {
        Self {
            piece: piece(name),
            size: None,
            foot,
            turn: 0.0,
            stance,
            is_optional: stance != Stance::Standing,
            access: [None; 2],
        }
    }

    pub fn size(&self) -> Vec3 {
        self.size.unwrap_or(self.piece.size())
    }
}

impl Group {
    pub fn new() -> Self {
        Self::default()
    }

    fn with(mut self, item: Item) -> Self {
        self.items.push(item);
        self
    }

    fn changed(mut self, change: impl FnOnce(&mut Item)) -> Self {
        self.items.last_mut().into_iter().next().map(change);
        self
    }

    pub fn standing(self, name: &str, x: f32, z: f32) -> Self {
        self.with(Item::new(name, Stance::Standing, vec3(x, 0.0, z)))
    }

    /// The piece has its back at z = 0.
    pub fn backed(self, name: &str, x: f32) -> Self {
        self.standing(name, x, size_of(name).z / 2.0)
    }

    /// The place is from the middle of the last standing piece, whose top it stands on.
    pub fn on_top(self, name: &str, x: f32, z: f32) -> Self {
        let Some(&base) = self.items.iter().rfind(|own| own.stance == Stance::Standing) else { return self };
        let foot = base.foot + vec3(x, base.size().y + 0.001, z).rotate_y(base.turn.to_radians());
        self.with(Item { turn: base.turn, ..Item::new(name, Stance::OnTop, foot) })
    }

    /// The piece rests on something that is no part of the group.
    pub fn resting(self, name: &str, foot: Vec3) -> Self {
        self.with(Item::new(name, Stance::OnTop, foot))
    }

    pub fn hung(self, name: &str, x: f32, y: f32) -> Self {
        self.with(Item::new(name, Stance::Hung, vec3(x, y, 0.0)))
    }

    pub fn draped(self, name: &str, y: f32) -> Self {
        self.with(Item::new(name, Stance::Draped, Vec3::Y * y))
    }

    pub fn rug(self, name: &str, z: f32, width: f32, depth: f32) -> Self {
        self.with(Item::new(name, Stance::Rug, Vec3::Z * z)).sized(|size| vec3(width, size.y, depth))
    }

    pub fn overhead(self, name: &str, z: f32, lowest: f32) -> Self {
        self.with(Item::new(name, Stance::Overhead(lowest), Vec3::Z * z))
    }

    pub fn turned(self, turn: f32) -> Self {
        self.changed(|item| item.turn += turn)
    }

    /// Sizes go in steps of a centimetre, so that pieces of nearly one size share a model.
    pub fn sized(self, size: impl FnOnce(Vec3) -> Vec3) -> Self {
        self.changed(|item| {
            let (own, wanted) = (item.piece.size(), size(item.piece.size()));
            item.size = Some(Vec3::select(wanted.cmpeq(own), own, (wanted * 100.0 + 0.01).floor() / 100.0))
                .filter(|&size| size != own);
        })
    }

    pub fn optional(self) -> Self {
        self.changed(|item| item.is_optional = true)
    }

    pub fn required(self) -> Self {
        self.changed(|item| item.is_optional = false)
    }

    /// The last piece needs this much floor before it.
    pub fn used_from_front(self, depth: f32) -> Self {
        self.changed(|item| {
            item.access[0] =
                Some([vec2(0.0, (item.size().z + depth) / 2.0), vec2(item.size().x - 0.02, depth)])
        })
    }

    pub fn used_from_behind(self, depth: f32) -> Self {
        self.changed(|item| {
            item.access[0] =
                Some([vec2(0.0, -(item.size().z + depth) / 2.0), vec2(item.size().x - 0.02, depth)])
        })
    }

    /// The last piece needs this much floor beside its front half, on each side whose sign is given.
    pub fn used_from_sides(self, sides: &[f32], width: f32) -> Self {
        self.changed(|item| {
            let size = item.size();
            let beside =
                |side: &f32| [vec2(side * (size.x + width) / 2.0, size.z / 8.0), vec2(width, size.z / 2.0)];
            item.access = [0, 1].map(|index| sides.get(index).map(beside));
        })
    }

    pub fn moved(mut self, x: f32, z: f32) -> Self {
        self.items.iter_mut().for_each(|item| item.foot += vec3(x, 0.0, z));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.items.extend(other.items);
        self
    }

    /// How far the items that it cannot do without reach to the left and to the right.
    pub fn reach(&self) -> [f32; 2] {
        let ends = self.items.iter().filter(|own| !own.is_optional).map(|own| {
            let (sin, cos) = own.turn.to_radians().sin_cos();
            (own.foot.x, (own.size().x * cos.abs() + own.size().z * sin.abs()) / 2.0)
        });
        ends.fold([0.0, 0.0], |[left, right], (x, half)| [left.min(x - half), right.max(x + half)])
    }
}
