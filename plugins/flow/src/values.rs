//! The values of one run.

use std::collections::BTreeMap;

use backlot_shapes::browser::MASK;
use backlot_shapes::{Error, Result};
use serde_json::{Map, Value};
use url::form_urlencoded::byte_serialize;

use crate::{Flow, Parameter, ParameterType, Step, StepAction, Text, folded};

/// The longest that a value may be, in bytes.
const MAX_VALUE: usize = 100_000;
/// The most turns that the loops of one run may take together.
pub const MAX_TURNS: usize = 1000;

/// A checked value for each parameter of a flow, as text. It has no `Debug`, since it may hold secrets.
#[derive(Clone, Default)]
pub struct Values {
    open: BTreeMap<String, String>,
    secret: BTreeMap<String, String>,
}

impl Values {
    /// Checks what a caller gave. A missing, unknown or mistyped parameter is refused by name.
    pub fn new(flow: &Flow, given: &Map<String, Value>) -> Result<Self> {
        Self::check(flow, given, |parameter| parameter.default.as_ref())
    }

    /// As [`Values::new`], but a parameter that is left out takes its example.
    pub fn with_examples(flow: &Flow, given: &Map<String, Value>) -> Result<Self> {
        Self::check(flow, given, |parameter| parameter.default.as_ref().or(parameter.example.as_ref()))
    }

    fn check(flow: &Flow, given: &Map<String, Value>, fallback: fn(&Parameter) -> Option<&Value>) -> Result<Self> {
        let unknown = given.keys().filter(|name| flow.all_parameters().all(|parameter| parameter.name != **name));
        let mut faults: Vec<_> = unknown.map(|name| format!("There is no parameter \"{name:.64}\".")).collect();
        if !faults.is_empty() {
            let names: Vec<_> = flow.all_parameters().map(|parameter| parameter.name.as_str()).collect();
            faults.push(format!(
                "The parameters are: {}.",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            ));
        }
        let mut values = Self::default();
        for (index, parameter) in flow.all_parameters().enumerate() {
            let (name, shown) = (&parameter.name, crate::calls::own_name(&parameter.name));
            let place = if parameter.kind == ParameterType::Secret { &mut values.secret } else { &mut values.open };
            let read = |value| parameter.read(value).or_else(|wanted| unlisted(flow, parameter, value).ok_or(wanted));
            match given.get(name).filter(|value| !value.is_null()).or(fallback(parameter)).map(read) {
                Some(Ok(text)) if text.lines().count() > MAX_TURNS && loops_over(flow, name) => {
                    faults.push(format!("The parameter \"{name}\" may have {MAX_TURNS} items at most."));
                }
                Some(Ok(text)) => drop(place.insert(name.clone(), text)),
                Some(Err(wanted)) => faults.push(format!("The parameter \"{shown}\" must be {wanted}.")),
                None if index < flow.parameters.len() && !flow.gives_itself(name) => {
                    faults.push(format!("The parameter \"{name}\" is missing."))
                }
                None => {}
            }
        }
        if faults.is_empty() { Ok(values) } else { Err(Error::invalid(faults.join(" "))) }
    }

    /// Gives a name a value that the run has come by.
    pub fn set(&mut self, name: &str, value: String) {
        self.open.insert(name.into(), value);
    }

    /// Gives the parameters of a playbook that a step runs the values that the step has for them.
    pub fn pass(&mut self, callee: &Flow, given: &BTreeMap<String, Text>) -> Result<()> {
        let mut passed = Map::new();
        for Parameter { name, kind, .. } in callee.all_parameters() {
            let secret = |text: &Text| match text {
                Text::Parameter { parameter } => self.secret(parameter).map(String::from),
                _ => None,
            };
            let Some(text) = given.get(crate::calls::own_name(name)) else { continue };
            if secret(text).is_some() && *kind != ParameterType::Secret {
                return Err(Error::invalid(format!("The secret {text} can only be given to a parameter that is one.")));
            }
            // A login's parameter may have been left out.
            if !matches!(text, Text::Parameter { parameter } if !self.has(parameter)) {
                passed.insert(name.clone(), secret(text).unwrap_or_else(|| self.text(text)).into());
            }
        }
        let Self { open, secret } = Self::new(callee, &passed)?;
        self.open.extend(open);
        self.secret.extend(secret);
        Ok(())
    }

    /// The values that are no secrets.
    pub fn open(&self) -> &BTreeMap<String, String> {
        &self.open
    }

    /// A secret parameter's value, which may be the name of a host secret.
    pub fn secret(&self, name: &str) -> Option<&str> {
        self.secret.get(name).map(String::as_str)
    }

    /// Whether the parameter has a value. Only those of logins may lack one.
    pub fn has(&self, name: &str) -> bool {
        self.open.contains_key(name) || self.secret.contains_key(name)
    }

    /// A text with the values put in. A secret reads as a mask.
    pub fn text(&self, text: &Text) -> String {
        text.render(&mut |name| self.open.get(name).map_or(MASK, String::as_str).into())
    }

    /// The options of a choice, with the values put in. A list gives one for each of its items.
    pub fn labels(&self, options: &[Text]) -> Vec<String> {
        let items = |text: &Text| match self.text(text) {
            label if matches!(text, Text::Literal(_)) && label.is_empty() => vec![label],
            labels => labels.lines().map(String::from).collect(),
        };
        options.iter().flat_map(items).collect()
    }

