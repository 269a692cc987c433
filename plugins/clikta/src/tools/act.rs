//! The tools that act on the page, each of which adds a step.

use backlot_flow::{Description, Step, StepAction, Text};
use backlot_sdk::browser::{ActOptions, Action, Answer, Button, Dialog, Outcome, Page, Query, Target, Wait};
use backlot_sdk::prelude::*;
use url::Url;

use super::{read, reply};
use crate::downloads;
use crate::folders::granted;
use crate::recording::checked_url;
use crate::session::Session;
use crate::workspace::{self, Update};
use crate::{pictures, wording};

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
    fn optional(self) -> Target {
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

fn options(confirm: Option<bool>) -> ActOptions {
    ActOptions { confirm: confirm.unwrap_or(false), picture: Some(pictures::options()), ..ActOptions::default() }
}

/// Navigates and stores the step, without any password that the address holds.
pub fn go_to(session: &mut Session, address: &str) -> Result<(usize, Outcome)> {
    session.check_room()?;
    let page = session.any_page()?;
    let outcome = page.navigate(address, &options(None))?;
    let step = Step::navigated(&without_credentials(address), &outcome);
    Ok((session.add(&page, step, &outcome)?, outcome))
}

fn without_credentials(address: &str) -> String {
    let Some(mut url) = Url::parse(address).ok().filter(|url| url.password().is_some() || !url.username().is_empty())
    else {
        return address.into();
    };
    url.set_password(None).and(url.set_username("")).map_or_else(|()| address.into(), |()| url.into())
}

/// Does something in the current tab that gives a step, and answers with the target's label under `field`.
fn perform(field: &str, action: impl FnOnce(&Page) -> Result<(Option<Step>, Outcome)>) -> Result<Reply> {
    let mut session = Session::current()?;
    session.check_room()?;
    let page = session.page_to_act_on()?;
    let (step, outcome) = action(&page)?;
    let step = step.ok_or_else(|| Error::failed("It was done, but the page did not say to what, so it is no step."))?;
    let number = session.add(&page, step, &outcome)?;
    let mut result = report(&mut session, &page, Some(number), &outcome)?;
    result[field] = json!(outcome.element.as_ref().map(wording::label));
    reply(result)
}

fn act(field: &str, action: Action, target: Target, confirm: Option<bool>) -> Result<Reply> {
    perform(field, |page| {
        let outcome = page.act(action.clone(), target, &options(confirm))?;
        Ok((Step::performed(&action, &outcome), outcome))
    })
}

/// Sends the step to the workspace, and says what the action caused.
fn report(session: &mut Session, page: &Page, step: Option<usize>, outcome: &Outcome) -> Result<Value> {
    let delivery = workspace::deliver(&mut session.recording, step.map(|step| Update::Event { step }))?;
    let (effects, recorder) = (&outcome.effects, &session.recording.recorder);
    let saved = effects.downloads.iter().map(|download| downloads::save(&session.recording, page, download));
    let downloads: Vec<_> = session.late_downloads.iter().cloned().chain(saved).collect();
    let is_waiting = effects.dialogs.iter().any(|dialog| dialog.answer.is_none());
    Ok(json!({
        "ok": true,
        "eventOrder": delivery.answer(|update| matches!(update, Update::Event { .. }), "order").unwrap_or(&json!(step)),
        "url": Some(&recorder.url).filter(|_| effects.navigated || effects.closed || !effects.opened.is_empty()),
        "tab": (effects.closed || !effects.opened.is_empty()).then_some(recorder.current + 1),
        "status": effects.status.filter(|status| *status >= 400),
        "stillLoading": effects.busy.then_some(true),
        "messages": effects.messages,
        "invalid": effects.invalid,
        "failedRequests": effects.failed_requests,
        "blocked": effects.blocked,
        "downloads": downloads,
        "dialogs": effects.dialogs,
        "next": is_waiting.then_some("A dialog is open. Answer it with clikta_act: accept or dismiss."),
        "notice": session.notice,
        "workspaceWarning": delivery.warning(),
    }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    url: String,
}

pub fn navigate(args: Navigate) -> Result<Reply> {
    let mut session = Session::current()?;
    let (number, outcome) = go_to(&mut session, &checked_url(&args.url)?)?;
    let page = session.any_page()?;
    let mut result = report(&mut session, &page, Some(number), &outcome)?;
    result["url"] = json!(outcome.url);
    reply(result)
}

#[derive(Deserialize, JsonSchema)]
pub struct Click {
    #[serde(flatten)]
    target: TargetFields,
    /// Needed to delete, pay, order or the like. Ask the user first.
    confirm: Option<bool>,
}

pub fn click(args: Click) -> Result<Reply> {
    act("clicked", Action::CLICK, args.target.required()?, args.confirm)
}

#[derive(Deserialize, JsonSchema)]
pub struct Fill {
    #[serde(flatten)]
    target: TargetFields,
    value: String,
    /// Masks the value as a password's is.
    mask: Option<bool>,
}

pub fn fill(args: Fill) -> Result<Reply> {
    if args.value.chars().count() > MAX_VALUE {
        return Err(Error::limit(format!("A value has at most {MAX_VALUE} characters.")));
    }
    let action = Action::Type { text: args.value, append: false, secret: args.mask.unwrap_or(false) };
    act("filled", action, args.target.required()?, None)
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
}

#[derive(Deserialize, JsonSchema)]
pub struct Other {
    action: Verb,
    #[serde(flatten)]
    target: TargetFields,
    #[schemars(
        description = "choose: the option, or the day as 2031-01-31, in any list or calendar. press: keys, as Control+K. scroll: pixels down. upload: FOLDER/path in a \
        granted folder. type_secret: a host secret's name. accept (a dialog): a prompt's answer. switch_tab: its number. \
        read, read_table: NAME or NAME:number|money|date, for the playbook. \
        Several options or files: one a line."
    )]
    value: Option<String>,
    /// drag: where to drop it. read_table: its Next.
    to: Option<TargetFields>,
    confirm: Option<bool>,
}

pub fn other(args: Other) -> Result<Reply> {
    let Other { action: verb, target, value, to, confirm } = args;
    let needed = |what: &str| {
        let given = value.as_deref().filter(|value| !value.is_empty());
        given.ok_or_else(|| Error::invalid(format!("This action needs `value`: {what}.")))
    };
    let lines = |text: &str| text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    let (action, target) = match verb {
        Verb::Choose => (Action::Choose { options: lines(needed("the option's label")?) }, target.required()?),
        Verb::Check => (Action::Check { checked: true }, target.required()?),
        Verb::Uncheck => (Action::Check { checked: false }, target.required()?),
        Verb::Press => (Action::Press { keys: needed("the keys, such as Enter")?.into() }, target.optional()),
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
        Verb::Upload => return upload(lines(needed("the file, as FOLDER/path")?), target.required()?),
        Verb::TypeSecret => return type_secret(needed("the secret's name")?, target.required()?),
        Verb::Wait => return wait(target.required()?, false),
        Verb::WaitGone => return wait(target.required()?, true),
        Verb::Read => return read::value(value.as_deref().unwrap_or_default(), target.required()?),
        Verb::ReadTable => {
            return read::table(
                value.as_deref().unwrap_or_default(),
                target.optional(),
                to.map(TargetFields::optional),
            );
        }
        Verb::Accept => return answer(Answer { accept: true, text: value }, confirm),
        Verb::Dismiss => return answer(Answer::default(), None),
        Verb::SwitchTab => {
            return switch_tab(needed("the tab's number")?.trim().parse().or_invalid("`value` is a tab's number")?);
        }
        Verb::CloseTab => return close_tab(),
    };
    act("target", action, target, confirm)
}

fn step_of(action: StepAction, outcome: Outcome) -> (Option<Step>, Outcome) {
    let step = Step::new(action, outcome.element.as_ref().map(Description::from));
    (Some(Step { caused: (&outcome).into(), ..step }), outcome)
}

fn upload(names: Vec<String>, target: Target) -> Result<Reply> {
    let files: Vec<_> = names.iter().map(|name| granted(name)).collect::<Result<_>>()?;
    let action = StepAction::Upload { files: names.into_iter().map(Text::from).collect() };
    perform("target", |page| Ok(step_of(action, page.upload(&files, target, &options(None))?)))
}

fn type_secret(secret: &str, target: Target) -> Result<Reply> {
    perform("filled", |page| {
        Ok(step_of(StepAction::Type { value: None }, page.type_secret(secret, target, &options(None))?))
    })
}

fn wait(target: Target, gone: bool) -> Result<Reply> {
    perform("target", |page| {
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

/// A dialog's answer belongs to the step that opened the dialog, as does whatever the answer causes.
fn answer(answer: Answer, confirm: Option<bool>) -> Result<Reply> {
    let mut session = Session::current()?;
    let page = session.page()?;
    let options = ActOptions { picture: None, ..options(confirm) };
    let outcome = page.act(Action::Answer(answer.clone()), Target::focused(), &options)?;
    if let Some(entry) = session.recording.steps.last_mut() {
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
    }
    session.follow(&outcome)?;
    reply(report(&mut session, &page, None, &outcome)?)
}

fn switch_tab(number: usize) -> Result<Reply> {
    let mut session = Session::current()?;
    session.page()?;
    let open: Vec<_> = session.numbered_tabs().iter().map(|(number, _)| *number).collect();
    if !open.contains(&number) {
        return Err(Error::not_found(format!("There is no tab {number}. The open ones are {open:?}.")));
    }
    session.recording.recorder.current = number - 1;
    show(session)
}

fn close_tab() -> Result<Reply> {
    let mut session = Session::current()?;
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
