//! The one gate between plugins and the network.

mod gate;
pub mod http;
mod ports;
pub mod proxy;
mod redact;
mod wasi;

pub use gate::Gate;
pub use ports::{reserve_port, set_own_port, survey_ports_with};
pub use redact::Redactor;
pub use wasi::WasiHooks;
