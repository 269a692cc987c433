//! `backlot sign-in`: a window on the lasting profile, for runs that will have none.

use std::time::Duration;

use backlot_sdk::browser::Action;
use backlot_sdk::prelude::*;

use crate::config::{self, open_tab};
use crate::run::account;

pub const JOB: &str = "sign-in";

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignIn {
    /// The site's address.
    url: String,
    /// A profile that the policy grants, as for a second account.
    profile: Option<String>,
}

pub fn start(args: SignIn) -> Result<Reply> {
    Reply::json(&json!({ "job_id": jobs::start(JOB, &SignIn { url: config::address("url", &args.url)?, ..args })? }))
}

pub fn wait_for_person(SignIn { url, profile }: SignIn) -> Result<&'static str> {
    let (page, visible) = open_tab(profile.as_deref())?;
    if !visible {
        return Err(Error::unavailable(
            "The browser has no window to sign in with. Stop the Backlot that runs it without one, and run this where \
             there is a display, without BACKLOT_HEADLESS.",
        ));
    }
    account::forget_all(profile.as_deref())?;
    page.goto(&url)?;
    page.perform(Action::Show)?;
    log::progress(0, None, "Sign in there.\nThen close the tab, or press Enter here.");
    while page.info()?.is_some() && jobs::receive::<Value>(Duration::from_millis(250))?.is_none() {}
    Ok("Playbooks will use this login for as long as the site keeps it.")
}
