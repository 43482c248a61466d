//! Brings huge texture coordinates near zero. A GPU interpolates them as `f32`, which would turn a texture to blocks.

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::model::authored::AuthoredModel;
use crate::model::{Mesh, TextureBinding, Wrap};

/// Every texture stays where it was.
pub fn recentre(authored: &mut AuthoredModel) {
    let AuthoredModel { meshes, instances, materials, .. } = authored;
    let origin_of = |mesh: &Mesh| {
        [0, 1].map(|set| {
            TextureBinding::origin_near(mesh.attributes[mesh.triangles[0][0] as usize].uv[set].as_dvec2())
        })
    };
    let origins: Vec<_> = meshes.iter().map(origin_of).collect();
    for (mesh, origins) in
        meshes.iter_mut().zip(&origins).filter(|(_, origins)| **origins != [DVec2::ZERO; 2])
    {
        for vertex in &mut mesh.attributes {
            vertex.uv = [0, 1].map(|set| vertex.uv[set] - origins[set].as_vec2());
        }
    }

    // A texture's transform may scale the origin to what is no whole number, so its offset takes up the difference.
    let mut shifted = FxHashMap::default();
    for instance in instances {
        let (material, origins) = (&materials[instance.material], origins[instance.mesh]);
        let offsets = material.textures.map(|texture| {
            let TextureBinding { transform, second_uv_set, sampling, .. } = texture?;
            let exact = transform.as_daffine2().transform_point2(origins[usize::from(second_uv_set)]);
            let repeats = DVec2::from(sampling.wrap.map(|wrap| f64::from(wrap != Wrap::Clamp)));
            Some((exact - TextureBinding::origin_near(exact) * repeats).as_vec2())
        });
        if offsets != material.textures.map(|texture| Some(texture?.transform.translation)) {
            let key = (instance.material, offsets.map(|offset| Some(offset?.to_array().map(f32::to_bits))));
            instance.material = *shifted.entry(key).or_insert_with(|| {
                let mut material = materials[instance.material].clone();
                for (texture, offset) in
                    material.textures.iter_mut().flatten().zip(offsets.into_iter().flatten())
                {
                    texture.transform.translation = offset;
                }
                materials.push(material);
                materials.len() - 1
            });
        }
    }
}
