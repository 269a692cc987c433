//! What a plugin says about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::is_default;

/// The answer to `tools.describe`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Descriptor {
    /// The name that `plugin add` installs it under. The policy knows a plugin by its file's name.
    pub name: String,
    /// The author's version, for people.
    pub version: String,
    /// One sentence on what it is for.
    pub description: String,
    /// When and how to use its tools, for a model, in up to 600 characters.
    #[serde(skip_serializing_if = "is_default")]
    pub instructions: String,
    /// The grants that it wants. It gets what it both asks for and is granted.
    pub asks: Asks,
    /// Its tools.
    pub tools: Vec<ToolInfo>,
    /// Its subcommands of `backlot`.
    pub commands: Vec<CommandInfo>,
    /// Its pages in the dashboard.
    pub pages: Vec<PageInfo>,
    /// Its MCP resources.
    pub resources: Vec<ResourceInfo>,
    /// Its MCP prompts.
    pub prompts: Vec<PromptInfo>,
    /// The kinds of its jobs that run in a process of their own, and so go on when their host ends.
    #[serde(skip_serializing_if = "is_default")]
    pub detached_jobs: Vec<String>,
}

/// The grants that a plugin asks for. Origins are written as in the policy, and `"any"` among them is no restriction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Asks {
    /// Origins for the `http` import.
    pub http: Vec<String>,
    /// Folders by name. `*` stands for whichever the policy grants.
    pub folders: BTreeMap<String, FolderAsk>,
    /// Secrets by name. `*` stands for whichever the policy grants.
    pub secrets: BTreeMap<String, SecretAsk>,
    /// The browser.
    pub browser: Option<BrowserAsk>,
    /// The path under which it would serve its routes, such as `/weather`.
    pub mount: Option<String>,
    /// Speech and video.
    pub media: bool,
}

/// A folder that a plugin asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FolderAsk {
    /// Whether it would change the folder.
    pub write: bool,
}

/// A secret that a plugin asks to use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SecretAsk {
    /// The header that should carry it. None for a secret that is typed into pages.
    pub header: Option<String>,
    /// The header's value, with `{}` for the secret.
    pub format: Option<String>,
}

/// What a plugin asks of the browser.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BrowserAsk {
    /// Origins that it would open, read and act on.
    pub visit: Vec<String>,
    /// Origins that those pages may load from. With none, those of `visit`.
    pub load: Vec<String>,
    /// Lasting profiles, with their logins. `*` stands for whichever the policy grants.
    pub profiles: Vec<String>,
    /// Whether it would run its own script in pages.
    pub script: bool,
    /// It only reads, so the host is to let none of its pages' writes out, as under `writes = "deny"`.
    #[serde(skip_serializing_if = "is_default")]
    pub read_only: bool,
}

impl BrowserAsk {
    /// The origins that its pages would load from.
    pub fn loads(&self) -> &[String] {
        if self.load.is_empty() { &self.visit } else { &self.load }
    }
}

/// One tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolInfo {
    /// Up to 48 of `A-Z a-z 0-9 _ -`.
    pub name: String,
    /// What it does, for a model.
    pub description: String,
    /// A JSON Schema of an object. The host rewrites it into the subset that every client takes.
    pub input_schema: Map<String, Value>,
    /// It changes nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// Whether it may delete or overwrite something, and not only add. Unless it says, clients are told that it may.
    #[serde(skip_serializing_if = "is_default")]
    pub destructive: Option<bool>,
    /// Whether it deals with sites or people outside. Unless it says, it does if its plugin is granted the network.
    #[serde(skip_serializing_if = "is_default")]
    pub open_world: Option<bool>,
    /// A second call with the same arguments changes nothing more.
    #[serde(skip_serializing_if = "is_default")]
    pub idempotent: bool,
    /// MCP clients can call it by its name, and it takes no place in their list.
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted: bool,
    /// It serves a command or `backlot call`, and MCP clients neither see it nor can call it.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
}

/// A subcommand of `backlot` that calls a tool. The tool's other arguments become flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandInfo {
    /// The word after `backlot`.
    pub name: String,
    /// Its line in the help.
    pub about: String,
    /// The tool that it calls.
    pub tool: String,
    /// Arguments that are given by position, in order.
    pub positional: Vec<String>,
    /// An argument that collects trailing `name=value` words, as an object of strings.
    pub pairs: Option<String>,
    /// Arguments that name files to read. The tool's argument [`CommandInfo::FILES`] gets each in base64, by its path.
    #[serde(skip_serializing_if = "is_default")]
    pub reads: Vec<String>,
    /// As `reads`, for arguments that name a file only if they look like a path.
    #[serde(skip_serializing_if = "is_default")]
    pub may_read: Vec<String>,
    /// Arguments that name files which its [`Ending`] may write.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Vec<String>,
    /// By argument, a tool that the policy must not have switched off if that argument is given.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: BTreeMap<String, String>,
    /// A tool that is called last, however the command went, and replies with an [`Ending`]. It gets the `arguments`,
    /// and the `job` that the command started or else the `error`. The first tool's reply is then only a note, on
    /// standard error.
    #[serde(skip_serializing_if = "is_default")]
    pub ending: Option<String>,
}

impl CommandInfo {
    /// The argument that holds the files which were read. It has no flag.
    pub const FILES: &str = "files";

    /// Whether any argument may name a file to read.
    pub fn takes_files(&self) -> bool {
        !self.reads.is_empty() || !self.may_read.is_empty()
    }
}

/// How a command ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// Lines for standard output.
    pub stdout: String,
    /// A text file of the plugin's store that follows them, however long it is.
    pub stdout_file: Option<String>,
    /// Lines for standard error.
    pub stderr: String,
    /// The exit status.
    pub status: u8,
    /// By one of [`CommandInfo::writes`], the file of the plugin's store that is copied to where that argument says.
    pub files: BTreeMap<String, String>,
}

/// A page in the dashboard's menu, served by the plugin's routes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageInfo {
    /// Its name in the menu.
    pub title: String,
    /// Its path after the mount, such as `/` or `/runs`.
    pub path: String,
}

/// An MCP resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ResourceInfo {
    /// Its address. One with `{name}` parts is a template.
    pub uri: String,
    /// A short name.
    pub name: String,
    /// What it holds.
    pub description: String,
}

impl ResourceInfo {
    /// Whether this is a template for many addresses.
    pub fn is_template(&self) -> bool {
        self.uri.contains('{')
    }

    /// If `uri` is this resource, the values of the template's parts.
    pub fn matches<'a>(&self, uri: &'a str) -> Option<Vec<&'a str>> {
        let mut literals = self.uri.split(['{', '}']).step_by(2);
        let mut rest = uri.strip_prefix(literals.next()?)?;
        let mut values = Vec::new();
        for literal in literals {
            let (value, after) = if literal.is_empty() { (rest, "") } else { rest.split_once(literal)? };
            values.push(value);
            rest = after;
        }
        rest.is_empty().then_some(values)
    }
}

/// An MCP prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PromptInfo {
    /// Named as a tool is.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// A JSON Schema of an object of strings: the prompt's arguments.
    pub input_schema: Map<String, Value>,
}

/// What `catalog.put` publishes under one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CatalogEntry {
    /// Tools to list beside the descriptor's. One whose name is taken is left out.
    pub tools: Vec<ToolInfo>,
    /// The tools of an MCP endpoint of the entry's own.
    pub endpoint_tools: Vec<ToolInfo>,
    /// Prompts to list beside the descriptor's.
    pub prompts: Vec<PromptInfo>,
}
