//! A browser tool that is held to one site. It can neither open nor load from any other.

use backlot_sdk::browser::{Open, Page, Target};
use backlot_sdk::prelude::*;

#[derive(Deserialize)]
struct Settings {
    /// The page that has the search box.
    site: String,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// What to search for.
    query: String,
}

/// The tab closes when the call ends.
fn search(args: Search) -> Result<Reply> {
    let Settings { site } = settings::get()?;
    let page = Page::open(&Open { headless: Some(true), ..Open::default() })?;
    page.goto(&site)?;
    page.fill(Target::selector("input[type=search]"), &args.query)?;
    page.press("Enter")?;
    let facts = page.facts()?;
    Reply::json(&json!({ "url": facts.url, "title": facts.title, "text": facts.text }))
}

backlot_sdk::plugin!(
    Plugin::new("wiki")
        .about("Searches one site through its own search box.")
        .with(Tool::new("search_wiki", "Searches the wiki, and returns the page of results.", search).read_only())
        .visit("any")
);
