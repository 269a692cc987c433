//! What the transports and the commands see of the plugins.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use backlot_base::Config;
use backlot_driver::{Browsers, Driver};
use backlot_gate::Gatekeeper;
use backlot_policy::Policy;
use backlot_shapes::{Content, Descriptor, Error, PromptMessage, Reply, ResourceContent, Result};
use futures::FutureExt;
use futures::future::BoxFuture;
use serde_json::{Map, Value};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::asking::Asking;
use crate::bindings::exported::routes;
use crate::bundle::Bundle;
use crate::call::Call;
use crate::capabilities;
use crate::jobs::{Handover, Jobs};
use crate::loader::{Loader, drop_ins};
use crate::plugin::{Binary, Plugin};
use crate::registry::{Lineup, Registry};
use crate::sandbox::{Engine, Services, exports};
use crate::tools::{Offer, reply};
use crate::web_address::WebAddress;

/// How long a client's request waits for a plugin to be compiled. The call's own time comes after that.
const COMPILE_PATIENCE: Duration = Duration::from_secs(20);

fn still_compiling(what: &str) -> Error {
    Error::unavailable(format!(
        "{what} is still being compiled for this machine, which is done once. Nothing was run. Call again in a moment."
    ))
}

/// What the binary brings.
#[derive(Clone, Copy)]
pub struct Parts {
    pub bundle: Bundle,
    pub browser: &'static dyn Driver,
}

/// The plugins of one home. It is cheap to clone, and each part starts its costly work on first use.
///
/// Its futures are boxed, since an `async fn` is compiled in each crate that awaits it, and again at each edit there.
#[derive(Clone)]
pub struct Runtime {
    services: Arc<Services>,
    loader: Arc<Loader>,
}

impl Runtime {
    /// Fails if the policy is broken.
    pub fn new(config: Config, Parts { bundle, browser }: Parts) -> anyhow::Result<Self> {
        let keeper = Gatekeeper::new(&config);
        let services = Arc::new(Services {
            engine: Engine::new(&config.cache, capabilities::link),
            registry: Registry::new(&config, bundle)?,
            jobs: Arc::new(Jobs::new(&config.home)),
            browsers: browser.browsers(&config, &keeper),
            web_address: WebAddress::default(),
            asking: Asking::new(&config.home),
            keeper,
            config,
        });
        Ok(Self { loader: Arc::new(Loader::new(services.clone(), bundle)), services })
    }

    pub fn config(&self) -> &Config {
        &self.services.config
    }

    pub fn bundle(&self) -> Bundle {
        self.loader.bundle
    }

    pub fn gatekeeper(&self) -> &Gatekeeper {
        &self.services.keeper
    }

    pub fn browsers(&self) -> &dyn Browsers {
        &*self.services.browsers
    }

    pub fn jobs(&self) -> &Jobs {
        &self.services.jobs
    }

    pub fn asking(&self) -> &Asking {
        &self.services.asking
    }

    pub fn web_address(&self) -> &WebAddress {
        &self.services.web_address
    }

