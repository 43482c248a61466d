//! Works out what a file leaves unsaid: its unit and up axis, its backdrop, its doors and furniture, its storeys and
//! elements, and where a visit starts. `docs/programmers/importing.md` gives the rules.
//!
//! Inference knows no file format, and does not guess at what the file or the user has stated.

mod analysis_surfaces;
mod backdrop;
mod black_colours;
mod classes;
mod cut_outs;
mod door_nodes;
mod doors;
mod doorway;
mod element_ids;
mod elements;
mod entrance;
mod evidence;
pub mod first_view;
mod fittings;
mod floor_survey;
mod furniture;
mod furniture_pieces;
mod gloss;
mod hierarchy;
mod islands;
mod mirrors;
mod names;
mod objects;
mod opening_boxes;
mod placed_islands;
mod placement;
mod plan_shapes;
mod rooms;
mod shelter;
mod split;
mod start;
mod stated;
mod storeys;
#[cfg(test)]
mod tests;
mod texture_origins;
mod touching;
mod transparency;
mod units;
mod upright_box;
mod wall_lines;
mod welded_leaves;

use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use rayon::prelude::*;

use self::backdrop::Surroundings;
use self::classes::Class;
use self::evidence::Evidence;
use self::hierarchy::NodeTraits;
use self::placement::SceneGraph;
use self::shelter::Fabric;
pub use self::upright_box::UprightBox;
use crate::math::{Aabb, BoundingVolume, union};
use crate::model::authored::AuthoredModel;
use crate::model::{AlphaMode, Model, Standpoint, Storey, Units};
use crate::spatial_index::SpatialIndex;

/// In metres.
const THICKEST_WALL: f32 = 0.5;

/// What the user or the program knows of a model. It outranks the file.
#[derive(Clone, Copy, Default)]
pub struct Overrides<'a> {
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
    /// Points, in scene coordinates, on things that are to be movable.
    pub movable_points: &'a [DVec3],
    /// The model is in metres, marks all that moves, and needs no mending.
    pub is_fully_marked: bool,
    /// A fully marked model with no start is furniture, and has no storeys.
    pub start: Option<Standpoint>,
    /// No ground is laid round a building that has none.
    pub is_without_ground: bool,
    /// A building with no surroundings gets a wide lawn.
    pub is_landscaped: bool,
    /// What the file marks to be demolished is built with the rest.
    pub shows_demolished: bool,
}

