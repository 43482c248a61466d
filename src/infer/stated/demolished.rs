//! Leaves out what a file marks to be demolished, so that it stops neither people nor light.

use crate::model::authored::AuthoredModel;

/// Each such element keeps its bounds. Returns what the user should be told.
pub fn leave_out(authored: &mut AuthoredModel) -> Option<String> {
    let (AuthoredModel { nodes, instances, meshes, .. }, mut left_out) = (authored, Vec::new());
    instances.retain(|instance| {
        let Some(element) = nodes[instance.node].element.as_mut().filter(|own| own.is_demolished) else {
            return true;
        };
        element.extent.extend(&meshes[instance.mesh].positions);
        left_out.push(instance.node);
        false
    });
    left_out.dedup();
    let count = match left_out.len() {
        0 => return None,
        1 => "1 element that is marked to be demolished is".into(),
        count => format!("{count} elements that are marked to be demolished are"),
    };
    Some(format!(
        "{count} out of view. The menu's Trades page shows demolished work, and so does --demolished"
    ))
}
