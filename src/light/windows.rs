//! Windows as rectangular area lights, for gloss. A window is by far the brightest thing that a room reflects, and a
//! probe would show it in the wrong place. Every length is in metres. `shaders/reflection.wgsl` reads a [`Window`].

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use half::f16;

use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::{LitScene, RayPurpose};
use super::tracer::{LightRay, flags};
use crate::math::on_ground;
use crate::model::AlphaMode;
use crate::shader_constants::WINDOWS_PER_PROBE;

/// A pane is upright if its normal's y is less than this. Smaller triangles are the edges of panes, or glassware.
const MAX_LEAN: f32 = 0.1;
const MIN_TRIANGLE_AREA: f32 = 0.01;
/// Panes are one window if they are parallel within this cosine, so near to one plane, and parted by no more than a mullion.
const PARALLEL: f32 = 0.995;
const MAX_DEPTH: f32 = 0.12;
const MAX_MULLION: f32 = 0.2;
/// Only so many triangles are joined into windows, those nearest to the focus.
const MAX_TRIANGLES: usize = 6000;
/// A ray to a window stops this far short of the glass, and one out of it starts there.
const STANDOFF: f32 = 0.03;
/// A window is tested at so many points for whether it is in sight, and its radiance is measured with so many rays.
const SIGHT_RAYS: usize = 8;
const RADIANCE_RAYS: usize = 96;
/// A window that fills less of a view than this many steradians is left to the probe.
const MIN_SOLID_ANGLE: f32 = 0.004;
/// The ranges of slope in which a window shows the ground, and the sky.
const SLOPES: [[f32; 2]; 2] = [[-0.45, 0.0], [0.15, 0.9]];
const PAST_PANES: u8 = flags::DOORWAY | flags::GLASS;

/// An upright rectangle of glass, and what is seen through it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Window {
    middle: Vec3,
    /// Half of its height, or 0 if there is no window.
    half_height: f32,
    /// The x and z of the way from its middle to its right edge, as it is seen from the room. These and
    /// the next are the bits of halves.
    to_edge: [u16; 2],
    /// The red, green and blue of the radiance that is seen looking down through it, and looking up.
    radiance: [[u16; 2]; 3],
}

/// A window while panes are being joined to it. Its corners are along the wall and up.
#[derive(Clone, Copy)]
struct Panes {
    along: Vec2,
    offset: f32,
    corners: [Vec2; 2],
}

impl Panes {
    fn of(corners @ [a, b, c]: [Vec3; 3]) -> Option<Self> {
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        (twice_area > 2.0 * MIN_TRIANGLE_AREA && normal.y.abs() < MAX_LEAN).then_some(())?;
        let along = normal.xz().perp().normalize();
        let [p, q, r] = corners.map(|corner| vec2(corner.xz().dot(along), corner.y));
        Some(Self { along, offset: a.xz().dot(along.perp()), corners: [p.min(q).min(r), p.max(q).max(r)] })
    }

    fn point(&self, corner: Vec2) -> Vec3 {
        on_ground(self.along * corner.x + self.along.perp() * self.offset).with_y(corner.y)
    }

    fn joined(&self, other: &Self) -> Option<Self> {
        (self.along.dot(other.along).abs() > PARALLEL).then_some(())?;
        let ends = other.corners.map(|own| other.point(own));
        let [a, b] = ends.map(|own| vec2(own.xz().dot(self.along), own.y));
        let [low, high] = self.corners;
        let is_in_plane =
            ends.iter().all(|own| (own.xz().dot(self.along.perp()) - self.offset).abs() < MAX_DEPTH);
        let gap = (a.min(b) - high).max(low - a.max(b)).max_element();
        (is_in_plane && gap < MAX_MULLION)
            .then(|| Self { corners: [low.min(a).min(b), high.max(a).max(b)], ..*self })
    }
}

