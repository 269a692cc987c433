//! The exports that the host calls, each in a fresh instance and with a line in the audit log.

use std::sync::Arc;
use std::time::Instant;

use backlot_gate::audit::Event;
use backlot_shapes::{Descriptor, Error, OrError, PromptMessage, Reply, ResourceContent, Result};
use backlot_store::blocking;
use futures::FutureExt;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::engine::{Linked, Tools};
use super::invocation::{Invocation, Services, invoke};
use crate::bindings::exported::routes;
use crate::call::Call;
use crate::functions::{self, Function};
use crate::plugin::{Binary, Plugin};

const DESCRIPTOR_LIMIT: usize = 1 << 20;

/// Compiles a binary and asks it what it is, with no grant. Its name is one that no plugin's store can have.
pub async fn describe(services: &Arc<Services>, binary: &Arc<Binary>) -> Result<Descriptor> {
    let plugin = Plugin::new(&services.keeper, "(new plugin)", binary.clone(), Descriptor::default());
    let linked = services.engine.linked(binary).await?;
    let json = match &linked.tools {
        Tools::Declared(tools) => {
            let tools = tools.clone();
            let json = invoke(services, &plugin, &linked, Call::default(), |store, instance, _| {
                async move { Ok(Ok(tools.load(&mut *store, &instance)?.call_describe(store).await?)) }.boxed()
            });
            json.await?
        }
        Tools::Plain(functions) => {
            let source = binary.source.clone();
            let bytes = blocking(move || source.read()).await.or_failed("It cannot be read")?;
            binary.note_plain(&functions.plain);
            serde_json::to_string(&functions.describe(linked.instance.component(), &bytes)?)?
        }
    };
    if json.len() > DESCRIPTOR_LIMIT {
        return Err(Error::limit("Its descriptor is over 1 MiB."));
    }
    serde_json::from_str(&json).or_invalid("Its descriptor is wrong")
}

pub async fn call_tool(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    name: &str,
    arguments: &Value,
    call: Call,
) -> Result<Reply> {
    let work = async {
        let (linked, _turn) = (services.engine.linked(&plugin.binary).await?, plugin.call_turns.acquire().await);
        let tools = match &linked.tools {
            Tools::Declared(tools) => tools.clone(),
            Tools::Plain(functions) => {
                return call_function(services, plugin, &linked, functions.find(name)?, arguments, call).await;
            }
        };
        let (name, arguments) = (name.to_owned(), arguments.to_string());
        let json = invoke(services, plugin, &linked, call, |store, instance, context| {
            async move { tools.load(&mut *store, &instance)?.call_call(store, &name, &arguments, &context).await }
                .boxed()
        });
        read_answer(plugin, json.await?)
    };
    audited(plugin, "tool", name, work, |reply: &Reply| !reply.is_error).await
}

async fn call_function(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    linked: &Linked<Invocation>,
    function: &Function,
    arguments: &Value,
    call: Call,
) -> Result<Reply> {
    let (index, (arguments, mut results)) = (function.index, function.prepare(arguments)?);
    let returned = invoke(services, plugin, linked, call, |store, instance, _| {
        async move {
            let function = instance.get_func(&mut *store, index).expect("the index is of this component's function");
            function.call_async(store, &arguments, &mut results).await?;
            Ok(Ok(results.pop()))
        }
        .boxed()
    });
    read_answer(plugin, serde_json::to_string(&functions::reply(returned.await?))?)
}

pub async fn run_job(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    kind: &str,
    input: String,
    call: Call,
) -> Result<Value> {
    let work = async {
        let linked = services.engine.linked(&plugin.binary).await?;
        let (worker, kind) = (plugin.export(&linked.worker, "worker")?.clone(), kind.to_owned());
        let json = invoke(services, plugin, &linked, call, |store, instance, context| {
            async move { worker.load(&mut *store, &instance)?.call_run(store, &kind, &input, &context).await }.boxed()
        });
        read_answer(plugin, json.await?)
    };
    audited(plugin, "job", kind, work, |_| true).await
}

/// Pages poll, so only requests that may change something are audited.
pub async fn handle_route(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    request: routes::Request,
    call: Call,
) -> Result<routes::Response> {
    let name = (request.method != "GET").then(|| format!("{} {}{}", request.method, call.context.mount, request.path));
    let work = async {
        let (linked, _turn) = (services.engine.linked(&plugin.binary).await?, plugin.route_turns.acquire().await);
        let routes = plugin.export(&linked.routes, "routes")?.clone();
        let response = invoke(services, plugin, &linked, call, |store, instance, context| {
            async move { routes.load(&mut *store, &instance)?.call_handle(store, &request, &context).await }.boxed()
        });
        response.await
    };
    match name {
        Some(name) => audited(plugin, "route", &name, work, |response| response.status < 400).await,
        None => work.await,
    }
}

pub async fn read_resource(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    uri: &str,
    call: Call,
) -> Result<Vec<ResourceContent>> {
    let work = async {
        let (linked, _turn) = (services.engine.linked(&plugin.binary).await?, plugin.call_turns.acquire().await);
        let (resources, uri) = (plugin.export(&linked.resources, "resources")?.clone(), uri.to_owned());
        let json = invoke(services, plugin, &linked, call, |store, instance, context| {
            async move { resources.load(&mut *store, &instance)?.call_read(store, &uri, &context).await }.boxed()
        });
        read_answer(plugin, json.await?)
    };
    audited(plugin, "resource", uri, work, |_| true).await
}

pub async fn get_prompt(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    name: &str,
    arguments: &Value,
    call: Call,
) -> Result<Vec<PromptMessage>> {
    let work = async {
        let (linked, _turn) = (services.engine.linked(&plugin.binary).await?, plugin.call_turns.acquire().await);
        let (prompts, name, arguments) =
            (plugin.export(&linked.prompts, "prompts")?.clone(), name.to_owned(), arguments.to_string());
        let json = invoke(services, plugin, &linked, call, |store, instance, context| {
            async move { prompts.load(&mut *store, &instance)?.call_get(store, &name, &arguments, &context).await }
                .boxed()
        });
        read_answer(plugin, json.await?)
    };
    audited(plugin, "prompt", name, work, |_| true).await
}

fn read_answer<T: DeserializeOwned>(plugin: &Plugin, json: String) -> Result<T> {
    let (name, limit) = (&plugin.name, plugin.gate().grants().limits.output);
    if json.len() as u64 > limit.0 {
        let size = json.len();
        return Err(Error::limit(format!(
            "{name} returned {size} bytes, over its output limit of {limit}. Ask for less at once."
        )));
    }
    serde_json::from_str(&json).or_failed(format_args!("{name} returned something that the contract does not allow"))
}

async fn audited<T>(
    plugin: &Plugin,
    kind: &str,
    name: &str,
    work: impl Future<Output = Result<T>>,
    went_well: fn(&T) -> bool,
) -> Result<T> {
    let started = Instant::now();
    let result = work.await;
    let outcome = match &result {
        Ok(answer) if went_well(answer) => "ok",
        Ok(_) => "failed",
        Err(error) => error.kind.as_str(),
    };
    let (name, outcome, milliseconds) =
        (format!("{name:.200}"), format!("{outcome:.40}"), started.elapsed().as_millis() as u64);
    plugin.gate().keeper().audit().record(&plugin.name, Event::Call { kind: kind.into(), name, outcome, milliseconds });
    result
}
