//! Write a Backlot plugin in Rust.
//!
//! ```no_run
//! use backlot_sdk::prelude::*;
//!
//! #[derive(Deserialize, JsonSchema)]
//! struct Greeting {
//!     /// Whom to greet.
//!     name: String,
//! }
//!
//! fn greet(args: Greeting) -> Result<Reply> {
//!     Ok(Reply::text(format!("Hello, {}.", args.name)))
//! }
//!
//! backlot_sdk::plugin!(Plugin::new("hello").tool("greet", "Greets someone.", greet));
//! # fn main() {}
//! ```
//!
//! Each call runs in a fresh instance, so state belongs in the [`store`]. Under `cargo test`, the module `testing`
//! stands in for the host.

pub mod browser;
pub mod catalog;
mod command;
mod dispatch;
pub mod http;
pub mod jobs;
pub mod json;
pub mod log;
pub mod media;
pub mod person;
mod plugin;
mod reply;
pub mod settings;
pub mod store;
pub mod system;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
pub mod web;

pub use backlot_shapes::{self as shapes, Caller, Context, Ending, Error, ErrorKind, OrError, Result};
#[cfg(target_arch = "wasm32")]
use bindings::backlot::plugin as imports;
pub use command::{Ended, Files};
pub use dispatch::context;
pub use plugin::{Command, NoArguments, Plugin, Tool};
pub use reply::{Message, Reply, Resource};
#[cfg(not(target_arch = "wasm32"))]
use testing::imports;

/// What nearly every plugin uses.
pub mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::{Value, json};

    pub use crate::{Error, NoArguments, OrError, Plugin, Reply, Result, Tool};
    pub use crate::{http, jobs, log, person, settings, store, system};
}

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "full-plugin",
        pub_export_macro: true,
        export_macro_name: "export_bindings",
    });
}

#[doc(hidden)]
pub use dispatch::Define;

/// Makes this crate a plugin, given an expression that builds its [`Plugin`].
#[macro_export]
macro_rules! plugin {
    ($plugin:expr) => {
        #[doc(hidden)]
        pub struct BacklotPlugin;

        impl $crate::Define for BacklotPlugin {
            fn plugin() -> $crate::Plugin {
                $crate::Plugin::version($plugin, env!("CARGO_PKG_VERSION"))
            }
        }

        #[cfg(target_arch = "wasm32")]
        $crate::bindings::export_bindings!(BacklotPlugin with_types_in $crate::bindings);
    };
}
