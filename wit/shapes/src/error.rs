//! The one error of the whole contract.

use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A result whose error can cross to or from a plugin.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure an [`Error`] is. The set is open: treat a kind that you do not know as `FAILED`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorKind(Cow<'static, str>);

impl ErrorKind {
    /// Names a kind.
    pub const fn from_static(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// The kind as it is written on the wire.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for ErrorKind {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl From<&'static str> for ErrorKind {
    fn from(name: &'static str) -> Self {
        Self::from_static(name)
    }
}

/// Why something did not happen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error {
    /// What a program decides by.
    pub kind: ErrorKind,
    /// The cause and the next move.
    pub message: String,
    /// The same as data, where there is more to say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Value>,
}

macro_rules! common_kinds {
    ($($(#[$doc:meta])* $constant:ident $constructor:ident $name:literal;)*) => {
        impl ErrorKind {
            $($(#[$doc])* pub const $constant: Self = Self::from_static($name);)*
        }

        impl Error {
            $($(#[$doc])* pub fn $constructor(message: impl Into<String>) -> Self {
                Self::new(ErrorKind::$constant, message)
            })*
        }
    };
}

common_kinds! {
    /// The policy does not allow it.
    DENIED denied "denied";
    /// The input is wrong.
    INVALID invalid "invalid";
    /// There is no such thing.
    NOT_FOUND not_found "not-found";
    /// The thing is not in a state that allows it.
    CONFLICT conflict "conflict";
    /// A stated limit was passed.
    LIMIT limit "limit";
    /// The time ran out.
    TIMEOUT timeout "timeout";
    /// The caller no longer wants it.
    CANCELLED cancelled "cancelled";
    /// Something that it needs is missing or cannot be reached.
    UNAVAILABLE unavailable "unavailable";
    /// Any other failure.
    FAILED failed "failed";
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: impl Into<ErrorKind>, message: impl Into<String>) -> Self {
        Self { kind: kind.into(), message: message.into(), detail: None }
    }

    /// Adds data for a program.
    pub fn with_detail(self, detail: Value) -> Self {
        Self { detail: Some(detail), ..self }
    }

    /// Says what was being done, and keeps the kind.
    pub fn during(self, doing: impl Display) -> Self {
        Self { message: format!("{doing}: {}", self.message), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::invalid(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error.to_string())
    }
}

/// Turns any library's error into an [`Error`].
pub trait OrError<T> {
    /// The error becomes `FAILED`, and reads "`doing`: cause".
    fn or_failed(self, doing: impl Display) -> Result<T>;
    /// The error becomes `INVALID`, and reads "`what`: cause".
    fn or_invalid(self, what: impl Display) -> Result<T>;
}

impl<T, E: Display> OrError<T> for Result<T, E> {
    fn or_failed(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::failed(format!("{doing}: {cause:#}")))
    }

    fn or_invalid(self, what: impl Display) -> Result<T> {
        self.map_err(|cause| Error::invalid(format!("{what}: {cause:#}")))
    }
}
