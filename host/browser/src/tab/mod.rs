//! One tab: what is known of it, waiting on that, and the documents in it.

pub mod asks;
mod handle;
mod history;
mod input;
mod list;
mod rhythm;
pub mod state;
pub mod traffic;
pub mod view;

pub use handle::Tab;
pub use list::{TAB_LIMIT, Tabs};