/// The building's windows, each facing away from where it shows the sky. One with the sky on both sides faces both ways.
pub fn find(lit: &LitScene) -> Vec<Window> {
    let (scene, focus) = (&lit.traced.scene, lit.traced.focus);
    let glass = scene.building.parts.iter().enumerate().filter(|&(id, part)| {
        let is_furniture = part.owner.is_some_and(|owner| scene.object(owner).is_movable());
        scene.building.materials[part.material].alpha == AlphaMode::Blend
            && !is_furniture
            && lit.traced.atlas.is_lit(id)
    });
    let mut triangles = Vec::from_iter(glass.flat_map(|(_, part)| {
        let mesh = &scene.building.meshes[part.mesh];
        (0..mesh.triangles.len()).filter_map(|index| Panes::of(mesh.corners_at(index, &part.transform)))
    }));
    triangles.sort_by_key(|own| own.point(own.corners[0]).distance(focus).to_bits());
    let mut joined = Vec::<Panes>::new();
    for mut panes in triangles.into_iter().take(MAX_TRIANGLES) {
        while let Some((index, both)) =
            joined.iter().enumerate().find_map(|(index, own)| Some((index, own.joined(&panes)?)))
        {
            joined.swap_remove(index);
            panes = both;
        }
        joined.push(panes);
    }
    let sides = joined.into_iter().flat_map(|panes| {
        let [low, high] = panes.corners;
        [0.5, -0.5].map(|half| Window {
            middle: panes.point(low.midpoint(high)),
            half_height: (high.y - low.y) / 2.0,
            to_edge: (panes.along * (high.x - low.x) * half).to_array().map(to_half),
            ..Window::default()
        })
    });
    let sees_sky = |own: &Window| {
        own.rays_out(SLOPES[1], 2 * SIGHT_RAYS)
            .any(|ray| lit.is_clear(&LightRay { ignores: PAST_PANES | flags::CUT_OUT, ..ray }))
    };
    sides.filter(sees_sky).map(|own| own.under_blind(lit)).collect()
}

/// The windows that fill most of the view from some places in one room.
pub fn largest_from(lit: &LitScene, windows: &[Window], places: &[Vec3]) -> [Window; WINDOWS_PER_PROBE] {
    let seen = |window: &Window| {
        let in_sight = |&at: &Vec3| {
            window.solid_angle(at) * window.share_seen(lit, at, window.middle - at, flags::OBJECT, 0.5)
        };
        places.iter().map(in_sight).sum::<f32>()
    };
    let mut ranked =
        Vec::from_iter(windows.iter().map(|own| (seen(own), *own)).filter(|own| own.0 > MIN_SOLID_ANGLE));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    std::array::from_fn(|slot| ranked.get(slot).map_or(Window::default(), |own| own.1))
}

impl Window {
    fn to_edge(self) -> Vec3 {
        on_ground(self.to_edge.map(|own| f16::from_bits(own).to_f32()).into())
    }

    fn inwards(&self) -> Vec3 {
        self.to_edge().cross(Vec3::Y).normalize_or_zero()
    }

    /// One of `count` points that are spread over the room's side of the glass. `shift` moves them all, and is from 0 to 1.
    fn point(&self, index: usize, count: usize, shift: f32) -> Vec3 {
        const GOLDEN: f32 = 0.618_034;
        let share =
            vec2((index as f32 * GOLDEN + 7.0 * shift).fract(), (index as f32 + shift) / count as f32) * 2.0
                - 1.0;
        self.middle
            + self.to_edge() * share.x
            + Vec3::Y * self.half_height * share.y
            + self.inwards() * STANDOFF
    }

    /// Gives the part of the window that is not behind a blind or a lintel.
    fn under_blind(self, lit: &LitScene) -> Self {
        const ROWS: u8 = 12;
        const BLIND_WITHIN: f32 = 0.3;
        let step = Vec3::Y * 2.0 * self.half_height / f32::from(ROWS);
        let is_hidden = |&row: &u8| {
            let middle = self.middle + Vec3::Y * self.half_height - step * (f32::from(row) + 0.5)
                + self.inwards() * STANDOFF;
            [-0.6, 0.1, 0.6].into_iter().all(|share| {
                !lit.is_clear(
                    &LightRay::new(middle + self.to_edge() * share, self.inwards(), PAST_PANES)
                        .up_to(BLIND_WITHIN),
                )
            })
        };
        let half_hidden = step * (0..ROWS - 1).take_while(is_hidden).count() as f32 / 2.0;
        Self { middle: self.middle - half_hidden, half_height: self.half_height - half_hidden.y, ..self }
    }

