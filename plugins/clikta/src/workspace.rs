//! Mirrors recordings to a Clikta workspace, when there is a token.
//!
//! Whatever is to be sent joins the recording's outbox first, and leaves it, in order, once the service has taken it.
//! So a failure loses nothing, and the next call sends what is missing.

use std::collections::VecDeque;
use std::time::Duration;

use backlot_flow::StepAction;
use backlot_sdk::ErrorKind;
use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use base64::prelude::*;

use crate::config::Config;
use crate::library::Screenshot;
use crate::recording::{Entry, Recording, VERSION};
use crate::{pictures, wording};

pub const TOKEN: &str = "token";
const PAUSES: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(800)];
/// What a call keeps of its time for answering.
const RESERVE: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Update {
    Create { tool_id: Option<String> },
    Event { step: usize },
    Note { text: String, timestamp: u64 },
    Screenshot { id: String, tool_id: Option<String> },
    Done,
    Generate,
    Publish,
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
        let advice = "It is all kept on this machine, and clikta_finish_recording sends what is missing.";
        let unsent = self.failure.as_ref().map(|error| format!("Not sent to the workspace. {error} {advice}"));
        let left_out = |error| format!("The workspace refused a part twice, and its copy goes without it. {error}");
        unsent.or(self.left_out.as_ref().map(left_out))
    }
}

pub struct Workspace {
    pub api: String,
}

fn outbox_file(recording: &Recording) -> Path {
    recording.folder().join("outbox.json")
}

