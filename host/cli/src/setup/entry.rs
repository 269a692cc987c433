//! What a client is told about how to start Backlot.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use backlot_base::System;
use backlot_policy::address::is_local_url;
use url::Url;

use super::client::Client;
use super::location::Machine;
use super::variables::{self, CERTIFICATES, PROXIES};

/// The entry's name among the client's servers.
pub const NAME: &str = "backlot";
/// An entry with both an address and a command is refused by some clients, and not started by others.
pub const HAS_URL: &str = "its entry `backlot` connects by URL. To replace that, run this with --remove first";
const PROJECT: &str = "BACKLOT_PROJECT";
const ENDPOINT: &str = "BACKLOT_BROWSER_ENDPOINT";

#[derive(Default)]
pub struct Entry {
    pub command: String,
    /// Variables with their values.
    pub given: Vec<(&'static str, String)>,
    /// More of those, which give way to any that the entry has.
    pub defaults: Vec<(String, String)>,
    /// The variables that the client is to pass on from its own.
    pub passed_on: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Entry {
    /// `of_policy` gives the variables that the policy names. It is called only for a client that would hide them.
    pub fn new(
        client: Client,
        machine: &Machine,
        program: &Path,
        mut given: Vec<(&'static str, String)>,
        of_policy: impl FnOnce() -> Result<BTreeSet<String>>,
    ) -> Result<Self> {
        let withheld = given.extract_if(.., |(name, value)| *name == ENDPOINT && may_hold_key(value)).count() > 0;
        let has_project = given.iter().any(|(name, _)| *name == PROJECT);
        let mut entry = Self { command: program.display().to_string(), given, ..Self::default() };
        if withheld {
            entry.note(&format!(
                "The browser's address was left out, since it may hold a key. Set {ENDPOINT} where the client is started."
            ));
        }
        match client {
            // VS Code starts no server whose entry says `${workspaceFolder}` in a window with no folder, or with
            // several. It names its folders as roots instead.
            Client::ClaudeCode | Client::Vscode => {}
            Client::ClaudeDesktop if has_project => {}
            Client::ClaudeDesktop => entry.note(
                "This client has no working folder. To read a project's notes, run this again with --project DIR.",
            ),
            Client::Cursor => entry.defaults.push((PROJECT.into(), "${workspaceFolder}".into())),
            Client::Codex => {
                entry.passed_on = variables::of_host(machine.system).into_iter().chain(of_policy()?).collect();
                entry.note("Codex hides other variables than those in env_vars. Run this again when the policy names a new one.");
                entry.note(
                    "Codex asks before a tool acts on a site, and `codex exec` cancels the call. To allow one, set \
                     approval_mode = \"approve\" under [mcp_servers.backlot.tools.TOOL].",
                );
            }
            Client::Gemini => {
                let names = of_policy()?.into_iter().chain(withheld.then(|| ENDPOINT.into()));
                entry.defaults = references(machine, names);
                entry.note("Gemini CLI hides keys that the entry does not name. Run this again when the policy names a new one.");
                entry.note(
                    "It starts Backlot only in a folder that you trust, and asks before each tool. `gemini -p` has only \
                     the tools that a rule in ~/.gemini/policies allows.",
                );
            }
        }
        Ok(entry)
    }

    fn note(&mut self, note: &str) {
        self.notes.push(note.into());
    }
}

/// A pool takes its key as a login, in the query or in the path.
fn may_hold_key(address: &str) -> bool {
    let is_bare =
        |url: Url| !url.authority().contains('@') && url.query().is_none() && (url.path() == "/" || is_local_url(&url));
    !Url::parse(address).is_ok_and(is_bare)
}

/// Gemini CLI hides a variable whose name or value looks like a credential, unless the entry refers to it. One that is
/// not set then arrives empty. To the policy that is the same, but to X11 and TLS it is a file's name.
fn references(machine: &Machine, names: impl Iterator<Item = String>) -> Vec<(String, String)> {
    let proxies = PROXIES.into_iter().filter(|name| (machine.variable)(name).is_some()).map(String::from);
    let plain = names.chain(proxies).map(|name| (name.clone(), format!("${{{name}}}")));
    let certificates = CERTIFICATES.into_iter().filter_map(|name| Some((name, (machine.variable)(name)?)));
    let display = (machine.system == System::Linux).then(|| ("XAUTHORITY", machine.home.join(".Xauthority").into()));
    let files =
        certificates.chain(display).map(|(name, usual)| (name.into(), format!("${{{name}:-{}}}", usual.display())));
    plain.chain(files).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_written_only_if_it_has_no_room_for_a_key() {
        for address in ["http://pool.example:3000", "ws://127.0.0.1:9222/devtools/browser/1"] {
            assert!(!may_hold_key(address), "{address}");
        }
        for address in ["ws://localhost:1?token=k", "wss://:k@pool.example", "wss://pool.example/k", "k"] {
            assert!(may_hold_key(address), "{address}");
        }
    }

    #[test]
    fn gemini_is_given_no_empty_name_of_a_file() {
        let on = |system| {
            let machine = Machine {
                system,
                home: Path::new("/u"),
                variable: &|name| ["SSL_CERT_DIR", "HTTPS_PROXY"].contains(&name).then(|| "/set".into()),
                names_in: &|_| Vec::new(),
                exists: &|_| false,
            };
            references(&machine, ["A_KEY".into()].into_iter()).into_iter().map(|(_, value)| value).collect::<Vec<_>>()
        };
        let everywhere = ["${A_KEY}", "${HTTPS_PROXY}", "${SSL_CERT_DIR:-/set}"];
        assert_eq!(on(System::Macos), everywhere);
        assert_eq!(on(System::Windows), everywhere);
        let display = format!("${{XAUTHORITY:-{}}}", Path::new("/u").join(".Xauthority").display());
        assert_eq!(on(System::Linux), [&everywhere[..], &[&display]].concat());
    }
}
