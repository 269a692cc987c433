//! The MCP server, over any transport.

use std::sync::Arc;
use std::time::Duration;

use backlot_runtime::tools::{self, Offer, reply};
use backlot_runtime::{Plugin, Runtime};
use backlot_shapes::{Error, ErrorKind, Reply, ResourceInfo};
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::calls::{Calls, Round};
use super::pages::{self, Pages};
use super::roots::Roots;
use super::{instructions, listing};
use crate::access::Endpoint;

type Answer<T> = Result<T, ErrorData>;
type Page = Option<PaginatedRequestParams>;
type Context = RequestContext<RoleServer>;

/// Codex waits a second for a server, and then asks its model without any of that server's tools.
const CODEX_PATIENCE: Duration = Duration::from_millis(500);

/// One connection's server. Its clones share its calls, so one can be made for each request.
#[derive(Clone)]
pub struct Server {
    runtime: Runtime,
    endpoint: Endpoint,
    /// Over HTTP, the id of the connection.
    client: String,
    /// None over HTTP, where the host has many clients, and their folders may be on other machines.
    roots: Option<Roots>,
    pages: Arc<Pages>,
    tool_calls: Arc<Calls<CallToolResult>>,
    prompt_calls: Arc<Calls<GetPromptResult>>,
    resource_calls: Arc<Calls<ReadResourceResult>>,
}

fn protocol_error(error: Error) -> ErrorData {
    match error.kind == ErrorKind::NOT_FOUND || error.kind == ErrorKind::INVALID {
        true => ErrorData::invalid_params(error.message, None),
        false => ErrorData::internal_error(error.message, None),
    }
}

/// The contract's content is written as MCP writes it.
fn convert<T: DeserializeOwned>(value: impl Serialize) -> Answer<T> {
    serde_json::to_value(value)
        .and_then(serde_json::from_value)
        .map_err(|error| protocol_error(Error::failed(error.to_string())))
}

fn result_of(reply: Reply) -> Answer<CallToolResult> {
    let content = convert(reply.content)?;
    Ok(if reply.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) })
}

impl Server {
    pub fn new(runtime: Runtime, endpoint: Endpoint, client: String) -> Self {
        let (pages, tool_calls, prompt_calls, resource_calls) = Default::default();
        Self { runtime, endpoint, client, roots: None, pages, tool_calls, prompt_calls, resource_calls }
    }

    pub fn with_roots(self, roots: Roots) -> Self {
        Self { roots: Some(roots), ..self }
    }

    async fn instructions(&self, client: Option<Implementation>) -> Option<String> {
        if client.is_some_and(|client| client.name == "codex-mcp-client") {
            self.runtime.wait_for_plugins_at_most(CODEX_PATIENCE);
        }
        instructions::of(&self.plugins().await)
    }

    async fn tools(&self) -> Vec<Arc<Offer>> {
        self.endpoint.tools(&self.runtime).await
    }

    async fn tool(&self, name: &str) -> backlot_shapes::Result<Arc<Offer>> {
        if self.endpoint.is_whole() {
            let tool = self.runtime.lineup().await.tool(name)?;
            if !tool.info.hidden {
                return Ok(tool);
            }
        }
        tools::find(&self.tools().await, "tool", name)
    }

    async fn prompts(&self) -> Vec<Arc<Offer>> {
        if self.endpoint.is_whole() { self.runtime.lineup().await.all_prompts() } else { Vec::new() }
    }

    /// The plugins whose resources are offered.
    async fn plugins(&self) -> Vec<Arc<Plugin>> {
        if self.endpoint.is_whole() { self.runtime.lineup().await.plugins.clone() } else { Vec::new() }
    }

