//! Remembers every link of a page, and looks for each on the page that another release shows in its place.

use std::collections::BTreeMap;

use backlot_flow::Description;
use backlot_flow::matcher::Match;
use backlot_sdk::browser::{self, Element, Page, Query};
use backlot_sdk::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct View {
    /// What the open tab shows. It has the same name in both releases.
    name: String,
}

fn tab() -> Result<Page> {
    browser::pages()?.pop().map(|open| Page::from_id(open.id)).ok_or_else(|| Error::invalid("No tab is open."))
}

fn is_link(element: &&Element) -> bool {
    element.role == "link" && !element.state.inert
}

/// What the test needs to tell, without the matcher, whether two links are one.
fn brief(link: &Element, page: &str) -> Value {
    let (href, id) = (link.attributes.get("href"), link.attributes.get("id"));
    json!({ "name": link.name, "href": href, "id": id, "path": link.place.path, "page": page })
}

pub fn remember(view: View) -> Result<Reply> {
    let page = tab()?.describe(&Query::default())?;
    let links: Vec<_> = page.elements.iter().filter(is_link).map(|it| Description::among(it, &page.elements)).collect();
    store::write_json(view.name.as_str(), &(page.url, links))?;
    Ok(Reply::text("Remembered."))
}

/// The answer goes to a file, since it may be more than a reply may hold.
pub fn recall(view: View) -> Result<Reply> {
    let (url, links): (String, Vec<Description>) = store::read_json(view.name.as_str())?.unwrap_or_default();
    let tab = tab()?;
    let page = tab.describe(&Query::default())?;
    let search = |link: &Description| {
        let look = backlot_replay::look(&tab, link, &BTreeMap::new())?;
        let found = look.element().filter(|_| !look.decision.needs_vouching()).map(|it| brief(it, &page.url));
        let why = if let Match::Lost { reason, .. } = &look.decision.found { reason } else { "it needs vouching" };
        Ok(json!({ "was": brief(&link.element, &url), "found": found, "why": why }))
    };
    let shown: Vec<_> = page.elements.iter().filter(is_link).map(|it| brief(it, &page.url)).collect();
    let searches = links.iter().map(search).collect::<Result<Vec<_>>>()?;
    store::write_json("answer.json", &json!({ "shown": shown, "searches": searches }))?;
    Ok(Reply::text(store::locate("answer.json")?))
}
