//! `backlot sign-in`: a window on a profile, as one plugin has it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use backlot_base::platform;
use backlot_gate::Gate;
use backlot_runtime::Runtime;
use backlot_shapes::browser::{Act, ActOptions, Open};

use crate::call;
use crate::output::{errln, outln};
use crate::questions::next_line;

/// How soon a closed tab is noticed.
const TICK: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Arguments {
    /// The site's address
    #[arg(long)]
    url: String,
    /// A profile that the policy grants, as for a second account
    #[arg(long)]
    profile: Option<String>,
    /// Sign in for this plugin. One with a `load` list has profiles of its own
    #[arg(long)]
    plugin: Option<String>,
}

/// The profile that was named, or else the plugin's first.
pub fn profile_for(gate: &Gate, named: Option<String>) -> backlot_shapes::Result<String> {
    Ok(named.or(gate.browser()?.profiles.first().cloned()).unwrap_or("default".into()))
}

/// With no plugin named, it is the command of the one that declares it.
pub async fn run(runtime: &Runtime, own: clap::Command, Arguments { url, profile, plugin }: Arguments) -> Result<i32> {
    let Some(name) = plugin else {
        let words = ["sign-in".into(), format!("--url={url}")].into_iter();
        return call::declared(runtime, own, words.chain(profile.map(|it| format!("--profile={it}"))).collect()).await;
    };
    let lineup = runtime.lineup().await;
    let plugin = lineup.plugins.iter().find(|plugin| plugin.name.eq_ignore_ascii_case(&name));
    let gate = plugin
        .with_context(|| format!("No plugin {name:?} is loaded. `backlot plugin list` names them."))?
        .gate()
        .for_signing_in();
    let profile = profile_for(&gate, profile)?;
    gate.visit(&url)?;
    gate.mask_granted().await?;

    let browsers = runtime.browsers();
    let page = browsers.open(gate.clone(), 0, Some(&profile), Open { keep: true, ..Open::default() }).await?;
    ensure!(
        page.visible,
        "The browser has no window to sign in with. Stop the Backlot that runs it without one, and run this where there \
         is a display, without BACKLOT_HEADLESS."
    );
    let tab = browsers.tab(gate.clone(), &page.id)?;
    tab.navigate(&url, &ActOptions::default()).await?;
    tab.act(&Act::default()).await?;
    errln!("Sign in there.\nThen close the tab, or press Enter here.");
    let closed = async {
        while !browsers.pages(&gate).is_empty() {
            tokio::time::sleep(TICK).await;
        }
    };
    tokio::select! {
        () = closed => {}
        Some(_) = next_line() => {}
        () = platform::asked_to_stop() => {}
    }
    outln!("{} will have this login in the profile {profile:?}, for as long as the site keeps it.", gate.plugin());
    Ok(0)
}
