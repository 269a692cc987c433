//! Input to a tab, and waiting for what it set off.

mod act;
mod keyboard;
mod mouse;
mod navigate;
mod settle;
mod turn;
mod typing;
mod upload;

pub use act::{act, type_secret};
pub use navigate::navigate;
pub use upload::upload;
