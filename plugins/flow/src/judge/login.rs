//! Whether login steps are needed, and when a person has signed in.

use std::time::Duration;

use backlot_shapes::browser::{Elements, Outcome};
use url::Url;

use crate::address::path_of;
use crate::{Rebase, Step, StepAction, Values};

/// How long a page gets to change between two looks for a login.
pub const POLL: Duration = Duration::from_millis(300);

/// What a replay sees at a login step.
#[derive(Clone, Copy, Debug, Default)]
pub struct AtLogin {
    /// The step's target is there.
    pub is_in_sight: bool,
    /// The step fills a field.
    pub is_field: bool,
    /// The page shows a form for signing in.
    pub asks_for_login: bool,
    /// See [`has_credentials`].
    pub has_credentials: bool,
}

/// What a login step calls for, going by its own page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// It leads to the form, and is done like any step.
    Perform,
    /// The login steps are done with the run's values.
    Type,
    /// As `Type`, but this step only led to the form, which is already shown.
    SkipAndType,
    /// A person has to sign in, unless the page behind the form turns out to be open.
    Wall,
    /// It depends on whether the task is in sight.
    LookForTask,
}

/// What a login step calls for, once the task has been looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// As [`Approach::Type`].
    Type,
    /// The login steps are left out.
    SignedIn,
    /// With neither the form nor the task in sight, the user is signed in and has landed somewhere else.
    Elsewhere,
    /// The page gets more time.
    Wait,
}

impl AtLogin {
    /// The first decision.
    pub fn approach(self) -> Approach {
        match (self.asks_for_login, self.has_credentials) {
            (false, _) if self.is_in_sight && !self.is_field => Approach::Perform,
            (false, _) => Approach::LookForTask,
            (true, true) if self.is_in_sight || self.is_field => Approach::Type,
            (true, true) => Approach::SkipAndType,
            (true, false) => Approach::Wall,
        }
    }

    /// The second. `task_in_sight` is none where the step after the login has no target.
    pub fn arrival(self, task_in_sight: Option<bool>, busy: bool, waited: Duration, patience: Duration) -> Arrival {
        let arrived = task_in_sight.unwrap_or(!busy && waited > POLL);
        if self.is_in_sight && !arrived && self.has_credentials {
            Arrival::Type
        } else if arrived || waited > patience {
            Arrival::SignedIn
        } else if !busy && waited > POLL * 4 {
            Arrival::Elsewhere
        } else {
            Arrival::Wait
        }
    }
}

/// Whether a run has all that these login steps type, with a secret among it.
pub fn has_credentials(steps: &[Step], values: &Values) -> bool {
    let names: Vec<_> = steps.iter().flat_map(Step::parameters).collect();
    names.iter().all(|name| values.has(name)) && names.iter().any(|name| values.secret(name).is_some())
}

/// Whether to try `landing`, the page that the recording reached by signing in. Some sites show their form to anyone
/// who asks for it. `asked_for` is the address that the replay last asked for.
pub fn is_worth_probing(landing: &str, asked_for: &str, page: &Elements) -> bool {
    let was_sent_here = page.asks_for_login && path_of(asked_for) != path_of(&page.url);
    // An address with a number in it may be of the recording's own data.
    let is_general = !landing.is_empty() && !path_of(landing).contains(|letter: char| letter.is_ascii_digit());
    !was_sent_here && is_general && !is_at(landing, page)
}

/// Whether going to `landing` gave that page, and no refusal or login.
pub fn is_open(landing: &str, outcome: &Outcome, there: &Elements) -> bool {
    outcome.effects.status.is_none_or(|status| status < 400) && !there.asks_for_login && is_at(landing, there)
}

/// Whether a page has the path of an address.
pub fn is_at(address: &str, page: &Elements) -> bool {
    path_of(address) == path_of(&page.url)
}

/// The address at which what a step led to can be had again, without doing anything twice.
pub fn way_back(step: &Step, outcome: &Outcome, values: &Values, rebase: &Rebase) -> Option<String> {
    let address = match &step.action {
        StepAction::Navigate { url } => rebase.apply(&values.address(url)),
        _ => {
            let href = outcome.element.as_ref()?.attributes.get("href").filter(|_| outcome.effects.navigated)?;
            Url::parse(&rebase.apply(&step.page)).ok()?.join(href).ok()?.into()
        }
    };
    Some(address).filter(|address| address.starts_with("http"))
}

/// Whether a page is still the login at `wall`, with nothing typed into its fields.
pub fn is_untouched_wall(fields: &Elements, wall: &str) -> bool {
    let untouched = fields.elements.iter().all(|field| field.state.value.as_deref().is_none_or(str::is_empty));
    fields.asks_for_login && !is_browsers_own(fields) && untouched && fields.url == wall
}

/// Whether it is the browser that asks for a login. No step can answer that, and what is typed there cannot be seen.
pub fn is_browsers_own(fields: &Elements) -> bool {
    fields.asks_for_login && fields.elements.is_empty()
}

/// Whether a sign-in is over. One that passes through another site is not, until it is back on that of one of `homes`.
pub fn is_signed_in(page: &Elements, homes: &[String]) -> bool {
    let origin = |address: &String| Url::parse(address).ok().map(|url| url.origin());
    let homes: Vec<_> = homes.iter().filter_map(origin).collect();
    !page.asks_for_login && (homes.is_empty() || origin(&page.url).is_some_and(|origin| homes.contains(&origin)))
}