/// Makes a whole model of what a file says. `progress` is told the share that is done, and can end it by failing.
pub fn complete(
    mut authored: AuthoredModel,
    overrides: Overrides,
    progress: &dyn Fn(f32) -> Result<()>,
) -> Result<(Model, SpatialIndex)> {
    let triangles =
        authored.instances.iter().map(|own| authored.meshes[own.mesh].triangles.len() as u64).sum();
    transparency::find_opaque(&mut authored);
    texture_origins::recentre(&mut authored);
    let assumptions = stated::take_apart(&mut authored, overrides.shows_demolished);
    let AuthoredModel { nodes, mut meshes, instances, materials, images, warnings, .. } = authored;
    let overrides = Overrides {
        metres_per_unit: overrides.metres_per_unit.or(authored.metres_per_unit),
        z_up: overrides.z_up.or(authored.z_up),
        ..overrides
    };
    let mesh_offsets = meshes.par_iter_mut().map(placement::recentre).collect();
    meshes.par_iter_mut().for_each(islands::find);
    let mut model = Model {
        triangles,
        meshes: meshes.into_iter().map(Arc::new).collect(),
        node_names: nodes.iter().map(|node| node.name.clone()).collect(),
        is_building: !authored.storeys.is_empty(),
        is_partial: !authored.still_to_come.is_empty(),
        title: authored.title,
        credits: authored.credits,
        site: authored.site,
        to_map: authored.to_map,
        assumptions,
        materials,
        images,
        warnings,
        ..Model::empty()
    };
    let mut named_classes = names::classes_of(&nodes);
    let mut graph = SceneGraph { nodes, instances, mesh_offsets };
    place_parts(&mut model, &mut graph, &named_classes, overrides)?;
    let elevation = |stated: f32| (f64::from(stated) * model.units.metres_per_unit - model.origin.y) as f32;
    model.stated_storeys = authored
        .storeys
        .into_iter()
        .map(|storey| Storey { elevation: elevation(storey.elevation), ..storey })
        .collect();
    model.rooms = stated::rooms::place(&mut model, &graph.nodes, authored.rooms);
    stated::floors::add(&mut model, &mut graph, &mut named_classes);
    progress(0.5)?;

    let mut spatial = SpatialIndex::new(&model);
    let mut traits = hierarchy::traits_of(&model, &graph.nodes, &named_classes, overrides.is_fully_marked);
    if model.is_building && !overrides.is_fully_marked {
        let is_unstated = |node: usize| {
            graph.nodes[node].element.is_none() && traits[node].carrier.is_none() && !traits[node].is_fixed
        };
        analysis_surfaces::leave_out(&mut model, &spatial, is_unstated);
        spatial.sync_with(&model);
        opening_boxes::leave_out(&mut model, &spatial, is_unstated);
        spatial.sync_with(&model);
    }
    let objects = objects::find(&mut model, &spatial, &graph, &traits, overrides);
    spatial.sync_with(&model);
    model.lamps = graph.lamps(&model, &authored.lamps, &objects.object_of_node);
    model.cameras = graph.cameras(&model, authored.cameras);
    progress(0.8)?;

    let is_visited = !overrides.is_fully_marked || overrides.start.is_some();
    if is_visited {
        find_places(&mut model, &spatial, &traits, overrides.start);
    }
    let is_bim = !model.stated_storeys.is_empty();
    let may_lay_ground = is_visited && !overrides.is_without_ground && (is_bim || overrides.is_landscaped);
    let own_ground =
        may_lay_ground.then(|| entrance::ground_level(Fabric { model: &model, spatial: &spatial })).flatten();
    let has_door = model.door_leaves().next().is_some();
    let is_bare = !overrides.is_fully_marked && !model.parts.iter().any(|part| part.is_backdrop);
    let is_lawn = overrides.is_landscaped && is_bare && !model.rooms.is_empty();
    let has_ground = may_lay_ground
        && match own_ground {
            _ if is_bim && is_lawn && stated::plot::turf(&mut model, &spatial, &mut graph) => true,
            None => {
                ((is_bim && has_door) || is_lawn)
                    && stated::ground::add(&mut model, &mut graph, &named_classes, is_lawn)
            }
            Some(level) => is_bim && is_lawn && stated::apron::add(&mut model, &spatial, &mut graph, level),
        };
    if has_ground {
        traits.push(NodeTraits { is_fixed: true, class: Some(Class::Site), ..NodeTraits::default() });
        spatial.sync_with(&model);
    }
    elements::find(&mut model, &graph.nodes, &traits, &objects.sources, is_visited);
    // After the start is chosen, which counts the materials in view, and should not count these twice.
    if model.is_building && !authored.has_true_gloss && !overrides.is_fully_marked {
        gloss::make_walls_matt(&mut model, &spatial);
    }
    if authored.is_ifc {
        stated::dressing::dress(&mut model, &spatial);
        stated::lamps::add(&mut model, &spatial, &graph.nodes);
        spatial = spatial.for_remodelled(&model);
    }
    if model.is_plain_building() {
        transparency::polish_glass(&mut model);
    }
    if !overrides.is_fully_marked {
        mirrors::find(&mut model, &graph.nodes);
    }
    progress(1.0)?;
    Ok((model, spatial))
}

