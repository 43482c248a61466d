//! How the cache of imports writes a model's types that are other crates', and its long lists.

use std::marker::PhantomData;

use bytemuck::Pod;
use glam::{Quat, Vec3};
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::{Aabb, Pose};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Aabb")]
pub struct Bounds {
    mins: Vec3,
    maxs: Vec3,
}

pub mod optional_bounds {
    use super::*;

    pub fn serialize<S: Serializer>(bounds: &Option<Aabb>, serializer: S) -> Result<S::Ok, S::Error> {
        bounds.map(|own| [own.mins, own.maxs]).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Aabb>, D::Error> {
        Ok(Option::<[Vec3; 2]>::deserialize(deserializer)?.map(|[mins, maxs]| Aabb::new(mins, maxs)))
    }
}

pub mod pose {
    use super::*;

    pub fn serialize<S: Serializer>(pose: &Pose, serializer: S) -> Result<S::Ok, S::Error> {
        (pose.translation, pose.rotation).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pose, D::Error> {
        <(Vec3, Quat)>::deserialize(deserializer)
            .map(|(translation, rotation)| Pose::from_parts(translation, rotation))
    }
}

/// A list of plain data is copied whole.
pub mod bytes {
    use super::*;

    struct List<T>(PhantomData<T>);

    impl<T: Pod> Visitor<'_> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("bytes")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<T>, E> {
            Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
        }
    }

    pub fn serialize<S: Serializer, T: Pod>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(list))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Pod>(deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_bytes(List(PhantomData))
    }
}
