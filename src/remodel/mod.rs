//! Changes the building itself: it removes, pushes and builds walls, openings, floors, stairs and roofs, and has the
//! rooms follow. `docs/building.md` gives the rules.
//!
//! The model as authored never changes. A remodelled one is made from it and a layout's [`BuildingWork`], and shares
//! every mesh that the work does not touch. It works on triangles, so it knows no file format.

mod assembly;
mod attachments;
pub mod describing;
pub mod edits;
mod enclosures;
mod joinery;
mod levels;
mod openings;
mod placing;
mod pushing;
mod removing;
mod roofs;
mod rooms;
mod sequence;
pub mod shape;
mod stairs;
mod stock;
mod survey;
mod walls;
mod workshop;

use std::sync::{Arc, OnceLock};

pub use self::placing::Placing;
pub use self::pushing::run_of;
pub use self::rooms::outline_of as outline_of_room;
pub use self::sequence::{BuildingWork, Failure};
pub use self::stairs::outline_of_stair;
pub use self::survey::{Filling, Opening, Survey, Wall};
use crate::layout::Shift;
use crate::model::Model;

/// A model as authored, ready to be changed in any number of ways.
pub struct Remodeller {
    pub placing: Placing,
    survey: OnceLock<Arc<Survey>>,
}

/// What some work makes of a model, apart from its triangles.
#[derive(Clone)]
pub struct Outcome {
    pub survey: Arc<Survey>,
    /// The work that cannot be done. The rest is.
    pub failures: Vec<Failure>,
}

impl Remodeller {
    pub fn new(authored: Arc<Model>, shift: Shift) -> Self {
        Self { placing: Placing { model: authored, shift }, survey: OnceLock::new() }
    }

    pub fn authored(&self) -> &Arc<Model> {
        &self.placing.model
    }

    /// The walls as authored. The first call does the work.
    pub fn survey(&self) -> &Arc<Survey> {
        self.survey.get_or_init(|| Survey::of(self.authored()).into())
    }

    pub fn is_surveyed(&self) -> bool {
        self.survey.get().is_some()
    }

    pub fn outcome_of(&self, work: &BuildingWork) -> Outcome {
        let (shop, failures) = sequence::carry_out(work, &self.placing, self.survey());
        Outcome { survey: shop.survey.into(), failures }
    }

    /// Each mesh that comes out as it is in `earlier` is shared with that, and so keeps its light.
    pub fn remodel(&self, work: &BuildingWork, earlier: Option<&Model>) -> (Model, Outcome) {
        let (mut shop, failures) = sequence::carry_out(work, &self.placing, self.survey());
        let survey = std::mem::take(&mut shop.survey).into();
        (assembly::finish(shop, earlier), Outcome { survey, failures })
    }
}
