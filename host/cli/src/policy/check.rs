//! `backlot policy check`.

use std::path::Path;

use anyhow::{Context, Result};
use backlot_policy::{Destructive, Dropped};
use backlot_runtime::{Bundle, Runtime, policy_file};

use crate::output::outln;

/// Reads a file as if it were the policy.
pub fn file(bundle: Bundle, path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path).with_context(|| format!("{} cannot be read", path.display()))?;
    bundle.parse_policy(&text, path)?;
    warn_of_dropped(bundle, &text)?;
    outln!("{} is a valid policy.", path.display());
    Ok(())
}

fn warn_of_dropped(bundle: Bundle, text: &str) -> Result<()> {
    for default in bundle.0.iter().map(|plugin| plugin.policy) {
        for Dropped { plugin, key, part, value } in backlot_policy::dropped(text, default)? {
            outln!(
                "Warning: `{key}` under [plugins.{plugin}] replaces the whole default, and leaves out `{part}`, which \
                 {plugin} needs. To keep it, add: {part} = {value}"
            );
        }
    }
    Ok(())
}

/// Checks the policy in force, against the plugins that are installed.
pub async fn in_force(runtime: &Runtime) -> Result<()> {
    let lineup = runtime.lineup().await;
    let plugins = || lineup.plugins.iter().map(|plugin| plugin.name.as_str());
    for name in &lineup.unmatched_entries {
        let hint = backlot_runtime::tools::nearest(name, plugins())
            .map(|near| format!(" Did you mean {near}?"))
            .unwrap_or_default();
        outln!("Warning: [plugins.{name}] names no installed plugin.{hint}");
    }
    warn_of_dropped(runtime.bundle(), &policy_file::read(runtime.config())?)?;
    for plugin in &lineup.plugins {
        let (gate, name) = (plugin.gate(), &plugin.name);
        if !plugin.is_bundled() {
            gate.grants()
                .omissions()
                .iter()
                .for_each(|omission| outln!("Warning: under [plugins.{name}], {omission}."));
        }
        if gate.grants().browser.as_ref().is_some_and(|it| it.script && it.destructive == Destructive::Ask) {
            outln!("Warning: {name} may run script in pages, which clicks without asking you. Set script = false.");
        }
        for tool in gate
            .grants()
            .disabled_tools
            .iter()
            .filter(|off| !plugin.descriptor.tools.iter().any(|tool| tool.name == **off))
        {
            outln!("Warning: disabled_tools names {tool:?}, which {name} does not declare.");
        }
        for error in gate.grants().folders.values().filter_map(|grant| gate.folder(grant).err()) {
            outln!("Warning: {error}");
        }
        for (secret, _) in
            gate.grants().secrets.iter().filter(|(_, grant)| grant.origins.effective().entries().is_empty())
        {
            outln!("Warning: the secret {secret:?} of {name} can be used nowhere. Give it `origins`.");
        }
    }
    let path = runtime.config().policy_file();
    let state = if path.exists() { "is a valid policy" } else { "does not exist, so the defaults apply" };
    outln!("{} {state}.", path.display());
    Ok(())
}