    /// The plugins under the policy as it is on disk now. The first call waits until all are read, or in a host that
    /// [follows the home](Self::follow_home), for as long as a client does.
    pub fn lineup(&self) -> BoxFuture<'_, Arc<Lineup>> {
        self.loader.lineup().boxed()
    }

    /// Follows the policy, the plugins folder and the catalog for as long as the process lasts.
    pub fn follow_home(&self) {
        tokio::spawn(self.loader.clone().follow_home());
    }

    /// For a client that would sooner do without a plugin that is still being compiled than wait longer for the rest.
    pub fn wait_for_plugins_at_most(&self, patience: Duration) {
        self.loader.wait_at_most(patience);
    }

    /// Waits for the files that are being read from the plugins folder, for as long as a client can.
    pub fn until_all_are_read(&self) -> BoxFuture<'_, Result<()>> {
        timeout(COMPILE_PATIENCE, self.loader.until_scanned())
            .map(|read| read.map_err(|_| still_compiling("A new plugin")))
            .boxed()
    }

    async fn until_compiled(&self, plugin: &Plugin) -> Result<()> {
        // A failure is met again by the call, which logs it.
        let linked = timeout(COMPILE_PATIENCE, self.services.engine.linked(&plugin.binary)).await;
        linked.map(drop).map_err(|_| still_compiling(&plugin.name))
    }

    /// Marked as changed whenever the tools, prompts or resources may have.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.services.registry.changes()
    }

    /// Checks the arguments and calls the tool. Meanwhile its caller is asked the questions of the plugin's jobs.
    pub fn call_tool<'a>(
        &'a self,
        tool: &'a Offer,
        arguments: Map<String, Value>,
        call: Call,
    ) -> BoxFuture<'a, Result<Reply>> {
        async move {
            let (arguments, call) = (tool.check(arguments)?, tool.addressed(call));
            let (person, client) = (call.person.clone(), call.context.client.clone());
            let work = exports::call_tool(&self.services, &tool.plugin, &tool.info.name, &arguments, call);
            match person {
                Some(person) => self.asking().relay.during(&tool.plugin.name, &client, &person, work).await,
                None => work.await,
            }
        }
        .boxed()
    }

    /// As [`Self::call_tool`], with any outcome made into a reply. Its text may still need [pages](reply::paged).
    pub fn call_tool_for_client<'a>(
        &'a self,
        tool: &'a Offer,
        arguments: Map<String, Value>,
        mut call: Call,
    ) -> BoxFuture<'a, Reply> {
        async move {
            let can_ask = call.person.is_some();
            call.context.text_limit = Some(reply::TEXT_LIMIT);
            let answer = async {
                self.until_compiled(&tool.plugin).await?;
                reply::fit(self.call_tool(tool, arguments, call).await?).await
            };
            let mut reply = answer.await.unwrap_or_else(reply::failure);
            let notice = (!can_ask).then(|| self.asking().notice_for(&tool.plugin.name)).flatten();
            reply.content.extend(notice.map(|text| Content::Text { text }));
            reply
        }
        .boxed()
    }

    /// Checks the arguments and has the plugin write the prompt.
    pub fn get_prompt<'a>(
        &'a self,
        prompt: &'a Offer,
        arguments: Map<String, Value>,
        call: Call,
    ) -> BoxFuture<'a, Result<Vec<PromptMessage>>> {
        async move {
            let (arguments, call) = (prompt.check(arguments)?, prompt.addressed(call));
            self.until_compiled(&prompt.plugin).await?;
            exports::get_prompt(&self.services, &prompt.plugin, &prompt.info.name, &arguments, call).await
        }
        .boxed()
    }

    pub fn read_resource<'a>(
        &'a self,
        plugin: &'a Arc<Plugin>,
        uri: &'a str,
        call: Call,
    ) -> BoxFuture<'a, Result<Vec<ResourceContent>>> {
        async move {
            self.until_compiled(plugin).await?;
            exports::read_resource(&self.services, plugin, uri, call).await
        }
        .boxed()
    }

    pub fn handle_route<'a>(
        &'a self,
        plugin: &'a Arc<Plugin>,
        request: routes::Request,
        call: Call,
    ) -> BoxFuture<'a, Result<routes::Response>> {
        exports::handle_route(&self.services, plugin, request, call).boxed()
    }

    /// Does a job that another process has handed over, and those that it starts.
    pub fn take_over(&self, handover: Handover) -> BoxFuture<'_, Result<()>> {
        async move {
            self.web_address().announce(handover.port.clone());
            handover.port.iter().for_each(|port| self.gatekeeper().ports().set_own(*port));
            let (runtime, name, input) = (self.clone(), handover.plugin.clone(), handover.input.clone());
            self.services.jobs.take_over(&handover, |kind, call| async move {
                let plugin = runtime.lineup().await.plugin(&name).cloned();
                let plugin = plugin.ok_or_else(|| Error::denied(format!("{name} is no longer installed and on.")))?;
                exports::run_job(&runtime.services, &plugin, &kind, input, call).await
            })?;
            self.services.jobs.until_idle().await;
            Ok(())
        }
        .boxed()
    }

    /// Compiles a file and asks it what it is. It gets no grant.
    pub fn examine<'a>(&'a self, path: &'a Path) -> BoxFuture<'a, Result<(Arc<Binary>, Descriptor)>> {
        drop_ins::examine(&self.services, path).boxed()
    }

    /// Gives a plugin that is not installed as it would be under another policy, or says why it would be skipped. This
    /// puts the others under that policy too, so it is for a process that runs none of them.
    pub fn try_out<'a>(
        &'a self,
        name: &'a str,
        binary: Arc<Binary>,
        descriptor: Descriptor,
        policy: &'a Policy,
    ) -> BoxFuture<'a, Result<Arc<Plugin>>> {
        async move {
            self.lineup().await;
            let plugin = Plugin::new(&self.services.keeper, name, binary, descriptor);
            self.services.registry.try_out(&plugin, policy).map(|()| plugin)
        }
        .boxed()
    }

    /// Removes all that a plugin has published.
    pub fn clear_catalog(&self, plugin: &str) -> Result<()> {
        let catalog = &self.services.registry.catalog;
        catalog.keys(plugin).iter().try_for_each(|key| catalog.remove(plugin, key).map(drop))
    }

    /// Closes this host's tabs and browsers in good order, so that logins are kept.
    pub fn shutdown(&self) -> BoxFuture<'_, ()> {
        self.services.browsers.shutdown()
    }
}
