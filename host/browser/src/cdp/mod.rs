//! The DevTools protocol: the connection, and calls into a document's worlds.

mod connection;
pub mod world;

pub use connection::{Event, Fields, Listener, REPLACED, Session, ended};
