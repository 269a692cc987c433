//! What every tool must be like for MCP clients to take it: its name, its schema, its arguments and its reply.

mod arguments;
mod descriptor;
mod names;
mod offer;
pub mod reply;
mod schema;

pub(crate) use arguments::validator;
pub use descriptor::conform;
pub(crate) use descriptor::conform_entry;
pub use names::{NAME_LIMIT, check_name, nearest};
pub(crate) use offer::distinct;
pub use offer::{Hints, Offer, find};
