//! One thing that was done to a page, and what it caused.

use std::collections::BTreeSet;

use backlot_shapes::browser::{Action, Button, Dialog, Message, Outcome, ReadKind, Readable};
use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

use crate::address::path_of;
use crate::matcher::{Profile, Purpose, is_drawn_list};
use crate::writes::{Carried, Expected, Role};
use crate::{Description, Flow, StepAction, Text, Values};

/// One step of a flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What is done.
    #[serde(flatten)]
    pub action: StepAction,
    /// What to enter in the prompt that it opens.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply: Option<Text>,
    /// Why, in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// It is part of signing in, and is left out when the user already is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub login: bool,
    /// It is left out when its target is not there, as with a cookie banner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Its tab: 0 is the first, and the others count up as they open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tab: usize,
    /// The tab's address before the step, where that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub page: String,
    /// The picture that was taken when it was recorded, as a path in the recorder's store.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keyframe: String,
    /// What it is done to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<Description>,
    /// What it visibly caused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caused: Caused,
    /// What it made the page send. None until that has been seen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub writes: Option<Vec<Expected>>,
    /// Where its value, or the identity of its row, went in those writes or in a later step's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carried: Vec<Carried>,
    /// Whatever it sends only reads, as its playbook's owner says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reads: bool,
    /// How many loops, conditions and other playbooks it is within. It follows the step that it is within.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: usize,
    /// It is done where the condition that it is directly within does not hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub otherwise: bool,
    /// While a loop is on offer: the step that would read the list in which it picks a row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: Option<Box<Step>>,
    /// After [`Flow::with_calls`]: the playbook that it runs, with its parameters under the names that they have here.
    #[serde(skip)]
    pub callee: Option<Box<Flow>>,
    /// After that: it is a step of such a playbook.
    #[serde(skip)]
    pub is_borrowed: bool,
}

/// What a step visibly caused when it was shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caused {
    /// The address that the tab went to.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// A tab opened.
    #[serde(skip_serializing_if = "is_default")]
    pub opened_tab: bool,
    /// The dialogs, with the answers that they got.
    #[serde(skip_serializing_if = "is_default")]
    pub dialogs: Vec<Dialog>,
    /// The names of the files that were downloaded.
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<String>,
    /// What the page reported.
    #[serde(skip_serializing_if = "is_default")]
    pub messages: Vec<Message>,
    /// The names of the fields that the page marked as wrong.
    #[serde(skip_serializing_if = "is_default")]
    pub invalid: Vec<String>,
    /// The requests that failed, each as its method and address.
    #[serde(skip_serializing_if = "is_default")]
    pub failed_requests: Vec<String>,
}

impl Caused {
    /// What the page said, in messages and in dialogs.
    pub(crate) fn reports(&self) -> impl Iterator<Item = &String> {
        let dialogs = self.dialogs.iter().filter(|dialog| dialog.kind != Dialog::PERMISSION);
        self.messages.iter().map(|message| &message.text).chain(dialogs.map(|dialog| &dialog.message))
    }
}

impl From<&Outcome> for Caused {
    fn from(Outcome { url, effects, .. }: &Outcome) -> Self {
        Self {
            url: effects.navigated.then(|| url.clone()),
            opened_tab: !effects.opened.is_empty(),
            dialogs: effects.dialogs.clone(),
            downloads: effects.downloads.iter().map(|download| download.name.clone()).collect(),
            messages: effects.messages.clone(),
            invalid: effects.invalid.iter().map(|field| field.name.clone()).collect(),
            failed_requests: effects.failed_requests.iter().map(|it| format!("{} {}", it.method, it.url)).collect(),
        }
    }
}

impl Step {
    /// A step that has not been tried.
    pub fn new(action: StepAction, target: Option<Description>) -> Self {
        let (reply, note, login, optional, tab, page, keyframe, caused, writes, carried, reads) = Default::default();
        let (depth, otherwise, list, callee, is_borrowed) = Default::default();
        Self {
            action,
            reply,
            note,
            login,
            optional,
            tab,
            page,
            keyframe,
            target,
            caused,
            writes,
            carried,
            reads,
            depth,
            otherwise,
            list,
            callee,
            is_borrowed,
        }
    }

    /// The step for a navigation that was just made.
    pub fn navigated(url: &str, outcome: &Outcome) -> Self {
        Self { caused: outcome.into(), ..Self::new(StepAction::Navigate { url: url.into() }, None) }
    }