    /// An estimate in steradians, which is 0 from behind.
    fn solid_angle(&self, from: Vec3) -> f32 {
        let (area, (way, distance)) =
            (4.0 * self.to_edge().length() * self.half_height, (from - self.middle).normalize_and_length());
        area * way.dot(self.inwards()).max(0.0) / (distance * distance + area)
    }

    /// The share of the window that nothing hides from a surface, of what is in front of the surface.
    pub fn share_seen(&self, lit: &LitScene, from: Vec3, normal: Vec3, ignores: u8, shift: f32) -> f32 {
        let depth = (from - self.middle).dot(self.inwards());
        let is_in_frame = from.distance(self.middle) < self.to_edge().length() + self.half_height;
        if depth <= 0.0 || (!is_in_frame && self.solid_angle(from) < MIN_SOLID_ANGLE / 8.0) {
            return 0.0;
        }
        // The side of a mullion is nearer to the glass than the points are.
        let nearer = self.inwards() * (STANDOFF - 0.3 * depth).max(0.0);
        let rays = (0..SIGHT_RAYS).map(|index| {
            LightRay::between(from, self.point(index, SIGHT_RAYS, shift) - nearer, PAST_PANES | ignores)
        });
        let (mut seen, mut all) = (0.0, 1e-9);
        for (seed, ray) in (0..).zip(rays).filter(|(_, ray)| ray.direction.dot(normal) > 0.0) {
            // The near end of a window fills more of the view.
            let weight = -ray.direction.dot(self.inwards()).min(0.0) / (ray.max_distance.powi(2) + 0.1);
            seen += weight * f32::from(lit.is_clear(&ray.with_seed(seed ^ shift.to_bits())));
            all += weight;
        }
        seen / all
    }

    /// How far a ray from the room goes before it leaves through the window, or through a margin round it.
    pub fn distance_along(&self, ray: &LightRay, margin: f32) -> Option<f32> {
        let distance = (self.middle - ray.origin).dot(self.inwards()) / ray.direction.dot(self.inwards());
        let (off, (along, half_width)) =
            (ray.origin + ray.direction * distance - self.middle, self.to_edge().normalize_and_length());
        (distance > 0.0
            && off.dot(along).abs() < half_width + margin
            && off.y.abs() < self.half_height + margin)
            .then_some(distance)
    }

    fn rays_out(&self, [least, most]: [f32; 2], count: usize) -> impl Iterator<Item = LightRay> {
        let spread = FibonacciHemisphere::new(Vec3::Z, count, 0.5, 0.0).enumerate();
        spread.map(move |(index, own)| {
            let level = (self.to_edge().normalize_or_zero() * own.x - self.inwards()).normalize_or(Vec3::X);
            let direction = level.with_y(least + (most - least) * (own.y + 1.0) / 2.0).normalize();
            LightRay::new(self.point(index * 37 % count, count, 0.5), direction, flags::DOORWAY)
                .with_seed(index as u32)
        })
    }

    /// Measures what is seen through it, by the lightmap as it is now.
    pub fn capture(&mut self, lit: &LitScene) {
        let [down, up] = SLOPES.map(|slopes| {
            let rays = self.rays_out(slopes, RADIANCE_RAYS).filter(|_| self.half_height > 0.0);
            rays.map(|ray| lit.radiance(&lit.cast(&ray, RayPurpose::View))).sum::<Vec3>()
                / RADIANCE_RAYS as f32
        });
        self.radiance = [0, 1, 2].map(|channel| [down, up].map(|own| to_half(own[channel])));
    }
}

fn to_half(value: f32) -> u16 {
    f16::from_f32(value).min(f16::MAX).to_bits()
}
