//! From the recorder's events to steps: keystrokes merged, slips and noise dropped.

use std::ops::Deref;

use backlot_shapes::browser::{Button, Element, Event, Happening};
use serde::{Deserialize, Serialize};

use super::gestures::{Gesture, replace, sums_up_until};
use super::reads::{keys_step, read_step};
use crate::description::{default_button, is_same};
use crate::judge::reports::is_complaint;
use crate::matcher::{Profile, Purpose};
use crate::writes::{Input, Shown, Sighting, Watched};
use crate::{Caused, Description, Step, StepAction, Text};

/// An event, with what a look at the rest of its page added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    /// What the recorder reported.
    pub event: Event,
    /// Its element, by [`Description::among`], if it was among the page's controls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control: Option<Description>,
    /// Where its picture was put.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub keyframe: String,
}

impl Observed {
    /// Keeps of the controls around an event's element only what tells it from them.
    pub fn new(mut event: Event) -> Self {
        let around = std::mem::take(&mut event.around);
        let element = event.element.as_ref().filter(|element| around.iter().any(|other| is_same(other, element)));
        let enters = matches!(&event.what, Happening::Press { keys } if keys == "Enter");
        let describe = |element: &Element| {
            let button = default_button(element, &around).filter(|_| enters);
            let sets_off = button.map(|button| Box::new(Description { ends_form: true, ..button.into() }));
            Description { sets_off, ..Description::recorded(element, &around) }
        };
        Self { control: element.map(describe), event, keyframe: String::new() }
    }
}

/// A step in the making, with what the page sent meanwhile.
struct Draft {
    step: Step,
    /// After the gestures that only led to it, such as leaving the field before.
    led: Vec<Sighting>,
    /// After its own input.
    own: Vec<Sighting>,
    /// As [`Gesture::mattered`].
    mattered: bool,
}

impl Deref for Draft {
    type Target = Step;

    fn deref(&self) -> &Step {
        &self.step
    }
}

/// The steps of a recording, with literal values. They know their writes if those were `watched`.
pub fn steps(events: &[Observed], watched: Option<&Watched>) -> Vec<Step> {
    let (mut gestures, mut tabs) = (Vec::<Gesture>::new(), Vec::<&str>::new());
    for Observed { event, control, keyframe } in events {
        let tab = tabs.iter().position(|tab| *tab == event.page).unwrap_or_else(|| {
            tabs.push(&event.page);
            tabs.len() - 1
        });
        let target = control.clone().or_else(|| event.element.as_ref().map(Description::from));
        if let (Happening::Read(wish), Some(target)) = (&event.what, &target) {
            let began = event.began.unwrap_or(event.time);
            // The clicks and keys that only selected the text.
            gestures.retain(|it| it.began < began || it.step.caused != Caused::default() || it.step.sets_a_field());
            let step = read_step(wish, target.clone()).map(|step| Step {
                tab,
                page: event.url.clone(),
                keyframe: keyframe.clone(),
                ..step
            });
            let is_new = |step: &Step| {
                gestures.last().is_none_or(|last| last.step.action != step.action || !on_one_element(&last.step, step))
            };
            gestures.extend(step.filter(is_new).map(|step| Gesture {
                step,
                began: event.time,
                is_blank: false,
                mattered: false,
            }));
            continue;
        }
        let Some(action) = action(event) else {
            if let Some(last) = gestures.iter_mut().rfind(|it| !it.step.reads_data()) {
                last.is_blank &= event.what != Happening::Reacted;
                last.mattered |= event.what == Happening::Mattered;
                note_effect(&mut last.step, event, tab);
            }
            continue;
        };
        let target =
            target.filter(|target| !matches!(action, StepAction::Press { .. }) || !is_backdrop(&target.element));
        let clicks = matches!(action, StepAction::Click { button: Button::Left, .. });
        let is_blank = clicks && control.is_none() && target.as_ref().is_some_and(|it| is_backdrop(&it.element));
        let page = if target.is_some() { event.url.clone() } else { String::new() };
        let login = event.asks_for_login;
        let key = target.as_ref().and_then(|it| it.one_of.as_ref()).map(|peers| peers.key.as_str());
        let list = event.listed.as_ref().zip(key).and_then(|(listed, key)| keys_step(listed, key)).map(Box::new);
        let step = Step { tab, page, login, list, keyframe: keyframe.clone(), ..Step::new(action, target) };
        let gesture = Gesture { step, began: event.began.unwrap_or(event.time), is_blank, mattered: false };
        match sums_up_until(event) {
            Some(until) => replace(&mut gestures, gesture, until),
            None => gestures.push(gesture),
        }
    }
    let mut kept = Vec::new();
    let last = gestures.len().saturating_sub(1);
    let began: Vec<_> = gestures.iter().map(|gesture| gesture.began).collect();
    let mut sightings = watched.map(|watched| watched.by_step(&began)).unwrap_or_default().into_iter();
    for (index, Gesture { step, is_blank, mattered, .. }) in gestures.into_iter().enumerate() {
        let step = Draft { step, led: Vec::new(), own: sightings.next().unwrap_or_default(), mattered };
        if is_blank { leave_field(&mut kept, step, index == last) } else { add(&mut kept, step) }
    }
    let shown =
        |Draft { step, led, own, .. }| (Shown { inputs: Input::shown(&step), sightings: [led, own].concat() }, step);
    let (shown, mut steps): (Vec<_>, Vec<_>) = kept.into_iter().map(shown).unzip();
    if let Some(watched) = watched {
        let last_input = events
            .iter()
            .rfind(|it| action(&it.event).is_some() && sums_up_until(&it.event).is_none())
            .map_or(0, |it| it.event.time);
        watched.teach(&mut steps, &shown, last_input);
    }
    steps
}

