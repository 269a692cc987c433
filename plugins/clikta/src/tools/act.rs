//! The tools that act on the page, each of which adds a step.

use backlot_flow::{Description, Step, StepAction, Text, keys};
use backlot_sdk::browser::{ActOptions, Action, Answer, Button, Dialog, Outcome, Query, Target, Wait};
use backlot_sdk::prelude::*;

use super::step::{Turn, go_to, options};
use super::{aside, read, reply};
use crate::folders::granted;
use crate::recording::checked_url;
use crate::session::Session;
use crate::{dialogs, pictures};

const MAX_VALUE: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
pub struct TargetFields {
    #[serde(rename = "ref")]
    reference: Option<String>,
    role: Option<String>,
    name: Option<String>,
    text: Option<String>,
    selector: Option<String>,
}

impl TargetFields {
    pub fn optional(self) -> Target {
        // Some models fill every field of a schema, with empty text where they mean none.
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let (reference, role, name) = (given(self.reference), given(self.role), given(self.name));
        Target { reference, role, name, text: given(self.text), selector: given(self.selector), ..Target::default() }
    }

    fn required(self) -> Result<Target> {
        let missing = || {
            Error::invalid("No target was given. Give a ref from clikta_snapshot, role with name, text, or selector.")
        };
        Some(self.optional()).filter(|target| *target != Target::focused()).ok_or_else(missing)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    url: String,
    note: Option<String>,
}

pub fn navigate(args: Navigate) -> Result<Reply> {
    let (mut turn, url) = (Turn::take(args.note.as_deref())?, checked_url(&args.url)?);
    turn.session.check_room()?;
    let page = turn.session.any_page()?;
    turn.look_at(&page);
    let (step, outcome) = go_to(&page, &url)?;
    let number = turn.add(&page, step, &outcome)?;
    let mut result = turn.report(&page, number, &outcome)?;
    result["url"] = json!(outcome.url);
    reply(result)
}

#[derive(Deserialize, JsonSchema)]
pub struct Click {
    #[serde(flatten)]
    target: TargetFields,
    /// Needed to delete, pay or order. Ask the user first.
    confirm: Option<bool>,
    /// Why, for the narration.
    note: Option<String>,
}

pub fn click(args: Click) -> Result<Reply> {
    let target = args.target.required()?;
    Turn::take(args.note.as_deref())?.act("clicked", Action::CLICK, target, args.confirm)
}

#[derive(Deserialize, JsonSchema)]
pub struct Fill {
    #[serde(flatten)]
    target: TargetFields,
    value: String,
    /// As a password.
    mask: Option<bool>,
    note: Option<String>,
}

pub fn fill(args: Fill) -> Result<Reply> {
    if args.value.chars().count() > MAX_VALUE {
        return Err(Error::limit(format!("A value has at most {MAX_VALUE} characters.")));
    }
    let action = Action::Type { text: args.value, append: false, secret: args.mask.unwrap_or(false) };
    let target = args.target.required()?;
    Turn::take(args.note.as_deref())?.act("filled", action, target, None)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Choose,
    Check,
    Uncheck,
    Press,
    Hover,
    DoubleClick,
    RightClick,
    Scroll,
    Drag,
    Upload,
    TypeSecret,
    Wait,
    WaitGone,
    Read,
    ReadTable,
    Accept,
    Dismiss,
    Back,
    Forward,
    Reload,
    SwitchTab,
    CloseTab,
    LookAround,
    GoOn,
}

#[derive(Deserialize, JsonSchema)]
pub struct Other {
    action: Verb,
    #[serde(flatten)]
    target: TargetFields,
    #[schemars(
        description = "choose: the option, or a day as 2031-01-31. press: keys, as Control+K. scroll: pixels. upload: FOLDER/path. \
        type_secret: a host secret's name. accept: a prompt's answer. switch_tab: its number. \
        read, read_table: NAME or NAME:number|money|date. look_around: a URL; nothing is recorded until go_on. \
        Several: one a line."
    )]
    value: Option<String>,
    /// drag: where to drop it. read_table: its Next.
    to: Option<TargetFields>,
    confirm: Option<bool>,
    note: Option<String>,
}

