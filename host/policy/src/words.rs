//! Asks and grants in plain words.

use backlot_shapes::Asks;

use super::{Destructive, FolderPath, Grants, OriginList, SecretKind, Writes};

/// A plugin's own text, without what could drive a terminal, break a line or turn the text around it.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), " ")
}

fn sites(entries: &[String]) -> String {
    match entries {
        [] => "no site".into(),
        _ if entries.iter().any(|entry| entry.trim().eq_ignore_ascii_case("any")) => "any site".into(),
        _ => entries.join(", "),
    }
}

fn access(write: bool) -> &'static str {
    if write { "read and change" } else { "read" }
}

fn browsing(visit: &[String], load: &[String], profiles: &[String], script: bool, reads_only: bool) -> Vec<String> {
    let mut lines = vec![format!("open and act on {} in a browser, loading from {}", sites(visit), sites(load))];
    lines.extend(profiles.iter().map(|name| {
        let profile = if name == "*" { "any browser profile that you grant".into() } else { format!("the browser profile {name:?}") };
        // Only a browser of the plugin's own can be held to a list.
        match OriginList::parse(load) {
            Ok(OriginList::Any) => format!("use {profile}, with your logins in it"),
            _ => format!("use {profile} as its own, with none of your logins until you sign in there with `backlot sign-in --plugin`"),
        }
    }));
    lines.extend(reads_only.then(|| "only read those pages: their forms and other writes are not sent".into()));
    lines.extend(script.then(|| "run its own script in those pages".into()));
    lines
}

/// What a plugin can do with these grants, a line each, to follow "It can".
pub fn granted(grants: &Grants) -> Vec<String> {
    let mut lines = vec![format!("keep up to {} in a private store", grants.limits.store)];
    let http = grants.http.effective();
    lines.extend((http != OriginList::default()).then(|| format!("send requests to {}", sites(&http.entries()))));
    lines.extend(grants.folders.values().map(|folder| match &folder.path {
        FolderPath::Absolute(path) => format!("{} {}", access(folder.write), path.display()),
        FolderPath::Project(path) => format!("{} {} in the project", access(folder.write), path.display()),
    }));
    lines.extend(grants.secrets.iter().map(|(name, secret)| {
        let how = match (secret.kind, &secret.header) {
            (SecretKind::Basic, _) => "given as the login of".into(),
            (SecretKind::Totp, _) => "make one-time codes for".into(),
            (_, Some(header)) => format!("sent as {header} to"),
            (_, None) => "typed into".into(),
        };
        format!("have the secret {name:?} {how} {}, without seeing it", sites(&secret.origins.effective().entries()))
    }));
    if let Some(browser) = &grants.browser {
        let (visit, load) = (browser.visit.effective().entries(), browser.load.effective().entries());
        lines.extend(browsing(&visit, &load, &browser.profiles, browser.script, browser.writes == Writes::Deny));
        lines.extend(match browser.destructive {
            Destructive::Allow => Some("click Delete, Pay and the like".into()),
            Destructive::Confirm => Some("click Delete, Pay and the like when the call confirms it".into()),
            Destructive::Ask => Some("click Delete, Pay and the like when you agree, each time".into()),
            Destructive::Deny => None,
        });
        let permissions: Vec<_> = browser.permissions.iter().map(|it| it.name()).collect();
        lines.extend((!permissions.is_empty()).then(|| format!("allow a page that asks: {}", permissions.join(", "))));
        let untrusted = browser.untrusted_certificates.granted().entries();
        lines.extend((!untrusted.is_empty()).then(|| format!("take any certificate from {}", sites(&untrusted))));
    }
    if !grants.routes.mounts.is_empty() {
        let mounts: Vec<_> = grants.routes.mounts.iter().map(|mount| mount.as_str()).collect();
        let callers = grants.routes.origins.effective().entries();
        let callers = if callers.is_empty() { String::new() } else { format!(", for pages on {}", sites(&callers)) };
        let public = if grants.routes.public { ", also at the public URL if there is one" } else { "" };
        lines.push(format!("serve {}{callers}{public}", mounts.join(" and ")));
    }
    lines.extend(grants.media.then(|| "make speech and video".into()));
    lines
}

/// What a plugin asks for, a line each, to follow "It asks to". The plugin's own text cannot break a line.
pub fn asked(asks: &Asks) -> Vec<String> {
    let named = |what: &str, name: &str| match name {
        "*" => format!("any {what} that you grant"),
        _ => format!("the {what} {name:?}"),
    };
    let mut lines = Vec::new();
    lines.extend((!asks.http.is_empty()).then(|| format!("send requests to {}", sites(&asks.http))));
    lines.extend(asks.folders.iter().map(|(name, ask)| format!("{} {}", access(ask.write), named("folder", name))));
    lines.extend(asks.secrets.iter().map(|(name, ask)| match &ask.header {
        Some(header) => format!("have {} sent as {header}", named("secret", name)),
        None => format!("have {} typed into pages", named("secret", name)),
    }));
    lines.extend(
        asks.browser.iter().flat_map(|ask| browsing(&ask.visit, ask.loads(), &ask.profiles, ask.script, ask.read_only)),
    );
    lines.extend(asks.mount.iter().map(|mount| format!("serve {mount}")));
    lines.extend(asks.media.then(|| "make speech and video".into()));
    lines.iter().map(|line| printable(line)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_plugin_that_loads_from_anywhere_is_said_to_get_your_logins() {
        let said = |load: &[&str]| {
            let browser = json!({ "visit": ["https://shop.test"], "load": load, "profiles": ["default"] });
            asked(&serde_json::from_value(json!({ "browser": browser })).unwrap()).join("\n")
        };
        assert!(said(&["any"]).contains("with your logins"));
        assert!(said(&[]).contains("loading from https://shop.test") && said(&[]).contains("none of your logins"));
    }
}