fn action(event: &Event) -> Option<StepAction> {
    let element = event.element.as_ref();
    let is_drawing = |it: &Element| it.tag == "svg" && it.bounds.width > 200.0;
    let drawn = element
        .is_some_and(|it| matches!(it.tag.as_str(), "canvas" | "video") || is_drawing(it) || it.role == "slider");
    Some(match event.what.clone() {
        Happening::Click { button, count, modifiers, offset } => {
            StepAction::Click { button, double: count > 1, modifiers, offset: drawn.then_some(offset) }
        }
        Happening::Hover => StepAction::Hover {},
        Happening::Type { value } => StepAction::Type { value: value.map(Text::from) },
        Happening::Choose { options } => StepAction::choose(options),
        Happening::Picked { options, left_open, only, .. } => {
            StepAction::Choose { options: options.into_iter().map(Text::from).collect(), leave_open: left_open, only }
        }
        Happening::Adjusted { value, .. } => StepAction::Type { value: Some(value.into()) },
        Happening::Scroll { x, y } => StepAction::Scroll { x, y },
        Happening::Check { checked } => StepAction::Check { checked, parameter: None },
        Happening::Press { keys } => StepAction::Press { keys },
        Happening::Drag { to, from_offset, offset } => {
            StepAction::Drag { to: Box::new((&*to).into()), from_offset: Some(from_offset), offset: Some(offset) }
        }
        Happening::Upload { files } => StepAction::Upload { files: files.into_iter().map(Text::from).collect() },
        Happening::Navigate { cause, asked, .. } => match cause.as_str() {
            "address" if event.url.starts_with("http") => {
                StepAction::Navigate { url: asked.unwrap_or(event.url.clone()).into() }
            }
            "back" => StepAction::Back {},
            "forward" => StepAction::Forward {},
            "reload" => StepAction::Reload {},
            _ => return None,
        },
        _ => return None,
    })
}

fn note_effect(step: &mut Step, event: &Event, tab: usize) {
    let caused = &mut step.caused;
    match &event.what {
        Happening::Navigate { .. } if event.url.starts_with("http") && (tab == step.tab || caused.opened_tab) => {
            caused.url = Some(event.url.clone());
        }
        Happening::TabOpened { .. } => caused.opened_tab = true,
        Happening::Dialog(dialog) => {
            let reply = dialog.answer.as_ref().and_then(|answer| answer.text.clone());
            step.reply = step.reply.take().or(reply.filter(|_| dialog.kind == "prompt").map(Text::from));
            caused.dialogs.push(dialog.clone());
        }
        Happening::Download(download) => caused.downloads.push(download.name.clone()),
        // A page that keeps a clock or a log in a live region reports without end.
        Happening::Message(message) if caused.messages.len() < 20 && !caused.messages.contains(message) => {
            caused.messages.push(message.clone());
        }
        Happening::Invalid(field) if !caused.invalid.contains(&field.name) => caused.invalid.push(field.name.clone()),
        Happening::Request(request) if request.status.is_none_or(|status| status >= 400) => {
            let request = format!("{} {}", request.method, request.url);
            caused.failed_requests.extend(Some(request).filter(|_| caused.failed_requests.len() < 20));
        }
        _ => {}
    }
}