pub fn other(args: Other) -> Result<Reply> {
    let Other { action: verb, target, value, to, confirm, note } = args;
    let turn = || Turn::take(note.as_deref());
    let needed = |what: &str| {
        let given = value.as_deref().filter(|value| !value.is_empty());
        given.ok_or_else(|| Error::invalid(format!("This action needs `value`: {what}.")))
    };
    let lines = |text: &str| text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    let (action, target) = match verb {
        Verb::Choose => (Action::Choose { options: lines(needed("the option's label")?) }, target.required()?),
        Verb::Check => (Action::Check { checked: true }, target.required()?),
        Verb::Uncheck => (Action::Check { checked: false }, target.required()?),
        Verb::Press => {
            let shortcut = keys::shortcut_key(backlot_sdk::context().macos);
            (Action::Press { keys: keys::portable(needed("the keys, such as Enter")?, shortcut) }, target.optional())
        }
        Verb::Hover => (Action::Hover, target.required()?),
        Verb::DoubleClick => (Action::DOUBLE_CLICK, target.required()?),
        Verb::RightClick => (Action::Click { button: Button::Right, count: 1 }, target.required()?),
        Verb::Scroll => {
            let target = target.optional();
            let unless_given = if target == Target::focused() { "600" } else { "0" };
            let pixels: i32 =
                value.as_deref().unwrap_or(unless_given).trim().parse().or_invalid("`value` is a number of pixels")?;
            (Action::Scroll { x: 0.0, y: pixels.into() }, target)
        }
        Verb::Drag => {
            let to = to.ok_or_else(|| Error::invalid("A drag needs `to`: the target to drop it on."))?.required()?;
            (Action::Drag { to: Box::new(to), offset: None }, target.required()?)
        }
        Verb::Back => (Action::Back, Target::focused()),
        Verb::Forward => (Action::Forward, Target::focused()),
        Verb::Reload => (Action::Reload, Target::focused()),
        Verb::Upload => return upload(turn()?, lines(needed("the file, as FOLDER/path")?), target.required()?),
        Verb::TypeSecret => return type_secret(turn()?, needed("the secret's name")?, target.required()?),
        Verb::Wait => return wait(turn()?, target.required()?, false),
        Verb::WaitGone => return wait(turn()?, target.required()?, true),
        Verb::Read => return read::value(turn()?, value.as_deref().unwrap_or_default(), target.required()?),
        Verb::ReadTable => {
            return read::table(
                turn()?,
                value.as_deref().unwrap_or_default(),
                target.optional(),
                to.map(TargetFields::optional),
            );
        }
        Verb::Accept => return answer(turn()?, Answer { accept: true, text: value }, confirm),
        Verb::Dismiss => return answer(turn()?, Answer::default(), None),
        Verb::SwitchTab => {
            return switch_tab(needed("the tab's number")?.trim().parse().or_invalid("`value` is a tab's number")?);
        }
        Verb::CloseTab => return close_tab(),
        Verb::LookAround => return aside::look_around(value.as_deref()),
        Verb::GoOn => return aside::go_on(),
    };
    turn()?.act("target", action, target, confirm)
}

fn step_of(action: StepAction, outcome: Outcome) -> (Option<Step>, Outcome) {
    let step = Step::new(action, outcome.element.as_ref().map(Description::from));
    (Some(Step { caused: (&outcome).into(), ..step }), outcome)
}

fn upload(turn: Turn, names: Vec<String>, target: Target) -> Result<Reply> {
    let files: Vec<_> = names.iter().map(|name| granted(name)).collect::<Result<_>>()?;
    let action = StepAction::Upload { files: names.into_iter().map(Text::from).collect() };
    turn.perform("target", |page| Ok(step_of(action, page.upload(&files, target, &options(None))?)))
}

fn type_secret(turn: Turn, secret: &str, target: Target) -> Result<Reply> {
    turn.perform("filled", |page| {
        Ok(step_of(StepAction::Type { value: None }, page.type_secret(secret, target, &options(None))?))
    })
}

