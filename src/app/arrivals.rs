//! Takes a scene that has finished loading into the visit.

use anyhow::Result;

use super::graphics::Graphics;
use super::scenes::Arrival;
use super::visit::Visit;
use crate::light::{Daylight, Lighting};
use crate::log;
use crate::model::Standpoint;

const MOST_REMARKS: usize = 4;

impl Visit {
    /// Fails only for the first scene, when there is none to stay in.
    pub(super) fn welcome_new_scene(&mut self) -> Result<()> {
        self.scenes.keep_up(&self.review, &self.sim.world.scene);
        let is_first = self.scenes.current.is_none();
        // In a window, nobody minds a long frame before there is anything to see.
        let is_ready =
            |graphics: &Graphics| graphics.painter.is_ready || (is_first && graphics.headset.is_none());
        match self
            .scenes
            .arrival(self.graphics.as_ref().is_none_or(is_ready))
            .map(|arrival| self.enter(arrival?))
        {
            Some(Err(error)) if is_first => return Err(error),
            Some(Err(error)) => self.tell(format!("{error:#}")),
            Some(Ok(remarks)) if !remarks.is_empty() => {
                remarks.iter().for_each(log::say);
                self.showing.notify(&remarks[..remarks.len().min(MOST_REMARKS)]);
            }
            Some(Ok(_)) | None => {}
        }
        Ok(())
    }

    /// Returns what to tell the user, the most pressing first.
    fn enter(&mut self, arrival: Arrival) -> Result<Vec<String>> {
        let title = self.scenes.titles[self.scenes.current.unwrap_or(0)].clone();
        self.desktop.window.set_title(&format!("{title} - roomwalk"));
        let remarks = match arrival {
            Arrival::Extended(scene, stock) => {
                let remarks = self.review.take_additions(&mut self.sim, scene.clone(), stock);

                return Ok(remarks);
            }
            Arrival::Opened(world, mut review, keeper) => {
                let (scene, (at, facing)) = (world.scene.clone(), std::mem::take(&mut self.start));
                let start = Standpoint {
                    feet: at.map_or(Ok(scene.building.start.feet), |at| scene.building.to_local(at))?,
                    yaw: facing
                        .or(at.map(|_| 0.0))
                        .map_or(scene.building.start.yaw, |degrees| (degrees % 360.0).to_radians() as f32),
                };
                self.sim.change_scene(world, start)?;
                self.showing.set_menu(false);
                self.survey.start = start.feet;
                let news = keeper.iter().flat_map(|keeper| keeper.news());
                let remarks = news.chain(review.remarks()).chain(scene.building.messages()).collect();
                (self.review, self.keeper) = (*review, keeper);
                remarks
            }
            Arrival::Reread { mut world, stock, has_changed } => {
                let (old, new) = (self.sim.world.scene.building.clone(), world.scene.building.clone());
                self.review.enter(&mut world, stock);
                self.sim.reload(world)?;
                let start =
                    new.to_local(old.to_scene(self.survey.start)).ok().filter(|_| old.units == new.units);
                self.survey.start = start.unwrap_or(new.start.feet);
                let changed = has_changed.then(|| format!("{title} has changed, and is reloaded"));
                changed
                    .into_iter()
                    .chain(self.review.remarks())
                    .chain(new.messages().filter(|_| has_changed))
                    .collect()
            }
        };
        self.lighting =
            Lighting::start(&self.sim.world.scene, Daylight::at(&self.moment), self.sim.eye.translation);
        self.trace.iter_mut().for_each(|trace| trace.begin_scene());
        self.survey.forget();
        if self.sim.world.game.is_some() {
            self.desktop.free_mouse();
        }
        Ok(remarks)
    }
}
