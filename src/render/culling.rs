//! Chooses what is drawn, and in how much detail: what is in view, not hidden, and large enough to see.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec4};

use super::frustum::{CLIP_BOUNDS, Frustum};
use super::occlusion::OcclusionBuffer;
use super::placements::{DrawnModel, PLACEMENT_BITS};
use super::projection::clip_from_world;
use crate::bvh::{Branch, BvhSlot};
use crate::gpu::FaceCulling;
use crate::math::{Plane, Polygon, clip};
use crate::model::prepared::{Cluster, MAX_LEVELS_OF_DETAIL};
use crate::render_scene::{SectionBox, View};

/// How far a level of detail may move a vertex, in pixels or in a shadow map's texels.
const MAX_ERROR_PIXELS: f32 = 1.0;
/// Anything smaller is not drawn.
const MIN_SIZE_PIXELS: f32 = 1.2;
/// A building is drawn as its shell where a pixel is this many metres. That is 50 m away in a small window.
const SHELL_PIXEL_METRES: f32 = 0.08;
/// A building casts its shadow as its shell where a shadow map's texel is this many metres. What is indoors adds
/// nothing to a far building's shadow.
const SHELL_TEXEL_METRES: f32 = 0.05;
/// A shell is drawn as if pixels were this much larger, and without what is smaller than this.
const SHELL_COARSENING: f32 = 2.0;
const SHELL_MIN_SIZE_PIXELS: f32 = 6.0;
/// The pixels that an occluder must cover to be worth drawing, and how many more for each of its quads.
const MIN_OCCLUDER_PIXELS: f32 = 250.0;
const MIN_OCCLUDER_PIXELS_PER_QUAD: f32 = 60.0;
/// The nearest come first, so the rest would hide little.
const MAX_OCCLUDER_QUADS: usize = 1400;

/// One cluster instance of one placement, at one level of detail.
///
/// The value is a sort key. From the top, its fields are the model, the cluster instance, the level and the placement,
/// so the copies of a cluster come together, and can be one instanced draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VisibleCluster(u64);

impl VisibleCluster {
    const LEVEL_BITS: u32 = MAX_LEVELS_OF_DETAIL.next_power_of_two().ilog2();
    const CLUSTER_SHIFT: u32 = PLACEMENT_BITS + Self::LEVEL_BITS;
    const MODEL_SHIFT: u32 = u64::BITS - PLACEMENT_BITS;

    pub fn placement(self) -> usize {
        self.field(0, PLACEMENT_BITS)
    }

    pub fn level(self) -> usize {
        self.field(PLACEMENT_BITS, Self::CLUSTER_SHIFT)
    }

    pub fn cluster_instance(self) -> usize {
        self.field(Self::CLUSTER_SHIFT, Self::MODEL_SHIFT)
    }

    fn field(self, first_bit: u32, end_bit: u32) -> usize {
        ((self.0 & ((1 << end_bit) - 1)) >> first_bit) as usize
    }
}

/// A placement that is being culled, and its index among the scene's.
#[derive(Clone, Copy)]
struct IndexedPlacement<'a> {
    index: usize,
    placement: &'a DrawnModel,
}

impl IndexedPlacement<'_> {
    /// The coarsest level that will do for a cluster of this size, where a pixel is so many metres.
    /// `None` if it is too small to see. What is hidden is left to the draw list, which reads the instances in order.
    fn select_level(
        self,
        cluster_instance: usize,
        cluster: &Cluster,
        size: f32,
        pixel_metres: f32,
    ) -> Option<VisibleCluster> {
        let Self { index, placement } = self;
        let levels = &cluster.levels;
        let level = levels
            .iter()
            .rposition(|level| level.error * placement.scale <= MAX_ERROR_PIXELS * pixel_metres)?;
        let is_seen = size >= MIN_SIZE_PIXELS * pixel_metres && !levels[level].triangles.is_empty();
        is_seen.then_some(VisibleCluster(
            (placement.model_order as u64) << VisibleCluster::MODEL_SHIFT
                | (cluster_instance as u64) << VisibleCluster::CLUSTER_SHIFT
                | (level as u64) << PLACEMENT_BITS
                | index as u64,
        ))
    }

    /// What shows from far away of the building that a node holds, if it has a shell.
    fn shell(self, node: usize, pixel_metres: f32) -> Option<impl Iterator<Item = VisibleCluster>> {
        let prepared = self.placement.model.prepared();
        let members = prepared.shells.get(&node)?;
        let large =
            members.iter().take_while(move |member| member.size > SHELL_MIN_SIZE_PIXELS * pixel_metres);
        Some(large.filter_map(move |member| {
            let cluster = &prepared.meshes[member.mesh as usize].clustered.clusters[member.cluster as usize];
            self.select_level(
                member.cluster_instance as usize,
                cluster,
                member.size,
                SHELL_COARSENING * pixel_metres,
            )
        }))
    }
}