fn wait(turn: Turn, target: Target, gone: bool) -> Result<Reply> {
    turn.perform("target", |page| {
        let query = Query { target: Some(target.clone()), ..Query::default() };
        let before = page.describe(&query)?.elements;
        let (shown, vanished) = if gone { (None, Some(target)) } else { (Some(target), None) };
        if !page.wait(&Wait { shown, gone: vanished, timeout_ms: Some(20_000), ..Wait::default() })?.met {
            let state = if gone { "is still there" } else { "did not appear" };
            return Err(Error::timeout(format!(
                "The target {state} in 20 s. Wait again, or look with clikta_snapshot."
            )));
        }
        let after = page.describe(&query)?;
        let element = after.elements.into_iter().chain(before).next();
        let outcome =
            Outcome { element, url: after.url, picture: page.picture(&pictures::options()).ok(), ..Outcome::default() };
        Ok(step_of(StepAction::Wait { gone }, outcome))
    })
}

/// A dialog's answer belongs to the step that opened the dialog, as does whatever the answer causes. The guide
/// tells it as a step of its own, with the note that waits.
fn answer(mut turn: Turn, answer: Answer, confirm: Option<bool>) -> Result<Reply> {
    let page = turn.session.page()?;
    let options = ActOptions { picture: None, ..options(confirm) };
    let outcome = page.act(Action::Answer(answer.clone()), Target::focused(), &options)?;
    turn.session.add_note(&turn.note)?;
    let (is_recorded, recording) = (!turn.session.is_aside(), &mut turn.session.recording);
    if let Some(entry) = recording.steps.last_mut().filter(|_| is_recorded) {
        let told = dialogs::of(&entry.step).count();
        let mut dialogs = std::mem::take(&mut entry.step.caused.dialogs);
        entry.step.reply = answer.text.clone().map(Text::from).or(entry.step.reply.take());
        if let Some(open) = dialogs.iter_mut().find(|dialog| dialog.answer.is_none()) {
            open.answer = Some(answer);
        } else {
            // A page may ask for a permission at any time.
            dialogs.extend(
                outcome
                    .effects
                    .dialogs
                    .iter()
                    .filter(|it| it.kind == Dialog::PERMISSION && it.answer.is_some())
                    .cloned(),
            );
        }
        dialogs.extend(outcome.effects.dialogs.iter().filter(|dialog| dialog.answer.is_none()).cloned());
        let (before, after) = (entry.step.caused.url.take(), backlot_flow::Caused::from(&outcome));
        entry.step.caused = backlot_flow::Caused { dialogs, url: after.url.clone().or(before), ..after };
        entry.scene.dialogs.resize_with(dialogs::of(&entry.step).count(), Default::default);
        if let Some(scene) = entry.scene.dialogs.get_mut(told) {
            scene.note = std::mem::take(&mut recording.ending.note);
        }
        recording.edition += 1;
    }
    turn.session.follow(&outcome)?;
    reply(turn.report(&page, None, &outcome)?)
}

fn switch_tab(number: usize) -> Result<Reply> {
    let mut session = aside::recorded_session()?;
    session.page()?;
    let open: Vec<_> = session.numbered_tabs().iter().map(|(number, _)| *number).collect();
    if !open.contains(&number) {
        return Err(Error::not_found(format!("There is no tab {number}. The open ones are {open:?}.")));
    }
    session.recording.recorder.current = number - 1;
    show(session)
}

fn close_tab() -> Result<Reply> {
    let mut session = aside::recorded_session()?;
    let page = session.page()?;
    if session.recording.recorder.current == 0 || session.numbered_tabs().len() == 1 {
        return Err(Error::conflict("This is the recording's own tab. clikta_finish_recording closes it."));
    }
    page.close()?;
    drop(session);
    show(Session::current()?)
}

fn show(mut session: Session) -> Result<Reply> {
    let outcome = session.page()?.perform(Action::Show)?;
    session.follow(&outcome)?;
    reply(json!({ "ok": true, "tab": session.recording.recorder.current + 1, "url": outcome.url }))
}
