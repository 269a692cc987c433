//! The document that plugins store and exchange.

use std::collections::{BTreeMap, BTreeSet};

use backlot_shapes::browser::Size;
use backlot_shapes::is_default;
use backlot_shapes::{Error, OrError, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::writes::Expected;
use crate::{
    Parameter, ParameterType, Step, StepAction, Text, Values, analysis, chrome, json, nesting, spell_out_targets,
    validation,
};

/// What a flow's `format` says.
pub const FORMAT: &str = "backlot-flow";
/// The newest version of the format. The second adds what is known of writes, `read_only`, lists, and a choice's flags.
/// The third adds the steps that read, repeat, decide and run another playbook.
pub const VERSION: u32 = 3;
/// The most steps that a flow may have.
pub const MAX_STEPS: usize = 1000;
/// The longest that a flow's text may be.
pub const MAX_BYTES: usize = 8 << 20;
/// For the other fields of an export's reply.
const BESIDE_CONTENT: usize = 2000;

/// An exported document as the text that an import takes, unless that is too long for a reply of `limit` bytes.
pub fn for_reply(document: &impl Serialize, limit: Option<usize>) -> Option<String> {
    let size = |text: &String| json::encode(&json::encode(text)).len() + BESIDE_CONTENT;
    Some(json::encode(document)).filter(|text| limit.is_none_or(|limit| size(text) <= limit))
}

/// A task in a browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    /// Always [`FORMAT`].
    pub format: String,
    /// At most [`VERSION`].
    pub version: u32,
    /// Its name.
    #[serde(default)]
    pub name: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// The viewport that it was shown in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub viewport: Option<Size>,
    /// A run lets out no write but reads.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// Its inputs.
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// What its login steps type. A run that is not given them waits for a person to sign in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub login_parameters: Vec<Parameter>,
    /// What is done, in order. Those within a step follow it.
    #[serde(with = "nesting")]
    pub steps: Vec<Step>,
    /// What must all be seen for a run to have succeeded.
    #[serde(default)]
    pub success_criteria: Vec<Criterion>,
}

/// Something that shows that a task was done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Criterion {
    /// The page reported this. Where it is what the recording reported, the same in other words will do.
    Message {
        /// What it said.
        text: Text,
    },
    /// The tab ends at this path, in which `*` stands for any one part.
    Url {
        /// The path.
        path: Text,
    },
    /// The last page shows this text.
    Text {
        /// The text, in any letter case.
        text: Text,
    },
    /// The last page does not show this text.
    NoText {
        /// The text, in any letter case.
        text: Text,
    },
    /// A file was downloaded.
    Download {},
    /// The page reacted to the last step, and reported no error. It stands in where nothing better was seen.
    Reaction {},
}

impl Criterion {
    pub(crate) fn text_mut(&mut self) -> Option<&mut Text> {
        match self {
            Self::Message { text } | Self::Text { text } | Self::NoText { text } | Self::Url { path: text } => {
                Some(text)
            }
            Self::Download {} | Self::Reaction {} => None,
        }
    }

    /// What must be seen, in words.
    pub fn summary(&self) -> String {
        match self {
            Self::Message { text } => format!("the page reports \"{text}\""),
            Self::Url { path } => format!("the tab ends at {path}"),
            Self::Text { text } => format!("the page shows \"{text}\""),
            Self::NoText { text } => format!("the page does not show \"{text}\""),
            Self::Download {} => "a file is downloaded".into(),
            Self::Reaction {} => "the page reacts to the last step, with no error".into(),
        }
    }

    /// As [`Criterion::summary`], with a run's values.
    pub fn summary_with(&self, values: &Values) -> String {
        let mut criterion = self.clone();
        criterion.text_mut().into_iter().for_each(|text| *text = values.text(text).into());
        criterion.summary()
    }
}

/// A stretch of steps that signs in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LoginPoint {
    /// The steps' numbers, from 1.
    pub steps: Vec<usize>,
    /// The address of the page that asked.
    pub url: String,
}

impl Flow {
    /// Makes a flow of steps that hold literal values, keeping their number and order. It finds the parameters, the
    /// login steps and the success criteria.
    pub fn from_steps(name: &str, steps: Vec<Step>) -> Self {
        let mut flow = Self {
            format: FORMAT.into(),
            version: 1,
            name: name.into(),
            description: String::new(),
            viewport: None,
            read_only: false,
            parameters: Vec::new(),
            login_parameters: Vec::new(),
            steps,
            success_criteria: Vec::new(),
        };
        analysis::analyse(&mut flow);
        flow.raise_version();
        flow
    }

    /// Gives it the version that what it now holds needs.
    pub fn raise_version(&mut self) {
        let has_list = self.all_parameters().any(|parameter| parameter.kind == ParameterType::List);
        let is_newer = |step: &Step| {
            let flagged = matches!(step.action, StepAction::Choose { leave_open, only, .. } if leave_open || only);
            flagged || step.writes.is_some() || step.reads
        };
        let has_row = |step: &Step| step.descriptions().any(|target| target.row.is_some());
        if self.steps.iter().any(|step| step.reads_data() || step.steers() || step.list.is_some() || has_row(step)) {
            self.version = VERSION;
        } else if self.read_only || has_list || self.steps.iter().any(is_newer) {
            self.version = self.version.max(2);
        }
    }

    /// Whether it is known of each step what it sends.
    pub fn knows_its_writes(&self) -> bool {
        self.steps.iter().all(|step| step.writes.is_some() || step.steers())
    }

    /// The writes without which the task is not done.
    pub fn required_writes(&self) -> impl Iterator<Item = &Expected> {
        self.steps.iter().filter(|step| !step.login && !step.optional).flat_map(Step::task_writes)
    }