/// A box that has yet to be tested. These are ordered by distance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PendingBox {
    /// The bits of a float that is not negative are in the same order as its values.
    squared_distance_bits: u32,
    placement: u32,
    /// The slot is `None` for the box round the whole placement.
    slot: Option<BvhSlot>,
}

/// What one view can see.
#[derive(Default)]
struct ViewCuller {
    frustum: Frustum,
    occlusion: OcclusionBuffer,
}

/// Frustum and occlusion culling for the eyes.
///
/// The culler walks the BVHs of all placements together, nearest box first. The large faces of each cluster that it
/// finds are drawn into the occlusion buffers, and hide what comes later.
#[derive(Default)]
pub struct Culler {
    /// Everything is drawn, though at the same levels of detail. It shows that culling changes no picture.
    pub is_off: bool,
    pub(super) is_multisampled: bool,
    views: Vec<ViewCuller>,
    eye: Vec3,
    /// The views look out through this mirror, and see nothing behind it.
    mirror: Option<Plane>,
    /// The size of a pixel, in metres at a metre's distance.
    pixel_angle: f32,
    occluder_quads: usize,
    pending: BinaryHeap<Reverse<PendingBox>>,
    visible: Vec<VisibleCluster>,
}

impl Culler {
    /// What any of the views may see in a picture of this size, in drawing order.
    pub(super) fn cull(
        &mut self,
        placements: &[DrawnModel],
        views: &[View],
        size: [u32; 2],
        section_box: Option<&SectionBox>,
        mirror: Option<Plane>,
    ) -> &[VisibleCluster] {
        self.begin(views, size);
        self.mirror = mirror;
        for (index, DrawnModel { bounds, is_only_reflected, .. }) in (0..).zip(placements) {
            if (mirror.is_some() || !is_only_reflected)
                && (self.is_off || self.views.iter().any(|view| view.frustum.may_see(bounds)))
            {
                let gap = (bounds.mins - self.eye).max(self.eye - bounds.maxs).max(Vec3::ZERO);
                let squared_distance_bits = gap.length_squared().to_bits();
                self.pending.push(Reverse(PendingBox {
                    squared_distance_bits,
                    placement: index,
                    slot: None,
                }));
            }
        }
        while let Some(Reverse(pending)) = self.pending.pop() {
            let index = pending.placement as usize;
            let placement = &placements[index];
            let distance = f32::from_bits(pending.squared_distance_bits).sqrt();
            let section_box = placement.first_scene_part.and(section_box);
            self.visit(IndexedPlacement { index, placement }, pending.slot, distance, section_box);
        }
        self.visible.sort_unstable();
        &self.visible
    }

    fn begin(&mut self, views: &[View], size: [u32; 2]) {
        self.views.resize_with(views.len(), Default::default);
        for (culler, view) in self.views.iter_mut().zip(views) {
            culler.frustum = Frustum::new(clip_from_world(view), CLIP_BOUNDS);
            culler.occlusion.clear(clip_from_world(view), size, self.is_multisampled);
        }
        self.eye = View::middle(views);
        self.pixel_angle = views[0].fov_tangents.size().y / size[1] as f32;
        self.occluder_quads = 0;
        self.visible.clear();
    }

    fn visit(
        &mut self,
        within: IndexedPlacement,
        slot: Option<BvhSlot>,
        distance: f32,
        section_box: Option<&SectionBox>,
    ) {
        let placement = within.placement;
        let bounds = slot.map_or(placement.bounds, |slot| placement.bvh.bounds(slot));
        let may_see = |view: &ViewCuller| view.frustum.may_see(&bounds) && view.occlusion.may_see(&bounds);
        let is_behind = |plane: Plane| plane.heights_of(&bounds)[1] < 0.0;
        if section_box.is_some_and(|section_box| !section_box.intersects(&bounds))
            || self.mirror.is_some_and(is_behind)
            || !(self.is_off || self.views.iter().any(may_see))
        {
            return;
        }
        let pixel_metres = self.pixel_angle * distance;
        match slot.map_or(Branch::Node(0), |slot| placement.bvh.branch(slot)) {
            Branch::Node(node) => {
                // A section shows the inside, which a shell lacks.
                let is_far = pixel_metres > SHELL_PIXEL_METRES && section_box.is_none();
                match is_far.then(|| within.shell(node, pixel_metres)).flatten() {
                    Some(shell) => self.visible.extend(shell),
                    None => self.push_children(within, node),
                }
            }
            Branch::Leaf(cluster_instance) => {
                let Some(visible) = within.select_level(
                    cluster_instance,
                    placement.cluster(cluster_instance),
                    bounds.extents().length(),
                    pixel_metres,
                ) else {
                    return;
                };
                self.visible.push(visible);
                let is_solid = placement.instance_data(cluster_instance).opacity == 1.0
                    && section_box.is_none_or(|section_box| section_box.contains(&bounds));
                if is_solid && self.occluder_quads < MAX_OCCLUDER_QUADS && !self.is_off {
                    self.draw_occluders(placement, cluster_instance, pixel_metres);
                }
            }
        }
    }

