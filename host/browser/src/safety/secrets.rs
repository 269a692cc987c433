//! The secrets that were typed in a family's tabs, so that a page which repeats one does not give it away.

use std::sync::Mutex;

use backlot_gate::Redactor;
use backlot_shapes::browser::MASK;
use backlot_shapes::{Error, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

use crate::cdp::REPLACED;

const MOST_KEPT: usize = 32;

#[derive(Default)]
pub struct Secrets(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// Masked wherever they stand.
    distinctive: Vec<SecretString>,
    /// A password such as "admin" is also a word of its site. It is masked only where an address gives it as a value.
    ordinary: Vec<SecretString>,
    redactor: Option<Redactor>,
}

fn is_distinctive(secret: &str) -> bool {
    secret.len() >= 12 || secret.len() >= 6 && !secret.chars().all(char::is_alphabetic)
}

impl Secrets {
    /// Takes note of what a person or a plugin typed into a secret field.
    pub fn typed(&self, secret: &str) {
        if secret.len() >= 3 {
            self.keep(secret, is_distinctive(secret));
        }
    }

    /// Takes note of a host secret, which a plugin must not learn however plain it is.
    pub fn entrusted(&self, secret: &SecretString) {
        self.keep(secret.expose_secret(), true);
    }

    fn keep(&self, secret: &str, everywhere: bool) {
        let known = &mut *self.0.lock().unwrap();
        let list = if everywhere { &mut known.distinctive } else { &mut known.ordinary };
        if list.len() < MOST_KEPT && list.iter().all(|other| other.expose_secret() != secret) {
            list.push(secret.into());
            list.sort_by_key(|secret| std::cmp::Reverse(secret.expose_secret().len()));
            known.redactor = Some(Redactor::new(&known.distinctive).writing(MASK));
        }
    }

    /// The texts to paint over in a picture.
    pub fn to_conceal(&self) -> Vec<String> {
        self.0.lock().unwrap().distinctive.iter().map(|secret| secret.expose_secret().into()).collect()
    }

    fn any(&self) -> bool {
        self.0.lock().unwrap().redactor.is_some()
    }

    /// Whether a whole value is one of them, however ordinary.
    pub fn is_secret(&self, value: &str) -> bool {
        let known = self.0.lock().unwrap();
        known.distinctive.iter().chain(&known.ordinary).any(|secret| secret.expose_secret() == value)
    }

    /// Masks only those that are masked wherever they stand.
    pub fn redact_distinctive(&self, text: &str) -> String {
        self.0.lock().unwrap().redactor.as_ref().map_or_else(|| text.into(), |redactor| redactor.text(text.as_bytes()))
    }

    pub fn redact_text(&self, text: &str) -> String {
        let known = self.0.lock().unwrap();
        let Some(redactor) = &known.redactor else { return text.into() };
        known.ordinary.iter().fold(redactor.text(text.as_bytes()), |text, secret| {
            let value = format!("={}", byte_serialize(secret.expose_secret().as_bytes()).collect::<String>());
            let mask = |part: &str| match part.trim_end_matches(['&', '#']).ends_with(&value) && part.contains('=') {
                true => part.replace(&value, &format!("={MASK}")),
                false => part.into(),
            };
            text.split_inclusive(['&', '#']).map(mask).collect()
        })
    }

    /// Masks every text of a document, apart from the files of its pictures.
    fn redact(&self, document: &mut Value) {
        match document {
            Value::String(text) => *text = self.redact_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact(item)),
            Value::Object(fields) => {
                fields.iter_mut().filter(|(name, _)| *name != "data").for_each(|(_, field)| self.redact(field));
            }
            _ => {}
        }
    }

    /// Writes what a plugin is told of a tab as JSON, with the secrets masked.
    pub fn masked(&self, answer: Result<impl Serialize>) -> Result<String> {
        match answer {
            Ok(answer) if !self.any() => Ok(serde_json::to_string(&answer)?),
            Ok(answer) => {
                let mut document = serde_json::to_value(answer)?;
                self.redact(&mut document);
                Ok(document.to_string())
            }
            Err(error) if error.kind == REPLACED => {
                Err(Error::failed("The page loaded another document meanwhile. Look at it again."))
            }
            Err(mut error) => {
                error.detail.iter_mut().for_each(|detail| self.redact(detail));
                Err(Error { message: self.redact_text(&error.message), ..error })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_that_is_a_word_is_masked_only_as_a_value() {
        let secrets = Secrets::default();
        secrets.typed("admin");
        secrets.typed("tr0ub4dor &3");
        assert_eq!(secrets.redact_text("/admin/?p=admin&next=administration"), "/admin/?p=••••••&next=administration");
        assert_eq!(secrets.redact_text("tr0ub4dor &3 at ?p=tr0ub4dor+%263"), "•••••• at ?p=••••••");
    }
}
