//! The designs, which the library and the built-in scenes share. A piece stands on the origin with its front to +Z. What hangs on a wall or is fitted to
//! one has the wall at z = 0, and what hangs from a ceiling has the ceiling at y = 0.

pub mod art;
mod beds;
mod books;
mod decor;
mod fixtures;
mod garden;
mod kitchen;
mod lamps;
pub mod palette;
mod people;
mod plants;
mod sanitary;
mod seating;
mod storage;
mod street;
mod tables;
mod tableware;
mod toys;
pub mod trees;

pub use beds::*;
pub use books::*;
pub use decor::*;
pub use fixtures::*;
pub use garden::*;
pub use kitchen::*;
pub use lamps::*;
pub use people::*;
pub use plants::*;
pub use sanitary::*;
pub use seating::*;
pub use storage::*;
pub use street::*;
pub use tables::*;
pub use tableware::*;
pub use toys::*;
