//! Each import, as an order.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use backlot_sdk::{catalog, media, person};

use crate::browse;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Order {
    pub op: String,
    pub count: u32,
    folder: Option<String>,
    pub path: String,
    to: String,
    pub text: String,
    pub id: String,
    pub url: String,
    method: Option<String>,
    headers: BTreeMap<String, String>,
    secret: Option<String>,
    pub json: Value,
    pub profile: Option<String>,
    ms: u64,
}

impl Order {
    pub fn place(&self, path: &str) -> Path {
        self.folder.as_ref().map_or(Path::private(path), |folder| Path::in_folder(folder, path))
    }
}

/// A job's work: each order in turn. The result is the last one's.
pub fn obey_all(orders: Vec<Order>) -> Result<Value> {
    orders.into_iter().try_fold(Value::Null, |_, order| obey(order))
}

pub fn obey(order: Order) -> Result<Value> {
    let (at, time) = (order.place(&order.path), Duration::from_millis(order.ms));
    Ok(match order.op.as_str() {
        "read" => json!(store::read_text(at)?),
        "write" => json!(store::write(at, order.text.repeat(order.count.max(1) as usize))?),
        "append" => json!(store::append(at, &order.text)?),
        "copy" => json!(store::copy(at, order.place(&order.to))?),
        "rename" => json!(store::rename(at, order.place(&order.to))?),
        "remove" => json!(store::remove(at)?),
        "entries" => store::entries(at)?.into_iter().map(|entry| entry.name).collect(),
        "stat" => json!(store::stat(at)?),
        "locate" => json!(store::locate(at)?),
        "version" => json!(store::version(at)?),
        "watch" => json!(store::wait(at, &order.text, time)?),
        "increment" => store::update_json(at, |count: &mut u32| {
            *count += 1;
            Ok(json!(count))
        })?,
        "lock" => store::lock(at).and_then(|_held| obey_all(serde_json::from_value(order.json)?))?,
        "http" => send(&order)?,
        "start" => json!(jobs::start("obey", &order.json)?),
        "status" => json!(jobs::wait(&order.id, time)?),
        "cancel" => json!(jobs::cancel(&order.id)?),
        "send" => json!(jobs::send(&order.id, &order.json)?),
        "receive" => json!(jobs::receive::<Value>(time)?),
        "sleep" => json!(system::sleep(time)?),
        "log" => json!(log::info(&order.text)),
        "progress" => json!(log::progress(order.count as usize, Some(100), &order.text)),
        "settings" => settings::get()?,
        "has_secret" => json!(settings::has_secret(&order.text)),
        "base_url" => json!(settings::base_url()?),
        "publish" => json!(catalog::put(&order.id, &serde_json::from_value(order.json)?)?),
        "withdraw" => json!(catalog::remove(&order.id)?),
        "ask" => json!(person::put(&serde_json::from_value(order.json)?)?),
        "all" => obey_all(serde_json::from_value(order.json)?)?,
        "abilities" => json!(media::abilities(&media::SpeechOptions::default())?),
        "render" => json!(media::render(&[at], &serde_json::from_value(order.json.clone())?, &order.place(&order.to))?),
        _ => browse::obey(&order)?,
    })
}

fn send(order: &Order) -> Result<Value> {
    let request = http::request(order.method.as_deref().unwrap_or("GET"), &order.url).body(order.text.as_str());
    let request = order.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    let response = order.secret.iter().fold(request, |request, name| request.secret(name)).send()?;
    Ok(json!({ "status": response.status, "url": response.url, "headers": response.headers, "body": response.text() }))
}
