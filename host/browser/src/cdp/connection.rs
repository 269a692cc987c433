//! The connection to a browser: commands matched with their replies, and events handed on in order.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use backlot_base::platform;
use backlot_shapes::browser::failure;
use backlot_shapes::{Error, ErrorKind, Result};
use chromiumoxide::Connection;
use chromiumoxide::error::CdpError;
use chromiumoxide::types::{EventMessage, Message, Method, MethodId};
use futures::StreamExt;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use url::Url;

/// The document or the frame that a command was meant for went away. It never reaches a plugin.
pub const REPLACED: ErrorKind = ErrorKind::from_static("replaced");

/// An event, left untyped: a newer browser's new values must not make one unreadable.
#[derive(Debug, Deserialize)]
pub struct Event {
    pub method: String,
    #[serde(rename = "sessionId")]
    pub session: Option<String>,
    #[serde(default)]
    pub params: Value,
}

impl Method for Event {
    fn identifier(&self) -> MethodId {
        self.method.clone().into()
    }
}

impl EventMessage for Event {
    fn session_id(&self) -> Option<&str> {
        self.session.as_deref()
    }
}

/// Reads the protocol's JSON, in which what is absent counts as empty.
pub trait Fields {
    fn text(&self, name: &str) -> &str;
}

impl Fields for Value {
    fn text(&self, name: &str) -> &str {
        self[name].as_str().unwrap_or_default()
    }
}

/// Hears a connection. It is called before any later reply is delivered, so it must not wait.
pub trait Listener: Send + Sync + 'static {
    fn event(&self, root: &Session, event: Event);
    fn disconnected(&self);
}

/// For a connection that only sends commands.
pub struct Deaf;

impl Listener for Deaf {
    fn event(&self, _: &Session, _: Event) {}
    fn disconnected(&self) {}
}

struct Command {
    method: &'static str,
    params: Value,
    waiter: Waiter,
}

struct Waiter {
    session: Option<Arc<str>>,
    reply: oneshot::Sender<Result<Value>>,
}

/// The browser itself, or one of its tabs or frames. The connection ends with the last of its sessions.
#[derive(Clone)]
pub struct Session {
    commands: mpsc::UnboundedSender<Command>,
    id: Option<Arc<str>>,
    /// How many messages the whole connection has had from the browser.
    heard: Arc<AtomicU64>,
}

impl Session {
    pub async fn connect(endpoint: &Url, listener: Arc<dyn Listener>) -> Result<Self, CdpError> {
        let connection = Connection::connect(endpoint).await?;
        platform::send_without_delay(endpoint.port_or_known_default().unwrap_or_default());
        let (commands, queue) = mpsc::unbounded_channel();
        let heard = Arc::<AtomicU64>::default();
        tokio::spawn(pump(connection, queue, commands.downgrade(), heard.clone(), listener));
        Ok(Self { commands, id: None, heard })
    }

    pub fn child(&self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self.clone() }
    }

    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    pub fn is_connected(&self) -> bool {
        !self.commands.is_closed()
    }

    /// Waits until the browser has said nothing for so long.
    pub async fn until_silent_for(&self, time: Duration) {
        loop {
            let before = self.heard.load(Ordering::Relaxed);
            tokio::time::sleep(time).await;
            if self.heard.load(Ordering::Relaxed) == before {
                return;
            }
        }
    }

    /// Sends a command at once, so that several can be under way. It has no time limit of its own.
    pub fn call(&self, method: &'static str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (reply, answer) = oneshot::channel();
        let _ = self.commands.send(Command { method, params, waiter: Waiter { session: self.id.clone(), reply } });
        async { answer.await.unwrap_or_else(|_| Err(ended())) }
    }

    /// Sends a command whose reply does not matter.
    pub fn tell(&self, method: &'static str, params: Value) {
        drop(self.call(method, params));
    }
}

pub fn ended() -> Error {
    Error::new(failure::CLOSED, "The browser was closed or crashed. Open a new tab, and it starts again.")
}

async fn pump(
    mut connection: Connection<Event>,
    mut queue: mpsc::UnboundedReceiver<Command>,
    commands: mpsc::WeakUnboundedSender<Command>,
    heard: Arc<AtomicU64>,
    listener: Arc<dyn Listener>,
) {
    let mut waiters = HashMap::new();
    loop {
        let received = tokio::select! {
            biased;
            command = queue.recv() => {
                let Some(Command { method, params, waiter }) = command else { break };
                tracing::trace!("-> {method}");
                let session = waiter.session.as_deref().map(|id| id.to_owned().into());
                if let Ok(id) = connection.submit_command(method.into(), session, params) {
                    waiters.insert(id, waiter);
                }
                continue;
            }
            received = connection.next() => received,
        };
        let message = match received {
            Some(Ok(message)) => message,
            Some(Err(CdpError::InvalidMessage(text, _))) => match serde_json::from_str(&without_lone_surrogates(&text))
            {
                Ok(message) => message,
                Err(_) => continue,
            },
            Some(Err(_)) | None => break,
        };
        heard.fetch_add(1, Ordering::Relaxed);
        match message {
            Message::Response(response) => {
                tracing::trace!("<- {}", response.id);
                let result = response
                    .error
                    .map_or(Ok(response.result.unwrap_or_default()), |error| Err(refusal(&error.message)));
                if let Some(waiter) = waiters.remove(&response.id) {
                    let _ = waiter.reply.send(result);
                }
            }
            Message::Event(event) => {
                tracing::trace!("<- {}", event.method);
                let detached =
                    (event.method == "Target.detachedFromTarget").then(|| event.params.text("sessionId").to_owned());
                let Some(commands) = commands.upgrade() else { break };
                listener.event(&Session { commands, id: None, heard: heard.clone() }, event);
                for (_, waiter) in waiters
                    .extract_if(|_, waiter| detached.is_some() && waiter.session.as_deref() == detached.as_deref())
                {
                    let _ = waiter.reply.send(Err(refusal("Target closed")));
                }
            }
        }
    }
    queue.close();
    listener.disconnected();
}

fn refusal(message: &str) -> Error {
    const SIGNS: [&str; 6] =
        ["context", "navigated", "Target closed", "Session with given id", "Promise was collected", "active page"];
    let kind = if SIGNS.iter().any(|sign| message.to_lowercase().contains(&sign.to_lowercase())) {
        REPLACED
    } else {
        ErrorKind::FAILED
    };
    Error::new(kind, format!("The browser refused: {message}."))
}

/// A page's strings may hold half of a surrogate pair, which JSON can spell and Rust cannot hold.
fn without_lone_surrogates(json: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\ud[89ab]..\\ud[c-f]..|(?<lone>\\ud[89a-f]..)|\\.").expect("the pattern is valid")
    });
    let keep_or_replace = |found: &regex::Captures| found.name("lone").map_or(&found[0], |_| "\u{fffd}").to_owned();
    ESCAPE.replace_all(json, keep_or_replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let repaired = without_lone_surrogates(r#""\ud83d \ud83d\ude42 \\ud83d \ude42""#);
        assert_eq!(serde_json::from_str::<String>(&repaired).unwrap(), "\u{fffd} 🙂 \\ud83d \u{fffd}");
    }
}
