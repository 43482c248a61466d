//! The catalogue. A piece stands on the origin with its front to +Z. What hangs on a wall or is fitted to
//! one has the wall at z = 0, and what hangs from a ceiling has the ceiling at y = 0.

mod beds;
mod books;
mod decor;
mod kitchen;
mod lamps;
mod plants;
mod sanitary;
mod seating;
mod storage;
mod tables;
mod tableware;
mod toys;

pub use beds::*;
pub use books::*;
pub use decor::*;
pub use kitchen::*;
pub use lamps::*;
pub use plants::*;
pub use sanitary::*;
pub use seating::*;
pub use storage::*;
pub use tables::*;
pub use tableware::*;
pub use toys::*;
