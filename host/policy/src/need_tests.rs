use std::path::Path;

use backlot_shapes::Asks;

use super::*;
use crate::{Environment, Policy, difference};

const DEFAULT: &str = r#"[plugins.shop]
http = [{ env = "API", default = "https://api.test" }]
secrets = { token = { env = "TOKEN", header = "authorization" } }

[plugins.shop.routes]
# Never moves.
mount = "/shop"
origins = [
    "http://localhost:*", # Any port.
]
"#;

fn grants(text: &str) -> Grants {
    let environment = Environment { variable: &|_| None, user_home: Path::new("/home"), folder: Path::new("/") };
    let browser = json!({ "visit": ["any"], "profiles": ["*"], "script": true });
    let asks =
        json!({ "http": ["any"], "secrets": { "*": {} }, "folders": { "*": {} }, "browser": browser, "mount": "/a" });
    let asks: Asks = serde_json::from_value(asks).unwrap();
    let policy = Policy::parse(text, [DEFAULT].into_iter(), &environment);
    policy.unwrap_or_else(|error| panic!("{error:#}\n{text}")).grants("shop").narrowed(&asks)
}

fn allow(text: &str, need: &Need) -> String {
    need.remedy("shop", &grants(text)).expect("it can be allowed").apply(text, "shop", DEFAULT).unwrap()
}

fn caller() -> Need {
    Need::Caller { origin: "https://shop.test".into() }
}

#[test]
fn a_default_is_copied_as_it_is_written_before_it_is_changed() {
    let routes = DEFAULT.split_once("\n\n").unwrap().1.replace("port.\n", "port.\n    \"https://shop.test\",\n");
    assert_eq!(allow("version = 1\n", &caller()), format!("version = 1\n\n{routes}"));
}

#[test]
fn every_way_to_write_an_entry_takes_a_remedy_and_keeps_its_comments() {
    let ways = [
        "",
        "# Mine.\n",
        "[plugins.Shop] # Mine.\nmedia = true # Yes.\n\n[plugins.other]\nmedia = true\n",
        "[plugins]\nshop = { media = true } # Mine.\n",
        "plugins = { shop = { routes = { mount = '/shop' } } }",
        "plugins.shop.routes.mount = '/shop' # Mine.",
        "[plugins.shop]\nroutes = { mount = '/shop', origins = 'https://a.test' } # Mine.",
        "[plugins.shop.routes]\nmount = '/shop'\norigins = [\n\t'https://a.test' # Mine.\n]",
        "[plugins.shop.routes]\nmount = '/shop'\n[plugins.shop.routes.origins]\nenv = 'CALLER'",
        "\u{feff}[plugins.shop.browser]\r\nvisit = 'any' # Mine.\r\n",
    ];
    for text in ways {
        let (before, edited) = (grants(text), allow(text, &caller()));
        let after = grants(&edited);
        let expected = [before.routes.origins.granted().entries(), vec!["https://shop.test".into()]].concat();
        assert_eq!(after.routes.origins.granted().entries(), expected, "{edited}");
        assert_eq!(after.routes.mounts, before.routes.mounts, "{edited}");
        assert_eq!(Grants { routes: before.routes.clone(), written: before.written.clone(), ..after.clone() }, before);
        assert_eq!(edited.matches("# Mine.").count(), text.matches("# Mine.").count(), "{edited}");
        assert_eq!(edited.contains('\r'), text.contains('\r'));
        assert_eq!(caller().remedy("shop", &after), None);
    }
}

#[test]
fn a_new_origin_for_requests_is_none_for_their_secret() {
    let after = grants(&allow("", &Need::Http { origin: "https://new.test".into() }));
    assert_eq!(after.http.granted().entries(), ["https://api.test", "https://new.test"]);
    assert_eq!(after.secrets["token"].origins.granted().entries(), ["https://api.test"]);
    assert!(after.written["secrets"].to_string().contains("API"), "the lookup stays one");
}

#[test]
fn a_list_that_followed_another_keeps_what_it_had() {
    let text = "[plugins.shop]\nbrowser = { visit = \"https://a.test\" }\n";
    let edited = allow(text, &Need::Load { origin: "https://cdn.test".into() });
    let line = r#"+ browser = { visit = "https://a.test", load = ["https://a.test", "https://cdn.test"] }"#;
    assert!(difference(text, &edited).contains(line), "{edited}");
    let after = grants(&allow("", &Need::Secret { name: "token".into(), origin: "https://b.test".into() }));
    assert_eq!(after.secrets["token"].origins.granted().entries(), ["https://api.test", "https://b.test"]);
}

#[test]
fn a_plugin_cannot_have_more_offered_than_it_was_denied() {
    let needs = [
        Need::Http { origin: "https://*".into() },
        Need::Http { origin: "https://*.example.com".into() },
        Need::Http { origin: "any".into() },
        Need::Folder { name: "../../.ssh".into(), write: false },
        Need::Folder { name: "notes".into(), write: true },
        Need::Secret { name: "a\"b".into(), origin: "https://a.test".into() },
        Need::Media,
    ];
    for need in needs {
        assert_eq!(need.remedy("shop", &grants("")), None, "{need:?}");
    }
}

#[test]
fn the_lines_of_a_remedy_are_whole_keys() {
    let lines = caller().remedy("shop", &grants("")).unwrap().lines(&grants("")).unwrap();
    assert_eq!(lines, r#"routes = { mount = "/shop", origins = ["http://localhost:*", "https://shop.test"] }"#);
}
