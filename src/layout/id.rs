//! Ids of a layout's entries. Each kind of entry has its own type of id, which is the same in every copy of a layout.

/// Declares a type of id. It is saved as plain text.
macro_rules! id_type {
    ($name:ident) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub String);

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }
    };
}
pub(super) use id_type;

/// An id that no other window or person will make.
pub fn new_id<T: From<String>>() -> T {
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    format!("{:012x}", random >> 16).into()
}

/// A new id in the form that BCF asks for.
pub fn new_guid<T: From<String>>() -> T {
    uuid::Uuid::new_v4().to_string().into()
}

/// The text itself if it is a GUID, and otherwise a GUID that depends on the text alone.
pub fn guid_of(text: &str) -> String {
    let hash = xxhash_rust::xxh3::xxh3_128(text.as_bytes());
    let derived = uuid::Builder::from_random_bytes(hash.to_le_bytes()).into_uuid();
    uuid::Uuid::try_parse(text.trim()).unwrap_or(derived).to_string()
}
