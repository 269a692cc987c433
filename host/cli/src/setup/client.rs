//! The clients that Backlot can be added to, and the form of each one's configuration.

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
}

pub enum Format {
    Json(Layout),
    Toml,
}

/// How a JSON file lists its servers.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The key of the list.
    pub servers: &'static str,
    /// Whether an entry says `"type": "stdio"`.
    pub has_type: bool,
    /// The file is for servers alone, so the list stays even when it is empty.
    pub keeps_list: bool,
}

impl Client {
    pub fn format(self) -> Format {
        let usual = Layout { servers: "mcpServers", has_type: true, keeps_list: false };
        match self {
            Self::ClaudeCode => Format::Json(usual),
            Self::ClaudeDesktop | Self::Gemini => Format::Json(Layout { has_type: false, ..usual }),
            Self::Cursor => Format::Json(Layout { keeps_list: true, ..usual }),
            Self::Vscode => Format::Json(Layout { servers: "servers", keeps_list: true, ..usual }),
            Self::Codex => Format::Toml,
        }
    }
}
