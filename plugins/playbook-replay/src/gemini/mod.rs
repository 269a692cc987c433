//! Gemini, through its Interactions API. The host adds the key, and Google is asked to keep nothing.

pub mod actions;
pub mod conversation;
pub mod naming;

use std::time::Duration;

use backlot_sdk::http::Response;
use backlot_sdk::prelude::*;

use crate::config::Config;

pub const KEY: &str = "gemini";

/// Whether there is a key.
pub fn is_available() -> bool {
    settings::has_secret(KEY)
}

/// How hard a request is tried.
#[derive(Clone, Copy)]
pub struct Effort {
    pub attempts: u32,
    pub timeout: Duration,
}

/// Sends a request, which lacks only the model, and gives the new steps of the conversation.
fn interact(config: &Config, mut body: Value, effort: Effort) -> Result<Vec<Value>> {
    (body["model"], body["store"]) = (json!(config.gemini_model), json!(false));
    let url = format!("{}/v1beta/interactions", config.gemini_url.trim_end_matches('/'));
    read(&http::post(url).secret(KEY).json(&body).timeout(effort.timeout).send_with_retries(effort.attempts)?)
}

fn read(response: &Response) -> Result<Vec<Value>> {
    let mut reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let causes = [&reply["error"], &reply[0]["error"], &reply["errors"][0]];
    let cause = causes.into_iter().find_map(|error| error["message"].as_str()).unwrap_or("it gave no reason");
    let fault = match (response.status, reply["status"].as_str().unwrap_or("nothing that can be read")) {
        (200, "completed" | "requires_action") => return backlot_sdk::json::from_value(reply["steps"].take()),
        (200, status) => status.into(),
        (code, _) => code.to_string(),
    };
    Err(Error::unavailable(format!("Gemini answered {fault:.40}: {cause:.300}")))
}

/// What the model said in words.
fn words_of(steps: &[Value]) -> String {
    let outputs = steps.iter().filter(|step| step["type"] == "model_output");
    outputs.filter_map(|step| step["content"].as_array()).flatten().filter_map(|block| block["text"].as_str()).collect()
}