    /// The step for an action that was just done, unless that is no step of its own, like answering a dialog.
    /// Text typed into a masked field is left out.
    pub fn performed(action: &Action, outcome: &Outcome) -> Option<Self> {
        let masked = outcome.element.as_ref().is_some_and(|element| element.state.secret.is_some());
        let action = match action.clone() {
            Action::Click { button, count } => {
                StepAction::Click { button, double: count > 1, modifiers: Vec::new(), offset: None }
            }
            Action::Hover => StepAction::Hover {},
            Action::Type { secret, .. } if secret || masked => StepAction::Type { value: None },
            Action::Type { text, append, .. } => {
                let whole = outcome.value.clone().filter(|_| append).unwrap_or(text);
                StepAction::Type { value: Some(whole.into()) }
            }
            Action::Choose { options } => StepAction::choose(options),
            Action::Check { checked } => StepAction::Check { checked, parameter: None },
            Action::Press { keys } => StepAction::Press { keys },
            Action::Scroll { x, y } => StepAction::Scroll { x, y },
            Action::Drag { offset, .. } => {
                StepAction::Drag { to: Box::new(outcome.destination.as_ref()?.into()), from_offset: None, offset }
            }
            Action::Back => StepAction::Back {},
            Action::Forward => StepAction::Forward {},
            Action::Reload => StepAction::Reload {},
            _ => return None,
        };
        Some(Self { caused: outcome.into(), ..Self::new(action, outcome.element.as_ref().map(Description::from)) })
    }

    /// The step in one line, as in `Click button "Save"`. A parameter reads `{name}`.
    pub fn summary(&self) -> String {
        let target = self.target.as_ref().map_or("the page".into(), Description::summary);
        let list = |texts: &[Text]| texts.iter().map(Text::to_string).collect::<Vec<_>>().join(", ");
        match &self.action {
            StepAction::Navigate { url } => format!("Go to {}", crate::address::without_password(&url.to_string())),
            StepAction::Click { double: true, .. } => format!("Double-click {target}"),
            StepAction::Click { button: Button::Right, .. } => format!("Right-click {target}"),
            StepAction::Click { .. } => format!("Click {target}"),
            StepAction::Hover {} => format!("Point at {target}"),
            StepAction::Type { value: Some(Text::Literal(text)) } => format!("Type \"{text:.60}\" into {target}"),
            StepAction::Type { value: Some(value) } => format!("Type {value} into {target}"),
            StepAction::Type { value: None } => format!("Type a secret into {target}"),
            StepAction::Choose { options, only: true, .. } => format!("Choose only {} in {target}", list(options)),
            StepAction::Choose { options, .. } => format!("Choose {} in {target}", list(options)),
            StepAction::Check { parameter: Some(name), .. } => format!("Set {target} to {{{name}}}"),
            StepAction::Check { checked, .. } => format!("{} {target}", if *checked { "Tick" } else { "Untick" }),
            StepAction::Press { keys } => format!("Press {keys} in {target}"),
            StepAction::Drag { to, .. } => format!("Drag {target} to {}", to.summary()),
            StepAction::Upload { files } => format!("Upload {} through {target}", list(files)),
            StepAction::Scroll { .. } => format!("Scroll {target}"),
            StepAction::Wait { gone } => format!("Wait for {target}{}", if *gone { " to go" } else { "" }),
            StepAction::Back {} => "Go back".into(),
            StepAction::Forward {} => "Go forward".into(),
            StepAction::Reload {} => "Reload the page".into(),
            StepAction::Read { name, .. } | StepAction::ReadTable { name, next: None, .. } => {
                format!("Read {target} as {{{name}}}")
            }
            StepAction::ReadTable { name, .. } => format!("Read all pages of {target} as {{{name}}}"),
            StepAction::ForEach { over, name } => format!("For each {{{name}}} in {{{over}}}"),
            StepAction::If {} => format!("If {target} is shown"),
            StepAction::Run { playbook, .. } => format!("Run the playbook \"{playbook:.100}\""),
        }
    }

    /// As [`Step::summary`], with its target as a run's values pick it.
    pub fn summary_with(&self, values: &Values) -> String {
        let mut renewed = self.summary();
        // From the end, where the targets stand, so that a typed text that reads the same stays as it is.
        let mut end = renewed.len();
        for target in self.descriptions().collect::<Vec<_>>().into_iter().rev() {
            let then = target.summary();
            let Some(start) = renewed[..end].rfind(&then) else { continue };
            renewed.replace_range(start..start + then.len(), &target.summary_with(values));
            end = start;
        }
        renewed
    }

    /// The names of the parameters that it uses.
    pub fn parameters(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        self.clone().visit_parameters(&mut |name| _ = names.insert(name.clone()));
        names
    }

