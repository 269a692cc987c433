//! `backlot policy allow`.

use anyhow::{Context, Result, ensure};
use backlot_policy::words::printable;
use backlot_runtime::Runtime;
use backlot_runtime::allowances::{self, Denial, Edit};

use crate::output::outln;
use crate::questions::agrees;

#[derive(clap::Args)]
pub struct Arguments {
    /// The id that a denial names, or a plugin for its latest denial [default: the latest of all]
    denial: Option<String>,
    /// Only name the denials that can be allowed
    #[arg(long, conflicts_with = "yes")]
    list: bool,
    /// Make the edit without being asked
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(runtime: &Runtime, Arguments { denial: given, list, yes }: &Arguments) -> Result<()> {
    let (lineup, given) = (runtime.lineup().await, given.as_ref().map(|given| given.trim().to_lowercase()));
    let mut denials = allowances::denials(runtime, &lineup);
    denials.retain(|it| given.as_ref().is_none_or(|given| it.plugin == *given || it.id.as_ref() == Some(given)));
    let mut open = denials.iter().filter(|it| it.remedy.is_some());
    if *list {
        open.for_each(|it| outln!("{}  {}", it.id.as_deref().unwrap_or_default(), sentence(it)));
        return Ok(());
    }
    if let Some(denial) = denials.iter().find(|it| it.id.is_some() && it.id == given && it.remedy.is_none()) {
        ensure!(
            lineup.plugin(&denial.plugin).is_some(),
            "{} is not in use. `backlot plugin list` says why.",
            denial.plugin
        );
        outln!("The policy has changed since, and needs no edit for that.");
        return Ok(());
    }
    let denial = open.next().with_context(|| match denials.first() {
        Some(denial) if denial.id.is_none() => format!("{} No policy would allow that.", sentence(denial)),
        Some(_) => "Nothing that was denied lately still needs allowing.".into(),
        None => "There is no such denial in the audit log. `backlot policy allow --list` names the latest.".into(),
    })?;
    // Any plugin, and any page that calls a route, can make its own denial the latest.
    ensure!(
        !yes || open.next().is_none(),
        "Several denials are open, so --yes needs the id of one. `backlot policy allow --list` names them."
    );
    let (edit, path) = (Edit::allowing(runtime, denial)?, runtime.config().policy_file());
    outln!("{}\n\nThis edit of {} allows that, and nothing else:\n", sentence(denial), path.display());
    outln!("{}", edit.difference());
    ensure!(*yes || agrees("Make it?").await, "Nothing was changed. To agree without being asked, add --yes.");
    edit.save(runtime)?;
    outln!("Allowed. Running hosts follow it at once.");
    Ok(())
}

fn sentence(denial: &Denial) -> String {
    printable(&format!("{} may not {}.", denial.plugin, denial.what))
}
