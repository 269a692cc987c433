//! `backlot plugin test`.

mod host;
mod scratch;

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use backlot_base::Config;
use backlot_kit::languages::{self, Language};
use backlot_runtime::{Parts, Runtime};

use self::host::Subject;
use self::scratch::Scratch;
use super::build;
use super::files::replace_file;

/// Tells the SDKs' `Host` how to start [`host::serve`]: a JSON list of a program and its arguments.
const HOST_COMMAND: &str = "BACKLOT_TEST_HOST";

#[derive(clap::Args)]
pub struct Arguments {
    /// The plugin's folder
    #[arg(default_value = ".")]
    name: PathBuf,
    /// Test this component of a Python or JavaScript plugin, and build none
    #[arg(long, value_name = "FILE")]
    component: Option<PathBuf>,
    /// Install a Python or JavaScript plugin, and test it in your own home: under your policy, with its store and logins
    #[arg(long)]
    own_home: bool,
    /// Be the host of one test.
    #[arg(long, hide = true, value_name = "SUBJECT")]
    serve: Option<String>,
    /// For `cargo test`, `python -m unittest` or `node --test`
    #[arg(last = true, value_name = "ARGUMENTS")]
    more: Vec<String>,
}

/// Returns the tests' own exit status.
pub async fn run(config: Config, parts: Parts, arguments: &Arguments) -> Result<i32> {
    if let Some(subject) = &arguments.serve {
        return host::serve(config, parts, serde_json::from_str(subject)?).await.map(|()| 0);
    }
    let (folder, scratch) = (&arguments.name, Scratch::new(&config)?);
    let (name, mut tests) = (build::name_of(folder)?, languages::tests(folder)?);
    if languages::detect(folder)? == Language::Rust {
        let needs_host = arguments.own_home || arguments.component.is_some();
        ensure!(
            !needs_host,
            "A Rust plugin's tests use the SDK's stand-in host, so they take no component and no home."
        );
    } else {
        parts.bundle.check_free_name(&name)?;
        let component = path::absolute(arguments.component.clone().unwrap_or(folder.join(format!("{name}.wasm"))))?;
        match arguments.component {
            Some(_) => ensure!(component.is_file(), "There is no file {}.", component.display()),
            None => {
                let runtime = Runtime::new(scratch.config.clone(), parts)?;
                build::build(&runtime, folder, languages::CARGO_PROFILE, &component).await?;
            }
        }
        if arguments.own_home {
            replace_file(&config.plugin_file(&name), &fs::read(&component)?)?;
        }
        let subject = serde_json::to_string(&Subject { name, component, own_home: arguments.own_home })?;
        let command = (std::env::current_exe()?, "plugin", "test", "--serve", subject);
        tests.env(HOST_COMMAND, serde_json::to_string(&command)?);
    }
    // A test that runs `backlot` by itself gets the same home.
    let config = if arguments.own_home { &config } else { &scratch.config };
    tests.env_remove("BACKLOT_BROWSER_ENDPOINT").envs(config.variables()).args(&arguments.more);
    Ok(tests.status().context("The tests cannot be started")?.code().unwrap_or(1))
}
