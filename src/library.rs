//! The furniture that is built in. `examples/modeller/library.rs` makes it.

use std::sync::{Arc, LazyLock};

use crate::import::{self, ImportOptions};
use crate::model::Model;

/// One piece, standing on the origin with its front to +Z.
pub struct Piece {
    pub category: String,
    pub name: String,
    pub model: Arc<Model>,
}

/// The pieces are read when they are first asked for.
pub static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(|| {
    let read =
        import::from_bytes(include_bytes!("../assets/library.glb"), None, &ImportOptions::fully_marked());
    let all = read.expect("the library is a sound file").model;
    let pieces = all.objects.iter().enumerate().map(|(i, object)| {
        let (category, name) = object.name.split_once('/').expect("each piece has a category");
        Piece {
            category: category.into(),
            name: name.into(),
            model: all.of_object(i).into_furniture(name).into(),
        }
    });
    pieces.collect()
});

pub fn piece(name: &str) -> Option<&'static Piece> {
    PIECES.iter().find(|piece| piece.name == name)
}
