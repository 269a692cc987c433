//! What goes into a call and comes out of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;

/// Who set a call off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caller {
    /// A command in a terminal. The process lasts until the jobs that the call starts have ended.
    Command,
    /// A request to the plugin's routes.
    Web,
    /// An MCP client.
    #[default]
    #[serde(other)]
    Client,
}

/// The circumstances of a call. A job inherits `caller`, `client`, `session`, `interactive` and `can_ask` from the call
/// that starts it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// Who set it off.
    pub caller: Caller,
    /// Tells the MCP clients of one host apart: each token over HTTP has its own, for as long as it is refreshed. It is
    /// empty where the host has only one caller.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub client: String,
    /// Tells apart those who share a token, where their protocol has sessions. Some begin a new one for each call.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub session: String,
    /// A person is at the terminal, and can type an answer.
    pub interactive: bool,
    /// `person.ask` can reach somebody.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub can_ask: bool,
    /// The host is on macOS, where Cmd is the key for shortcuts.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub macos: bool,
    /// The milliseconds after which the host ends it.
    pub time_limit: u64,
    /// For an MCP client's call: the bytes of text in one result, with JSON's escapes. The host pages a longer reply.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub text_limit: Option<usize>,
    /// The names of the granted secrets that are for pages, whether or not they have a value.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub page_secrets: Vec<String>,
    /// Within a job, its id.
    pub job: Option<String>,
    /// For a tool or prompt from the catalog, its entry's key.
    pub catalog_key: Option<String>,
    /// For a route: the request came from the signed-in owner, through the dashboard.
    pub owner: bool,
    /// For a route: the granted mount that the request's path starts with.
    pub mount: String,
    /// For a route: what a page puts before the plugin's paths in links, forms and `fetch`. Pages are sandboxed
    /// and have no origin, so this prefix is what lets their requests in. An owner's prefix carries their authority.
    pub base: String,
    /// For a route: the origin to put in addresses that are handed to others. It is the public URL, if there is one.
    pub origin: String,
}

/// One block of a reply, as MCP writes it. Binary data is in base64.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Content {
    /// Text.
    Text { text: String },
    /// A PNG or JPEG picture. The host scales it down to what clients take.
    Image { data: String, mime_type: String },
    /// Sound.
    Audio { data: String, mime_type: String },
    /// A resource, whole.
    Resource { resource: ResourceContent },
}

/// What a tool returns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// The blocks, in order.
    pub content: Vec<Content>,
    /// The tool failed, and the content says why.
    pub is_error: bool,
}

/// A resource's content: `text`, or `blob` in base64.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ResourceContent {
    /// Its address.
    pub uri: String,
    /// Its media type.
    pub mime_type: String,
    /// The content, if it is text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The content, if it is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blob: Option<String>,
}

/// One message of a prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromptMessage {
    /// `user` or `assistant`.
    pub role: String,
    /// What is said.
    pub content: Content,
}

/// How `http.send` should go about a request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HttpOptions {
    /// Milliseconds for the whole exchange; 120,000 if absent.
    pub timeout: Option<u64>,
    /// Return a redirect instead of following it.
    pub keep_redirects: bool,
}

/// Where a job stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    /// Its host is working on it.
    #[default]
    Running,
    /// It returned a result.
    Succeeded,
    /// It was asked to stop, and did.
    Cancelled,
    /// Its host ended first. It is never started again.
    Interrupted,
    /// It returned an error, trapped or passed a limit.
    #[serde(other)]
    Failed,
}

/// How far a call or job is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The work done so far.
    pub done: f64,
    /// The whole work, if known.
    pub total: Option<f64>,
    /// What is going on.
    pub message: String,
}

/// The answer to `jobs.status`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobStatus {
    /// The kind that it was started as.
    pub kind: String,
    /// Where it stands.
    pub state: JobState,
    /// It counts as running, but waits for one of its plugin's other jobs to end.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub queued: bool,
    /// The last progress that it reported.
    pub progress: Option<Progress>,
    /// What it returned, if it succeeded.
    pub result: Option<Value>,
    /// Why it did not.
    pub error: Option<Error>,
}
