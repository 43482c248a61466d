//! One moment of a walkthrough, for drawing it and its interface. Nothing can be changed through a snapshot.

use crate::appearance::Appearance;
use crate::arrange::{Arrangement, LayoutFrame};
use crate::catalogue::Source;
use crate::document::Document;
use crate::job::JobStatus;
use crate::layout::Layout;
use crate::light::{Lighting, TimeAndPlace};
use crate::sim::{Game, Mode, ParticipantId, RemoteVisitor, Visitor, World};

pub struct Snapshot<'a> {
    /// The simulated time, in seconds.
    pub time: f64,
    pub world: &'a World,
    /// The local person.
    pub visitor: &'a Visitor,
    /// The other people in a meeting, and whose view is followed.
    pub others: &'a [RemoteVisitor],
    pub followed: Option<ParticipantId>,
    pub mode: Mode,
    pub game: Option<&'a Game>,
    pub document: &'a Document,
    pub layout: &'a Layout,
    pub arrangement: &'a Arrangement,
    /// Converts between the layout's coordinates and the world's.
    pub frame: &'a LayoutFrame,
    /// The scenes on offer, and the one that is open. None is open until the first has loaded.
    pub scenes: &'a [Source],
    pub source: Option<&'a Source>,
    pub loading: Option<&'a JobStatus>,
    pub sun: TimeAndPlace,
    pub appearance: Appearance,
    pub lighting: Option<&'a Lighting>,
}

impl Snapshot<'_> {
    /// How far the whole scene's light has got, from 0 to 1, while it is being solved.
    pub fn light_progress(&self) -> Option<f32> {
        self.lighting?.progress
    }
}
