//! Where each client keeps the servers that hold for all of a user's projects.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use backlot_base::System;

use super::client::Client;

const DESKTOP_FILE: &str = "claude_desktop_config.json";

/// The facts that a setup depends on.
pub struct Machine<'a> {
    pub system: System,
    /// The user's home folder.
    pub home: &'a Path,
    /// A variable's value, unless it is empty.
    pub variable: &'a dyn Fn(&str) -> Option<OsString>,
    pub names_in: &'a dyn Fn(&Path) -> Vec<OsString>,
    pub exists: &'a dyn Fn(&Path) -> bool,
}

impl Machine<'_> {
    /// The files that the client reads now, or will read once they are there.
    pub fn files_in_use(&self, client: Client) -> Vec<PathBuf> {
        let usual = self.usual_file(client);
        // A package's own file hides the usual one. So to make it beside that would lose the user's other servers.
        let may_be_made = |file: &Path| !(self.exists)(&usual) && file.parent().is_some_and(self.exists);
        let mut files = self.packaged_files(client);
        files.retain(|file| (self.exists)(file) || may_be_made(file));
        if files.is_empty() { vec![usual] } else { files }
    }

    /// Every file that an earlier setup may have written.
    pub fn possible_files(&self, client: Client) -> Vec<PathBuf> {
        [self.packaged_files(client), vec![self.usual_file(client)]].concat()
    }

    fn folder(&self, variable: &str, usual: &[&str]) -> PathBuf {
        (self.variable)(variable).map_or_else(|| self.home.join(PathBuf::from_iter(usual)), Into::into)
    }

    fn usual_file(&self, client: Client) -> PathBuf {
        let applications = match self.system {
            System::Linux => self.folder("XDG_CONFIG_HOME", &[".config"]),
            System::Macos => self.home.join("Library/Application Support"),
            System::Windows => self.folder("APPDATA", &["AppData", "Roaming"]),
        };
        match client {
            Client::ClaudeCode => self.folder("CLAUDE_CONFIG_DIR", &[]).join(".claude.json"),
            Client::ClaudeDesktop => applications.join("Claude").join(DESKTOP_FILE),
            Client::Cursor => self.home.join(".cursor").join("mcp.json"),
            Client::Vscode => applications.join("Code").join("User").join("mcp.json"),
            Client::Codex => self.folder("CODEX_HOME", &[".codex"]).join("config.toml"),
            Client::Gemini => self.folder("GEMINI_CLI_HOME", &[]).join(".gemini").join("settings.json"),
        }
    }

    /// Windows gives an MSIX package a private layer over `%APPDATA%`.
    fn packaged_files(&self, client: Client) -> Vec<PathBuf> {
        if (self.system, client) != (System::Windows, Client::ClaudeDesktop) {
            return Vec::new();
        }
        let packages = self.folder("LOCALAPPDATA", &["AppData", "Local"]).join("Packages");
        let inside = PathBuf::from_iter(["LocalCache", "Roaming", "Claude", DESKTOP_FILE]);
        let names = (self.names_in)(&packages).into_iter().filter(|name| name.to_string_lossy().starts_with("Claude_"));
        names.map(|name| packages.join(name).join(&inside)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: &str = "/u/AppData/Roaming/Claude/claude_desktop_config.json";
    const PRIVATE: &str = "/u/AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json";

    /// On a machine whose disk holds the paths of `disk`.
    fn ask<R>(system: System, variables: &[(&str, &str)], disk: &[&str], question: impl Fn(&Machine) -> R) -> R {
        let paths = || disk.iter().map(Path::new);
        question(&Machine {
            system,
            home: Path::new("/u"),
            variable: &|name| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.into()),
            names_in: &|folder| {
                paths().filter_map(|it| Some(it.strip_prefix(folder).ok()?.iter().next()?.into())).collect()
            },
            exists: &|path| paths().any(|it| it.starts_with(path)),
        })
    }

    #[test]
    fn each_client_has_its_file_on_each_system() {
        for (system, applications) in [
            (System::Linux, "/u/.config"),
            (System::Macos, "/u/Library/Application Support"),
            (System::Windows, "/u/AppData/Roaming"),
        ] {
            for (client, file) in [
                (Client::ClaudeCode, "/u/.claude.json".into()),
                (Client::ClaudeDesktop, format!("{applications}/Claude/claude_desktop_config.json")),
                (Client::Cursor, "/u/.cursor/mcp.json".into()),
                (Client::Vscode, format!("{applications}/Code/User/mcp.json")),
                (Client::Codex, "/u/.codex/config.toml".into()),
                (Client::Gemini, "/u/.gemini/settings.json".into()),
            ] {
                assert_eq!(ask(system, &[], &[], |it| it.files_in_use(client)), [Path::new(&file)]);
            }
        }
    }

    #[test]
    fn a_variable_moves_a_file_where_the_client_heeds_it() {
        for (system, client, variable, file) in [
            (System::Linux, Client::Vscode, "XDG_CONFIG_HOME", "/v/Code/User/mcp.json"),
            (System::Macos, Client::Vscode, "XDG_CONFIG_HOME", "/u/Library/Application Support/Code/User/mcp.json"),
            (System::Windows, Client::Vscode, "APPDATA", "/v/Code/User/mcp.json"),
            (System::Linux, Client::ClaudeCode, "CLAUDE_CONFIG_DIR", "/v/.claude.json"),
            (System::Macos, Client::Codex, "CODEX_HOME", "/v/config.toml"),
            (System::Windows, Client::Gemini, "GEMINI_CLI_HOME", "/v/.gemini/settings.json"),
        ] {
            assert_eq!(ask(system, &[(variable, "/v")], &[], |it| it.files_in_use(client)), [Path::new(file)]);
        }
    }

    #[test]
    fn the_packaged_app_gets_the_file_that_it_reads() {
        let beside = PRIVATE.replace(DESKTOP_FILE, "logs");
        for (system, disk, file) in [
            (System::Windows, &[PRIVATE, USUAL][..], PRIVATE),
            (System::Windows, &[&beside], PRIVATE),
            (System::Windows, &[&beside, USUAL], USUAL),
            (System::Windows, &["/u/AppData/Local/Packages/Claude_x"], USUAL),
            (System::Windows, &[&PRIVATE.replace("Claude_x", "Other_x")], USUAL),
            (System::Linux, &[PRIVATE], "/u/.config/Claude/claude_desktop_config.json"),
        ] {
            assert_eq!(
                ask(system, &[], disk, |it| it.files_in_use(Client::ClaudeDesktop)),
                [Path::new(file)],
                "{disk:?}"
            );
        }
        let both = ask(System::Windows, &[], &[PRIVATE], |it| it.possible_files(Client::ClaudeDesktop));
        assert_eq!(both, [PRIVATE, USUAL].map(Path::new));
    }
}
