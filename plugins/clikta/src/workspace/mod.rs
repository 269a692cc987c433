//! Mirrors recordings to a Clikta workspace, when there is a token.
//!
//! Whatever is to be sent joins the recording's outbox first, and leaves it, in order, once the service has taken it.
//! So a failure loses nothing, and the next call sends what is missing.

mod api;
pub mod closing;
mod courses;

use std::collections::VecDeque;

use backlot_flow::StepAction;
use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use base64::prelude::*;

pub use self::api::{TOKEN, Workspace, id_text, in_path};
use self::closing::Closing;
pub use self::courses::Module;
use crate::recording::{Entry, Recording};
use crate::screenshots::Screenshot;
use crate::{pictures, wording};

/// The second has links to chapters, and what came of generating.
const OUTBOX_VERSION: u32 = 2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Update {
    Create { tool_id: Option<String> },
    Link { module_id: String, chapter_id: String },
    Event { step: usize },
    Note { text: String, timestamp: u64 },
    Screenshot { id: String, tool_id: Option<String> },
    Done,
    Generate,
    Publish,
}

impl Update {
    /// Whether it is left to the job of [`closing`].
    fn is_closing(&self) -> bool {
        matches!(self, Self::Generate | Self::Publish)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Outbox {
    version: u32,
    /// The workspace that the recording is in. Nothing goes to any other.
    api: String,
    /// The product as the workspace knows it.
    tool_id: Option<String>,
    waiting: VecDeque<Update>,
    /// The service has refused the first that waits.
    #[serde(default)]
    refused: bool,
    #[serde(default)]
    closing: Closing,
}

impl Outbox {
    fn file(recording: &Recording) -> Path {
        recording.folder().join("outbox.json")
    }

    fn of(recording: &Recording) -> Result<Option<Self>> {
        store::read_versioned(Self::file(recording), OUTBOX_VERSION)
    }

    fn save(&mut self, recording: &Recording) -> Result<()> {
        self.version = OUTBOX_VERSION;
        store::write_json(Self::file(recording), self)
    }
}

/// What came of emptying an outbox.
#[derive(Default)]
pub struct Delivery {
    replies: Vec<(Update, Value)>,
    pub failure: Option<Error>,
    left_out: Option<Error>,
}

impl Delivery {
    /// A field of the service's answer to the last update of a kind.
    pub fn answer(&self, kind: fn(&Update) -> bool, field: &str) -> Option<&Value> {
        let reply = self.replies.iter().rfind(|(update, _)| kind(update)).filter(|_| self.failure.is_none());
        reply.and_then(|(_, reply)| reply.get(field)).filter(|value| !value.is_null())
    }

    pub fn warning(&self) -> Option<String> {
        let left_out = |error| format!("The workspace refused a part twice, and its copy goes without it. {error}");
        self.failure.as_ref().map(unsent).or(self.left_out.as_ref().map(left_out))
    }
}

fn unsent(error: &Error) -> String {
    format!(
        "Not sent to the workspace. {error} It is all kept on this machine, and clikta_finish_recording sends what is missing."
    )
}

fn path_of(recording: &Recording, rest: &str) -> String {
    format!("/api/recordings/{}{rest}", in_path(recording.workspace_id.as_deref().unwrap_or_default()))
}

/// The type of event that a step is. The API has none for a hover, a scroll or most keys.
fn event_type(action: &StepAction) -> Option<&'static str> {
    match action {
        StepAction::Navigate { .. } | StepAction::Back {} | StepAction::Forward {} | StepAction::Reload {} => {
            Some("navigate")
        }
        StepAction::Click { .. } | StepAction::Check { .. } | StepAction::Drag { .. } => Some("click"),
        StepAction::Type { .. } | StepAction::Choose { .. } | StepAction::Upload { .. } => Some("input"),
        StepAction::Press { keys } if keys.eq_ignore_ascii_case("enter") => Some("submit"),
        _ => None,
    }
}

/// Sends a recording's outbox with more at its end, up to its [`closing`]. Does nothing for a recording that is only local.
pub fn deliver(recording: &mut Recording, updates: impl IntoIterator<Item = Update>) -> Result<Delivery> {
    let Some(mut outbox) = Outbox::of(recording)? else { return Ok(Delivery::default()) };
    for mut update in updates {
        match &mut update {
            Update::Event { step } if event_type(&recording.steps[*step - 1].step.action).is_none() => continue,
            Update::Screenshot { tool_id, .. } => tool_id.clone_from(&outbox.tool_id),
            _ => {}
        }
        outbox.waiting.push_back(update);
    }
    outbox.save(recording)?;
    let mut delivery = Delivery::default();
    let Some(workspace) = Workspace::configured()?.filter(|workspace| workspace.api == outbox.api) else {
        let message = format!("It belongs to {}, and CLIKTA_API_TOKEN is not set for that.", outbox.api);
        return Ok(Delivery { failure: Some(Error::unavailable(message)), ..delivery });
    };
    while let Some(update) = outbox.waiting.front().filter(|update| !update.is_closing()).cloned() {
        // One that is refused twice, as too large perhaps, must not keep all the rest from being published.
        let is_part = !matches!(update, Update::Create { .. } | Update::Done);
        match workspace.send(recording, &update) {
            Ok(reply) => delivery.replies.push((update, reply)),
            Err(error) if error.kind == ErrorKind::FAILED && is_part && outbox.refused => {
                delivery.left_out = Some(error)
            }
            Err(error) => {
                outbox.refused |= error.kind == ErrorKind::FAILED;
                outbox.save(recording)?;
                return Ok(Delivery { failure: Some(error), ..delivery });
            }
        }
        outbox.waiting.pop_front();
        outbox.refused = false;
        outbox.save(recording)?;
    }
    Ok(delivery)
}

/// Whether some of a recording has yet to reach its workspace.
pub fn is_behind(recording: &Recording) -> bool {
    matches!(Outbox::of(recording), Ok(Some(outbox)) if !outbox.waiting.is_empty())
}

/// Takes a step that was just undone out of the outbox. Returns whether the workspace has it already.
pub fn take_back(recording: &Recording, entry: &Entry) -> Result<bool> {
    let Some(mut outbox) = Outbox::of(recording)? else { return Ok(false) };
    let (update, before) = (Update::Event { step: recording.steps.len() + 1 }, outbox.waiting.len());
    outbox.waiting.retain(|waiting| *waiting != update);
    outbox.save(recording)?;
    Ok(outbox.waiting.len() == before && event_type(&entry.step.action).is_some())
}

impl Workspace {
    /// Makes a recording one of this workspace's.
    pub fn adopt(
        &self,
        recording: &mut Recording,
        tool_id: Option<String>,
        opening: impl IntoIterator<Item = Update>,
    ) -> Result<Delivery> {
        let mut outbox = Outbox { api: self.api.clone(), tool_id: tool_id.clone(), ..Outbox::default() };
        outbox.save(recording)?;
        deliver(recording, [Update::Create { tool_id }].into_iter().chain(opening))
    }

