//! `backlot policy check`.

use std::path::Path;

use anyhow::{Context, Result};
use backlot_base::Config;
use backlot_policy::{Destructive, Dropped, Grants};
use backlot_runtime::tools::nearest;
use backlot_runtime::{Bundle, Lineup, Parts, Runtime, policy_file};
use backlot_shapes::Descriptor;

use crate::output::outln;

/// Checks the policy in force.
pub async fn in_force(runtime: &Runtime) -> Result<()> {
    let (lineup, path) = (runtime.lineup().await, runtime.config().policy_file());
    warn(runtime.bundle(), Some(&lineup), &policy_file::read(runtime.config())?, &path)?;
    for gate in lineup.plugins.iter().map(|plugin| plugin.gate()) {
        let faults = gate.grants().folders.values().filter_map(|grant| gate.folder(grant).err());
        faults.for_each(|error| outln!("Warning: {error}"));
    }
    let state = if path.exists() { "is a valid policy" } else { "does not exist, so the defaults apply" };
    outln!("{} {state}.", path.display());
    Ok(())
}

/// Reads a file as if it were the policy. While the one in force is broken, only the bundled plugins are known.
pub async fn file(config: Config, parts: Parts, path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path).with_context(|| format!("{} cannot be read", path.display()))?;
    let lineup = match Runtime::new(config, parts) {
        Ok(runtime) => Some(runtime.lineup().await),
        Err(_) => None,
    };
    warn(parts.bundle, lineup.as_deref(), &text, path)?;
    outln!("{} is a valid policy.", path.display());
    Ok(())
}

/// Fails if the text is broken.
fn warn(bundle: Bundle, lineup: Option<&Lineup>, text: &str, path: &Path) -> Result<()> {
    let policy = bundle.parse_policy(text, path)?;
    for default in bundle.0.iter().map(|plugin| plugin.policy) {
        for Dropped { plugin, key, part, value } in backlot_policy::dropped(text, default)? {
            outln!(
                "Warning: `{key}` under [plugins.{plugin}] replaces the whole default, and leaves out `{part}`, which \
                 {plugin} needs. To keep it, add: {part} = {value}"
            );
        }
    }
    let added = lineup
        .into_iter()
        .flat_map(|it| it.plugins.iter().map(|it| &*it.name).chain(it.skipped.iter().map(|it| &*it.name)));
    let known: Vec<_> = bundle.0.iter().map(|plugin| plugin.name).chain(added).collect();
    for name in policy.names() {
        let bundled = bundle.0.iter().find(|plugin| plugin.name == name).map(|plugin| plugin.descriptor());
        if let Some(descriptor) = bundled.or_else(|| Some(lineup?.installed(name)?.descriptor.clone())) {
            let grants = policy.grants(name).narrowed(&descriptor.asks);
            let omissions = if bundle.has(name) { Vec::new() } else { grants.omissions() };
            omissions.iter().for_each(|omission| outln!("Warning: under [plugins.{name}], {omission}."));
            warn_of_entry(name, &descriptor, &grants);
        } else if !known.contains(&name) {
            let hint = nearest(name, known.iter().copied()).map(|near| format!(" Did you mean {near}?"));
            outln!("Warning: [plugins.{name}] names no installed plugin.{}", hint.unwrap_or_default());
        }
    }
    Ok(())
}

fn warn_of_entry(name: &str, Descriptor { asks, tools, .. }: &Descriptor, grants: &Grants) {
    let asked =
        [("http", !asks.http.is_empty()), ("browser", asks.browser.is_some()), ("routes", asks.mount.is_some())];
    for (key, _) in asked.iter().filter(|(key, is_asked)| !is_asked && grants.written.contains_key(*key)) {
        outln!("Warning: `{key}` has no effect under [plugins.{name}], since {name} does not ask for it.");
    }
    if let Some(browser) = &grants.browser {
        if browser.visit.effective().entries().is_empty() {
            outln!("Warning: {name} can visit no site. Check `visit`, and any setting or variable that it names.");
        }
        if browser.script && browser.destructive == Destructive::Ask {
            outln!("Warning: {name} may run script in pages, which clicks without asking you. Set script = false.");
        }
    }
    for tool in grants.disabled_tools.iter().filter(|off| !tools.iter().any(|tool| tool.name == **off)) {
        outln!("Warning: disabled_tools names {tool:?}, which {name} does not declare.");
    }
    for (secret, _) in grants.secrets.iter().filter(|(_, grant)| grant.origins.effective().entries().is_empty()) {
        outln!("Warning: the secret {secret:?} of {name} can be used nowhere. Give it `origins`.");
    }
}
