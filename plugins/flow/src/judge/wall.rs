//! Whether a login form stands in the task's way, or merely on its page.

use backlot_shapes::browser::{Element, Elements};

use crate::address::{is_path, path_of};
use crate::matcher::Match;
use crate::{Rebase, Step};

/// `found` is what the matcher made of `page`, for the step's target.
pub(super) fn is_wall(step: &Step, page: &Elements, found: &Match, rebase: &Rebase) -> bool {
    let Some(target) = step.target.as_ref().filter(|_| page.asks_for_login && !step.login) else { return false };
    let same_page = is_on_its_page(step, page, rebase);
    if same_page && (target.beside_login || step.optional) {
        return false;
    }
    let Some(element) = found.index().map(|index| &page.elements[index]) else { return true };
    let is_exact = matches!(found, Match::Exact(_));
    let is_apart = is_outside_login(element, &page.elements);
    let only_leads = element.role == "link" || is_exact && !step.sets_a_field() && !step.submits();
    let is_the_task = same_page && (is_exact || is_apart || target.element.state.secret.is_some());
    element.state.inert || !only_leads && !is_the_task
}

/// Whether the tab is on the page that a step was recorded on, though perhaps for a record of another number.
pub(super) fn is_on_its_page(step: &Step, page: &Elements, rebase: &Rebase) -> bool {
    let (recorded, path) = (path_of(&rebase.apply(&step.page)), path_of(&page.url));
    let general = |part| if str::contains(part, char::is_numeric) { "*" } else { part };
    let pattern = recorded.split('/').map(general).collect::<Vec<_>>().join("/");
    let is_numbered = pattern != recorded && path.contains(char::is_numeric);
    step.page.is_empty() || recorded == path || is_numbered && is_path(&pattern, &path)
}

/// Whether an element is known to be in another form or part of the page than each field for signing in.
fn is_outside_login(element: &Element, page: &[Element]) -> bool {
    let part = |element: &Element| {
        let is_part = |kind: &str| matches!(kind, "form" | "dialog" | "navigation" | "header" | "footer" | "aside");
        let parts = element.containers.iter().filter(|it| is_part(&it.kind));
        (element.frames.clone(), parts.cloned().collect::<Vec<_>>())
    };
    let signs_in = |field: &&Element| {
        matches!(field.state.secret.as_deref(), Some("password" | "one-time-code"))
            || field.attributes.get("autocomplete").is_some_and(|it| it.contains("username"))
    };
    let mut fields = page.iter().filter(signs_in).map(part).peekable();
    let (frames, parts) = part(element);
    fields.peek().is_some() && fields.all(|(theirs, login)| theirs != frames || !parts.ends_with(&login))
}
