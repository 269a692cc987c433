//! Describes an element of one page as the recorder does, and looks for it in others as a replay does.
//!
//! The element has the attribute `truth`, which is in no description, so the matcher cannot go by it.

mod links;

use std::collections::BTreeMap;

use backlot_flow::Description;
use backlot_flow::matcher::Match;
use backlot_sdk::browser::{self, Element, Open, Page, Query, Target};
use backlot_sdk::prelude::*;

#[derive(Deserialize, JsonSchema)]
struct Trial {
    /// An empty page to work in.
    url: String,
    /// The markup of a body.
    original: String,
    changed: Vec<String>,
}

/// Gives the page this body, and returns the element that is meant, if it is there.
fn show(page: &Page, body: &str) -> Result<Option<Element>> {
    page.evaluate::<Value>(&format!("void (document.body.innerHTML = {})", json!(body)))?;
    Ok(page.describe(&Query { target: Some(Target::selector("[truth]")), ..Query::default() })?.elements.pop())
}

#[derive(Deserialize, JsonSchema)]
struct Address {
    url: String,
}

fn go_to(url: &str) -> Result<Page> {
    let page = match browser::pages()?.pop() {
        Some(open) => Page::from_id(open.id),
        None => Page::open(&Open { keep: true, ..Open::default() })?,
    };
    page.goto(url)?;
    Ok(page)
}

fn open(address: Address) -> Result<Reply> {
    go_to(&address.url).map(|_| Reply::text("Open."))
}

fn judge(trial: Trial) -> Result<Reply> {
    let page = go_to(&trial.url)?;
    let target = show(&page, &trial.original)?.ok_or_else(|| Error::invalid("The original has no target."))?;
    let description = Description::among(&target, &page.describe(&Query::default())?.elements);
    let verdict = |body: &String| {
        let truth = show(&page, body)?.map(|element| element.reference);
        let look = backlot_replay::look(&page, &description, &BTreeMap::new())?;
        Ok(match (look.element(), &look.decision.found) {
            (Some(found), _) if Some(&found.reference) == truth.as_ref() => json!({ "verdict": "found" }),
            (Some(found), _) => json!({ "verdict": "wrong", "why": Description::from(found).summary() }),
            (None, Match::Lost { reason, .. }) => json!({ "verdict": "declined", "why": reason }),
            (None, _) => unreachable!("only a lost match has no element"),
        })
    };
    Reply::json(&trial.changed.iter().map(verdict).collect::<Result<Vec<_>>>()?)
}

backlot_sdk::plugin!(
    Plugin::new("matcher")
        .visit("any")
        .script()
        .tool("judge", "Judges the matcher.", judge)
        .tool("open", "Opens the tab.", open)
        .tool("remember", "Remembers the tab's links.", links::remember)
        .tool("recall", "Looks for remembered links.", links::recall)
);
