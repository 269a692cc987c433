//! A stand-in for the host, so that a tool has a plain unit test. It is no part of the component.
//!
//! ```
//! use backlot_sdk::prelude::*;
//! use backlot_sdk::testing::Host;
//!
//! fn sky(_: NoArguments) -> Result<Reply> {
//!     Ok(Reply::text(http::get("https://weather.example/sky").send()?.text()))
//! }
//!
//! backlot_sdk::plugin!(Plugin::new("weather").tool("sky", "Looks up.", sky).http("https://weather.example"));
//!
//! # fn main() {
//! let host = Host::new(BacklotPlugin);
//! host.answer("GET", "https://weather.example/sky", 200, "clear");
//! assert_eq!(host.call("sky", json!({})), Ok(json!("clear")));
//! # }
//! ```
//!
//! A plugin is granted all that it asks for, and denied the rest. Nothing reaches the disk or the network, and no wait
//! takes real time. Between calls the test itself may use the [`store`](crate::store), with any folder, and the
//! [clock](crate::system). The browser and media fail as `UNAVAILABLE`.

pub(crate) mod imports;
mod state;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::time::Duration;

use backlot_shapes::Content;
use backlot_shapes::person::{Answer, Decision, Question};
use serde_json::{Map, Value};

pub use self::state::Request;
use self::state::{CALL_TIME, STATE, State, with};
use crate::bindings::exports::backlot::plugin::{tools, worker};
use crate::http::Response;
use crate::{Context, Define, Error, Reply, Result, json};

/// The host of one plugin, for the thread that made it and until it is dropped. It starts with an empty store.
pub struct Host {
    _this_thread: PhantomData<*const ()>,
}

impl Host {
    /// Takes `BacklotPlugin`, which [`plugin!`](crate::plugin!) defines. It panics if this thread has a host already.
    pub fn new<P: Define>(_plugin: P) -> Self {
        assert!(STATE.with_borrow(Option::is_none), "This test has a Host already. Drop that one first.");
        STATE.set(Some(State::new(P::plugin().describe(), <P as tools::Guest>::call, <P as worker::Guest>::run)));
        Self { _this_thread: PhantomData }
    }

    /// Sets a value of the policy's `settings`.
    pub fn setting(self, name: &str, value: impl Into<Value>) -> Self {
        with(|state| state.settings.insert(name.into(), value.into()));
        self
    }

    /// Says that a secret has a value. A request with any other fails, as it does before `backlot secret set`.
    pub fn secret(self, name: &str) -> Self {
        with(|state| state.secrets.push(name.into()));
        self
    }

    /// Sets the circumstances of the calls that follow. A `time_limit` of 0 is the usual one.
    pub fn set_context(&self, context: Context) {
        with(|state| state.context = context);
    }

    /// Calls a tool, and returns its first text, parsed if it is JSON. A reply that is marked as failed is an error.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        let Reply(reply) = self.reply(tool, arguments)?;
        let mut texts = reply.content.into_iter().filter_map(|block| match block {
            Content::Text { text } => Some(text),
            _ => None,
        });
        match texts.next() {
            text if reply.is_error => Err(Error::failed(text.unwrap_or_default())),
            text => Ok(text.map_or(Value::Null, |text| json::decode(&text).unwrap_or(text.into()))),
        }
    }

    /// Calls a tool, and returns its whole reply. The arguments' names and types are checked, but not their ranges.
    pub fn reply(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let arguments = json::without_nulls(arguments);
        let (call, mut context) = with(|state| (state.call_tool, state.context.clone()));
        with(|state| state.check_names(tool, &arguments))?;
        if context.time_limit == 0 {
            context.time_limit = CALL_TIME;
        }
        let reply = state::run(context, |context| call(tool.into(), json::encode(&arguments), context))?;
        Ok(Reply(json::decode(&reply)?))
    }

    /// Scripts the answer to a method and an address. An address without a query stands for any query. Several answers
    /// to one request are given in order, and the last one again and again.
    pub fn answer(&self, method: &str, url: &str, status: u16, body: impl Into<Vec<u8>>) {
        self.answer_with(method, url, Ok(Response { status, url: String::new(), headers: vec![], body: body.into() }));
    }

    /// As [`Host::answer`], with headers or with a fault. An empty `url` in the response becomes the request's.
    /// Redirects are not followed.
    pub fn answer_with(&self, method: &str, url: &str, outcome: Result<Response>) {
        with(|state| state.responses.push(((method.to_uppercase(), url.into()), outcome)));
    }

    /// The requests that would have left, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        with(|state| state.requests.clone())
    }

    /// Has the person say yes to the next question, and fill in this object. A question with no answer scripted fails as
    /// `UNAVAILABLE`.
    pub fn accept(&self, content: Value) {
        let content = json::from_value(content).expect("what a person fills in is an object");
        with(|state| state.answers.push_back(Answer { action: Decision::Accept, content }));
    }

    /// Has the person say no to the next question.
    pub fn decline(&self) {
        with(|state| state.answers.push_back(Answer { action: Decision::Decline, content: Map::new() }));
    }

    /// What the person was asked, oldest first.
    pub fn questions(&self) -> Vec<Question> {
        with(|state| state.questions.clone())
    }

    /// Runs each job that has not run to its end, in order, and those that they start. A job also runs when a tool waits
    /// for it; until then it counts as running, and keeps its messages.
    pub fn run_jobs(&self) {
        while let Some(id) = with(|state| state.next_job()) {
            imports::jobs::run(&id);
        }
    }

    /// Moves the clock on. It starts at 2030-01-01, and otherwise moves only when the plugin waits.
    pub fn advance(&self, time: Duration) {
        with(|state| state.now += time.as_millis() as u64);
    }

    /// The lines that were logged, oldest first.
    pub fn log(&self) -> Vec<String> {
        with(|state| state.log.clone())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        STATE.set(None);
    }
}
