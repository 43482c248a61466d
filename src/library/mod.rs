//! The furniture that is built in. A piece is a function, so it can be made at any size and in any style, and costs no
//! bytes until it is asked for.

pub mod designs;
pub mod kit;
mod models;
mod pieces;
mod styles;

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};

use glam::Vec3;
use rustc_hash::FxHashMap;

use self::kit::mesh::Shape;
pub use self::models::model_of;
use crate::layout::Style;
use crate::math::bounds_of;
use crate::model::{Model, ObjectKind};
use crate::sim::Mount;

/// One piece. Its model stands on the origin, with its front to +Z.
pub struct Piece {
    pub category: &'static str,
    /// Layouts know a piece by its name, so that never changes.
    pub name: &'static str,
    pub mount: Mount,
    design: Design,
    size: OnceLock<Vec3>,
}

enum Design {
    /// The piece is stretched to any other size.
    Fixed(fn() -> kit::model::Model),
    /// The piece is built at any size, so that its doors and legs keep theirs. It comes in this one.
    Fitted([f32; 3], fn(Vec3) -> kit::model::Model),
}

pub static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(pieces::all);

/// A piece's name, its style, and the bits of its size.
type Variant = (&'static str, Option<Style>, Option<[u32; 3]>);

/// Each model is shared for as long as anything holds it.
static MODELS: LazyLock<Mutex<FxHashMap<Variant, Weak<Model>>>> = LazyLock::new(Mutex::default);

pub fn piece(name: &str) -> Option<&'static Piece> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Piece>> =
        LazyLock::new(|| PIECES.iter().map(|own| (own.name, own)).collect());
    BY_NAME.get(name).copied()
}

impl Piece {
    /// The width, height and depth that it comes in.
    pub fn size(&self) -> Vec3 {
        *self.size.get_or_init(|| size_of(&self.designed(None)))
    }

    /// Whether the piece is built at any size, and not stretched to it.
    pub fn is_fitted(&self) -> bool {
        matches!(self.design, Design::Fitted(..))
    }

    pub fn model(&self, style: Option<Style>, size: Option<Vec3>) -> Arc<Model> {
        let (variant, lock) =
            ((self.name, style, size.map(|size| size.to_array().map(f32::to_bits))), || {
                MODELS.lock().unwrap_or_else(PoisonError::into_inner)
            });
        if let Some(known) = lock().get(&variant).and_then(Weak::upgrade) {
            return known;
        }
        // The lock is not held meanwhile, since rayon may run another caller on this thread.
        let mut design = style.into_iter().fold(self.designed(size), styles::restyled);
        if let Some(scale) = size.map(|size| size / size_of(&design)) {
            design = design.scaled(scale.x, scale.y, scale.z);
        }
        let mut model = model_of(&design, self.name);
        model.objects[0].kind = ObjectKind::Movable { floats: self.mount.hangs() };
        let (mut models, model) = (lock(), Arc::new(model));
        models.retain(|_, model| model.strong_count() > 0);
        models.entry(variant).or_insert_with(|| Arc::downgrade(&model)).upgrade().unwrap_or(model)
    }

    fn designed(&self, size: Option<Vec3>) -> kit::model::Model {
        // A design is built only for sizes that make sense of it, and is stretched beyond them.
        const RANGE: [f32; 2] = [0.4, 8.0];
        match self.design {
            Design::Fixed(build) => build(),
            Design::Fitted(usual, build) => {
                let usual = Vec3::from(usual);
                build(size.unwrap_or(usual).clamp(usual * RANGE[0], usual * RANGE[1]))
            }
        }
    }
}

fn size_of(design: &kit::model::Model) -> Vec3 {
    let vertices = design.parts.iter().flat_map(|(_, mesh)| mesh.triangles.iter().flatten());
    bounds_of(vertices.map(|vertex| vertex.position)).extents()
}
