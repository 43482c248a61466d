//! What the solver hands to the renderer.

use std::sync::Arc;

use super::atlas::AtlasLayout;
use super::reflections::Reflections;
use super::sky::Daylight;
use super::succession::same_parts;
use super::tiled::Tiled;
use super::traced_scene::TracedScene;
use crate::math::Aabb;
use crate::scene::Scene;

/// The light on every surface, as far as the solver has got. It never changes: the solver makes a new one.
#[derive(Clone)]
pub struct LightSolution {
    pub(super) traced: Arc<TracedScene>,
    /// What it was solved for.
    pub daylight: Daylight,
    /// The lightmap, as RGB9E5. It has all light but the sun's own rays, which the shadow map gives.
    pub light: Tiled,
    /// Each lightmap texel's metadata: see `metadata.rs`.
    pub metadata: Tiled,
    /// How each texel reads the reflection probes: see `specular.rs`.
    pub specular: Tiled,
    pub reflections: Arc<Reflections>,
    pub(super) first_charts: Arc<[u32]>,
}

impl LightSolution {
    pub fn layout(&self) -> &AtlasLayout {
        &self.traced.atlas
    }

    /// The index of each part's first chart, for as many parts as it has light for. 0 stands for none.
    pub fn first_charts(&self) -> &[u32] {
        &self.first_charts
    }

    /// The same light for a scene whose building may have been remodelled since. Only its unchanged parts have any.
    pub(super) fn carried_to(self: Arc<Self>, scene: &Scene) -> Arc<Self> {
        if Arc::ptr_eq(&self.traced.scene.building, &scene.building)
            && *self.first_charts == self.traced.atlas.first_chart[..]
        {
            return self;
        }
        let chart_of = |old: Option<usize>| {
            old.and_then(|old| self.traced.atlas.first_chart.get(old).copied()).unwrap_or(0)
        };
        let first_charts = same_parts(&self.traced.scene, scene).into_iter().map(chart_of).collect();
        Self { first_charts, ..Self::clone(&self) }.into()
    }

    /// See [`AtlasLayout::indoors`].
    pub fn indoors(&self) -> Aabb {
        self.traced.atlas.indoors(&self.traced.scene)
    }

    /// Gives a copy that can still be drawn, but no longer metered.
    pub(super) fn without_tracer(&self) -> Self {
        let mut traced = TracedScene::clone(&self.traced);
        traced.tracer = Arc::default();
        Self { traced: Arc::new(traced), ..self.clone() }
    }

    /// Whether the two have the same charts, in an atlas of the same size.
    pub fn has_the_layout_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.traced, &other.traced)
    }

    /// Whether every chart of `earlier` is in this one too, with the same index and the same texels. There may be
    /// more, for parts that were added since. The atlas has spare rows for them, so its size seldom changes.
    pub fn extends(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.traced.tracer, &earlier.traced.tracer)
            && self.layout().additions_revision == earlier.layout().additions_revision
            && self.layout().sheets.len() >= earlier.layout().sheets.len()
    }
}
