//! The reference space that everything is tracked in, whose origin is on the floor.

use anyhow::{Result, ensure};
use openxr::{self as xr, ReferenceSpaceType as Kind};

use super::{Session, locate};
use crate::render_scene::View;
use crate::sim::Body;

/// The runtime's reference spaces, best first. One may be offered and yet not be locatable, as `STAGE` is on a headset
/// whose boundary has not been set up.
pub struct FloorSpaces {
    all: Vec<xr::Space>,
    /// The one that the head was last found in.
    chosen: Option<usize>,
    /// Another has been chosen, so everything has jumped.
    pub has_changed: bool,
}

impl FloorSpaces {
    pub fn new(session: &Session) -> Result<Self> {
        let offered = session.enumerate_reference_spaces()?;
        // `LOCAL` knows no floor, so one is put under a standing person.
        let floors =
            [(Kind::STAGE, 0.0), (Kind::LOCAL_FLOOR, 0.0), (Kind::LOCAL, -Body::STANDING.eye_height)];
        let spaces = floors.into_iter().filter(|(kind, _)| offered.contains(kind)).filter_map(|(kind, y)| {
            let on_floor = xr::Posef { position: xr::Vector3f { x: 0.0, y, z: 0.0 }, ..xr::Posef::IDENTITY };
            session.create_reference_space(kind, on_floor).ok()
        });
        let all: Vec<_> = spaces.collect();
        ensure!(!all.is_empty(), "the OpenXR runtime has no space to stand in");
        Ok(Self { all, chosen: None, has_changed: false })
    }

    pub fn current(&self) -> &xr::Space {
        &self.all[self.chosen.unwrap_or(0)]
    }

    /// The eyes, in the best space that has them, which becomes the current one.
    pub fn find_eyes(&mut self, session: &Session, time: xr::Time) -> Result<Option<[(View, xr::View); 2]>> {
        for (index, space) in self.all.iter().enumerate() {
            if let Some(eyes) = locate::eyes(session, space, time)? {
                self.has_changed |= self.chosen.replace(index).is_some_and(|last| last != index);
                return Ok(Some(eyes));
            }
        }
        Ok(None)
    }
}