fn outbox_of(recording: &Recording) -> Result<Option<Outbox>> {
    store::read_versioned(outbox_file(recording), VERSION)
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

/// Sends a recording's outbox with more at its end. Does nothing for a recording that is only local.
pub fn deliver(recording: &mut Recording, updates: impl IntoIterator<Item = Update>) -> Result<Delivery> {
    let Some(mut outbox) = outbox_of(recording)? else { return Ok(Delivery::default()) };
    for mut update in updates {
        match &mut update {
            Update::Event { step } if event_type(&recording.steps[*step - 1].step.action).is_none() => continue,
            Update::Screenshot { tool_id, .. } => tool_id.clone_from(&outbox.tool_id),
            _ => {}
        }
        outbox.waiting.push_back(update);
    }
    store::write_json(outbox_file(recording), &outbox)?;
    let mut delivery = Delivery::default();
    let Some(workspace) = Workspace::configured()?.filter(|workspace| workspace.api == outbox.api) else {
        let message = format!("It belongs to {}, and CLIKTA_API_TOKEN is not set for that.", outbox.api);
        return Ok(Delivery { failure: Some(Error::unavailable(message)), ..delivery });
    };
    while let Some(update) = outbox.waiting.front().cloned() {
        // One that is refused twice, as too large perhaps, must not keep all the rest from being published.
        let is_part = matches!(update, Update::Event { .. } | Update::Note { .. } | Update::Screenshot { .. });
        match workspace.send(recording, &update) {
            Ok(reply) => delivery.replies.push((update, reply)),
            Err(error) if error.kind == ErrorKind::FAILED && is_part && outbox.refused => {
                delivery.left_out = Some(error)
            }
            Err(error) => {
                outbox.refused |= error.kind == ErrorKind::FAILED;
                store::write_json(outbox_file(recording), &outbox)?;
                return Ok(Delivery { failure: Some(error), ..delivery });
            }
        }
        outbox.waiting.pop_front();
        outbox.refused = false;
        store::write_json(outbox_file(recording), &outbox)?;
    }
    Ok(delivery)
}

/// Whether some of a recording has yet to reach its workspace.
pub fn is_behind(recording: &Recording) -> bool {
    matches!(outbox_of(recording), Ok(Some(outbox)) if !outbox.waiting.is_empty())
}

/// An id as text. The service may write it as a number.
pub fn id_text(id: &Value) -> Option<String> {
    id.as_str().map(String::from).or_else(|| id.as_number().map(ToString::to_string))
}

impl Workspace {
    pub fn configured() -> Result<Option<Self>> {
        Ok(if settings::has_secret(TOKEN) { Some(Self { api: Config::load()?.api }) } else { None })
    }

    /// Makes a recording one of this workspace's.
    pub fn adopt(
        &self,
        recording: &mut Recording,
        tool_id: Option<String>,
        opening: Option<Update>,
    ) -> Result<Delivery> {
        let outbox = Outbox { version: VERSION, api: self.api.clone(), tool_id: tool_id.clone(), ..Outbox::default() };
        store::write_json(outbox_file(recording), &outbox)?;
        deliver(recording, [Update::Create { tool_id }].into_iter().chain(opening))
    }

    pub fn list(&self, path: &str) -> Result<Vec<Value>> {
        let reply = self.request("GET", path, None)?;
        backlot_sdk::json::from_value(reply).map_err(|error| error.during(format_args!("The answer to GET {path}")))
    }

    fn send(&self, recording: &mut Recording, update: &Update) -> Result<Value> {
        let id: String =
            url::form_urlencoded::byte_serialize(recording.workspace_id.as_deref().unwrap_or("").as_bytes()).collect();
        let at = |rest: &str| format!("/api/recordings/{id}{rest}");
        match update {
            Update::Create { tool_id } => {
                let objective = Some(&recording.objective).filter(|objective| !objective.is_empty());
                let body =
                    json!({ "name": recording.name, "objective": objective, "toolId": tool_id, "source": "mcp" });
                let reply = self.request("POST", "/api/recordings", Some(body))?;
                let unnamed = || Error::failed(format!("{} gave the new recording no id.", self.api));
                recording.workspace_id = Some(id_text(&reply["id"]).ok_or_else(unnamed)?);
                recording.save()?;
                Ok(reply)
            }
            Update::Event { step } => {
                self.request("POST", &at("/events"), Some(event(recording, &recording.steps[step - 1])?))
            }
            Update::Note { text, timestamp } => {
                self.request("POST", &at("/transcript"), Some(json!({ "text": text, "timestamp": timestamp })))
            }
            Update::Screenshot { id, tool_id } => {
                let (Some(shot), Some(image)) = (Screenshot::load(id)?, store::read(Screenshot::picture(id)?)?) else {
                    return Ok(Value::Null);
                };
                let body = json!({
                    "image": BASE64_STANDARD.encode(image), "title": Some(shot.title).filter(|title| !title.is_empty()),
                    "url": shot.url, "pageTitle": shot.page_title,
                    "viewportWidth": shot.size.width, "viewportHeight": shot.size.height, "toolId": tool_id,
                });
                self.request("POST", "/api/screenshots", Some(body))
            }
            Update::Done => self.request("PATCH", &at(""), Some(json!({ "status": "done" }))),
            Update::Generate => self.request("POST", &at("/generate"), None),
            Update::Publish => self.request("POST", &at("/publish"), None),
        }
    }

    /// Tries three times where another try may help, and then fails as `UNAVAILABLE`.
    fn request(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value> {
        let mut request = http::request(method, format!("{}{path}", self.api)).secret(TOKEN);
        if let Some(body) = body {
            request = request.json(&without_nulls(body));
        }
        let mut pauses = PAUSES.iter();
        loop {
            let time = system::remaining().saturating_sub(RESERVE);
            if time.is_zero() {
                return Err(Error::unavailable(format!("The time ran out before {method} {path} was answered.")));
            }
            let fault = match request.clone().timeout(time).send() {
                Ok(response) if (200..300).contains(&response.status) => {
                    return if response.body.is_empty() { Ok(Value::Null) } else { response.json() };
                }
                Ok(response) => {
                    let fault =
                        format!("{method} {}{path} answered {}: {:.200}.", self.api, response.status, response.text());
                    match response.status {
                        408 | 409 | 429 | 500.. => fault,
                        401 | 403 => {
                            return Err(Error::denied(format!(
                                "{fault} Check CLIKTA_API_TOKEN, or unset it to work locally."
                            )));
                        }
                        _ => return Err(Error::failed(fault)),
                    }
                }
                Err(error) if [ErrorKind::UNAVAILABLE, ErrorKind::TIMEOUT].contains(&error.kind) => error.message,
                Err(error) => return Err(error),
            };
            system::sleep(*pauses.next().ok_or_else(|| Error::unavailable(fault))?)?;
        }
    }
}

fn event(recording: &Recording, Entry { step, scene }: &Entry) -> Result<Value> {
    let (view, element) = (&scene.view, step.target.as_ref().map(|target| &target.element));
    let center = view.target.map(|target| target.center());
    let picture = view.still().map(|name| pictures::read(recording, name)).transpose()?;
    let side = |length: u32| Some(length).filter(|length| *length > 0);
    Ok(json!({
        "type": event_type(&step.action), "url": view.url, "pageTitle": view.title,
        "elementTag": element.map(|element| &element.tag),
        "elementLabel": element.map(wording::label),
        "elementSelector": element.map(|element| element.selector.join(" ")),
        "inputValue": wording::value(step),
        "clickX": center.map(|point| point.x.round() as i64), "clickY": center.map(|point| point.y.round() as i64),
        "viewportWidth": side(view.size.width), "viewportHeight": side(view.size.height),
        "screenshot": picture.map(|bytes| BASE64_STANDARD.encode(bytes)),
    }))
}
