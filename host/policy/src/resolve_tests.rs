use std::time::Duration;

use backlot_base::seeded;
use backlot_shapes::{Asks, FolderAsk};
use proptest::prelude::*;

use super::*;

const WEATHER: &str = r#"
[plugins.weather]
http    = [{ env = "WEATHER_URL", default = "https://api.weather.example" }]
folders = { reports = { path = "~/reports", write = true }, notes = { project = { setting = "dir", default = "n" } } }
secrets = { key = { env = "WEATHER_KEY", header = "X-Api-Key" } }
browser = { visit = ["https://*.example.com"], profiles = ["default"] }
limits  = { memory = "64 mib", call = "1.5s" }
"#;

fn parse(text: &str, default: &str, url: Option<&str>) -> Result<Grants> {
    let variable = |name: &str| url.filter(|_| name == "WEATHER_URL").map(str::to_owned);
    let environment = Environment { variable: &variable, user_home: Path::new("/u"), folder: Path::new("/h") };
    Ok(Policy::parse(text, [default].into_iter(), &environment)?.grants("weather"))
}

#[test]
fn an_entry_resolves_to_grants() {
    let grants = parse(WEATHER, "", None).unwrap();
    assert_eq!(grants.http.effective().entries(), ["https://api.weather.example"]);
    assert_eq!(grants.secrets["key"].origins, grants.http);
    assert_eq!(grants.folders["reports"].path, FolderPath::Absolute("/u/reports".into()));
    assert_eq!(grants.browser.unwrap().load.effective().entries(), ["https://*.example.com"]);
    assert_eq!((grants.limits.memory, grants.limits.call), (Size::mebibytes(64), Duration::from_millis(1500)));
}

#[test]
fn a_variable_moves_a_grant_and_a_bad_one_is_named() {
    let grants = parse(WEATHER, "", Some("http://127.0.0.1:9/base/")).unwrap();
    assert_eq!(grants.http.effective().entries(), ["http://127.0.0.1:9"]);
    assert!(format!("{:#}", parse(WEATHER, "", Some("nowhere")).unwrap_err()).contains("WEATHER_URL"));
}

#[test]
fn a_key_replaces_that_key_of_the_default() {
    let user = "[plugins.Weather]\nbrowser = {}\nhttp = 'any'\nsettings = { dir = 'mine' }\nlimits = { call = '2s' }";
    let grants = parse(user, WEATHER, None).unwrap();
    assert_eq!(grants.browser, Some(BrowserGrant::default()));
    assert_eq!(grants.folders["notes"].path, FolderPath::Project("mine".into()));
    assert_eq!(grants.limits.memory, Size::mebibytes(64));
    assert_eq!(grants.secrets["key"].origins, Origins::default());
}

#[test]
fn a_plugin_gets_only_what_it_asks_for() {
    let asks = Asks { folders: [("reports".into(), FolderAsk { write: false })].into(), ..Asks::default() };
    let grants = parse(WEATHER, "", None).unwrap().narrowed(&asks);
    assert_eq!(
        grants.folders.iter().map(|(name, f)| (name.as_str(), f.write)).collect::<Vec<_>>(),
        [("reports", false)]
    );
    assert!(grants.secrets.is_empty() && grants.browser.is_none() && grants.http.effective().entries().is_empty());
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let saved = format!("\u{feff}{}", WEATHER.replace('\n', "\r\n\r\n"));
    assert_eq!(parse(&saved, "", None).unwrap(), parse(WEATHER, "", None).unwrap());
}

#[test]
fn a_fault_names_its_line() {
    for line in [
        "htpp = []",
        "http = ['example.com']",
        "http = [{ env = 'A', default = 'b' }]",
        "sha256 = 'abc'",
        "limits = { memory = '12' }",
        "limits = { call = '-1s' }",
        "browser = { destructive = 'maybe' }",
        "folders = { a = { write = true } }",
        "secrets = { a = { header = 'a b' } }",
        "secrets = { a = { format = 'Bearer' } }",
        "routes = { mount = '/mcp/x' }",
        "routes = { mount = '/' }",
        "media = 'yes'",
    ] {
        let error = parse(&format!("\n[plugins.weather]\n{line}\n"), "", None).unwrap_err();
        assert!(format!("{error:#}").contains("line 3"), "{line}: {error:#}");
    }
    assert!(format!("{:#}", parse("version = 2", "", None).unwrap_err()).contains("update Backlot"));
}

proptest! {
    #![proptest_config(seeded!())]

    #[test]
    fn a_damaged_policy_is_read_or_refused_with_a_place(at in 0..WEATHER.len(), cut in 0..12usize, junk in r#"[\PC\n"\[\]{}=]{0,6}"#) {
        let text = format!("{}{junk}{}", &WEATHER[..at], &WEATHER[(at + cut).min(WEATHER.len())..]);
        if let Err(error) = parse(&text, "", None) {
            prop_assert!(format!("{error:#}").contains("line "), "{:#}", error);
        }
    }
}
