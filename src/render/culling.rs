//! Chooses what is drawn, and in how much detail: what is in view, not hidden, and large enough to see.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::frame::clip_from_world;
use super::model::GpuModel;
use super::occlusion::Occlusion;
use crate::bvh::{Branch, Child};
use crate::math::{Aabb, BoundingVolume};
use crate::render_scene::View;

/// In pixels, or a shadow map's texels: how far simplifying may move a vertex, and the smallest thing drawn.
const MOST_ERROR: f32 = 1.0;
const SMALLEST: f32 = 1.2;
/// A building is drawn as its shell where a pixel is this many metres. That is 50 m away in a small window.
const SHELL_PIXEL: f32 = 0.08;
/// The same for a shadow map's texel. What is indoors adds nothing to a far building's shadow.
const SHELL_TEXEL: f32 = 0.05;
const SHELL_ERROR: f32 = 2.0;
const SMALLEST_IN_A_SHELL: f32 = 6.0;
/// The pixels that a face must cover to be worth hiding things behind, and more for each of its quads.
const LEAST_COVER: [f32; 2] = [250.0, 60.0];
/// The nearest come first, so the rest would hide little.
const MOST_QUADS: usize = 1400;

/// An item, above three bits for its level of detail. They sort into drawing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice(u32);

impl Choice {
    /// `None` if it is too small to see, where a pixel is this many metres.
    fn new(model: &GpuModel, item: usize, size: f32, pixel: f32) -> Option<Self> {
        let levels = &model.prepared().cluster(&model.prepared().cluster_instances[item]).levels;
        let level = levels.iter().rposition(|(error, _)| *error * model.scale <= MOST_ERROR * pixel)?;
        let is_seen = size >= SMALLEST * pixel && !levels[level].1.is_empty();
        is_seen.then_some(Self((item << 3 | level) as u32))
    }

    pub fn item(self) -> usize {
        self.0 as usize >> 3
    }

    pub fn level(self) -> usize {
        self.0 as usize & 7
    }
}

#[derive(Default)]
pub struct Culler {
    /// Everything is drawn, though at the same levels of detail. It shows that culling changes no picture.
    pub is_off: bool,
    eyes: Vec<(Frustum, Occlusion)>,
    eye: Vec3,
    /// In metres, at a metre's distance.
    pixel: f32,
    quads: usize,
    /// Nearest first: the squared distance's bits, and a node and lane.
    waiting: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Culler {
    pub fn begin(&mut self, views: &[View], size: [u32; 2]) {
        self.eyes.resize_with(views.len(), Default::default);
        for ((frustum, occlusion), view) in self.eyes.iter_mut().zip(views) {
            *frustum = Frustum::of_view(clip_from_world(view));
            occlusion.begin(clip_from_world(view), size);
        }
        self.eye = View::middle(views);
        self.pixel = (views[0].fov_tangents[1].y - views[0].fov_tangents[0].y) / size[1] as f32;
        self.quads = 0;
    }

    /// What it finds goes on to hide things in later models too. Outside `kept`, nothing is drawn.
    pub fn for_eyes(&mut self, model: &GpuModel, kept: Option<&Aabb>, chosen: &mut Vec<Choice>) {
        chosen.clear();
        self.open(model, 0);
        while let Some(Reverse((squared, place))) = self.waiting.pop() {
            let (node, lane) = (&model.tree.nodes[place as usize / 4], place as usize % 4);
            let (bounds, distance) = (node.bounds(lane), f32::from_bits(squared).sqrt());
            let may_see = |(frustum, occlusion): &(Frustum, Occlusion)| {
                frustum.may_see(&bounds) && occlusion.may_see(&bounds)
            };
            if kept.is_some_and(|kept| !kept.intersects(&bounds))
                || !(self.is_off || self.eyes.iter().any(may_see))
            {
                continue;
            }
            match node.children[lane].branch() {
                Branch::Node(node) => {
                    match shell(model, node, self.pixel * distance, SHELL_PIXEL).filter(|_| kept.is_none()) {
                        Some(shell) => chosen.extend(shell),
                        None => self.open(model, node),
                    }
                }
                Branch::Leaf(item) => {
                    let opacity = model.instance(item).opacity;
                    let Some(choice) =
                        Choice::new(model, item, bounds.extents().length(), self.pixel * distance)
                            .filter(|_| opacity > 0.0)
                    else {
                        continue;
                    };
                    chosen.push(choice);
                    let is_whole = kept.is_none_or(|kept| kept.contains(&bounds));
                    if opacity == 1.0 && is_whole && self.quads < MOST_QUADS && !self.is_off {
                        self.hide_behind(model, item, distance);
                    }
                }
            }
        }
        chosen.sort_unstable();
    }

    fn open(&mut self, model: &GpuModel, number: usize) {
        let node = &model.tree.nodes[number];
        let gaps = [0, 1, 2].map(|axis| {
            (node.mins[axis] - self.eye[axis]).max(self.eye[axis] - node.maxs[axis]).max(Vec4::ZERO)
        });
        let squared = gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2];
        self.waiting
            .extend(node.lanes().map(|lane| Reverse((squared[lane].to_bits(), (4 * number + lane) as u32))));
    }

