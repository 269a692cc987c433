//! Every decision about what a plugin may reach: the network, folders and secrets, with the log of what was denied.
//!
//! What a sender needs, a `Destination` or a `Place`, is handed out only by a [`Gate`].

pub mod audit;
mod codes;
mod current;
mod folders;
mod gate;
mod gatekeeper;
pub mod http;
pub mod masking;
mod network;
mod ports;
pub mod proxy;
mod secret_use;
mod secrets;

pub use current::CurrentGate;
pub use gate::Gate;
pub use gatekeeper::Gatekeeper;
pub use ports::Ports;
pub use secret_use::{Login, Typable};
pub use secrets::Secrets;
