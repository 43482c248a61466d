//! The bumper cars. Each is centred on the origin with its front to +Z, and has its body in `Paint`.

mod chassis;
pub mod dodgem;
pub mod duck;
