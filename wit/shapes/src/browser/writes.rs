//! Writes: the requests of a tab that may change something.

use serde::{Deserialize, Serialize};

use super::is_default;

/// How a tab's writes are watched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WatchWrites {
    /// Each write waits, unsent, until it is released or dropped.
    #[serde(skip_serializing_if = "is_default")]
    pub hold: bool,
    /// The pages get no chance to send anything as they close. That is also so once a write was dropped.
    #[serde(skip_serializing_if = "is_default")]
    pub silent_close: bool,
    /// The log starts empty, for another task in the same tab. What is still held is dropped.
    #[serde(skip_serializing_if = "is_default")]
    pub fresh: bool,
}

/// Which writes to report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WritesQuery {
    /// Only those that began or changed after this [`Writes::revision`]. With 0, all.
    pub since: u64,
    /// How long to wait for the first.
    pub timeout_ms: u32,
    /// Only those that are held.
    #[serde(skip_serializing_if = "is_default")]
    pub held: bool,
}

/// The writes of a tab and of the tabs that it opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Writes {
    /// Oldest first, each as it is now.
    pub writes: Vec<Write>,
    /// For [`WritesQuery::since`].
    pub revision: u64,
    /// The log was full, and some writes are not in it.
    #[serde(skip_serializing_if = "is_default")]
    pub lost: bool,
    /// When a page last sent something over a WebSocket, in Unix milliseconds. That is never held.
    #[serde(skip_serializing_if = "is_default")]
    pub socket_at: Option<u64>,
    /// When a page last asked for a document, or sent a `fetch` or an XHR, that is no write.
    #[serde(skip_serializing_if = "is_default")]
    pub read_at: Option<u64>,
}

/// A request that is not GET, HEAD or OPTIONS, from any frame or worker. A redirect that sends
/// the body again is the same write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Write {
    /// Counts from 1, in the order in which the writes began.
    pub id: u32,
    /// The tab.
    pub page: String,
    /// When the page began it, in Unix milliseconds.
    pub time: u64,
    /// When the tab's document was loaded, in Unix milliseconds.
    pub loaded: u64,
    /// What sent it.
    pub sender: Sender,
    /// In capitals. Where a `_method` field or an `X-HTTP-Method-Override` header gives another, it is that.
    pub method: String,
    /// Without its query, which is among the `fields`.
    pub url: String,
    /// It goes to the site of the tab's address, by the public suffix list.
    pub own_site: bool,
    /// For GraphQL, the operation's type and then its name or first field, as in `mutation AddStar`.
    #[serde(skip_serializing_if = "is_default")]
    pub operation: String,
    /// What its query and its body hold, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
    /// Why the body, or a part of it, is not among the `fields`.
    #[serde(skip_serializing_if = "is_default")]
    pub unread: Option<String>,
    /// How far it has come.
    pub stage: Stage,
    /// With [`Stage::Answered`]. Of a redirect that ends the write, such as 303, it is that redirect.
    #[serde(skip_serializing_if = "is_default")]
    pub response: Option<Response>,
    /// With [`Stage::Failed`], the browser's reason.
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
}

/// What sent a write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sender {
    /// A form, whose answer is the next document.
    Form,
    /// `sendBeacon`, or a link's `ping`. The page never sees the answer.
    Beacon,
    /// `fetch` or an XHR.
    #[default]
    #[serde(other)]
    Script,
}

/// How far a write has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It waits, unsent, to be released or dropped.
    Held,
    /// It never left: it was dropped, the grant refused it, or its page gave it up while it was held.
    Dropped,
    /// The server answered.
    Answered,
    /// It was let go, and ended without an answer. It may have arrived.
    Failed,
    /// It was let go, and no answer has come.
    #[default]
    #[serde(other)]
    Sent,
}

/// One value in a request or an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// A form's field by its name, a JSON value by its path (`user.emails[0]`), one of the query
    /// with `?` before it, and `body` for plain text or for JSON that is one value. A value that
    /// is itself a JSON object or list in a string is given as its parts (`data.title`). An empty
    /// object or list is no field.
    pub name: String,
    /// As text: a number or `true` as JSON writes it, `null` as nothing, a file by its name, and
    /// a secret as [`MASK`](super::MASK).
    pub value: String,
}

/// The answer to a write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Response {
    /// Its HTTP status.
    pub status: u16,
    /// When it came, in Unix milliseconds.
    pub time: u64,
    /// Its media type, in lower case and without parameters.
    #[serde(skip_serializing_if = "is_default")]
    pub media_type: String,
    /// For a redirect, where it leads, without the query.
    #[serde(skip_serializing_if = "is_default")]
    pub location: String,
    /// What it holds, if it is JSON or plain text of up to 256 KiB.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
}
