//! Connects the WIT exports to a [`Plugin`].

use std::cell::RefCell;

use crate::bindings::backlot::plugin::types;
use crate::bindings::exports::backlot::plugin::{prompts, resources, routes, tools, worker};
use crate::json::{decode, encode};
use crate::{Context, Error, Plugin, Result};

thread_local! {
    pub(crate) static CONTEXT: RefCell<Context> = RefCell::default();
}

/// The circumstances of the current call, request or job.
pub fn context() -> Context {
    CONTEXT.with_borrow(Context::clone)
}

/// Implemented by [`plugin!`](crate::plugin!).
pub trait Define {
    /// Builds the plugin.
    fn plugin() -> Plugin;
}

/// A native test reports its own.
fn report_panics() {
    use crate::imports::log;
    if cfg!(target_arch = "wasm32") {
        std::panic::set_hook(Box::new(|panic| log::write(log::Level::Fatal, &panic.to_string())));
    }
}

fn enter<P: Define, T>(context: &str, work: impl FnOnce(Plugin) -> Result<T>) -> Result<T, types::Error> {
    report_panics();
    decode(context).map(|context| CONTEXT.set(context)).and_then(|()| work(P::plugin())).map_err(Into::into)
}

impl From<Error> for types::Error {
    fn from(error: Error) -> Self {
        Self { kind: error.kind.as_str().into(), message: error.message, detail: error.detail.as_ref().map(encode) }
    }
}

impl From<types::Error> for Error {
    fn from(error: types::Error) -> Self {
        Self { kind: error.kind.into(), message: error.message, detail: error.detail.and_then(|d| decode(&d).ok()) }
    }
}

impl<P: Define> tools::Guest for P {
    fn describe() -> String {
        report_panics();
        encode(&P::plugin().describe())
    }

    fn call(name: String, arguments: String, context: String) -> Result<String, types::Error> {
        enter::<P, _>(&context, |plugin| Ok(encode(&plugin.call(&name, decode(&arguments)?)?.0)))
    }
}

impl<P: Define> routes::Guest for P {
    fn handle(request: routes::Request, context: String) -> Result<routes::Response, types::Error> {
        enter::<P, _>(&context, |plugin| Ok(plugin.handle(request.into())?.0))
    }
}

impl<P: Define> worker::Guest for P {
    fn run(kind: String, input: String, context: String) -> Result<String, types::Error> {
        enter::<P, _>(&context, |plugin| plugin.run(&kind, decode(&input)?))
    }
}

impl<P: Define> resources::Guest for P {
    fn read(uri: String, context: String) -> Result<String, types::Error> {
        enter::<P, _>(&context, |plugin| Ok(encode(&[plugin.read(&uri)?])))
    }
}

impl<P: Define> prompts::Guest for P {
    fn get(name: String, arguments: String, context: String) -> Result<String, types::Error> {
        enter::<P, _>(&context, |plugin| Ok(encode(&plugin.get_prompt(&name, decode(&arguments)?)?)))
    }
}