    /// Reads a flow. The error for a damaged, newer or oversized one names the place.
    pub fn parse(text: &str) -> Result<Self> {
        let flow = Self::read(read_json(text)?)?;
        flow.validate().map(|()| flow)
    }

    /// As [`Flow::parse`], for a document from elsewhere that [`read_json`] gave: ours, or Chrome Recorder's. A password
    /// in it is not kept: its step gets a secret parameter.
    pub fn import(document: Value) -> Result<Self> {
        if chrome::is_recording(&document) {
            return chrome::import(document);
        }
        let mut flow = Self::read(document)?;
        flow.steps.iter_mut().for_each(|step| step.keyframe.clear());
        analysis::mask(&mut flow);
        flow.validate().map(|()| flow)
    }

    fn read(mut document: Value) -> Result<Self> {
        validation::check_outline(&document)?;
        let mut parameters: Vec<Parameter> = Vec::new();
        for list in ["parameters", "login_parameters"] {
            // A damaged list is reported below, with its place.
            parameters.extend(json::from_value::<Vec<_>>(document[list].clone()).unwrap_or_default());
        }
        let written = document.get_mut("steps").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
        let mut steps = nesting::flatten(written, 0)?;
        validation::check_length(steps.len())?;
        for (index, step) in steps.iter_mut().enumerate() {
            spell_out_targets(step, &parameters).map_err(|error| error.during(format_args!("steps[{index}]")))?;
        }
        /// Read apart, so that an error names the place in the one list by which steps are numbered.
        #[derive(Deserialize)]
        struct Flat {
            steps: Vec<Step>,
        }
        let Flat { steps } = json::from_value(serde_json::json!({ "steps": steps }))?;
        let mut flow = Self { steps, ..json::from_value(document)? };
        flow.steps.iter_mut().for_each(Step::restate);
        Ok(flow)
    }

    /// Checks that the flow can be run: its limits, its parameters, and that each step has what it needs.
    pub fn validate(&self) -> Result<()> {
        validation::check(self)
    }

    /// The flow as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a flow is JSON") + "\n"
    }

    /// Its parameters, and those of its logins.
    pub fn all_parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().chain(&self.login_parameters)
    }

    /// Where it signs in.
    pub fn login_points(&self) -> Vec<LoginPoint> {
        let numbered: Vec<_> = self.steps.iter().zip(1..).collect();
        let stretches = numbered.chunk_by(|one, next| one.0.login == next.0.login).filter(|steps| steps[0].0.login);
        let point = |steps: &[(&Step, usize)]| LoginPoint {
            steps: steps.iter().map(|(_, number)| *number).collect(),
            url: steps[0].0.page.clone(),
        };
        stretches.map(point).collect()
    }

    /// The steps with each parameter's example in its place. A secret leaves its step without a value.
    pub fn literal_steps(&self) -> Vec<Step> {
        let known = self.known_values();
        let find = |name: &str| known.iter().find(|parameter| parameter.name == name);
        let mut example = |name: &str| find(name).and_then(Parameter::example_text).unwrap_or_default();
        let mut steps = self.steps.clone();
        for step in &mut steps {
            match &mut step.action {
                StepAction::Type { value: value @ Some(Text::Parameter { .. }) } => {
                    let name = value.as_ref().map(|text| text.render(&mut str::to_owned)).unwrap_or_default();
                    value.take_if(|_| find(&name).is_some_and(|parameter| parameter.kind == ParameterType::Secret));
                }
                StepAction::Check { parameter, .. } => *parameter = None,
                StepAction::Navigate { url } => *url = crate::values::address(url, &mut example).into(),
                _ => {}
            }
            step.texts_mut().for_each(|text| *text = text.render(&mut example).into());
            step.descriptions_mut().for_each(|description| description.follows.clear());
        }
        steps
    }

    /// The names of the parameters that no step and no criterion uses.
    pub fn unused_parameters(&self) -> BTreeSet<String> {
        let mut unused: BTreeSet<_> = self.all_parameters().map(|parameter| parameter.name.clone()).collect();
        self.clone().visit_uses(&mut |name| _ = unused.remove(name));
        unused
    }

    /// Removes parameters that are not used.
    pub fn drop_parameters(&mut self, names: &BTreeSet<String>) {
        self.parameters.retain(|parameter| !names.contains(&parameter.name));
        self.login_parameters.retain(|parameter| !names.contains(&parameter.name));
    }

    /// Gives a parameter another name, wherever it is used.
    pub fn rename_parameter(&mut self, old: &str, new: &str) {
        self.rename_parameters(&[(old.into(), new.into())].into());
    }

    /// Renames several at once, by their old names, so that two may swap theirs.
    pub fn rename_parameters(&mut self, names: &BTreeMap<String, String>) {
        let mut rename = |name: &mut String| {
            if let Some(new) = names.get(name) {
                name.clone_from(new);
            }
        };
        self.parameters.iter_mut().chain(&mut self.login_parameters).for_each(|parameter| rename(&mut parameter.name));
        self.visit_uses(&mut rename);
    }

    fn visit_uses(&mut self, visit: &mut dyn FnMut(&mut String)) {
        self.success_criteria.iter_mut().filter_map(Criterion::text_mut).for_each(|text| text.visit(visit));
        self.steps.iter_mut().for_each(|step| step.visit_parameters(visit));
    }
}

/// Reads JSON text that is within the size limit.
pub fn read_json(text: &str) -> Result<Value> {
    if text.len() > MAX_BYTES {
        return Err(Error::limit(format!("The text has {} bytes, and the limit is {MAX_BYTES}.", text.len())));
    }
    json::decode(text).or_invalid("This is not JSON")
}
