//! What is masked in a family's tabs, so that a page which repeats a secret does not give it away.

use std::sync::{Arc, RwLock};

use backlot_gate::Gate;
use backlot_gate::masking::{Mask, Reach, Vault};
use backlot_shapes::browser::MASK;
use backlot_shapes::{Error, Result};
use serde::Serialize;
use serde_json::Value;

use crate::cdp::REPLACED;

/// A shorter value would be met everywhere.
const SHORTEST: usize = 3;

#[derive(Default)]
pub struct Secrets {
    /// Of its plugin, for as long as the host lives.
    lasting: Arc<Vault>,
    /// What a person's secrets were while they were being typed. Such a beginning may be any word.
    drafts: Arc<Vault>,
    /// All of the family's, however ordinary. Nothing depends on a console's lines, so they can lose more.
    for_console: Arc<Vault>,
    /// The name of a profile that other plugins may use.
    profile: Option<String>,
    mask: RwLock<Mask>,
}

impl Secrets {
    pub fn new(gate: &Gate, profile: Option<String>) -> Self {
        Self { lasting: gate.vault(), profile, ..Self::default() }
    }

    /// Takes in the plugins that have joined its profile.
    pub fn follow(&self, gate: &Gate) {
        *self.mask.write().unwrap() = gate.mask_in_tab(self.profile.as_deref()).with(&self.drafts);
    }

    #[cfg(test)]
    pub fn without_gate() -> Self {
        let secrets = Self::default();
        *secrets.mask.write().unwrap() = Mask::default().with(&secrets.lasting);
        secrets
    }

    /// Fails if another secret could not be masked.
    pub fn check_room(&self) -> Result<()> {
        self.lasting.check_room("")
    }

    /// Takes note of a secret that is about to be given to a page. If this fails, it must not be.
    pub fn typed(&self, secret: &str) -> Result<()> {
        self.lasting.check_room(secret).map(|()| self.keep(secret))
    }

    /// Takes note of a secret that a person has typed, and so cannot be refused. It fails if no more can follow.
    pub fn seen(&self, secret: &str) -> Result<()> {
        self.keep(secret);
        self.check_room()
    }

    fn keep(&self, secret: &str) {
        if secret.len() >= SHORTEST {
            self.lasting.keep(secret, Reach::of(secret));
            self.for_console.keep(secret, Reach::Anywhere);
        }
    }

    /// As [`Self::seen`], for what a secret field holds while a person is still typing.
    pub fn seen_in_part(&self, draft: &str) -> Result<()> {
        self.drafts.check_room(draft)?;
        if draft.len() >= SHORTEST {
            self.drafts.keep(draft, Reach::of(draft).min(Reach::Word));
            self.for_console.keep(draft, Reach::Anywhere);
        }
        Ok(())
    }

    pub fn mask(&self) -> Mask {
        self.mask.read().unwrap().clone()
    }

    /// Whether a whole value is one of them, however ordinary.
    pub fn is_secret(&self, value: &str) -> bool {
        self.mask.read().unwrap().is_secret(value)
    }

    /// Masks only those that are masked wherever they stand.
    pub fn redact_distinctive(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask.read().unwrap().replace(text.as_bytes(), MASK)).into_owned()
    }

    pub fn redact_text(&self, text: &str) -> String {
        self.mask.read().unwrap().text(text)
    }

    pub fn redact_console(&self, line: &str) -> String {
        self.mask().with(&self.for_console).text(line)
    }

    /// Writes what a plugin is told of a tab as JSON, with the secrets masked.
    pub fn masked(&self, answer: Result<impl Serialize>) -> Result<String> {
        let mask = self.mask();
        match answer {
            Ok(answer) => {
                let plain = mask.is_empty().then(|| serde_json::to_string(&answer)).transpose()?;
                if let Some(plain) = plain.filter(|plain| mask.spares(plain)) {
                    return Ok(plain);
                }
                let mut document = serde_json::to_value(answer)?;
                redact(&mask, &mut document);
                Ok(document.to_string())
            }
            Err(error) if error.kind == REPLACED => {
                Err(Error::failed("The page loaded another document meanwhile. Look at it again."))
            }
            Err(mut error) => {
                error.detail.iter_mut().for_each(|detail| redact(&mask, detail));
                Err(Error { message: mask.text(&error.message), ..error })
            }
        }
    }
}

/// Masks every text of a document, apart from the files of its pictures and the contract's own words.
fn redact(mask: &Mask, document: &mut Value) {
    match document {
        Value::String(text) => *text = mask.text(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(mask, item)),
        Value::Object(fields) => {
            let is_picture = fields.contains_key("format") && fields.contains_key("area");
            let is_spared = |name: &str, value: &Value| match name {
                "data" => is_picture,
                // A host secret may well be "password".
                "secret" | "type" => value == "password" || value == "new-password",
                _ => false,
            };
            let masked = fields.iter_mut().filter(|(name, value)| !is_spared(name, value));
            masked.for_each(|(_, field)| redact(mask, field));
        }
        _ => {}
    }
}
