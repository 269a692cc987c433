//! The browser, as orders. `id` names the tab, and `json` is the function's document.

use backlot_sdk::browser::{self, Act, ActOptions, Download, Open, Page};
use backlot_sdk::json::from_value;
use backlot_sdk::prelude::*;

use crate::imports::Order;

pub fn obey(order: &Order) -> Result<Value> {
    let (page, options) = (Page::from_id(&order.id), ActOptions::default());
    let document = if order.json.is_null() { json!({}) } else { order.json.clone() };
    let open = |how: &Open| order.profile.as_ref().map_or_else(|| Page::open(how), |name| Page::open_in(name, how));
    Ok(match order.op.as_str() {
        "open" => json!(open(&Open { keep: true, ..from_value(document)? })?),
        "pages" => json!(browser::pages()?),
        "close" => json!(page.close()?),
        "goto" => json!(page.navigate(&order.url, &from_value(document)?)?),
        "act" => {
            let Act { action, target, options } = from_value(document)?;
            json!(page.act(action, target, &options)?)
        }
        "type_secret" => json!(page.type_secret(&order.text, from_value::<browser::Target>(document)?, &options)?),
        "upload" => {
            json!(page.upload(&[order.place(&order.path)], from_value::<browser::Target>(document)?, &options)?)
        }
        "save_download" => {
            let download = Download { id: order.text.clone(), ..Download::default() };
            json!(page.save_download(&download, &order.place(&order.path))?)
        }
        "snapshot" => json!(page.snapshot_with(&from_value(document)?)?),
        "describe" => json!(page.describe(&from_value(document)?)?),
        "facts" => json!(page.facts()?),
        "wait" => json!(page.wait(&from_value(document)?)?),
        "picture" => json!(page.picture(&from_value(document)?)?),
        "evaluate" => page.evaluate(&order.text)?,
        "inject" => json!(page.inject(&order.text)?),
        "tabs" => json!((0..order.count).map(|_| open(&Open::default())).collect::<Result<Vec<_>>>()?.len()),
        _ => crate::misbehave::obey(order)?,
    })
}