    /// An address with the values put in.
    pub fn address(&self, url: &Text) -> String {
        address(url, &mut |name| self.open.get(name).cloned().unwrap_or_default())
    }

    /// A text with the secrets masked, wherever a page has repeated them.
    pub fn masked(&self, text: &str) -> String {
        self.secret.values().filter(|secret| secret.len() > 3).fold(text.into(), |text, secret| {
            text.replace(secret, MASK).replace(&byte_serialize(secret.as_bytes()).collect::<String>(), MASK)
        })
    }

    /// As [`Values::masked`], for every text of a document.
    pub fn redact(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.masked(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.redact(field)),
            _ => {}
        }
    }
}

fn loops_over(flow: &Flow, name: &str) -> bool {
    flow.steps.iter().any(|step| matches!(&step.action, StepAction::ForEach { over, .. } if over == name))
}

/// An option that was not there when the task was shown. The page says whether it has that now.
fn unlisted(flow: &Flow, parameter: &Parameter, value: &Value) -> Option<String> {
    let label = Parameter::default().read(value).ok()?.trim().to_owned();
    (flow.is_open_choice(parameter) && !label.is_empty() && !label.contains('\n')).then_some(label)
}

impl Flow {
    /// Whether a parameter is an enum by which steps only pick among what the page offers, so that its `options` are
    /// just those that were seen.
    pub fn is_open_choice(&self, parameter: &Parameter) -> bool {
        let mut uses = self.steps.iter().filter(|step| step.parameters().contains(&parameter.name)).peekable();
        let gives_text = |step: &Step| {
            let mut names = Vec::new();
            step.clone().texts_mut().for_each(|text| text.visit(&mut |name| names.push(name.clone())));
            !matches!(step.action, StepAction::Choose { .. }) && names.contains(&parameter.name)
        };
        parameter.kind == ParameterType::Enum && uses.peek().is_some() && !uses.any(gives_text)
    }
}

/// A value within an address is escaped, so that it stays one part of it. A value that is the whole address is not.
pub(crate) fn address(url: &Text, value: &mut dyn FnMut(&str) -> String) -> String {
    match url {
        Text::Joined(_) => url.render(&mut |name| escape(&value(name))),
        _ => url.render(value),
    }
}

pub(crate) fn escape(value: &str) -> String {
    byte_serialize(value.as_bytes()).collect::<String>().replace('+', "%20")
}

impl Parameter {
    /// The example, as text.
    pub fn example_text(&self) -> Option<String> {
        self.example.as_ref().map(as_text)
    }

    /// A value as it is typed, or else what it should have been. Text is taken for any type, as a terminal gives it.
    pub(crate) fn read(&self, value: &Value) -> Result<String, String> {
        let text = match (value, self.kind) {
            (Value::String(text), _) => text.clone(),
            (Value::Array(items), ParameterType::List) if items.iter().all(|it| it.is_string() || it.is_number()) => {
                as_text(value)
            }
            (Value::Bool(_), ParameterType::Boolean) => value.to_string(),
            (Value::Number(_), kind) if kind != ParameterType::Boolean => value.to_string(),
            _ => return Err(self.wanted()),
        };
        if text.len() > MAX_VALUE {
            return Err(format!("at most {MAX_VALUE} bytes long"));
        }
        let trimmed = text.trim();
        let read = match self.kind {
            ParameterType::String | ParameterType::Secret => return Ok(text),
            ParameterType::List => return Ok(items_of(trimmed).join("\n")),
            ParameterType::File => Some(trimmed).filter(|path| !path.is_empty()),
            ParameterType::Number => Some(trimmed).filter(|text| text.parse().is_ok_and(f64::is_finite)),
            ParameterType::Integer => Some(trimmed).filter(|text| text.parse::<i64>().is_ok()),
            ParameterType::Date => Some(trimmed).filter(|text| is_date(text)),
            ParameterType::Boolean => match trimmed.to_lowercase().as_str() {
                "true" | "yes" => Some("true"),
                "false" | "no" => Some("false"),
                _ => None,
            },
            ParameterType::Enum => {
                let options = || self.options.iter().map(String::as_str);
                let loose = || options().find(|option| folded(option) == folded(trimmed));
                options().find(|option| *option == trimmed).or_else(loose)
            }
        };
        read.map(String::from).ok_or_else(|| self.wanted())
    }

    fn wanted(&self) -> String {
        match self.kind {
            ParameterType::String | ParameterType::Secret => "text".into(),
            ParameterType::Number => "a number".into(),
            ParameterType::Integer => "a whole number".into(),
            ParameterType::Boolean => "true or false".into(),
            ParameterType::Date => "a date, as in 2031-01-31".into(),
            ParameterType::List => "a list of texts".into(),
            ParameterType::File => "the path of a file".into(),
            ParameterType::Enum => format!("one of: {:.1000}", self.options.join(", ")),
        }
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

/// The items of a list that is given as text: JSON, as a terminal can give it, or an item a line.
fn items_of(text: &str) -> Vec<String> {
    let lines = serde_json::from_str::<Vec<String>>(text).map_or_else(|_| text.into(), |items| items.join("\n"));
    let mut items = Vec::new();
    for item in lines.lines().map(str::trim).filter(|item| !item.is_empty()).map(String::from) {
        if !items.contains(&item) {
            items.push(item);
        }
    }
    items
}

pub(crate) fn is_date(text: &str) -> bool {
    text.len() == 10 && chrono::NaiveDate::parse_from_str(text, "%Y-%m-%d").is_ok()
}
