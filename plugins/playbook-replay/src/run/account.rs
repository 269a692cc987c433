//! Who a profile is signed in as at a site. No page says that reliably, so it is known only where Backlot saw the login.

use backlot_flow::{Flow, Parameter, ParameterType, Values};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use serde_json::Map;

use super::turn::site_of;
use crate::config::PROFILE;

const VERSION: u32 = 1;

/// `accounts/PROFILE/SITE.json`.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// What was typed into the login, other than secrets.
    names: Vec<String>,
}

/// One profile's, at the site of one playbook.
pub struct Account {
    file: Option<Path>,
    /// What this run would type.
    names: Vec<String>,
    /// The parameters by which its caller has named an account, with their values.
    asked_for: Vec<(String, String)>,
}

fn folder(profile: Option<&str>) -> Path {
    Path::private("accounts").join(profile.unwrap_or(PROFILE))
}

fn file_of(profile: Option<&str>, site: Option<String>) -> Option<Path> {
    site.map(|site| folder(profile).join(format_args!("{site}.json")))
}

fn naming(flow: &Flow) -> impl Iterator<Item = &Parameter> {
    flow.login_parameters.iter().filter(|it| !matches!(it.kind, ParameterType::Secret | ParameterType::Boolean))
}

/// Forgets all of a profile's, since a person is about to sign in unseen.
pub fn forget_all(profile: Option<&str>) -> Result<()> {
    store::remove(folder(profile))
}

/// Takes note of the login that a person made while this was recorded, if they made one.
pub fn note_recorded(profile: Option<&str>, flow: &Flow) -> Result<()> {
    if flow.steps.iter().all(|step| !step.login) {
        return Ok(());
    }
    let file = file_of(profile, site_of(flow, &Values::default(), None, 0)?);
    let names = naming(flow).filter_map(Parameter::example_text).collect();
    Account { file, names, asked_for: Vec::new() }.note_login()
}

impl Account {
    pub(super) fn new(
        profile: Option<&str>,
        site: Option<String>,
        flow: &Flow,
        values: &Values,
        given: &Map<String, Value>,
    ) -> Self {
        let named = naming(flow).filter_map(|it| Some((it.name.clone(), values.open().get(&it.name)?.clone())));
        let mut asked_for: Vec<_> = named.collect();
        let names = asked_for.iter().map(|(_, value)| value.clone()).collect();
        asked_for.retain(|(name, _)| given.get(name).is_some_and(|value| !value.is_null()));
        Self { file: file_of(profile, site), names, asked_for }
    }

    /// Takes note that the run signs in.
    pub(super) fn note_login(&self) -> Result<()> {
        match &self.file {
            Some(file) if !self.names.is_empty() => {
                store::write_json(file, &Stored { version: VERSION, names: self.names.clone() })
            }
            _ => self.forget(),
        }
    }

    /// Takes note that a person does.
    pub(super) fn forget(&self) -> Result<()> {
        self.file.as_ref().map_or(Ok(()), store::remove)
    }

    /// Judges going on with the login that the profile has. It gives a warning where that may be another's.
    pub(super) fn check_signed_in(&self) -> Result<Option<String>> {
        let Some((first, file)) = self.asked_for.first().zip(self.file.as_ref()) else { return Ok(None) };
        let Some(Stored { names, .. }) = store::read_versioned(file, VERSION)? else {
            return Ok(Some(format!(
                "The browser was signed in already, so {} was not used. Backlot does not know as whom.",
                first.0
            )));
        };
        let is_known = |value: &str| names.iter().any(|name| name.trim().to_lowercase() == value.trim().to_lowercase());
        match self.asked_for.iter().find(|(_, value)| !is_known(value)) {
            Some((parameter, value)) => Err(Error::failed(format!(
                "The browser is still signed in as {:.200?}, and {parameter} is {value:.200?}. Give each account a \
                 profile of its own. If both are one account, leave {parameter} out.",
                names.join(", ")
            ))),
            None => Ok(None),
        }
    }
}
