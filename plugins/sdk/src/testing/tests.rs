use std::time::Duration;

use super::Host;
use crate::browser::{Open, Page};
use crate::jobs::{Job, State};
use crate::prelude::*;
use crate::store::Path;
use crate::{Context, ErrorKind, context};

const API: &str = "https://api.example/forecast";
const SUM: Job<Vec<u32>, u32> = Job::new("sum", sum);
const IDLE: Job<(), ()> = Job::new("idle", Ok).detached();

#[derive(Deserialize, JsonSchema)]
struct Text {
    text: String,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Size {
    /// For one.
    Small,
    Large,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Order {
    /// How many.
    count: u8,
    note: Option<String>,
    size: Option<Size>,
    spares: Vec<Size>,
}

fn sum(numbers: Vec<u32>) -> Result<u32> {
    log::progress(1, Some(2), "adding");
    let more: Option<u32> = jobs::receive(Duration::from_secs(60))?;
    Ok(numbers.iter().chain(&more).sum())
}

crate::plugin!(
    Plugin::new("sample")
        .tool("get", "", |Text { text }| Ok(Reply::text(http::get(text).send_with_retries(3)?.text())))
        .tool("sign", "", |Text { text }| Reply::json(&http::post(API).secret(&text).send()?.status))
        .tool("peek", "", |Text { text }| Reply::json(&store::read_text(Path::in_folder(&text, "a"))?))
        .tool("poke", "", |Text { text }| Reply::json(&store::write(Path::in_folder(&text, "a"), "new")?))
        .tool("nap", "", |Text { text }| Reply::json(&system::sleep(Duration::from_secs(text.parse().unwrap()))?))
        .tool("setting", "", |Text { text }| Reply::json(&settings::get::<Value>()?[text]))
        .tool("add", "", |_: NoArguments| {
            let status = SUM.wait(&SUM.start(&vec![1, 2])?, Duration::from_secs(5))?;
            Reply::json(&json!([status.result, context().job, context().client]))
        })
        .with_job(SUM)
        .with_job(IDLE)
        .http(API)
        .http("http://*.example:*")
        .secret("key", "x-api-key")
        .secret("unset", "x-other")
        .folder("shelf")
        .writable_folder("desk")
);

fn call(host: &Host, tool: &str, text: &str) -> Result<Value, ErrorKind> {
    host.call(tool, json!({ "text": text })).map_err(|error| error.kind)
}

#[test]
fn arguments_are_checked_and_settings_are_given() {
    let host = Host::new(BacklotPlugin).setting("unit", "km");
    assert_eq!(call(&host, "setting", "unit"), Ok(json!("km")));
    assert_eq!(host.call("setting", json!({ "text": "unit", "other": null })), Ok(json!("km")));
    for wrong in [json!({}), json!({ "text": 1 }), json!({ "text": "unit", "other": 1 })] {
        assert_eq!(host.call("setting", wrong).unwrap_err().kind, ErrorKind::INVALID);
    }
    assert_eq!(call(&host, "other", ""), Err(ErrorKind::NOT_FOUND));
}

#[test]
fn answers_come_in_order_and_retries_take_no_real_time() {
    let host = Host::new(BacklotPlugin);
    host.answer_with("GET", API, Err(Error::timeout("Slow.")));
    host.answer("GET", API, 503, "busy");
    host.answer("GET", API, 200, "clear");
    host.answer("GET", &format!("{API}?q=Oslo"), 200, "snow");
    let began = system::now();
    assert_eq!(call(&host, "get", &format!("{API}?q=Lima")), Ok(json!("clear")));
    assert!(system::now() - began >= 1500);
    assert_eq!(call(&host, "get", API), Ok(json!("clear")));
    assert_eq!(call(&host, "get", &format!("{API}?q=Oslo")), Ok(json!("snow")));
    assert_eq!(host.requests().len(), 5);
    assert_eq!(call(&host, "get", "https://api.example/other"), Err(ErrorKind::UNAVAILABLE));
}

#[test]
fn only_what_was_asked_for_is_reached() {
    let host = Host::new(BacklotPlugin).secret("key").secret("other");
    for (denied, allowed) in [
        ("https://api.example:8443/", "https://API.example:443/"),
        ("https://api.example@other.example/", "https://user@api.example/"),
        ("http://example/", "http://a.b.example:81/"),
    ] {
        host.answer("GET", allowed, 200, "1");
        assert_eq!([denied, allowed].map(|url| call(&host, "get", url)), [Err(ErrorKind::DENIED), Ok(json!(1))]);
    }
    host.answer("POST", API, 201, "");
    let signed = ["other", "unset", "key"].map(|name| call(&host, "sign", name));
    assert_eq!(signed, [Err(ErrorKind::DENIED), Err(ErrorKind::UNAVAILABLE), Ok(json!(201))]);
    let secrets: Vec<_> = host.requests().into_iter().map(|request| request.secrets.join(",")).collect();
    assert_eq!(secrets, ["", "", "", "key"]);

    store::write(Path::in_folder("shelf", "a"), "old").unwrap();
    assert_eq!(["attic", "shelf"].map(|name| call(&host, "peek", name)), [Err(ErrorKind::DENIED), Ok(json!("old"))]);
    assert_eq!(["shelf", "desk"].map(|name| call(&host, "poke", name)), [Err(ErrorKind::DENIED), Ok(Value::Null)]);
    assert_eq!(Page::open(&Open::default()).unwrap_err().kind, ErrorKind::UNAVAILABLE);
}

#[test]
fn the_store_has_files_folders_and_locks() -> Result<()> {
    let host = Host::new(BacklotPlugin);
    store::write("a/b", "one")?;
    let seen = store::version("a")?;
    store::append("a/./b", "two")?;
    assert_ne!(store::version("a")?, seen);
    store::copy("a/b", "a/c/d")?;
    store::rename("a", "z")?;
    let entries: Vec<_> = store::entries("z")?.into_iter().map(|it| (it.name, it.is_folder, it.size)).collect();
    assert_eq!(entries, [("b".into(), false, 6), ("c".into(), true, 0)]);
    assert_eq!((store::read_from("z/c/d", 3)?, store::stat("a")?), (Some(b"two".into()), None));
    assert!(store::write("z", "").is_err() && store::write("z/b/under", "").is_err());
    assert_eq!(store::write("../z", "").unwrap_err().kind, ErrorKind::DENIED);

    let guard = store::lock("count")?;
    assert!(store::update_json("count", |_: &mut u32| Ok(())).is_err());
    drop(guard);
    store::update_json("count", |_: &mut u32| Ok(()))?;

    drop(host);
    let _next = Host::new(BacklotPlugin);
    assert_eq!(store::entries("")?, []);
    Ok(())
}

#[test]
fn a_call_has_its_time_and_a_job_has_more() {
    let host = Host::new(BacklotPlugin);
    assert_eq!(["27", "29"].map(|seconds| call(&host, "nap", seconds)), [Ok(Value::Null), Err(ErrorKind::TIMEOUT)]);
    host.set_context(Context { client: "ada".into(), ..Context::default() });
    assert_eq!(host.call("add", json!({})), Ok(json!([3, null, "ada"])));
}

#[test]
fn jobs_keep_their_types_their_messages_and_their_kind() -> Result<()> {
    let host = Host::new(BacklotPlugin);
    let (sum, idle, unwanted) = (SUM.start(&vec![1, 2])?, IDLE.start(&())?, SUM.start(&vec![])?);
    jobs::send(&sum, &4)?;
    jobs::cancel(&unwanted)?;
    assert_eq!(SUM.status(&sum)?.state, State::Running);
    host.run_jobs();
    let status = SUM.status(&sum)?;
    assert_eq!((status.result, status.progress.unwrap().message.as_str()), (Some(7), "adding"));
    assert_eq!((IDLE.status(&idle)?.result, SUM.status(&unwanted)?.state), (Some(()), State::Cancelled));
    assert_eq!(SUM.status(&idle).unwrap_err().kind, ErrorKind::INVALID);
    assert_eq!(jobs::send(&sum, &1).unwrap_err().kind, ErrorKind::CONFLICT);
    assert_eq!(<BacklotPlugin as crate::Define>::plugin().describe().detached_jobs, ["idle"]);
    Ok(())
}

#[test]
fn a_person_fills_in_a_flat_form() -> Result<()> {
    let host = Host::new(BacklotPlugin);
    host.accept(json!({ "count": 2, "size": "small", "spares": [] }));
    host.decline();
    host.accept(json!({}));
    let order = Order { count: 2, note: None, size: Some(Size::Small), spares: vec![] };
    assert_eq!([person::ask("Which?")?, person::ask("And now?")?], [Some(order), None]);
    assert!(person::confirm("Sure?")?);
    assert_eq!(person::confirm("Hello?").unwrap_err().kind, ErrorKind::UNAVAILABLE);

    let sizes = json!({ "type": "string", "enum": ["large", "small"] });
    let properties = json!({
        "count": { "type": "integer", "description": "How many.", "minimum": 0, "maximum": 255 },
        "note": { "type": "string" },
        "size": sizes,
        "spares": { "type": "array", "items": sizes },
    });
    let schema = json!({ "type": "object", "properties": properties, "required": ["count", "spares"] });
    assert_eq!(json!(host.questions()[0].schema), schema);

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Nested {
        order: Order,
    }
    assert!(person::ask::<Nested>("Which?").unwrap_err().message.contains("order is no string"));
    Ok(())
}
