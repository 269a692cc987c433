//! An HTTP API with a secret. The host adds the key to the request, so the plugin never holds it.

use backlot_sdk::prelude::*;

#[derive(Deserialize)]
struct Settings {
    /// The service's address.
    api: String,
}

#[derive(Deserialize, JsonSchema)]
struct Forecast {
    /// The city's name.
    city: String,
}

fn forecast(args: Forecast) -> Result<Reply> {
    let Settings { api } = settings::get()?;
    let report: Value = http::get(format!("{api}/forecast")).query("q", &args.city).secret("key").send()?.json()?;
    Reply::json(&report)
}

// The user names the service, so the plugin asks for "any" origin, and gets those that the policy grants.
backlot_sdk::plugin!(
    Plugin::new("weather")
        .about("Looks up the weather.")
        .tool("forecast", "Tomorrow's weather for a city.", forecast)
        .http("any")
        .secret("key", "x-api-key")
);

#[test]
fn it_asks_the_service_with_the_key() {
    let host = backlot_sdk::testing::Host::new(BacklotPlugin).setting("api", "https://api.example").secret("key");
    host.answer("GET", "https://api.example/forecast?q=Oslo", 200, r#"{"sky": "clear"}"#);
    assert_eq!(host.call("forecast", json!({ "city": "Oslo" })), Ok(json!({ "sky": "clear" })));
    assert_eq!(host.requests()[0].secrets, ["key"]);
}
