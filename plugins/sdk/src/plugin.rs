//! The builder that says what a plugin offers and asks for.

use backlot_shapes::{
    BrowserAsk, CommandInfo, Descriptor, FolderAsk, PageInfo, PromptInfo, PromptMessage, ResourceContent, ResourceInfo,
    SecretAsk, ToolInfo,
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::jobs::Job;
use crate::web::{Request, Response};
use crate::{Error, Message, Reply, Resource, Result, context, json};

type Handler<T> = Box<dyn Fn(Value) -> Result<T>>;
type Schema = fn() -> Map<String, Value>;
type ReadResource = fn(&[&str]) -> Result<Resource>;
type CallPublished = fn(&str, &str, Value) -> Result<Reply>;

fn handler<A: DeserializeOwned, T>(function: impl Fn(A) -> Result<T> + 'static) -> Handler<T> {
    Box::new(move |input| function(json::from_value(input)?))
}

fn schema<A: JsonSchema>() -> Map<String, Value> {
    let mut schema = std::mem::take(schemars::schema_for!(A).ensure_object());
    // These two describe the Rust type; the tool has a description of its own.
    schema.retain(|key, _| key != "title" && key != "description");
    schema
}

/// The arguments of a tool that has none.
#[derive(Deserialize, JsonSchema)]
pub struct NoArguments {}

/// A tool, for when [`Plugin::tool`] is not enough.
pub struct Tool {
    info: ToolInfo,
    schema: Schema,
    handler: Handler<Reply>,
}

impl Tool {
    /// The schema comes from `A`, with its fields' doc comments as descriptions.
    pub fn new<A: DeserializeOwned + JsonSchema>(
        name: &str,
        description: &str,
        function: impl Fn(A) -> Result<Reply> + 'static,
    ) -> Self {
        let info = ToolInfo { name: name.into(), description: description.into(), ..ToolInfo::default() };
        Self { info, schema: schema::<A>, handler: handler(function) }
    }

    /// Tells clients that the tool changes nothing.
    pub fn read_only(mut self) -> Self {
        self.info.read_only = true;
        self
    }

    /// Tells clients whether the tool may delete or overwrite something. Unless this says, they are told that it may.
    pub fn destructive(mut self, may_be: bool) -> Self {
        self.info.destructive = Some(may_be);
        self
    }

    /// Tells clients whether the tool deals with sites or people outside. Unless this says, the plugin's grants do.
    pub fn open_world(mut self, deals: bool) -> Self {
        self.info.open_world = Some(deals);
        self
    }

    /// Tells clients that a second call with the same arguments changes nothing more.
    pub fn idempotent(mut self) -> Self {
        self.info.idempotent = true;
        self
    }

    /// Keeps the tool from MCP clients. It serves a [`Command`] or `backlot call`.
    pub fn hidden(mut self) -> Self {
        self.info.hidden = true;
        self
    }
}

/// A subcommand of `backlot` that calls a tool, and waits for the jobs that this starts.
pub struct Command(CommandInfo);

impl Command {
    /// The tool's arguments become flags: `start_url` is `--start-url`.
    pub fn new(name: &str, about: &str, tool: &str) -> Self {
        Self(CommandInfo { name: name.into(), about: about.into(), tool: tool.into(), ..CommandInfo::default() })
    }

    /// Takes an argument by position instead.
    pub fn positional(mut self, argument: &str) -> Self {
        self.0.positional.push(argument.into());
        self
    }

    /// Collects trailing `name=value` words into an argument, as an object of strings.
    pub fn pairs(mut self, argument: &str) -> Self {
        self.0.pairs = Some(argument.into());
        self
    }

    /// Has the files that an argument names read for the tool, whose argument `files` must be [`Files`](crate::Files).
    pub fn reads(mut self, argument: &str) -> Self {
        self.0.reads.push(argument.into());
        self
    }

    /// As [`Command::reads`], if the argument looks like a path.
    pub fn may_read(mut self, argument: &str) -> Self {
        self.0.may_read.push(argument.into());
        self
    }

    /// Lets the [ending](Command::ending) write the file that an argument names.
    pub fn writes(mut self, argument: &str) -> Self {
        self.0.writes.push(argument.into());
        self
    }

    /// Refuses an argument where the policy has switched this tool off.
    pub fn needs(mut self, argument: &str, tool: &str) -> Self {
        self.0.needs.insert(argument.into(), tool.into());
        self
    }

    /// Has a tool say how the command ends. It takes [`Ended`](crate::Ended), and replies with an
    /// [`Ending`](crate::Ending) as JSON.
    pub fn ending(mut self, tool: &str) -> Self {
        self.0.ending = Some(tool.into());
        self
    }
}

/// What a plugin offers and asks for. Hand it to [`plugin!`](crate::plugin!).
#[derive(Default)]
pub struct Plugin {
    descriptor: Descriptor,
    tools: Vec<Tool>,
    jobs: Vec<(String, Handler<String>)>,
    prompts: Vec<(PromptInfo, Schema, Handler<Vec<Message>>)>,
    resources: Vec<(ResourceInfo, ReadResource)>,
    routes: Option<fn(Request) -> Result<Response>>,
    published: Option<CallPublished>,
}

/// Offers.
impl Plugin {
    /// A plugin that offers nothing yet.
    pub fn new(name: &str) -> Self {
        Self { descriptor: Descriptor { name: name.into(), ..Descriptor::default() }, ..Self::default() }
    }

    /// Says in one sentence what the plugin is for.
    pub fn about(mut self, description: &str) -> Self {
        self.descriptor.description = description.into();
        self
    }

    /// Tells a model when and how to use the tools, in up to 600 characters.
    pub fn instructions(mut self, text: &str) -> Self {
        self.descriptor.instructions = text.into();
        self
    }

    #[doc(hidden)]
    pub fn version(mut self, version: &str) -> Self {
        self.descriptor.version = version.into();
        self
    }

    /// Offers a tool. See [`Tool::new`].
    pub fn tool<A: DeserializeOwned + JsonSchema>(
        self,
        name: &str,
        description: &str,
        function: impl Fn(A) -> Result<Reply> + 'static,
    ) -> Self {
        self.with(Tool::new(name, description, function))
    }

    /// Offers a tool that was built apart.
    pub fn with(mut self, tool: Tool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Answers the tools that were put in the [`catalog`](crate::catalog), given the entry's key, the tool's name and
    /// its arguments.
    pub fn published(mut self, function: CallPublished) -> Self {
        self.published = Some(function);
        self
    }

    /// Offers a subcommand.
    pub fn command(mut self, command: Command) -> Self {
        self.descriptor.commands.push(command.0);
        self
    }

    /// Lets a [`Job`] be started.
    pub fn with_job<A: DeserializeOwned + 'static, R: Serialize + 'static>(self, job: Job<A, R>) -> Self {
        if job.is_detached { self.detached_job(job.kind, job.function) } else { self.job(job.kind, job.function) }
    }

    /// Says what [`jobs::start`](crate::jobs::start) runs for `kind`. With [`Plugin::with_job`], the compiler checks that
    /// the two agree.
    pub fn job<A: DeserializeOwned, R: Serialize>(
        mut self,
        kind: &str,
        function: impl Fn(A) -> Result<R> + 'static,
    ) -> Self {
        self.jobs.push((kind.into(), handler(move |input| Ok(json::encode(&function(input)?)))));
        self
    }

    /// As [`Plugin::job`], in a process of its own, which goes on for up to three hours after its host has ended. It
    /// shares the store with that host, and none of its tabs.
    pub fn detached_job<A: DeserializeOwned, R: Serialize>(
        mut self,
        kind: &str,
        function: impl Fn(A) -> Result<R> + 'static,
    ) -> Self {
        self.descriptor.detached_jobs.push(kind.into());
        self.job(kind, function)
    }

    /// Asks to serve HTTP under `mount`, and says what answers.
    pub fn routes(mut self, mount: &str, function: fn(Request) -> Result<Response>) -> Self {
        self.descriptor.asks.mount = Some(mount.into());
        self.routes = Some(function);
        self
    }

    /// Puts one of the routes into the dashboard's menu.
    pub fn page(mut self, title: &str, path: &str) -> Self {
        self.descriptor.pages.push(PageInfo { title: title.into(), path: path.into() });
        self
    }

    /// Offers an MCP resource. Where `uri` has `{name}` parts, the function gets their values.
    pub fn resource(mut self, uri: &str, name: &str, description: &str, function: ReadResource) -> Self {
        let info = ResourceInfo { uri: uri.into(), name: name.into(), description: description.into() };
        self.resources.push((info, function));
        self
    }

    /// Offers an MCP prompt, whose arguments are the string fields of `A`.
    pub fn prompt<A: DeserializeOwned + JsonSchema>(
        mut self,
        name: &str,
        description: &str,
        function: impl Fn(A) -> Result<Vec<Message>> + 'static,
    ) -> Self {
        let info = PromptInfo { name: name.into(), description: description.into(), ..PromptInfo::default() };
        self.prompts.push((info, schema::<A>, handler(function)));
        self
    }
}

/// Asks. A plugin gets what it both asks for and is granted.
impl Plugin {
    /// Asks to send requests to the origin of `url`, or with `"any"` to whichever the policy names.
    pub fn http(mut self, url: &str) -> Self {
        self.descriptor.asks.http.push(url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/"));
        self
    }

    /// Asks for a secret that travels in a header, given as `"x-api-key"` or as `"authorization: Bearer {}"`.
    pub fn secret(mut self, name: &str, header: &str) -> Self {
        let mut parts = header.splitn(2, ':').map(|part| part.trim().to_owned());
        self.descriptor.asks.secrets.insert(name.into(), SecretAsk { header: parts.next(), format: parts.next() });
        self
    }

    /// Asks for a secret to type into pages, or with `"*"` for whichever the policy grants.
    pub fn typed_secret(mut self, name: &str) -> Self {
        self.descriptor.asks.secrets.insert(name.into(), SecretAsk::default());
        self
    }

    /// Asks to read a folder, or with `"*"` whichever the policy grants.
    pub fn folder(mut self, name: &str) -> Self {
        self.descriptor.asks.folders.insert(name.into(), FolderAsk { write: false });
        self
    }

    /// Asks to read and change a folder, or with `"*"` whichever the policy grants.
    pub fn writable_folder(mut self, name: &str) -> Self {
        self.descriptor.asks.folders.insert(name.into(), FolderAsk { write: true });
        self
    }

    /// Asks to open and act on pages of `origin`, or `"any"`. They may load from there too.
    pub fn visit(mut self, origin: &str) -> Self {
        self.browser().visit.push(origin.into());
        self.load(origin)
    }

    /// Asks that its pages may load from `origin`, or `"any"`.
    pub fn load(mut self, origin: &str) -> Self {
        self.browser().load.push(origin.into());
        self
    }

    /// Asks for a lasting browser profile, or with `"*"` for whichever the policy grants.
    pub fn profile(mut self, name: &str) -> Self {
        self.browser().profiles.push(name.into());
        self
    }

    /// Asks to run its own script in pages.
    pub fn script(mut self) -> Self {
        self.browser().script = true;
        self
    }

    /// Says that it only reads pages. The host then lets none of their writes out, whatever the policy.
    pub fn read_only_browser(mut self) -> Self {
        self.browser().read_only = true;
        self
    }

    /// Asks for speech and video.
    pub fn media(mut self) -> Self {
        self.descriptor.asks.media = true;
        self
    }

    fn browser(&mut self) -> &mut BrowserAsk {
        self.descriptor.asks.browser.get_or_insert_default()
    }
}

/// Answers.
impl Plugin {
    pub(crate) fn describe(self) -> Descriptor {
        let tools = self.tools.into_iter().map(|tool| ToolInfo { input_schema: (tool.schema)(), ..tool.info });
        let prompts = self.prompts.into_iter().map(|(info, schema, _)| PromptInfo { input_schema: schema(), ..info });
        let resources = self.resources.into_iter().map(|(info, _)| info).collect();
        Descriptor { tools: tools.collect(), prompts: prompts.collect(), resources, ..self.descriptor }
    }

    /// Calls a tool by its name. A test of one that uses the host needs `testing::Host`.
    pub fn call(&self, name: &str, arguments: Value) -> Result<Reply> {
        if let (Some(key), Some(published)) = (context().catalog_key, self.published) {
            return published(&key, name, arguments);
        }
        let tool = self.tools.iter().find(|tool| tool.info.name == name).ok_or_else(|| missing("tool", name))?;
        (tool.handler)(arguments)
    }

    pub(crate) fn handle(&self, request: Request) -> Result<Response> {
        self.routes.ok_or_else(|| missing("route", &request.path))?(request)
    }

    pub(crate) fn run(&self, kind: &str, input: Value) -> Result<String> {
        self.jobs.iter().find(|(name, _)| name == kind).ok_or_else(|| missing("job", kind))?.1(input)
    }

    pub(crate) fn read(&self, uri: &str) -> Result<ResourceContent> {
        let found = self.resources.iter().find_map(|(info, read)| Some(read(&info.matches(uri)?)));
        Ok(ResourceContent { uri: uri.into(), ..found.ok_or_else(|| missing("resource", uri))??.0 })
    }

    pub(crate) fn get_prompt(&self, name: &str, arguments: Value) -> Result<Vec<PromptMessage>> {
        let prompt = self.prompts.iter().find(|(info, ..)| info.name == name).ok_or_else(|| missing("prompt", name))?;
        Ok(prompt.2(arguments)?.into_iter().map(|message| message.0).collect())
    }
}

fn missing(what: &str, name: &str) -> Error {
    Error::not_found(format!("This plugin has no {what} {name:?}."))
}
