//! The first files of a plugin.

use crate::languages::Language;

/// What the templates call themselves.
pub const PLACEHOLDER: &str = "hello";
/// What they add to that for their tool.
pub const TOOL_SUFFIX: &str = "_greet";

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../plugins/", $path))
    };
}

/// Each path and its text. The first file has the tool.
pub fn files(language: Language) -> Vec<(&'static str, &'static str)> {
    match language {
        Language::Rust => vec![
            ("src/lib.rs", template!("examples/hello/src/lib.rs")),
            ("Cargo.toml", template!("templates/rust/Cargo.toml.in")),
            (".gitignore", "/.backlot\n/target\n*.wasm\n"),
        ],
        Language::Python => vec![
            ("app.py", template!("templates/python/app.py")),
            ("test_app.py", template!("templates/python/test_app.py")),
            ("pyproject.toml", template!("templates/python/pyproject.toml")),
            ("requirements.txt", template!("templates/python/requirements.txt")),
            (".gitignore", "/.backlot\n/.packages\n__pycache__\n*.wasm\n"),
        ],
        Language::Javascript => vec![
            ("plugin.js", template!("templates/javascript/plugin.js")),
            ("plugin.test.js", template!("templates/javascript/plugin.test.js")),
            ("jsconfig.json", template!("templates/javascript/jsconfig.json")),
            ("package.json", template!("templates/javascript/package.json")),
            (".gitignore", "/.backlot\n/node_modules\n*.wasm\n"),
        ],
    }
}
