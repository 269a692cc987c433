//! A test plugin with one tool, which calls any function of the browser interface and returns its answer or its error.

use std::time::Duration;

use backlot_sdk::browser::{self, Page, Target, Verdict, Write};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use serde::de::DeserializeOwned;

#[derive(Deserialize, JsonSchema)]
struct Order {
    function: String,
    #[serde(default)]
    page: String,
    /// The function's arguments, by name.
    #[serde(default)]
    with: serde_json::Map<String, Value>,
}

impl Order {
    fn get<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        self.with.get(name).map_or(Ok(T::default()), |value| serde_json::from_value(value.clone()).or_invalid(name))
    }

    fn obey(&self) -> Result<Value> {
        let (page, text) = (Page::from_id(&self.page), self.get::<String>("text")?);
        let target: Target = self.get("target")?;
        let time = Duration::from_millis(self.get("ms")?);
        Ok(match self.function.as_str() {
            "open" if text.is_empty() => json!(Page::open(&self.get("options")?)?),
            "open" => json!(Page::open_in(&text, &self.get("options")?)?),
            "pages" => json!(browser::pages()?),
            "close" => json!(page.close()?),
            "navigate" => json!(page.navigate(&text, &self.get("options")?)?),
            "act" => json!(page.act(self.get("action")?, target, &self.get("options")?)?),
            "upload" => {
                let file = Path::private(self.get::<String>("name")?);
                store::write(&file, &text)?;
                json!(page.upload(&[file], target, &self.get("options")?)?)
            }
            "download" => {
                let file = Path::private("download");
                page.save_download(&self.get("download")?, &file)?;
                json!(store::read_text(&file)?)
            }
            "snapshot" => json!(page.snapshot_with(&self.get("options")?)?),
            "describe" => json!(page.describe(&self.get("options")?)?),
            "facts" => json!(page.facts()?),
            "wait" => json!(page.wait(&self.get("options")?)?),
            "picture" => json!(page.picture(&self.get("options")?)?),
            "evaluate" => page.evaluate(&text)?,
            "text" => json!(page.text()?),
            "pdf" => json!(String::from_utf8_lossy(&page.pdf(&self.get("options")?)?[..5])),
            "type_secret" => json!(page.type_secret(&text, target, &self.get("options")?)?),
            "start_recording" => json!(page.start_recording(&self.get("options")?)?),
            "recorded" => json!(page.recorded(time)?),
            "watch_writes" => json!(page.watch_writes(&self.get("options")?)?),
            "hold_writes" => json!(page.hold_writes(&self.get("options")?, move |write| judge(write, &text))?),
            "writes" => json!(page.writes(self.get("since")?, time)?),
            "release_write" => json!(page.release_write(self.get("id")?)?),
            "drop_write" => json!(page.drop_write(self.get("id")?)?),
            "resume" => page.resume()?,
            "all" => self.get::<Vec<Order>>("orders")?.iter().map(|order| json!(order.obey())).collect(),
            "start" => json!(jobs::start("drive", &self.with["order"])?),
            "cancel" => json!(jobs::cancel(&text)?),
            "status" => json!(jobs::wait(&text, time)?),
            other => return Err(Error::invalid(format!("There is no function {other:?}."))),
        })
    }
}

/// Drops the writes that hold a value. It uses the store, as a judge may.
fn judge(write: &Write, wrong: &str) -> Verdict {
    let noted = store::write_quickly("judged.json", json!(write).to_string());
    if noted.is_ok() && write.fields.iter().all(|field| field.value != wrong) {
        Verdict::Release
    } else {
        Verdict::Drop
    }
}

/// The answer goes to a file, since a picture or a long outline is more than a reply may hold.
fn drive(order: Order) -> Result<Reply> {
    let file = Path::private("answer.json");
    store::write_quickly(&file, json!(order.obey()).to_string())?;
    Ok(Reply::text(store::locate(&file)?))
}

backlot_sdk::plugin!(
    Plugin::new("driver")
        .tool("drive", "Calls the browser.", drive)
        .job("drive", |order: Order| order.obey())
        .visit("any")
        .typed_secret("*")
        .profile("default")
        .script()
);
