//! `backlot plugin list` and `inspect`.

use std::path::Path;

use anyhow::{Result, bail};
use backlot_policy::words::{self, printable};
use backlot_runtime::tools::nearest;
use backlot_runtime::{Plugin, Runtime};
use backlot_shapes::Descriptor;

use super::component;
use crate::output::outln;

#[derive(clap::Args)]
pub struct Arguments {
    /// An installed plugin's name, or a source as for `plugin add`
    plugin: String,
    /// Print its whole descriptor, with the tools' schemas
    #[arg(long)]
    json: bool,
}

pub async fn list(runtime: &Runtime) -> Result<()> {
    let lineup = runtime.lineup().await;
    let row = |name: &str, plugin: Option<&Plugin>, state: &str| {
        let version = plugin.map(|plugin| printable(&plugin.descriptor.version)).unwrap_or_default();
        let origin = if plugin.is_some_and(Plugin::is_bundled) { "bundled" } else { "added" };
        outln!("{:<20} {version:<10.20} {origin:<8} {state}", printable(name));
    };
    let tools = lineup.all_tools();
    for plugin in &lineup.plugins {
        let count = tools.iter().filter(|tool| tool.plugin.name == plugin.name && !tool.info.hidden).count();
        row(&plugin.name, Some(plugin), &format!("{count} tool{}", if count == 1 { "" } else { "s" }));
    }
    for skipped in &lineup.skipped {
        row(&skipped.name, skipped.plugin.as_deref(), &format!("not in use. {}", skipped.reason));
    }
    Ok(())
}

pub async fn inspect(runtime: &Runtime, Arguments { plugin: given, json }: &Arguments) -> Result<()> {
    let (lineup, name) = (runtime.lineup().await, given.to_lowercase());
    let skipped = lineup.skipped.iter().find(|skipped| skipped.name == name);
    let in_use = lineup.plugin(&name);
    let (name, binary, descriptor) = match (in_use.or(skipped.and_then(|skipped| skipped.plugin.as_ref())), skipped) {
        (Some(plugin), _) => (name, plugin.binary.clone(), plugin.descriptor.clone()),
        (None, Some(skipped)) => bail!("{name} is not in use. {}", skipped.reason),
        (None, None) if !given.contains(['/', '.']) && !Path::new(given).is_file() => {
            let near = nearest(&name, lineup.plugins.iter().map(|plugin| plugin.name.as_str()));
            let hint = near.map_or("`backlot plugin list` names them.".into(), |near| format!("Did you mean {near}?"));
            bail!("There is no plugin {given:?}. {hint}")
        }
        (None, None) => {
            let (binary, descriptor) = component::examine(runtime, &component::fetch(given).await?).await?;
            (descriptor.name.clone(), binary, descriptor)
        }
    };
    if *json {
        outln!("{}", serde_json::to_string_pretty(&descriptor)?);
        return Ok(());
    }
    print_plugin(&name, &binary.sha256, &descriptor);
    match (in_use, skipped) {
        (Some(plugin), _) => print_lines("\nUnder the policy it can:", &words::granted(plugin.gate().grants())),
        (None, Some(skipped)) => outln!("\nIt is not in use. {}", skipped.reason),
        (None, None) => {}
    }
    Ok(())
}

/// Prints what a plugin says of itself.
pub fn print_plugin(name: &str, sha256: &str, descriptor: &Descriptor) {
    let Descriptor { version, description, tools, prompts, resources, commands, .. } = descriptor;
    outln!("{:.48} {:.20}\nsha256 {sha256}", printable(name), printable(version));
    let mut offers = Vec::from_iter((!description.is_empty()).then(|| format!("{description:.200}")));
    offers.extend(tools.iter().map(|tool| format!("the tool {}: {:.80}", tool.name, tool.description)));
    offers.extend(prompts.iter().map(|prompt| format!("the prompt {}: {:.80}", prompt.name, prompt.description)));
    offers.extend(resources.iter().map(|resource| format!("the resource {:.100}", resource.uri)));
    offers.extend(commands.iter().map(|command| format!("the command {}: {:.80}", command.name, command.about)));
    print_lines("\nIt offers, in its own words:", &offers);
    match words::asked(&descriptor.asks) {
        asks if asks.is_empty() => outln!("\nIt asks for nothing."),
        asks => print_lines("\nIt asks to:", &asks),
    }
}

pub fn print_lines(heading: &str, lines: &[String]) {
    outln!("{heading}");
    lines.iter().for_each(|line| outln!("  - {}", printable(line)));
}