/// Fills in the storeys, the rooms and the start, in so far as they are not stated.
fn find_places(
    model: &mut Model,
    spatial: &SpatialIndex,
    traits: &[NodeTraits],
    stated_start: Option<Standpoint>,
) {
    let indoors =
        if stated_start.is_none() { start::places_indoors(Fabric { model, spatial }) } else { Vec::new() };
    let middle = stated_start.map(|start| start.feet).or(start::middle_of(&indoors));
    let levels = storeys::find(Fabric { model, spatial }, middle.unwrap_or(model.building_bounds.center()));
    let numbered =
        (1..).zip(&levels.elevations).map(|(number, &elevation)| Storey::numbered(number, elevation));
    model.storeys = match model.stated_storeys.is_empty() {
        true => numbered.collect(),
        false => stated::storeys::with_floors(Fabric { model, spatial }, traits, &levels.elevations),
    };
    // The survey covers only so much of a long building, and a stated room beyond that counts too.
    let beyond = model.rooms.iter().map(|room| room.bounds()).filter(|own| !levels.surveyed.contains(own));
    let walled = beyond.filter_map(|own| own.loosened(THICKEST_WALL).intersection(&model.building_bounds));
    model.rooms_bounds = union(walled.chain([levels.rooms_bounds]));
    for (room, height) in stated::rooms::heights_of_footprints(Fabric { model, spatial }) {
        model.rooms[room].height = height;
    }
    for room in 0..model.rooms.len() {
        model.rooms[room].storey = Some(model.storey_at(model.rooms[room].bounds().mins.y));
    }
    let guessed = rooms::find(Fabric { model, spatial }, traits, &levels.floorless);
    model.rooms.extend(guessed);
    model.start = stated_start.unwrap_or_else(|| start::choose(Fabric { model, spatial }, indoors));
    if stated_start.is_none() {
        model.start_pitch = first_view::pitch(model, spatial);
    }
    if model.storeys.is_empty() {
        let Aabb { mins, maxs } = model.rooms_bounds;
        model.storeys.push(Storey::numbered(1, model.start.feet.y.clamp(mins.y, maxs.y)));
    }
}

/// Makes the model's parts, in metres with Y up, and takes the graph to scene coordinates too.
fn place_parts(
    model: &mut Model,
    graph: &mut SceneGraph,
    named_classes: &[Option<Class>],
    overrides: Overrides,
) -> Result<()> {
    model.units = Units {
        metres_per_unit: overrides.metres_per_unit.unwrap_or(1.0),
        z_up: overrides.z_up == Some(true),
    };
    let is_examined = !overrides.is_fully_marked && !graph.instances.is_empty();
    let mut surroundings = None;
    if is_examined {
        // The parts are placed in the file's own units first, to be measured.
        graph.place_parts(model)?;
        surroundings = Some(measure_units(model, named_classes, overrides));
    }
    if !is_examined || model.units != Units::METRES_Y_UP {
        graph.convert_from(model.units);
        graph.place_parts(model)?;
    }
    placement::check_extent(model)?;
    islands::turn_solids_outwards(model);
    model.building_bounds = model.bounds;
    if let Some(surroundings) = surroundings.filter(|_| model.is_building) {
        let cut_outs = cut_outs::trim(model);
        let is_stated =
            |node: usize| graph.nodes[node].marks.movable.is_some() || graph.nodes[node].marks.door.is_some();
        surroundings.set_aside(model, named_classes, &cut_outs, is_stated);
        black_colours::mend(model);
        welded_leaves::separate(model);
    }
    // A thing that is no building is shown as its file says. In a building, every face shows from both sides.
    for material in model.materials.iter_mut().filter(|material| material.alpha != AlphaMode::Blend) {
        material.double_sided |= model.is_building;
    }
    Ok(())
}

/// Sets the model's units, and whether it is a building. Returns what was left out of the measuring.
fn measure_units(model: &mut Model, named_classes: &[Option<Class>], overrides: Overrides) -> Surroundings {
    let spatial = SpatialIndex::new(model);
    let surroundings = Surroundings::of(model, named_classes);
    let stops_rays = |part| !surroundings.sky.contains(&part);
    let is_in_building = |part| surroundings.is_in_building(part);
    let evidence =
        Evidence::gather(model, &spatial, surroundings.building_bounds, is_in_building, &stops_rays);
    let guess = units::guess(&evidence, -model.origin, overrides);
    model.units = guess.units;
    model.is_building |= guess.is_building;
    model.assumptions.extend(guess.assumptions);
    model.warnings.extend(guess.warning);
    surroundings
}