    /// Its target, and where it drops that.
    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        let destination = if let StepAction::Drag { to, .. } = &self.action { Some(&**to) } else { None };
        self.target.iter().chain(destination)
    }

    /// The step with `found` in place of the one of its [`Step::descriptions`] at `slot`, unless it should keep that.
    /// `values` are those of the run that found it.
    pub fn healed(&self, slot: usize, found: Description, values: &Values) -> Option<Self> {
        let mut step = self.clone();
        let earlier = step.descriptions_mut().nth(slot)?;
        // Only the recorded list says that the step is a choice, and among what.
        if is_drawn_list(&found.element) && !is_drawn_list(&earlier.element) {
            return None;
        }
        *earlier = found.replacing(earlier, values.open());
        Some(step)
    }

    /// The writes by which it does its part of the task.
    pub fn task_writes(&self) -> impl Iterator<Item = &Expected> {
        self.writes.iter().flatten().filter(|write| write.role == Role::Task && !self.reads)
    }

    /// Whether it only sets a field, and so can be done twice without harm.
    pub fn sets_a_field(&self) -> bool {
        matches!(
            self.action,
            StepAction::Type { .. } | StepAction::Choose { .. } | StepAction::Check { .. } | StepAction::Upload { .. }
        )
    }

    /// Whether it changes nothing.
    pub fn only_looks(&self) -> bool {
        let looks = matches!(self.action, StepAction::Hover {} | StepAction::Scroll { .. } | StepAction::Wait { .. });
        looks || self.reads_data() || self.steers()
    }

    /// Whether it reads a value or a table.
    pub fn reads_data(&self) -> bool {
        matches!(self.action, StepAction::Read { .. } | StepAction::ReadTable { .. })
    }

    /// Whether other steps are written within it.
    pub fn holds_steps(&self) -> bool {
        matches!(self.action, StepAction::ForEach { .. } | StepAction::If {})
    }

    /// Whether it only says which steps come next.
    pub fn steers(&self) -> bool {
        self.holds_steps() || matches!(self.action, StepAction::Run { .. })
    }

    /// Whether it only follows a link: the tab went where the link said.
    pub(crate) fn follows_a_link(&self) -> bool {
        let link = self.target.as_ref().map(|target| &target.element).filter(|element| element.role == "link");
        let said = link.and_then(|link| url::Url::parse(&self.page).ok()?.join(link.attributes.get("href")?).ok());
        let (from, to) = (path_of(&self.page), self.caused.url.as_deref().map(path_of));
        said.map(|url| path_of(url.as_str()))
            .zip(to)
            .is_some_and(|(said, to)| said != from && format!("{to}/").starts_with(&format!("{said}/")))
    }

    /// Whether it sends a form.
    pub fn submits(&self) -> bool {
        let element = self.target.as_ref().map(|target| &target.element);
        match &self.action {
            StepAction::Click { .. } => element.is_some_and(|element| element.submits),
            StepAction::Press { keys } => {
                keys.to_lowercase().ends_with("enter") && element.is_none_or(|it| it.role != "link")
            }
            _ => false,
        }
    }

    /// Every text of the step that may hold a parameter.
    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        let own = match &mut self.action {
            StepAction::Navigate { url: text } | StepAction::Type { value: Some(text) } => vec![text],
            StepAction::Choose { options: texts, .. } | StepAction::Upload { files: texts } => {
                texts.iter_mut().collect()
            }
            StepAction::Run { parameters, .. } => parameters.values_mut().collect(),
            _ => Vec::new(),
        };
        own.into_iter().chain(&mut self.reply)
    }

    pub(crate) fn descriptions_mut(&mut self) -> impl Iterator<Item = &mut Description> {
        let destination = if let StepAction::Drag { to, .. } = &mut self.action { Some(&mut **to) } else { None };
        self.target.iter_mut().chain(destination)
    }

    /// Calls `visit` with the name of each parameter that the step uses.
    pub(crate) fn visit_parameters(&mut self, visit: &mut dyn FnMut(&mut String)) {
        fn follows(description: &mut Description, visit: &mut dyn FnMut(&mut String)) {
            for (mut name, text) in std::mem::take(&mut description.follows) {
                visit(&mut name);
                description.follows.insert(name, text);
            }
            description.row.iter_mut().for_each(|row| row.visit(visit));
            description.formerly.iter_mut().for_each(|former| follows(former, visit));
        }
        self.texts_mut().for_each(|text| text.visit(visit));
        self.descriptions_mut().for_each(|description| follows(description, visit));
        if let StepAction::Check { parameter: Some(name), .. } | StepAction::ForEach { over: name, .. } =
            &mut self.action
        {
            visit(name);
        }
    }

    /// Has the written target of a read say that it is one.
    pub fn mark_readable(&mut self) {
        let readable = match &self.action {
            StepAction::Read { .. } => Some(Readable::default()),
            StepAction::ReadTable { columns, .. } => {
                let columns = columns.iter().filter(|it| !it.optional).map(|it| it.key().into()).collect();
                Some(Readable { kind: ReadKind::Table, columns, ..Readable::default() })
            }
            _ => None,
        };
        if let Some(target) = self.target.as_mut().filter(|it| !it.was_seen() || it.element.readable.is_none()) {
            target.element.readable = readable;
        }
    }

    /// Restates a gesture on a tick or a radio button as the state that it brings about.
    pub(crate) fn restate(&mut self) {
        self.mark_readable();
        let Some(element) = self.target.as_ref().map(|target| &target.element) else { return };
        let picks = self.action == StepAction::CLICK || matches!(self.action, StepAction::Check { checked: true, .. });
        match (Profile::new(element).purpose, element.state.checked) {
            (Purpose::Choose, _) if picks && element.role == "radio" => {
                self.action = StepAction::choose([&element.name]);
            }
            (Purpose::Tick, Some(checked)) if self.action == StepAction::CLICK => {
                self.action =
                    StepAction::Check { checked: !checked || element.role.ends_with("radio"), parameter: None };
            }
            _ => {}
        }
    }
}
