//! Which steps sign in.

use crate::address::path_of;
use crate::matcher::Profile;
use crate::words::{Term, means, means_only, spaced};
use crate::{Step, StepAction};

/// Sets each step's `login`. On entry that only says that its page showed a form for signing in, if anyone looked.
pub(super) fn mark(steps: &mut [Step]) {
    let hints: Vec<_> = steps.iter_mut().map(|step| std::mem::take(&mut step.login)).collect();
    for index in 0..steps.len() {
        if !matches!(secret(&steps[index]), Some("password" | "one-time-code")) || steps[index].login {
            continue;
        }
        let leading = steps[..index].iter().rev().take_while(|step| !step.login && leads_in(step, &steps[index]));
        let first = index - leading.count();
        let last = index + steps[index + 1..].iter().take_while(|step| is_beside_password(step, &steps[index])).count();
        let ending = steps.get(last + 1).filter(|step| ends_login(step));
        let last = last + usize::from(ending.is_some());
        // Signing up, or changing a password, has other fields or another button.
        let sets_password = steps[first.saturating_sub(1)..steps.len().min(last + 2)]
            .iter()
            .any(|step| step.page == steps[index].page && secret(step) == Some("new-password"));
        // A code may send itself with its last digit, after which its form is gone.
        let is_sent = secret(&steps[index]) == Some("one-time-code") && hints.get(last + 1) == Some(&false);
        let does_more =
            ending.is_none() && !is_sent && steps.get(last + 1).is_some_and(|next| next.page == steps[index].page);
        let follows_login = first > 0 && steps[first - 1].login && secret(&steps[index]) == Some("one-time-code");
        let named = steps[first..=last].iter().any(speaks_of_login);
        let signs_in = !sets_password && (named || follows_login || hints[index] && !does_more);
        if signs_in && (follows_login || !outlasts_task(&steps[index..], &hints[index..])) {
            steps[first..=last].iter_mut().for_each(|step| step.login = true);
        }
    }
    for (step, hint) in steps.iter_mut().zip(hints).filter(|(step, _)| !step.login) {
        step.target.iter_mut().for_each(|target| target.beside_login |= hint);
    }
}

/// Whether the recording ends on the form's page, with no step that saw it gone. Then the form is the task itself, and
/// guards nothing. `steps` begin with the password's.
fn outlasts_task(steps: &[Step], hints: &[bool]) -> bool {
    let is_there = |address: &str| path_of(address) == path_of(&steps[0].page);
    steps.iter().zip(hints).all(|(step, saw_form)| {
        let stays =
            step.caused.url.as_deref().is_none_or(is_there) && !matches!(step.action, StepAction::Navigate { .. });
        stays && (*saw_form || step.target.is_none())
    })
}

fn secret(step: &Step) -> Option<&str> {
    step.target.as_ref().filter(|_| matches!(step.action, StepAction::Type { .. }))?.element.state.secret.as_deref()
}

fn profile(step: &Step) -> Option<Profile<'_>> {
    step.target.as_ref().map(|target| Profile::new(&target.element))
}

fn speaks_of_login(step: &Step) -> bool {
    let Some(profile) = profile(step) else { return false };
    let is_button = step.action == StepAction::CLICK && means(&profile.title, &["signin"]);
    is_button || secret(step).is_some() && means(&profile.element.place.heading, &["signin"])
}

fn in_one_form(step: &Step, password: &Step) -> bool {
    let forms = profile(step).zip(profile(password));
    step.page == password.page
        && forms.is_some_and(|(one, other)| one.container(&["form"]) == other.container(&["form"]))
}

/// The link to the form, the user's name, and the button between that and the password.
fn leads_in(step: &Step, password: &Step) -> bool {
    let Some(profile) = profile(step) else { return false };
    let said = format!("{} {} {}", profile.title, spaced(profile.attribute("name")), profile.attribute("autocomplete"));
    let names_user = means(&said, &["username", "user", "email", "signin", "account", "phone"]);
    let under_login =
        means(&profile.element.place.heading, &["signin"]) || profile.attribute("autocomplete").contains("username");
    match step.action {
        StepAction::Type { .. } | StepAction::Press { .. } if secret(step).is_none() => {
            under_login || in_one_form(step, password) && (names_user || profile.container(&["form"]).is_some())
        }
        StepAction::Click { .. } if means_only(&profile.title, &["signin"]) => true,
        StepAction::Click { .. } if means_only(&profile.title, &["next"]) => under_login || in_one_form(step, password),
        _ => is_beside_password(step, password),
    }
}

/// "Remember me", "Show", and the further boxes of a code.
fn is_beside_password(step: &Step, password: &Step) -> bool {
    let Some(profile) = profile(step).filter(|_| in_one_form(step, password)) else { return false };
    match step.action {
        StepAction::Check { .. } => true,
        StepAction::Type { .. } => {
            secret(step) == secret(password) || means(&profile.title, &["username", "user", "email"])
        }
        StepAction::Click { .. } => {
            profile.element.state.editable || means_only(&profile.title, &["open", "hide", "password"])
        }
        _ => false,
    }
}

fn ends_login(step: &Step) -> bool {
    let signs_in =
        |term: &Term| matches!(term.meaning.as_str(), "signin" | "next" | "submit" | "confirm" | "ok" | "unlock");
    match profile(step).filter(|_| step.action == StepAction::CLICK) {
        Some(button) if button.element.role == "link" => means(&button.title, &["signin"]),
        Some(button) => button.terms.iter().filter(|term| term.is_action()).all(signs_in),
        None => step.submits(),
    }
}
