//! Where a place's light comes from, so that rays can be aimed at its windows and patches of sun. This is path guiding, with
//! a histogram over the octahedral map of directions.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

const SIDE: usize = 16;
const BINS: usize = SIDE * SIDE;
/// Each bin gives this share of its light to each of its four neighbours, since the place is not a point.
const SPILL: f32 = 0.06;

#[derive(Clone)]
pub struct Histogram {
    bins: Box<[f32; BINS]>,
    pub count: u32,
}

/// A distribution of directions.
pub struct Guide {
    /// The chance of all the bins before each one.
    below: [f32; BINS + 1],
}

impl Default for Histogram {
    fn default() -> Self {
        Self { bins: Box::new([0.0; BINS]), count: 0 }
    }
}

impl Histogram {
    pub fn add(&mut self, direction: Vec3, light: f32) {
        self.bins[bin_of(direction / direction.abs().element_sum())] += light;
        self.count += 1;
    }

    /// The histogram of the wider place round it counts as `prior_count` more rays. A place with no light has no guide.
    pub fn guide(&self, wider: Option<&Self>, prior_count: f32) -> Option<Box<Guide>> {
        let prior = wider.map(|own| (&own.bins, prior_count / own.count as f32));
        let light = |bin: usize| self.bins[bin] + prior.map_or(0.0, |(bins, scale)| bins[bin] * scale);
        let mut below = [0.0; BINS + 1];
        for bin in 0..BINS {
            let (x, y) = (bin % SIDE, bin / SIDE);
            // The map folds over at its edges.
            let neighbours = [
                if x > 0 { bin - 1 } else { (SIDE - 1 - y) * SIDE },
                if x < SIDE - 1 { bin + 1 } else { (SIDE - y) * SIDE - 1 },
                if y > 0 { bin - SIDE } else { SIDE - 1 - x },
                if y < SIDE - 1 { bin + SIDE } else { BINS - 1 - x },
            ];
            below[bin + 1] = below[bin]
                + (1.0 - 4.0 * SPILL) * light(bin)
                + SPILL * neighbours.map(light).iter().sum::<f32>();
        }
        let total = below[BINS];
        (total > 0.0 && total.is_finite()).then(|| Box::new(Guide { below: below.map(|own| own / total) }))
    }
}

impl Guide {
    pub fn sample(&self, random: Vec2) -> Vec3 {
        let bin = (self.below.partition_point(|&own| own <= random.x) - 1).min(BINS - 1);
        let within =
            ((random.x - self.below[bin]) / (self.below[bin + 1] - self.below[bin])).clamp(0.001, 0.999);
        let flat =
            vec2((bin % SIDE) as f32 + within, (bin / SIDE) as f32 + random.y) * (2.0 / SIDE as f32) - 1.0;
        let height = 1.0 - flat.abs().element_sum();
        let level = if height < 0.0 { folded(flat) } else { flat };
        Vec3::new(level.x, height, level.y).normalize_or(Vec3::Y)
    }

    /// The density of a direction, for each steradian.
    pub fn density(&self, direction: Vec3) -> f32 {
        let shrink = direction.abs().element_sum().recip();
        let bin = bin_of(direction * shrink);
        (self.below[bin + 1] - self.below[bin]) * (BINS as f32 / 4.0) * shrink.powi(3)
    }
}

fn folded(flat: Vec2) -> Vec2 {
    (1.0 - vec2(flat.y, flat.x).abs()).copysign(flat)
}

fn bin_of(on_octahedron: Vec3) -> usize {
    let flat = if on_octahedron.y < 0.0 { folded(on_octahedron.xz()) } else { on_octahedron.xz() };
    let at = ((flat + 1.0) * (SIDE as f32 / 2.0)).as_uvec2().min(glam::UVec2::splat(SIDE as u32 - 1));
    at.y as usize * SIDE + at.x as usize
}
