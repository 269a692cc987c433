//! What a new version of a plugin asks for beyond the old.

use backlot_policy::words;
use backlot_shapes::Asks;

/// Those of `new` that `old` does not have.
fn beyond(old: &[String], new: &[String], everything: &str) -> Vec<String> {
    let has = |entry: &str| old.iter().any(|known| known == entry || known == everything);
    new.iter().filter(|entry| !has(entry)).cloned().collect()
}

/// A line for each thing, to follow "It asks to".
pub fn newly_asked(old: &Asks, new: &Asks) -> Vec<String> {
    let mut more = new.clone();
    more.http = beyond(&old.http, &new.http, "any");
    more.folders.retain(|name, ask| {
        old.folders.get(name).or(old.folders.get("*")).is_none_or(|before| ask.write && !before.write)
    });
    more.secrets.retain(|name, ask| old.secrets.get(name) != Some(ask));
    more.mount.take_if(|mount| old.mount.as_ref() == Some(mount));
    more.media &= !old.media;
    let (Some(before), Some(now)) = (&old.browser, &new.browser) else { return words::asked(&more) };

    let mut lines = words::asked(&Asks { browser: None, ..more });
    let mut add = |start: &str, entries: Vec<String>| {
        lines.extend((!entries.is_empty()).then(|| format!("{start} {}", entries.join(", "))));
    };
    add("open and act in a browser on:", beyond(&before.visit, &now.visit, "any"));
    add("have its pages load from:", beyond(before.loads(), now.loads(), "any"));
    add("use the browser profiles:", beyond(&before.profiles, &now.profiles, "*"));
    lines.extend((now.script && !before.script).then(|| "run its own script in pages".into()));
    lines.extend((before.read_only && !now.read_only).then(|| "change things on sites, where it only read".into()));
    lines
}

/// The kinds of grant that only the new version asks for. One that the old asked for, the entry has or was denied.
pub fn new_kinds(old: &Asks, new: &Asks) -> Asks {
    let mut asks = new.clone();
    asks.http.retain(|_| old.http.is_empty());
    asks.secrets.retain(|name, _| !old.secrets.contains_key(name));
    asks.browser.take_if(|_| old.browser.is_some());
    asks.mount.take_if(|_| old.mount.is_some());
    asks.media &= !old.media;
    asks
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn more(old: &Value, new: &Value) -> String {
        let asks = |value: &Value| serde_json::from_value(value.clone()).unwrap();
        newly_asked(&asks(old), &asks(new)).join("\n")
    }

    #[test]
    fn asking_for_more_is_told_and_asking_for_less_is_not() {
        let browser = |ask: Value| json!({ "browser": ask });
        let pairs = [
            (json!({ "http": ["https://a.test"] }), json!({ "http": ["https://a.test", "https://b.test"] }), "b.test"),
            (json!({ "http": ["https://a.test"] }), json!({ "http": ["any"] }), "any site"),
            (json!({ "folders": { "a": {} } }), json!({ "folders": { "a": { "write": true } } }), "change"),
            (json!({}), json!({ "secrets": { "key": { "header": "x-key" } } }), "x-key"),
            (json!({}), json!({ "mount": "/a" }), "/a"),
            (json!({}), json!({ "media": true }), "video"),
            (json!({}), browser(json!({ "visit": ["https://b.test"] })), "b.test"),
            (browser(json!({})), browser(json!({ "visit": ["https://b.test"] })), "b.test"),
            (browser(json!({})), browser(json!({ "load": ["https://b.test"] })), "b.test"),
            (browser(json!({})), browser(json!({ "profiles": ["work"] })), "work"),
            (browser(json!({})), browser(json!({ "script": true })), "script"),
            (browser(json!({ "read_only": true })), browser(json!({})), "change things"),
        ];
        for (less, wider, word) in pairs {
            let told = more(&less, &wider);
            assert!(told.contains(word) && !told.contains("a.test"), "{told}");
            assert_eq!([more(&wider, &less), more(&wider, &wider)], ["", ""]);
        }
    }
}
