//! Knows the model's things again, after an export that has reordered, added or removed nodes.

use glam::{DQuat, DVec3};

use crate::layout::{Identity, Place};
use crate::math::{Pose, union};
use crate::model::ObjectId;
use crate::scene::Scene;

/// In metres.
const SAME_PLACE: f64 = 0.003;
/// A thing that is known by its name alone may have grown or shrunk by this factor.
const RESIZED: f64 = 1.6;

/// Of each movable object that the model itself has.
pub struct Identities(Vec<Option<Identity>>);

impl Identities {
    pub fn of(scene: &Scene) -> Self {
        let scene = &Scene::new(scene.building.clone());
        let mut stems: Vec<_> = scene.objects().map(|object| stem(&object.name)).collect();
        stems.sort_unstable();
        let identities = scene.objects().map(|object| {
            let (name, around) =
                (stem(&object.name), union(object.parts.iter().map(|&part| scene.part(part).bounds)));
            let namesakes =
                stems.partition_point(|&other| other <= name) - stems.partition_point(|&other| other < name);
            // The importer calls a node with no name by its number, which any export may change.
            let is_nameless = name.strip_prefix("Node ").is_some_and(|number| number.parse::<u32>().is_ok());
            let Place { position, rotation, .. } = place_of(scene, &object.authored_pose);
            object.is_movable().then(|| Identity {
                name: object.name.clone(),
                shares_name: namesakes > 1 || is_nameless,
                centre: rounded(scene.building.to_scene(around.center()), 4),
                size: rounded(around.extents().as_dvec3(), 4),
                position,
                rotation,
            })
        });
        Self(identities.collect())
    }

    pub fn get(&self, object: ObjectId) -> Option<&Identity> {
        self.0.get(object)?.as_ref()
    }

    /// The object that each is now, if any. No two get the same one, and the surest matches go first.
    pub fn find<'a>(&self, wanted: impl Iterator<Item = &'a Identity> + Clone) -> Vec<Option<ObjectId>> {
        let tests: [fn(&Identity, &Identity) -> bool; 3] = [
            |was, is| is_in_place(was, is) && stem(&was.name) == stem(&is.name),
            |was, is| {
                let growth = is.size.length() / was.size.length();
                was.name == is.name
                    && !was.shares_name
                    && !is.shares_name
                    && (1.0 / RESIZED..RESIZED).contains(&growth)
            },
            is_in_place,
        ];
        let (mut found, mut is_taken) = (vec![None; wanted.clone().count()], vec![false; self.0.len()]);
        for test in tests {
            for (found, was) in found.iter_mut().zip(wanted.clone()).filter(|(found, _)| found.is_none()) {
                let alike = (0..self.0.len())
                    .filter(|&i| !is_taken[i] && self.get(i).is_some_and(|is| test(was, is)));
                *found = alike.min_by_key(|&i| self.get(i).is_some_and(|is| is.name != was.name));
                found.inspect(|&object| is_taken[object] = true);
            }
        }
        found
    }

    /// Where an object's node goes, for a place that was noted when it had this identity.
    pub fn pose(&self, scene: &Scene, object: ObjectId, was: &Identity, to: &Place) -> Option<Pose> {
        let is = self.get(object)?;
        if !is_in_place(was, is) {
            return pose_of(scene, to);
        }
        // The export may have given the same shape another origin, as when transforms are applied.
        let turn = to.rotation.normalize() * was.rotation.normalize().inverse();
        pose_of(
            scene,
            &Place {
                position: to.position + turn * (is.position - was.position),
                rotation: turn * is.rotation,
                ..*to
            },
        )
    }
}

fn is_in_place(was: &Identity, is: &Identity) -> bool {
    was.centre.distance(is.centre) < SAME_PLACE && was.size.distance(is.size) < SAME_PLACE
}

/// Without the number that the importer gives to a repeated name.
fn stem(name: &str) -> &str {
    let numbered = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    numbered.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

/// Adding zero turns -0 into 0.
pub fn rounded(point: DVec3, decimals: i32) -> DVec3 {
    (point * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

pub fn place_of(scene: &Scene, pose: &Pose) -> Place {
    let rotation =
        DQuat::from_array(pose.rotation.to_array().map(|part| (f64::from(part) * 1e6).round() / 1e6 + 0.0));
    Place { position: rounded(scene.building.to_scene(pose.translation), 5), rotation, ..Place::default() }
}

/// `None` if it is nowhere near the scene.
pub fn pose_of(scene: &Scene, place: &Place) -> Option<Pose> {
    Some(Pose::from_parts(
        scene.building.to_local(place.position).ok()?,
        place.rotation.normalize().as_quat(),
    ))
}
