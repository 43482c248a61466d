//! A solid made by filling and hollowing boxes.
//!
//! Its surface is closed, with no hidden or overlapping faces and no T-junctions, so it is light-tight and
//! never flickers. Every face knows which space it looks into, and so how to be painted.

use std::collections::HashSet;

use glam::Vec3;

use super::mesh::Mesh;

type Cell = [usize; 3];

/// Later boxes override earlier ones. `None` is solid, and so is whatever no box covers.
pub struct BoxSolid<Space> {
    boxes: Vec<(Vec3, Vec3, Option<Space>)>,
}

/// A rectangle of the surface.
pub struct Face<Space> {
    pub space: Space,
    pub normal: Vec3,
    pub min: Vec3,
    pub max: Vec3,
    pub mesh: Mesh,
}

/// A [`Face`] in grid lines.
struct Patch<Space> {
    space: Space,
    axis: usize,
    looks_forward: bool,
    min: Cell,
    max: Cell,
}

/// The two axes across each axis, the level one first, so that the foot of a wall is one long face.
const ACROSS: [(usize, usize); 3] = [(2, 1), (0, 2), (0, 1)];

impl<Space: Copy + PartialEq> BoxSolid<Space> {
    /// Open space between two corners, which bound everything that follows.
    pub fn within(min: impl Into<Vec3>, max: impl Into<Vec3>, space: Space) -> Self {
        Self { boxes: vec![(min.into(), max.into(), Some(space))] }
    }

    pub fn fill(&mut self, min: impl Into<Vec3>, max: impl Into<Vec3>) {
        self.boxes.push((min.into(), max.into(), None));
    }

    pub fn hollow(&mut self, min: impl Into<Vec3>, max: impl Into<Vec3>, space: Space) {
        self.boxes.push((min.into(), max.into(), Some(space)));
    }

    pub fn faces(&self) -> Vec<Face<Space>> {
        let lines = [0, 1, 2].map(|axis| self.grid_lines(axis));
        let point = |cell: Cell| Vec3::from_array([0, 1, 2].map(|axis| lines[axis][cell[axis]]));
        let space_in = |cell: Cell| {
            let centre = point(cell).midpoint(point(cell.map(|index| index + 1)));
            self.boxes.iter().rfind(|(min, max, _)| centre.cmpgt(*min).all() && centre.cmplt(*max).all())?.2
        };
        let counts = lines.each_ref().map(|lines| lines.len() - 1);
        let mut patches = Vec::new();
        for axis in 0..3 {
            for line in 1..counts[axis] {
                patches.extend(
                    [false, true].into_iter().flat_map(|way| slice(counts, axis, line, way, space_in)),
                );
            }
        }
        let corners: HashSet<Cell> = patches.iter().flat_map(Patch::corners).collect();
        let face = |patch: &Patch<Space>| {
            let (min, max) = (point(patch.min), point(patch.max));
            let normal = Vec3::AXES[patch.axis] * if patch.looks_forward { 1.0 } else { -1.0 };
            let outline = patch.outline().filter(|cell| corners.contains(cell)).map(point).collect();
            Face {
                space: patch.space,
                normal,
                min,
                max,
                mesh: triangulate(outline, min.midpoint(max), normal),
            }
        };
        patches.iter().map(face).collect()
    }

    fn grid_lines(&self, axis: usize) -> Vec<f32> {
        let mut lines: Vec<_> = self.boxes.iter().flat_map(|(min, max, _)| [min[axis], max[axis]]).collect();
        lines.sort_by(f32::total_cmp);
        lines.dedup_by(|a, b| (*a - *b).abs() < 1e-4);
        lines
    }
}

/// Covers the surface that lies in one grid plane and looks one way with as few rectangles as come easily.
fn slice<Space: Copy + PartialEq>(
    counts: Cell,
    axis: usize,
    line: usize,
    looks_forward: bool,
    space_in: impl Fn(Cell) -> Option<Space>,
) -> Vec<Patch<Space>> {
    let (u, v) = ACROSS[axis];
    let cell = |layer: usize, column: usize, row: usize| {
        let mut cell = [layer; 3];
        (cell[u], cell[v]) = (column, row);
        cell
    };
    let (open, solid) = if looks_forward { (line, line - 1) } else { (line - 1, line) };
    let seen = |column, row| {
        space_in(cell(open, column, row)).filter(|_| space_in(cell(solid, column, row)).is_none())
    };
    let mut rows: Vec<Vec<_>> =
        (0..counts[v]).map(|row| (0..counts[u]).map(|i| seen(i, row)).collect()).collect();
    let mut patches = Vec::new();
    for bottom in 0..counts[v] {
        for left in 0..counts[u] {
            let Some(space) = rows[bottom][left] else { continue };
            let same = |other: &Option<Space>| *other == Some(space);
            let right = left + rows[bottom][left..].iter().take_while(|other| same(other)).count();
            let top =
                bottom + rows[bottom..].iter().take_while(|row| row[left..right].iter().all(same)).count();
            rows[bottom..top].iter_mut().for_each(|row| row[left..right].fill(None));
            let (min, max) = (cell(line, left, bottom), cell(line, right, top));
            patches.push(Patch { space, axis, looks_forward, min, max });
        }
    }
    patches
}

impl<Space> Patch<Space> {
    fn grid_point(&self, column: usize, row: usize) -> Cell {
        let (mut cell, (u, v)) = (self.min, ACROSS[self.axis]);
        (cell[u], cell[v]) = (column, row);
        cell
    }

    /// Left, bottom, right and top.
    fn sides(&self) -> [usize; 4] {
        let (u, v) = ACROSS[self.axis];
        [self.min[u], self.min[v], self.max[u], self.max[v]]
    }

    fn corners(&self) -> [Cell; 4] {
        let [left, bottom, right, top] = self.sides();
        [(left, bottom), (right, bottom), (right, top), (left, top)].map(|(u, v)| self.grid_point(u, v))
    }

    /// Every grid point round the edge, in order.
    fn outline(&self) -> impl Iterator<Item = Cell> {
        let [left, bottom, right, top] = self.sides();
        (left..right)
            .map(move |u| (u, bottom))
            .chain((bottom..top).map(move |v| (right, v)))
            .chain((left + 1..=right).rev().map(move |u| (u, top)))
            .chain((bottom + 1..=top).rev().map(move |v| (left, v)))
            .map(|(u, v)| self.grid_point(u, v))
    }
}

/// Where neighbours' corners lie along its edges, a rectangle is a fan that meets them all.
fn triangulate(mut outline: Vec<Vec3>, centre: Vec3, normal: Vec3) -> Mesh {
    if (outline[0] - centre).cross(outline[1] - centre).dot(normal) < 0.0 {
        outline.reverse();
    }
    if outline.len() > 4 {
        outline.push(outline[0]);
        outline.insert(0, centre);
    }
    let mut mesh = Mesh::default();
    mesh.push_face(&outline);
    mesh.with_world_uvs()
}