    fn send(&self, recording: &mut Recording, update: &Update) -> Result<Value> {
        let censor = recording.hiding.censor();
        let post = |rest: &str, body: Value| self.request("POST", &path_of(recording, rest), Some(body));
        match update {
            Update::Create { tool_id } => {
                let objective = Some(censor.text(&recording.objective)).filter(|objective| !objective.is_empty());
                let name = censor.text(&recording.name);
                let body = json!({ "name": name, "objective": objective, "toolId": tool_id, "source": "mcp" });
                let reply = self.request("POST", "/api/recordings", Some(body))?;
                recording.workspace_id = Some(self.id_of(&reply)?);
                recording.save().map(|()| reply)
            }
            Update::Link { module_id, chapter_id } => {
                let path = format!("/api/modules/{}/chapters/{}/link", in_path(module_id), in_path(chapter_id));
                self.request("PATCH", &path, Some(json!({ "recordingId": recording.workspace_id })))
            }
            Update::Event { step } => post("/events", event(recording, &recording.steps[step - 1])?),
            Update::Note { text, timestamp } => {
                post("/transcript", json!({ "text": censor.text(text), "timestamp": timestamp }))
            }
            Update::Screenshot { id, tool_id } => self.send_screenshot(id, tool_id.as_deref()),
            Update::Done => self.request("PATCH", &path_of(recording, ""), Some(json!({ "status": "done" }))),
            Update::Generate | Update::Publish => Err(Error::failed("That is sent by a job.")),
        }
    }

    pub fn send_screenshot(&self, id: &str, tool_id: Option<&str>) -> Result<Value> {
        let (Some(shot), Some(image)) = (Screenshot::load(id)?, store::read(Screenshot::picture(id)?)?) else {
            return Ok(Value::Null);
        };
        let body = json!({
            "image": BASE64_STANDARD.encode(pictures::at_plain_density(image, shot.size)?),
            "title": Some(shot.title).filter(|title| !title.is_empty()), "url": shot.url, "pageTitle": shot.page_title,
            "viewportWidth": shot.size.width, "viewportHeight": shot.size.height, "toolId": tool_id,
        });
        self.request("POST", "/api/screenshots", Some(body))
    }
}

fn event(recording: &Recording, Entry { step, scene }: &Entry) -> Result<Value> {
    let (view, element) = (&scene.view, step.target.as_ref().map(|target| &target.element));
    let center = view.target.map(|target| target.center());
    let picture =
        view.still().map(|name| pictures::at_plain_density(pictures::read(recording, name)?, view.size)).transpose()?;
    let censor = recording.hiding.censor();
    let unless_hidden = |text: Option<String>| text.filter(|_| !scene.is_concealed()).map(|text| censor.text(&text));
    let side = |length: u32| Some(length).filter(|length| *length > 0);
    Ok(json!({
        "type": event_type(&step.action), "url": censor.address(&view.url), "pageTitle": censor.text(&view.title),
        "elementTag": element.map(|element| &element.tag),
        "elementLabel": unless_hidden(element.map(wording::label)),
        "elementSelector": element.map(|element| censor.address(&element.selector.join(" "))),
        "inputValue": unless_hidden(wording::value(step)),
        "clickX": center.map(|point| point.x.round() as i64), "clickY": center.map(|point| point.y.round() as i64),
        "viewportWidth": side(view.size.width), "viewportHeight": side(view.size.height),
        "screenshot": picture.map(|bytes| BASE64_STANDARD.encode(bytes)),
    }))
}
