//! Input to a tab, and waiting for what it set off.

mod act;
mod formats;
mod keyboard;
mod mouse;
mod navigate;
mod permissions;
mod settle;
mod turn;
mod typing;
mod unreachable;
mod upload;
mod work;

pub use act::{act, type_secret};
pub use navigate::navigate;
pub use upload::upload;
