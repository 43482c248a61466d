//! What stands round a building whose file gives it no surroundings: trees, a street and hills. It is only drawn. It
//! stops nobody, is not traced, and is in no figure or export. Every length is in metres.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};

use crate::layout::Setting;
use crate::library::designs::palette::{BRICK, FOREST, GRASS, INK, LARCH, RUST, emulsion};
use crate::library::designs::trees::{GREENS, distant_tree};
use crate::library::designs::{neighbour, road};
use crate::library::kit::prelude::{Model as Design, Random, Shape, sheet};
use crate::library::{self, model_of};
use crate::math::{BoundingVolume, Pose, on_ground, smoothstep};
use crate::model::procedural::noise;
use crate::model::{Model, Plot};
use crate::remodel::shape::Zone;
use crate::render_scene::PosedModel;
use crate::sim::World;

/// The hedges stand this far from the building, and trees further, so that none shades a window by day.
const GARDEN_DEPTH: f32 = 9.0;
/// The scenery stays as it is while building work moves the building's sides by less.
const SLACK: f32 = 2.0;
/// A tree's trunk goes this far into the ground.
const ROOTS: f32 = 0.3;

#[derive(Default)]
pub struct Scenery {
    /// What the scenery was made for. The zone is round the building and its site, and its front is the entrance's side.
    made_for: Option<(Setting, Zone)>,
    things: Vec<Thing>,
}

struct Thing {
    model: Arc<Model>,
    pose: Pose,
    scale: f32,
    casts_shadows: bool,
}

/// Places things by the axes of a building, from its middle.
struct Landscaper {
    site: Zone,
    level: f32,
    random: Random,
    things: Vec<Thing>,
}

impl Scenery {
    /// Gives this scenery if it still fits, and otherwise makes one.
    pub fn for_building(self: Arc<Self>, world: &World, setting: Setting) -> Arc<Self> {
        let Some(plot) = world.scene.building.plot else { return Arc::default() };
        let site = site_of(world, &plot);
        let holds_it = |old: Zone| {
            site.corners().iter().all(|&own| old.grown(Vec3::new(SLACK, 1e3, SLACK)).contains(own))
        };
        if self.made_for.is_some_and(|(old_setting, old)| old_setting == setting && holds_it(old)) {
            return self;
        }
        let mut landscaper =
            Landscaper { site, level: plot.ground.maxs.y, random: Random::new(1), things: Vec::new() };
        landscaper.garden(setting == Setting::Street);
        if setting == Setting::Street {
            landscaper.street();
        }
        landscaper.country(&plot, setting == Setting::Street);
        landscaper.things.iter().for_each(|thing| _ = thing.model.prepared());
        Arc::new(Self { made_for: Some((setting, site)), things: landscaper.things })
    }

    pub fn posed(&self) -> impl Iterator<Item = PosedModel> {
        self.things.iter().map(|&Thing { ref model, pose, scale, casts_shadows }| PosedModel {
            first_scene_part: None,
            casts_shadows,
            scale,
            ..PosedModel::new(model, Vec3::ZERO, |_| Some(pose))
        })
    }
}

fn site_of(world: &World, plot: &Plot) -> Zone {
    let building = &world.scene.building;
    let (bounds, middle) = (building.building_bounds.merged(&plot.site), building.rooms_bounds.center());
    let is_entrance = |leaf: &crate::model::DoorLeaf| {
        (leaf.hinge.y - plot.ground.maxs.y).abs() < 1.5
            && leaf.approaches().iter().any(|&own| building.room_at(own).is_none())
    };
    let outwards = building
        .door_leaves()
        .find(is_entrance)
        .map_or(Vec3::Z, |leaf| leaf.normal() * leaf.normal().dot(leaf.sill() - middle).signum());
    let yaw = world.wall_yaw(&building.rooms_bounds);
    let zones = (0..4u8).map(|quarter| {
        Zone::around(Vec3::X.rotate_y(yaw + FRAC_PI_2 * f32::from(quarter)), bounds.vertices())
    });
    zones
        .max_by(|a, b| a.normal().dot(outwards).total_cmp(&b.normal().dot(outwards)))
        .expect("there are four")
}

fn piece(name: &str, length: Option<f32>) -> Arc<Model> {
    let piece = library::piece(name).expect("the scenery uses only pieces that the library has");
    piece.model(None, length.map(|length| piece.size().with_x(length)))
}

impl Landscaper {
    fn half(&self) -> Vec2 {
        Vec2::new(self.site.size().x, self.site.size().z) / 2.0
    }

    fn put(&mut self, model: &Arc<Model>, at: Vec3, turn: f32, scale: f32) {
        let place = self.site.centre().with_y(self.level) + self.site.world(at);
        let yaw = (-self.site.along.z).atan2(self.site.along.x) + turn;
        let casts_shadows = at.x.abs().max(at.z.abs()) < self.half().max_element() + 4.0 * GARDEN_DEPTH;
        self.things.push(Thing {
            model: model.clone(),
            pose: Pose::new(place, Vec3::Y * yaw),
            scale,
            casts_shadows,
        });
    }

    fn plant(&mut self, models: &[Arc<Model>], at: Vec3) {
        let model = &models[self.random.between(0.0, models.len() as f32) as usize % models.len()];
        let (turn, scale) = (self.random.between(0.0, TAU), self.random.between(0.85, 1.3));
        self.put(model, at, turn, scale);
    }

