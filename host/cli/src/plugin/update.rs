//! `backlot plugin update`.

use anyhow::{Result, bail, ensure};
use backlot_kit::source::Source;
use backlot_runtime::Runtime;
use backlot_runtime::signatures::Provenance;

use super::add::{self, Options};

#[derive(clap::Args)]
pub struct Arguments {
    /// As `plugin list` shows it
    name: String,
    /// Fetch it from here, now and from now on, as from another tag [default: where it came from]
    #[arg(long, value_name = "SOURCE")]
    from: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub async fn run(runtime: &Runtime, Arguments { name, from, options }: &Arguments) -> Result<()> {
    let name = name.to_lowercase();
    ensure!(!runtime.bundle().has(&name), "{name} is part of Backlot, and is updated with it.");
    let files = backlot_runtime::plugin_files(runtime.config(), &name);
    let Some(file) = files.first() else { bail!("There is no plugin {name:?}. `backlot plugin list` names them.") };
    let installed = backlot_base::digest(&std::fs::read(file)?);
    let source = match from {
        Some(from) => from.clone(),
        None => match Provenance::document(runtime.config(), &name).find()? {
            Some(provenance) if provenance.sha256 == installed => provenance.source,
            _ => bail!("Backlot does not know where this file of {name} came from. Say it with --from."),
        },
    };
    add::install(runtime, &Source::parse(&source)?, Some(&name), options, add::Occasion::Update).await
}