/// Whether an element is only what lies between the controls.
pub(super) fn is_backdrop(element: &Element) -> bool {
    let tags = ["html", "body", "main", "form", "section", "article", "fieldset", "header", "footer", "p", "h1", "h2"];
    let vast =
        element.tag == "div" && element.role == "generic" && element.bounds.width * element.bounds.height > 300_000.0;
    (tags.contains(&element.tag.as_str()) || vast) && !element.state.editable
}

/// A click on nothing matters only by what it caused, or as the way out of a field that saves when it is left.
fn leave_field(steps: &mut Vec<Draft>, mut click: Draft, last: bool) {
    let (caused, sent) = (click.caused != Caused::default(), click.own.iter().any(|it| it.write.own_site));
    match steps.last_mut() {
        Some(typed) if matches!(typed.action, StepAction::Type { .. }) && (caused || sent || last) => {
            (click.step.action, click.step.target) = (StepAction::Press { keys: "Tab".into() }, typed.target.clone());
            steps.push(click);
        }
        _ if caused => steps.push(click),
        Some(earlier) => earlier.own.append(&mut click.own),
        None => {}
    }
}

fn on_one_element(one: &Step, other: &Step) -> bool {
    one.tab == other.tab
        && one.target.as_ref().zip(other.target.as_ref()).is_some_and(|(one, other)| one.is_same(other))
}

fn add(steps: &mut Vec<Draft>, Draft { mut step, mut led, own, mattered }: Draft) {
    step.restate();
    // Two quick clicks on one spot may meet two buttons, as in a wizard.
    let is_button =
        |step: &Step| step.target.as_ref().is_some_and(|it| matches!(it.element.role.as_str(), "button" | "link"));
    let met_another =
        steps.last().is_some_and(|last| is_button(last) && is_button(&step) && !on_one_element(last, &step));
    if let StepAction::Click { double, .. } = &mut step.action {
        *double &= !met_another;
    }
    while steps.last().is_some_and(|last| !last.mattered && only_leads_to(last, &step)) {
        let Some(last) = steps.pop() else { break };
        led = [last.led, last.own, led].concat();
        // The second click of a double click meets what the first one made of the element.
        if matches!(step.action, StepAction::Click { double: true, .. }) {
            step.target = last.step.target;
            break;
        }
    }
    if step.submits() || step.action == StepAction::CLICK {
        drop_refused_attempt(steps, &step);
    }
    match correction(steps, &step) {
        Some(earlier) => {
            // What the way back to the field set off belongs to the field that was left.
            steps.last_mut().into_iter().for_each(|left| left.led.append(&mut led));
            steps[earlier].own = own;
            let earlier = &mut steps[earlier].step;
            add_to_choice(&mut step, earlier);
            (earlier.action, earlier.caused, earlier.keyframe) = (step.action, step.caused, step.keyframe);
        }
        None => steps.push(Draft { step, led, own, mattered }),
    }
}

/// A drawn list of several keeps what it was given before, where a `<select>` reports all that it holds.
fn add_to_choice(step: &mut Step, earlier: &mut Step) {
    let list = step.target.as_ref().map(|target| &target.element);
    let adds = list.is_some_and(|list| list.tag != "select" && list.attributes.contains_key("multiple"));
    if let (
        StepAction::Choose { options, only: only @ false, .. },
        StepAction::Choose { options: before, only: was, .. },
    ) = (&mut step.action, &mut earlier.action)
        && adds
    {
        options.retain(|option| !before.contains(option));
        (*options, *only) = ([std::mem::take(before), std::mem::take(options)].concat(), *was);
    }
}

