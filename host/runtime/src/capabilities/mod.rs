//! The WIT imports: one thin file each, over logic that lives elsewhere.

mod browser;
mod catalog;
mod http;
mod jobs;
mod log;
mod media;
mod person;
mod settings;
mod store;
mod system;
mod wire;

use wasmtime::component::{HasSelf, Linker};

use crate::bindings::FullPlugin;
use crate::bindings::imports::types;
use crate::sandbox::Invocation;

impl types::Host for Invocation {}

/// Links everything for everyone. What is not granted is denied at the call.
pub fn link(linker: &mut Linker<Invocation>) -> wasmtime::Result<()> {
    wasmtime_wasi::p2::add_to_linker_async(linker)?;
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(linker)?;
    FullPlugin::add_to_linker::<_, HasSelf<_>>(linker, |invocation| invocation)
}