    fn hide_behind(&mut self, model: &GpuModel, number: usize, distance: f32) {
        let item = &model.prepared().cluster_instances[number];
        let pixel_area = (self.pixel * distance).powi(2);
        let faces = model
            .prepared()
            .cluster(item)
            .occluders
            .iter()
            .take_while(|face| face.area > LEAST_COVER[0] * pixel_area);
        let faces = faces.filter(|face| {
            face.area > (LEAST_COVER[0] + LEAST_COVER[1] * face.quads.len() as f32) * pixel_area
        });
        if faces.clone().next().is_none() {
            return;
        }
        let facing = item.culls_backs.then_some(if item.mirrored { 1.0 } else { -1.0 });
        for (_, occlusion) in &mut self.eyes {
            let pixels_from_mesh = occlusion.pixels_from(&model.instance(number).matrix());
            faces
                .clone()
                .flat_map(|face| &face.quads)
                .for_each(|quad| occlusion.draw(&pixels_from_mesh, quad, facing));
        }
        self.quads +=
            faces.map(|face| face.quads.len()).sum::<usize>() / if item.culls_backs { 2 } else { 1 };
    }
}

/// What shows of the building that a node holds, if it has a shell and is far enough away for it.
fn shell(
    model: &GpuModel,
    node: usize,
    pixel: f32,
    least_pixel: f32,
) -> Option<impl Iterator<Item = Choice>> {
    let items = (pixel > least_pixel).then(|| model.prepared().shells.get(&node))??;
    let large = items.iter().take_while(move |(_, size)| *size > SMALLEST_IN_A_SHELL * pixel);
    let choices =
        large.filter_map(move |&(item, size)| Choice::new(model, item as usize, size, SHELL_ERROR * pixel));
    Some(choices.filter(|choice| model.instance(choice.item()).opacity > 0.0))
}

/// What casts a shadow into part of a map whose texels are this many metres. Glass casts none.
pub fn for_sun(model: &GpuModel, frustum: &Frustum, texel: f32, chosen: &mut Vec<Choice>) {
    chosen.clear();
    let mut waiting = vec![Child::ROOT];
    while let Some(Branch::Node(node)) = waiting.pop().map(Child::branch) {
        let node = &model.tree.nodes[node];
        for lane in node.lanes().filter(|&lane| frustum.may_see(&node.bounds(lane))) {
            match node.children[lane].branch() {
                Branch::Node(child) => match shell(model, child, texel, SHELL_TEXEL) {
                    Some(shell) => chosen.extend(shell.filter(|choice| model.casts_shadow(choice.item()))),
                    None => waiting.push(node.children[lane]),
                },
                Branch::Leaf(item) if model.casts_shadow(item) => {
                    chosen.extend(Choice::new(model, item, node.bounds(lane).extents().length(), texel))
                }
                Branch::Leaf(_) => {}
            }
        }
    }
    chosen.sort_unstable();
}

/// Four planes, transposed so that a box meets them all at once.
#[derive(Default)]
pub struct Frustum {
    planes: Mat4,
    reach: Mat4,
}

impl Frustum {
    fn of_view(clip_from_world: Mat4) -> Self {
        Self::of_region(clip_from_world, Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The part of a view between two corners in clip space.
    pub fn of_region(clip_from_world: Mat4, low: Vec2, high: Vec2) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let planes =
            Mat4::from_cols(x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y).transpose();
        Self { planes, reach: planes.abs() }
    }

    fn may_see(&self, bounds: &Aabb) -> bool {
        let innermost =
            self.planes * bounds.center().extend(1.0) + self.reach * bounds.half_extents().extend(0.0);
        innermost.cmpge(Vec4::ZERO).all()
    }
}