/// Whether `earlier` did nothing that replaying `next` would not do by itself.
fn only_leads_to(earlier: &Step, next: &Step) -> bool {
    let Some(target) = &earlier.target else {
        return matches!(&earlier.action, StepAction::Press { keys } if is_tab(keys)) && next.target.is_some();
    };
    let (same, purpose) = (on_one_element(earlier, next), Profile::new(&target.element).purpose);
    let stays = earlier.caused.url.is_none() && earlier.caused.dialogs.is_empty();
    let quiet = stays && earlier.caused.messages.is_empty();
    let labels_next = || next.target.as_ref().is_some_and(|next| next.element.label == target.element.text);
    match (&earlier.action, &next.action) {
        (StepAction::Click { double: false, .. }, StepAction::Click { double: true, .. }) => {
            earlier.caused.url.is_none()
        }
        (StepAction::Hover {}, _)
        | (StepAction::Click { .. } | StepAction::Press { .. }, StepAction::Upload { .. })
            if same =>
        {
            true
        }
        (StepAction::Click { .. }, _) if target.element.tag == "label" => next.sets_a_field() && labels_next(),
        (
            StepAction::Click { .. },
            StepAction::Type { .. } | StepAction::Choose { .. } | StepAction::Press { .. } | StepAction::Click { .. },
        ) => {
            let in_field = matches!(purpose, Purpose::Type | Purpose::Choose);
            let is_list = target.element.role == "combobox" && !next.sets_a_field();
            quiet && in_field && same && !is_list
        }
        // What a page says when a field is left, it also says when the next step leaves it.
        (StepAction::Press { keys }, _) if is_tab(keys) => stays && next.target.is_some(),
        (StepAction::Press { keys }, _) => same && quiet && next.sets_a_field() && edits(keys, purpose),
        _ => false,
    }
}

fn is_tab(keys: &str) -> bool {
    matches!(keys, "Tab" | "Shift+Tab")
}

/// Whether keys only work on a control's value, which the next event reports.
fn edits(keys: &str, purpose: Purpose) -> bool {
    let (held, key) = keys.rsplit_once('+').unwrap_or(("", keys));
    let clipboard = !held.is_empty() && matches!(key.to_lowercase().as_str(), "a" | "c" | "v" | "x" | "z" | "y");
    let moves = key.starts_with("Arrow")
        || matches!(key, "Home" | "End" | "PageUp" | "PageDown" | "Backspace" | "Delete" | "Escape");
    purpose != Purpose::Type || clipboard || moves
}

/// The step whose value this one corrects: the same field, with nothing but other fields set since.
fn correction(steps: &[Draft], step: &Step) -> Option<usize> {
    let passes = |earlier: &Step| earlier.sets_a_field() && earlier.caused.url.is_none() || was_refused(earlier);
    let recent = steps.iter().enumerate().rev().take_while(|(_, earlier)| passes(earlier));
    let same_group = |earlier: &Step| {
        let both = earlier.target.as_ref().zip(step.target.as_ref());
        both.is_some_and(|(one, other)| Profile::new(&one.element).does_the_same_as(&Profile::new(&other.element)))
    };
    let same_field = |earlier: &Step| earlier.sets_a_field() && (on_one_element(earlier, step) || same_group(earlier));
    recent.filter(|_| step.sets_a_field()).find(|(_, earlier)| same_field(earlier)).map(|(index, _)| index)
}

fn was_refused(step: &Step) -> bool {
    let complained = step.caused.messages.iter().any(is_complaint);
    let commits = step.submits() || step.action == StepAction::CLICK && step.caused.url.is_none();
    commits && (complained || !step.caused.invalid.is_empty())
}

/// A form that was refused, put right and sent again is sent once.
fn drop_refused_attempt(steps: &mut Vec<Draft>, again: &Step) {
    let attempt = steps.iter().rposition(|step| !step.sets_a_field());
    let repeated = |step: &Step| on_one_element(step, again) || step.submits() && again.submits();
    if let Some(index) = attempt.filter(|index| was_refused(&steps[*index]) && repeated(&steps[*index])) {
        steps.remove(index);
    }
}
