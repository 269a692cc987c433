//! `backlot plugin list` and `inspect`.

use std::path::Path;

use anyhow::{Result, bail};
use backlot_kit::source::Source;
use backlot_policy::words::{self, printable};
use backlot_runtime::tools::nearest;
use backlot_runtime::{Binary, Plugin, Runtime, SIZE_LIMIT};
use backlot_shapes::{Asks, Descriptor};

use super::{changes, component};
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
    let (name, binary, descriptor) = match (lineup.installed(&name), skipped) {
        (Some(plugin), _) => (name, plugin.binary.clone(), plugin.descriptor.clone()),
        (None, Some(skipped)) => bail!("{name} is not in use. {}", skipped.reason),
        (None, None) if !given.contains(['/', '.']) && !Path::new(given).is_file() => {
            let near = nearest(&name, lineup.plugins.iter().map(|plugin| plugin.name.as_str()));
            let hint = near.map_or("`backlot plugin list` names them.".into(), |near| format!("Did you mean {near}?"));
            bail!("There is no plugin {given:?}. {hint}")
        }
        (None, None) => {
            let source = Source::parse(given)?;
            let (binary, descriptor) = component::examine(runtime, &source.fetch(SIZE_LIMIT).await?.bytes).await?;
            (component::name(&source, &descriptor), binary, descriptor)
        }
    };
    if *json {
        outln!("{}", serde_json::to_string_pretty(&descriptor)?);
        return Ok(());
    }
    print_plugin(&name, &binary, &descriptor);
    match (in_use, skipped) {
        (Some(plugin), _) => print_lines("\nUnder the policy it can:", &words::granted(plugin.gate().grants())),
        (None, Some(skipped)) => outln!("\nIt is not in use. {}", skipped.reason),
        (None, None) => {}
    }
    Ok(())
}

/// Prints what a plugin says of itself.
pub fn print_plugin(name: &str, binary: &Binary, descriptor: &Descriptor) {
    let Descriptor { version, description, tools, prompts, resources, commands, .. } = descriptor;
    outln!("{:.48} {:.20}\nsha256 {}", printable(name), printable(version), binary.sha256);
    let mut offers = Vec::from_iter((!description.is_empty()).then(|| format!("{description:.200}")));
    offers.extend(tools.iter().map(|tool| format!("the tool {}: {:.80}", tool.name, tool.description)));
    offers.extend(prompts.iter().map(|prompt| format!("the prompt {}: {:.80}", prompt.name, prompt.description)));
    offers.extend(resources.iter().map(|resource| format!("the resource {:.100}", resource.uri)));
    offers.extend(commands.iter().map(|command| format!("the command {}: {:.80}", command.name, command.about)));
    print_lines("\nIt offers, in its own words:", &offers);
    let Some(plain) = binary.plain() else {
        return match words::asked(&descriptor.asks) {
            asks if asks.is_empty() => outln!("\nIt asks for nothing."),
            asks => print_lines("\nIt asks to:", &asks),
        };
    };
    if !plain.left_out.is_empty() {
        print_lines("\nThese of its functions cannot be tools:", &plain.left_out);
    }
    outln!("\nIt is a plain component, so it asks for nothing, and the policy alone decides.");
    if !uses(&descriptor.asks).is_empty() {
        print_lines("By its imports it could:", &uses(&descriptor.asks));
    }
}

/// What a plain component has the imports for.
fn uses(asks: &Asks) -> Vec<String> {
    let http = (!asks.http.is_empty()).then_some("send requests, to the origins that you give with --http");
    let folders =
        (!asks.folders.is_empty()).then_some("use the folders that you give with --folder or --writable-folder");
    http.into_iter().chain(folders).map(Into::into).collect()
}

/// Prints how a new version differs from the installed one, if that can be read.
pub fn print_changes(old: Option<&Plugin>, new: &Plugin) {
    let Some(old) = old else {
        return outln!("The installed version cannot be read, so take all that this one asks for as new.");
    };
    let only_in = |one: &Plugin, other: &Plugin| {
        let names = one.descriptor.tools.iter().map(|tool| tool.name.clone());
        names.filter(|name| other.descriptor.tools.iter().all(|tool| tool.name != *name)).collect::<Vec<_>>()
    };
    for (words, tools) in [("New tools", only_in(new, old)), ("Tools that are gone", only_in(old, new))] {
        if !tools.is_empty() {
            outln!("{words}: {}", tools.join(", "));
        }
    }
    let more = match new.binary.plain() {
        Some(_) => {
            let before = uses(&old.descriptor.asks);
            uses(&new.descriptor.asks).into_iter().filter(|line| !before.contains(line)).collect()
        }
        None => changes::newly_asked(&component::own_asks(&old.binary, &old.descriptor), &new.descriptor.asks),
    };
    if more.is_empty() {
        return outln!("It asks for nothing beyond the installed version.");
    }
    print_lines("\nBeyond the installed version, it asks to:", &more);
    outln!("The keys that its entry has are not widened for that, unless a flag says so.");
}

pub fn print_lines(heading: &str, lines: &[String]) {
    outln!("{heading}");
    lines.iter().for_each(|line| outln!("  - {}", printable(line)));
}
