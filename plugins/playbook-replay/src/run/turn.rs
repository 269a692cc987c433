//! A site may keep a half-done task in its session, which all runs in one profile share. So such tasks take turns.

use backlot_flow::{Flow, Rebase, Step, Values};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use url::Url;

/// What a run locks for as long as it lasts, if its task has several writes. Each of a pool's browsers has
/// sessions of its own.
pub(super) fn lock_for(flow: &Flow, values: &Values, base_url: Option<&str>, browser: u32) -> Result<Option<Path>> {
    let writes = |step: &Step| match (&step.writes, &step.target) {
        (None, Some(target)) => usize::from(step.submits() || target.element.role == "button" && !step.only_looks()),
        _ => step.task_writes().count(),
    };
    if flow.read_only || flow.steps.iter().filter(|step| !step.login && !step.optional).map(writes).sum::<usize>() < 2 {
        return Ok(None);
    }
    Ok(site_of(flow, values, base_url, browser)?.map(|site| Path::private("turns").join(site)))
}

/// The site at which a task starts, in one browser, as a file's name.
pub(super) fn site_of(flow: &Flow, values: &Values, base_url: Option<&str>, browser: u32) -> Result<Option<String>> {
    let rebase = base_url.map(|base| Rebase::new(flow, values, base)).transpose()?.unwrap_or_default();
    let start = flow.first_address(values).and_then(|url| Url::parse(&rebase.apply(url.as_str())).ok());
    let name = |url: Url| url.origin().ascii_serialization().replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
    let suffix = if browser == 0 { String::new() } else { format!("-{browser}") };
    Ok(start.map(|url| format!("{:.200}{suffix}", name(url))))
}
