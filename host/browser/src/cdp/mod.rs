//! The DevTools protocol: the connection, and calls into a document's worlds.

mod connection;
pub mod world;

pub use connection::{Deaf, Event, Fields, Listener, REPLACED, Session, ended};