    /// Each side has a hedge, with shrubs inside it and trees outside. A street takes the front's place.
    fn garden(&mut self, has_street: bool) {
        const MOST_BAYS: f32 = 12.0;
        let trees = ["Large tree", "Small tree", "Large tree", "Conifer", "Cherry tree", "Small tree"]
            .map(|name| piece(name, None));
        let shrubs = ["Shrub", "Shrub", "Flowers"].map(|name| piece(name, None));
        for side in usize::from(has_street)..4 {
            let (turn, half) = (FRAC_PI_2 * side as f32, self.half() + GARDEN_DEPTH);
            let [length, out] = [2.0 * half[side % 2], half[1 - side % 2]];
            let bays = (length / 6.0).ceil().min(MOST_BAYS);
            let hedge = piece("Hedge", Some(length / bays + 0.3));
            for bay in 0..bays as usize {
                let along = ((bay as f32 + 0.5) / bays - 0.5) * length;
                // The front has a gap to come in by.
                if side > 0 || bay != bays as usize / 2 {
                    self.put(&hedge, vec3(along, -0.1, out).rotate_y(turn), turn, 1.0);
                    for _ in 0..2 {
                        let at = vec3(
                            along + self.random.between(-2.5, 2.5),
                            -0.15,
                            out - self.random.between(1.1, 1.8),
                        );
                        self.plant(&shrubs, at.rotate_y(turn));
                    }
                }
                let at = vec3(
                    along + self.random.between(-2.0, 2.0),
                    -1.3 * ROOTS,
                    out + self.random.between(2.5, 9.0),
                );
                self.plant(&trees, at.rotate_y(turn));
            }
        }
    }

    fn street(&mut self) {
        const PITCH: f32 = 15.0;
        let (half, middle) = (self.half(), self.half().y + GARDEN_DEPTH + 5.5);
        let length = 2.0 * half.x + 150.0;
        self.put(&model_of(&road(length), "Road").into(), vec3(0.0, -0.3, middle), 0.0, 1.0);
        let houses = [(9.0, BRICK, INK), (10.0, emulsion("Render", 0xe4dfd2), FOREST), (8.5, LARCH, RUST)];
        let houses =
            houses.map(|(width, walls, door)| Arc::new(model_of(&neighbour(width, walls, door), "House")));
        let cars = ["Hatchback", "Saloon car", "Estate car"].map(|name| piece(name, None));
        let [tree, post] = ["Small tree", "Lamp post"].map(|name| piece(name, None));
        let count = ((half.x + 45.0) / PITCH).min(8.0) as i32;
        for (index, x) in (-count..=count).map(|step| step as f32 * PITCH).enumerate() {
            self.put(&houses[index % 3], vec3(x, -0.5, middle + 14.0), PI, 1.0);
            if x.abs() > half.x + GARDEN_DEPTH + 12.0 {
                self.put(&houses[(index + 1) % 3], vec3(x, -0.5, middle - 14.0), 0.0, 1.0);
            }
            self.put(&tree, vec3(x + PITCH / 2.0, -ROOTS, middle + 6.5), x, 1.1);
            let (side, turn) = if index % 2 == 0 { (1.0, FRAC_PI_2) } else { (-1.0, -FRAC_PI_2) };
            self.put(&post, vec3(x + 4.0, 0.0, middle - side * 3.3), FRAC_PI_2 - turn, 1.0);
            self.put(&cars[index % 3], vec3(x - 3.0, 0.02, middle + side * 2.1), turn, 1.0);
        }
    }

    /// Hills hide the edge of the ground, and woods stand before them.
    fn country(&mut self, plot: &Plot, has_street: bool) {
        const SIDES: usize = 48;
        const RINGS: [f32; 6] = [4.0, 2.6, 1.9, 1.45, 1.15, 0.98];
        let (half, offset) = (
            plot.ground.half_extents(),
            self.site.local(plot.ground.center() - self.site.centre()).with_y(0.0),
        );
        let on_ring = |share: f32, ring: f32| {
            let way = on_ground(Vec2::from_angle(-TAU * share));
            let hills = 0.14 + 0.09 * noise(Vec2::new(share, ring / 8.0), 12.0, 8.0, 4);
            let height = half.x.min(half.z) * hills * smoothstep((ring - 1.0) / 1.6) - 0.05;
            (way / way.abs().max_element() * half * ring).with_y(height)
        };
        let land = sheet(SIDES, RINGS.len() - 1, |side, ring| {
            self.site.local(on_ring((side % SIDES) as f32 / SIDES as f32, RINGS[ring]))
        });
        let corners = land.triangles.iter().flatten().map(|vertex| vertex.position);
        let bounds = crate::math::bounds_of(corners);
        let hills = model_of(&Design::of(GRASS, land.moved(offset).with_world_uvs()), "Hills").into();
        self.put(&hills, offset + bounds.center().with_y(bounds.mins.y), 0.0, 1.0);
        self.things.last_mut().into_iter().for_each(|hills| hills.casts_shadows = false);

        let trees = [(12.0, 1), (9.0, 3), (10.5, 0)].map(|(height, green)| {
            Arc::new(model_of(&distant_tree(height, GREENS[green], green as u32), "Tree"))
        });
        let clearing = self.half() + GARDEN_DEPTH + 12.0;
        for index in 0..110u8 {
            let (share, ring) = (f32::from(index) / 110.0, self.random.between(0.55, 1.12));
            let at = offset + self.site.local(on_ring(share, ring)).with_y(-0.7);
            let is_in_street =
                has_street && (at.z - clearing.y + 6.5).abs() < 24.0 && at.x.abs() < clearing.x + 55.0;
            if (at.x.abs() > clearing.x || at.z.abs() > clearing.y) && !is_in_street {
                self.plant(&trees, at);
            }
        }
    }
}
