//! Works out what follows from a BIM file's statements: where a door's leaves are, which part of a window is glass,
//! what floor a room's volume has, the floors and the ground of a model that has none, and what its
//! colours and light fittings stand for.

pub mod apron;
mod demolished;
pub mod door_leaves;
mod doors;
pub mod dressing;
mod fillings;
pub mod floors;
mod glazing;
pub mod ground;
pub mod lamps;
mod open_leaves;
pub mod pieces;
pub mod plot;
pub mod rooms;
mod slabs;
pub mod storeys;

use crate::model::authored::AuthoredModel;

/// Makes each stated door a frame and marked leaves, and gives each glazed element its glass. Returns what was assumed.
pub fn take_apart(authored: &mut AuthoredModel, shows_demolished: bool) -> Vec<String> {
    let mut assumptions =
        Vec::from_iter((!shows_demolished).then(|| demolished::leave_out(authored)).flatten());
    fillings::gather(authored);
    let mut chosen: Vec<_> = authored
        .instances
        .extract_if(.., |instance| fillings::is_filling(&authored.nodes[instance.node]))
        .collect();
    if chosen.is_empty() && assumptions.is_empty() {
        return assumptions;
    }
    chosen.sort_by_key(|instance| instance.node);
    let (mut doors, mut glazing) = (doors::DoorParter::default(), glazing::Glazier::default());
    for instances in chosen.chunk_by(|a, b| a.node == b.node) {
        match authored.nodes[instances[0].node].element.as_ref().and_then(|element| element.door) {
            Some(operation) => doors.add(authored, instances, operation),
            None => glazing.add(authored, instances),
        }
    }
    drop_unused_meshes(authored);
    assumptions.extend(glazing.assumption());
    assumptions
}

fn drop_unused_meshes(authored: &mut AuthoredModel) {
    let mut old: Vec<_> = authored.meshes.drain(..).map(Some).collect();
    let mut renumbered = vec![0; old.len()];
    for instance in &mut authored.instances {
        if let Some(mesh) = old[instance.mesh].take() {
            renumbered[instance.mesh] = authored.meshes.len();
            authored.meshes.push(mesh);
        }
        instance.mesh = renumbered[instance.mesh];
    }
}