    fn push_children(&mut self, within: IndexedPlacement, index: usize) {
        let node = &within.placement.bvh.nodes[index];
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [mins, maxs] = [node.mins[axis], node.maxs[axis]].map(Vec4::from);
            (mins - self.eye[axis]).max(self.eye[axis] - maxs).max(Vec4::ZERO)
        });
        let squared_distances = x * x + y * y + z * z;
        self.pending.extend(node.lanes().map(|lane| {
            Reverse(PendingBox {
                squared_distance_bits: squared_distances[lane].to_bits(),
                placement: within.index as u32,
                slot: Some(BvhSlot::new(index, lane)),
            })
        }));
    }

    fn draw_occluders(&mut self, placement: &DrawnModel, cluster_instance: usize, pixel_metres: f32) {
        let pixel_area = pixel_metres.powi(2);
        let occluders = placement.cluster(cluster_instance).occluders.iter();
        let occluders = occluders
            .take_while(|occluder| occluder.area > MIN_OCCLUDER_PIXELS * pixel_area)
            .filter(|occluder| {
                occluder.area
                    > (MIN_OCCLUDER_PIXELS + MIN_OCCLUDER_PIXELS_PER_QUAD * occluder.quads.len() as f32)
                        * pixel_area
            });
        let quad_count: usize = occluders.clone().map(|occluder| occluder.quads.len()).sum();
        if quad_count == 0 {
            return;
        }
        let faces = face_culling(placement, cluster_instance);
        let world_from_mesh = placement.instance_data(cluster_instance).world_from_mesh();
        for ViewCuller { occlusion, .. } in &mut self.views {
            let pixels_from_mesh = occlusion.pixels_from(&world_from_mesh);
            for quad in occluders.clone().flat_map(|occluder| &occluder.quads) {
                let Some(mirror) = self.mirror else {
                    occlusion.draw_quad(&pixels_from_mesh, quad, faces);
                    continue;
                };
                let in_front = clip(&Polygon::from_iter(*quad), |corner| {
                    mirror.height_of(world_from_mesh.transform_point3(corner))
                });
                for next in (2..in_front.len()).step_by(2) {
                    let quad = [0, next - 1, next, (next + 1).min(in_front.len() - 1)]
                        .map(|corner| in_front[corner]);
                    occlusion.draw_quad(&pixels_from_mesh, &quad, faces);
                }
            }
        }
        // About half face away, and cost next to nothing.
        self.occluder_quads += if faces.culls_backs { quad_count / 2 } else { quad_count };
    }
}

/// Which side of a cluster's triangles is drawn.
pub fn face_culling(placement: &DrawnModel, cluster_instance: usize) -> FaceCulling {
    let cluster_instance = placement.cluster_instance(cluster_instance);
    FaceCulling { culls_backs: cluster_instance.culls_backs, is_mirrored: cluster_instance.is_mirrored }
}

/// Frustum culling for the sun.
#[derive(Default)]
pub struct ShadowCuller {
    pending_nodes: Vec<usize>,
    casters: Vec<VisibleCluster>,
}

impl ShadowCuller {
    /// What casts a shadow into part of a map whose texels are so many metres, in drawing order.
    pub fn cull(
        &mut self,
        placements: &[DrawnModel],
        frustum: &Frustum,
        texel_metres: f32,
    ) -> &[VisibleCluster] {
        self.casters.clear();
        for (index, placement) in placements.iter().enumerate() {
            if placement.casts_shadows && frustum.may_see(&placement.bounds) {
                self.add_casters(IndexedPlacement { index, placement }, frustum, texel_metres);
            }
        }
        self.casters.sort_unstable();
        &self.casters
    }

    fn add_casters(&mut self, within: IndexedPlacement, frustum: &Frustum, texel_metres: f32) {
        let placement = within.placement;
        self.pending_nodes.push(0);
        while let Some(node) = self.pending_nodes.pop().map(|node| &placement.bvh.nodes[node]) {
            for lane in node.lanes().filter(|&lane| frustum.may_see(&node.bounds(lane))) {
                match node.children[lane].branch() {
                    Branch::Node(child) => match (texel_metres > SHELL_TEXEL_METRES)
                        .then(|| within.shell(child, texel_metres))
                        .flatten()
                    {
                        Some(shell) => self
                            .casters
                            .extend(shell.filter(|member| placement.casts_shadow(member.cluster_instance()))),
                        None => self.pending_nodes.push(child),
                    },
                    Branch::Leaf(cluster_instance) if placement.casts_shadow(cluster_instance) => {
                        let size = node.bounds(lane).extents().length();
                        self.casters.extend(within.select_level(
                            cluster_instance,
                            placement.cluster(cluster_instance),
                            size,
                            texel_metres,
                        ));
                    }
                    Branch::Leaf(_) => {}
                }
            }
        }
    }
}
