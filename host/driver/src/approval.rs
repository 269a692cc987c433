//! What an action fails with when it needs a person's yes.

use backlot_shapes::{Error, ErrorKind};
use serde_json::json;

/// No plugin sees this kind: the runtime asks, and repeats the action.
const NEEDED: ErrorKind = ErrorKind::from_static("needs-approval");

pub struct Approval {
    /// It differs for any other target, and once the target's page or surroundings have changed.
    pub key: String,
    /// What would be set off, and where, for a person.
    pub what: String,
}

impl Approval {
    /// The one that an error asks for, if it does.
    pub fn of(error: &Error) -> Option<Self> {
        let key = error.detail.as_ref().filter(|_| error.kind == NEEDED)?.as_str()?;
        Some(Self { key: key.into(), what: error.message.clone() })
    }
}

impl From<Approval> for Error {
    fn from(Approval { key, what }: Approval) -> Self {
        Error::new(NEEDED, what).with_detail(json!(key))
    }
}