    async fn resources<T: DeserializeOwned>(&self, templates: bool) -> Answer<Vec<T>> {
        let plugins = self.plugins().await;
        let resources = plugins.iter().flat_map(|plugin| &plugin.descriptor.resources);
        let key = if templates { "uriTemplate" } else { "uri" };
        let listed =
            |info: &ResourceInfo| convert(json!({ key: info.uri, "name": info.name, "description": info.description }));
        resources.filter(|info| info.is_template() == templates).map(listed).collect()
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_completions().enable_tools().enable_tool_list_changed();
        let capabilities = capabilities.enable_prompts().enable_prompts_list_changed();
        ServerConfig::new(
            capabilities.enable_resources().enable_resources_list_changed().enable_resources_subscribe().build(),
        )
        .with_server_info(Implementation::new("backlot", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(&self, request: InitializeRequestParams, context: Context) -> Answer<InitializeResult> {
        context.peer.set_peer_info(request.clone());
        let mut result = self.negotiate_initialize(&request)?;
        result.instructions = self.instructions(Some(request.client_info)).await;
        Ok(result)
    }

    async fn discover(&self, context: Context) -> Answer<DiscoverResult> {
        let mut result =
            DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), self.get_info());
        result.instructions = self.instructions(context.client_info()).await;
        Ok(result)
    }

    async fn list_tools(&self, _: Page, _: Context) -> Answer<ListToolsResult> {
        let offers = self.tools().await;
        let listed = offers.iter().filter(|tool| !tool.info.unlisted && tool.name != pages::TOOL);
        let mut tools: Vec<_> = listed.map(|tool| listing::tool(tool)).collect();
        tools.extend((self.endpoint.is_whole() && !tools.is_empty()).then(pages::tool));
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Answer<CallToolResponse> {
        let (server, arguments) = (self.clone(), request.arguments.unwrap_or_default());
        if request.name == pages::TOOL {
            return result_of(self.pages.next(&arguments)).map(Into::into);
        }
        if let Some(roots) = &self.roots
            && let Some(question) = roots.before_call(&context, request.input_responses.as_ref()).await
        {
            return Ok(question.into());
        }
        let tool = match self.tool(&request.name).await {
            Ok(tool) => tool,
            // It may be of a plugin that has only just arrived.
            Err(_) if self.endpoint.is_whole() => match self.runtime.until_all_are_read().await {
                Ok(()) => self.tool(&request.name).await.map_err(protocol_error)?,
                Err(error) => return result_of(reply::failure(error)).map(Into::into),
            },
            Err(error) => return Err(protocol_error(error)),
        };
        let work = |call| async move {
            result_of(server.pages.first(server.runtime.call_tool_for_client(&tool, arguments, call).await))
        };
        let round =
            Round { subject: request.name.into(), state: request.request_state, answers: request.input_responses };
        self.tool_calls.serve(&context, &self.client, round, work).await
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Answer<ListPromptsResult> {
        let prompts = self.prompts().await;
        Ok(ListPromptsResult::with_all_items(convert(
            prompts.iter().map(|prompt| listing::prompt(prompt)).collect::<Value>(),
        )?))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, context: Context) -> Answer<GetPromptResponse> {
        let prompts = self.prompts().await;
        let prompt = tools::find(&prompts, "prompt", &request.name).map_err(protocol_error)?;
        let (runtime, arguments) = (self.runtime.clone(), request.arguments.unwrap_or_default());
        let work = |call| async move {
            let messages = runtime.get_prompt(&prompt, arguments, call).await.map_err(protocol_error)?;
            Ok(GetPromptResult::new(convert(messages)?))
        };
        let round = Round { subject: request.name, state: request.request_state, answers: request.input_responses };
        self.prompt_calls.serve(&context, &self.client, round, work).await
    }

    async fn list_resources(&self, _: Page, _: Context) -> Answer<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(self.resources(false).await?))
    }

    async fn list_resource_templates(&self, _: Page, _: Context) -> Answer<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::with_all_items(self.resources(true).await?))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Answer<ReadResourceResponse> {
        let (runtime, uri) = (self.runtime.clone(), request.uri.clone());
        let offers = |plugin: &Arc<Plugin>| plugin.descriptor.resources.iter().any(|info| info.matches(&uri).is_some());
        let plugin = self.plugins().await.into_iter().find(offers);
        let work = |call| async move {
            let failed = |error: Error| match error.kind == ErrorKind::NOT_FOUND {
                true => ErrorData::resource_not_found(error.message, Some(json!({ "uri": uri }))),
                false => protocol_error(error),
            };
            let plugin =
                plugin.ok_or_else(|| failed(Error::not_found(format!("There is no resource {uri:.200?}."))))?;
            Ok(ReadResourceResult::new(convert(runtime.read_resource(&plugin, &uri, call).await.map_err(failed)?)?))
        };
        let round = Round { subject: request.uri, state: request.request_state, answers: request.input_responses };
        self.resource_calls.serve(&context, &self.client, round, work).await
    }

    /// A resource is known to change only when its plugin does, and list-changed tells of that.
    async fn subscribe(&self, _: SubscribeRequestParams, _: Context) -> Answer<()> {
        Ok(())
    }

    async fn unsubscribe(&self, _: UnsubscribeRequestParams, _: Context) -> Answer<()> {
        Ok(())
    }

    /// Clients of the handshake revisions hear of changes on their connection.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.roots.iter().for_each(|roots| roots.ask_by_request(context.peer.clone()));
        let (peer, mut changes) = (context.peer, self.runtime.changes());
        tokio::spawn(async move {
            while changes.changed().await.is_ok() && peer.notify_tool_list_changed().await.is_ok() {
                let _ = tokio::join!(peer.notify_prompt_list_changed(), peer.notify_resource_list_changed());
            }
        });
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.roots.iter().for_each(|roots| roots.ask_by_request(context.peer.clone()));
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.supported_by(&self.get_info().capabilities))
    }

    /// Later clients ask for them. The sink refuses the kinds that were not asked for.
    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        let (sink, mut changes) = (context.sink(), self.runtime.changes());
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                _ = changes.changed() => {
                    let _ = tokio::join!(sink.notify_tool_list_changed(), sink.notify_prompt_list_changed(), sink.notify_resource_list_changed());
                }
            }
        }
    }
}
