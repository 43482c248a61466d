//! What the last change did to the rooms beside it: their area, their daylight, and whether a wheelchair gets in.

use anyhow::Result;
use glam::{Affine3A, Vec3};

use crate::job::{Job, Progress};
use crate::length::UnitSystem;
use crate::model::{ElementId, Room};
use crate::outputs::comparison::rooms::{Figures, Pair, RoomChange, Sky};
use crate::remodel::shape::Zone;
use crate::sim::World;
use crate::ui::Workspace;

const MOST_ROOMS: usize = 3;

#[derive(Default)]
pub struct Readout {
    /// What was last changed, the world before the first of its changes, and where it is.
    change: Option<(ElementId, World, Zone)>,
    /// The change is in the layout, and its building is yet to come.
    is_awaited: bool,
    /// The figures wait for the picture's light, which needs the same cores.
    is_due: bool,
    job: Option<Job<Vec<RoomChange>>>,
    rooms: Vec<RoomChange>,
}

impl Readout {
    /// Several changes in a row to one thing are told as one.
    pub fn expect(&mut self, id: ElementId, before: World, place: Option<Zone>) {
        let earlier = self.change.take().filter(|(own, ..)| *own == id).map(|(_, world, _)| world);
        self.change = place.map(|place| (id, earlier.unwrap_or(before), place));
        self.is_awaited = true;
    }

    pub fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if workspace.has_new_building() {
            let visit = workspace.visit();
            // Any other change, such as an undo, leaves the figures out of date.
            self.change.take_if(|_| !self.is_awaited);
            self.is_awaited = !visit.arrangement().is_made_for(visit.layout());
            (self.rooms, self.job, self.is_due) = (Vec::new(), None, true);
        } else if self.is_due
            && workspace.walkthrough.presentation.lighting().is_none_or(|own| !own.is_behind)
        {
            let (visit, sun) = (workspace.visit(), workspace.walkthrough.sun());
            self.is_due = false;
            self.job = self.change.clone().map(|(_, before, place)| {
                let (after, glazing) = (visit.world().clone(), visit.layout().glazing_transmittance);
                Job::start("Working out what changed", move |progress| {
                    // On the common pool, the next change would have to wait for these figures.
                    let pool = rayon::ThreadPoolBuilder::new().build()?;
                    pool.install(|| compare(&before, &after, &place, (sun, glazing), progress))
                })
            });
        }
        if let Some(rooms) = Job::take_result(&mut self.job) {
            self.rooms = rooms?;
            if workspace.visitor().in_vr()
                && !workspace.interface.is_menu_open()
                && !workspace.interface.is_busy
            {
                let rooms = self.lines(workspace.settings.units).into_iter().map(|own| own.join(". "));
                workspace.reply(Vec::from_iter(rooms).join("\n"));
            }
        }
        Ok(())
    }

    pub fn has_something(&self) -> bool {
        !self.rooms.is_empty()
    }

    /// Each room's name and its three figures.
    pub fn lines(&self, units: UnitSystem) -> Vec<[String; 4]> {
        let lines = |RoomChange { title, before, after, .. }: &RoomChange| {
            let after = after.as_ref()?;
            let line = |what: &str, text: &dyn Fn(&Figures) -> String| match before
                .as_ref()
                .map(text)
                .filter(|own| *own != text(after))
            {
                Some(was) => format!("{what}: {}, from {was}", text(after)),
                None => format!("{what}: {}", text(after)),
            };
            let access = match (before.as_ref().and_then(|own| own.takes_wheelchair), after.takes_wheelchair?)
            {
                (Some(false), true) => "A wheelchair now gets in",
                (Some(true), false) => "A wheelchair no longer gets in",
                (_, true) => "A wheelchair gets in",
                (_, false) => "A wheelchair does not get in",
            };
            Some([
                title.clone(),
                line("Area", &|own| units.area(own.area)),
                line("Daylight factor", &|own| format!("{:.1}%", own.daylight_factor.unwrap_or_default())),
                access.into(),
            ])
        };
        self.rooms.iter().filter_map(lines).collect()
    }
}

fn compare(
    before: &World,
    after: &World,
    place: &Zone,
    sky: Sky,
    progress: &Progress,
) -> Result<Vec<RoomChange>> {
    const INTO_ROOM: f32 = 0.45;
    let ([from, to], mut rooms) = (place.ends(), Vec::<Room>::new());
    for (share, side) in
        [0.5, 0.25, 0.75, 0.1, 0.9].into_iter().flat_map(|share| [(share, 1.0), (share, -1.0)])
    {
        let point = from.lerp(to, share)
            + place.normal() * side * (place.size().z / 2.0 + INTO_ROOM)
            + Vec3::Y * (place.size().y / 2.0).min(0.5);
        let room =
            after.scene.building.room_at(point).filter(|room| rooms.iter().all(|known| known.id != room.id));
        rooms.extend(room.filter(|_| rooms.len() < MOST_ROOMS).cloned());
    }
    let pair = Pair { worlds: [before, after], to_later: Affine3A::IDENTITY };
    let all = pair.rooms();
    let of_room = |room: &Room| all.iter().find(|own| own.id == room.id && own.after.is_some()).cloned();
    let mut changes = Vec::from_iter(rooms.iter().filter_map(of_room));
    pair.try_wheelchair(&mut changes, &Vec::from_iter(rooms.iter().map(Room::bounds)), progress)?;
    pair.study_daylight(&mut changes, sky, progress).map(|()| changes)
}
