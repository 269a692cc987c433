//! `backlot setup CLIENT`: adds Backlot to a client's own configuration, and leaves the rest of that as it is.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use backlot_store::{replace_file, replace_privately};
use etcetera::BaseStrategy;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use crate::output::outln;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
}

impl Client {
    /// The file of the user's own servers, which holds for all of their projects.
    fn file(self) -> Result<PathBuf> {
        let platform = etcetera::base_strategy::choose_native_strategy()?;
        let applications = if cfg!(target_os = "macos") { platform.data_dir() } else { platform.config_dir() };
        let folder =
            |variable: &str, usual: &str| env::var_os(variable).map_or(platform.home_dir().join(usual), Into::into);
        Ok(match self {
            Self::ClaudeCode => folder("CLAUDE_CONFIG_DIR", "").join(".claude.json"),
            Self::ClaudeDesktop => applications.join("Claude/claude_desktop_config.json"),
            Self::Cursor => platform.home_dir().join(".cursor/mcp.json"),
            Self::Vscode => applications.join("Code/User/mcp.json"),
            Self::Codex => folder("CODEX_HOME", ".codex").join("config.toml"),
        })
    }
}

/// How a client is to start Backlot.
struct Entry {
    command: String,
    variables: Vec<(&'static str, String)>,
}

/// `variables` are the settings that were given to this command, which the client is to give too.
pub fn run(client: Client, mut variables: Vec<(&'static str, String)>) -> Result<i32> {
    let has_project = variables.iter().any(|(name, _)| *name == "BACKLOT_PROJECT");
    if client == Client::Cursor && !has_project {
        variables.push(("BACKLOT_PROJECT", "${workspaceFolder}".into()));
    }
    let entry = Entry { command: env::current_exe()?.display().to_string(), variables };
    let named = client.file()?;
    // A configuration is often a link into a folder of dotfiles.
    let file = fs::canonicalize(&named).unwrap_or(named);
    let change = || {
        let before = if file.exists() { fs::read_to_string(&file)? } else { String::new() };
        let text = before.trim_start_matches('\u{feff}');
        let after =
            if client == Client::Codex { with_toml_entry(text, &entry) } else { with_json_entry(text, client, &entry) };
        // It may come to hold other servers' keys.
        let write =
            |text: &[u8]| if file.exists() { replace_file(&file, text) } else { replace_privately(&file, text, true) };
        anyhow::Ok(write(after?.as_bytes())?)
    };
    change().with_context(|| format!("{} is left as it was", file.display()))?;
    outln!("Backlot is in {}. Restart the client to use it.", file.display());
    if client == Client::ClaudeDesktop && !has_project {
        outln!("This client has no working folder. To read a project's notes, run this again with --project DIR.");
    }
    Ok(0)
}

fn with_json_entry(text: &str, client: Client, entry: &Entry) -> Result<String> {
    let root = CstRootNode::parse(text, &Default::default())?;
    let inside = |object: &CstObject, name: &str| {
        object.object_value_or_create(name).with_context(|| format!("{name} is not an object"))
    };
    let set = |object: &CstObject, name: &str, value: CstInputValue| match object.get(name) {
        Some(property) => property.set_value(value),
        None => drop(object.append(name, value)),
    };
    let top = root.object_value_or_create().context("it does not hold an object")?;
    let server = inside(&inside(&top, if client == Client::Vscode { "servers" } else { "mcpServers" })?, "backlot")?;
    if client != Client::ClaudeDesktop {
        set(&server, "type", "stdio".into());
    }
    set(&server, "command", entry.command.as_str().into());
    set(&server, "args", CstInputValue::Array(vec!["mcp".into()]));
    for (name, value) in &entry.variables {
        set(&inside(&server, "env")?, name, value.as_str().into());
    }
    Ok(root.to_string())
}

fn with_toml_entry(text: &str, entry: &Entry) -> Result<String> {
    fn inside<'a>(table: &'a mut dyn TableLike, name: &str) -> Result<&'a mut dyn TableLike> {
        if !table.contains_key(name) {
            let mut new = Table::new();
            new.set_implicit(true);
            table.insert(name, Item::Table(new));
        }
        table.get_mut(name).and_then(Item::as_table_like_mut).with_context(|| format!("{name} is not a table"))
    }
    let mut document: DocumentMut = text.parse()?;
    let server = inside(inside(document.as_table_mut(), "mcp_servers")?, "backlot")?;
    server.insert("command", toml_edit::value(&entry.command));
    server.insert("args", toml_edit::value(Array::from_iter(["mcp"])));
    for (name, value) in &entry.variables {
        inside(server, "env")?.insert(name, toml_edit::value(value));
    }
    Ok(document.to_string())
}
