//! Requests to a Clikta workspace.

use std::time::Duration;

use backlot_sdk::ErrorKind;
use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;

use crate::config::Config;

pub const TOKEN: &str = "token";
const PAUSES: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(800)];
/// What a call keeps of its time for answering.
const RESERVE: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(120);
/// The service sets no limit on what it charges for.
const PATIENCE_IF_CHARGED: Duration = Duration::from_secs(3600);

pub struct Workspace {
    pub api: String,
}

/// An id as text. The service may write it as a number.
pub fn id_text(id: &Value) -> Option<String> {
    id.as_str().map(String::from).or_else(|| id.as_number().map(ToString::to_string))
}

/// An id as a part of a path.
pub fn in_path(id: &str) -> String {
    const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    percent_encoding::utf8_percent_encode(id.trim(), UNSAFE).to_string()
}

impl Workspace {
    pub fn configured() -> Result<Option<Self>> {
        Ok(if settings::has_secret(TOKEN) { Some(Self { api: Config::load()?.api }) } else { None })
    }

    pub fn list(&self, path: &str) -> Result<Vec<Value>> {
        let reply = self.request("GET", path, None)?;
        backlot_sdk::json::from_value(reply).map_err(|error| error.during(format_args!("The answer to GET {path}")))
    }

    /// The id in the answer to a request that made something.
    pub fn id_of(&self, made: &Value) -> Result<String> {
        id_text(&made["id"]).ok_or_else(|| Error::failed(format!("{} gave no id for what it made.", self.api)))
    }

    /// Tries three times where another try may help, and then fails as `UNAVAILABLE`.
    pub fn request(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value> {
        self.exchange(method, path, body, false)
    }

    /// A POST that spends credits. One that got no answer may have been carried out, so it is not sent again, and
    /// fails as `TIMEOUT`.
    pub fn charged(&self, path: &str, body: Option<Value>) -> Result<Value> {
        self.exchange("POST", path, body, true)
    }

    fn exchange(&self, method: &str, path: &str, body: Option<Value>, is_charged: bool) -> Result<Value> {
        let mut request = http::request(method, format!("{}{path}", self.api)).secret(TOKEN);
        if let Some(body) = body {
            request = request.json(&without_nulls(body));
        }
        let mut pauses = PAUSES.iter();
        loop {
            let time = system::remaining().saturating_sub(RESERVE).min(if is_charged {
                PATIENCE_IF_CHARGED
            } else {
                PATIENCE
            });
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
                Err(error) if ![ErrorKind::UNAVAILABLE, ErrorKind::TIMEOUT].contains(&error.kind) => return Err(error),
                Err(error) if is_charged => {
                    return Err(Error::timeout(format!("{method} {path} got no answer. {error}")));
                }
                Err(error) => error.message,
            };
            system::sleep(*pauses.next().ok_or_else(|| Error::unavailable(fault))?)?;
        }
    }
}
