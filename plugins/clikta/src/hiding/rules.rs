//! What a user has asked to hide.

use backlot_flow::folded;
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;

use super::censor::Censor;
use super::kinds::Kind;
use super::selectors;
use super::values::Letters;
use crate::recording::{MAX_NAME, MAX_NOTE, checked_text};

const MAX_RULES: usize = 200;
const MAX_LEARNED: usize = 2000;

// It has one of a value, a kind and a selector. Without a sample, that is blurred.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub sample: Option<String>,
}

impl Rule {
    pub fn value(value: &str, sample: Option<&str>) -> Self {
        Self { value: Some(value.trim().into()), sample: sample.map(String::from), ..Self::default() }
    }

    /// Its value, its kind or its selector.
    pub fn name(&self) -> String {
        let kind = self.kind.and_then(|kind| json!(kind).as_str().map(String::from));
        [self.value.clone(), self.selector.clone(), kind]
            .into_iter()
            .flatten()
            .find(|it| !it.trim().is_empty())
            .unwrap_or_default()
    }

    fn checked(self) -> Result<Self> {
        let given = |what: &str, text: Option<String>, most| {
            Ok::<_, Error>(
                text.map(|text| checked_text(what, &text, most)).transpose()?.filter(|text| !text.is_empty()),
            )
        };
        let rule = Self {
            value: given("A value to hide", self.value, MAX_NOTE)?,
            kind: self.kind,
            selector: given("A selector", self.selector, MAX_NAME)?,
            sample: given("A sample", self.sample, MAX_NAME)?,
        };
        match (&rule.value, rule.kind, &rule.selector) {
            (Some(value), None, None) if Letters::of(value).len() == 0 => {
                Err(Error::invalid(format!("{value:?} has no letter or digit, so it cannot be found.")))
            }
            (None, None, Some(selector)) => selectors::parse(selector).map(|_| rule.clone()),
            (Some(_), None, None) | (None, Some(_), None) => Ok(rule),
            _ => Err(Error::invalid("Name one thing to hide at a time: a value, a kind or a selector.")),
        }
    }

    fn names_the_same(&self, other: &Self) -> bool {
        let value = |rule: &Self| rule.value.as_deref().map(folded);
        (value(self), self.kind, &self.selector) == (value(other), other.kind, &other.selector)
    }
}

/// All that a recording hides wherever it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hiding {
    pub rules: Vec<Rule>,
    /// The values that were seen under its blurs and in its hidden elements.
    pub learned: Vec<Rule>,
    /// Those of them that the user wants shown.
    pub shown: Vec<Rule>,
}

impl Hiding {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.learned.is_empty()
    }

    /// The user's own rules come last, so that their samples win.
    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.learned.iter().chain(&self.rules)
    }

    pub fn censor(&self) -> Censor {
        Censor::of(self.all())
    }

    /// A rule for what is hidden already takes the old one's place.
    pub fn add(&mut self, rule: Rule) -> Result<()> {
        let rule = rule.checked()?;
        self.rules.retain(|known| !known.names_the_same(&rule));
        self.rules.push(rule);
        if self.rules.len() > MAX_RULES {
            return Err(Error::limit(format!(
                "A recording hides at most {MAX_RULES} things. Hide their kind or their element."
            )));
        }
        Ok(())
    }

    /// Stops hiding a value, a kind or a selector. Returns whether it was hidden.
    pub fn remove(&mut self, name: &str) -> bool {
        let (is_it, before) =
            (|rule: &Rule| folded(&rule.name()) == folded(name.trim()), self.rules.len() + self.learned.len());
        self.rules.retain(|rule| !is_it(rule));
        self.shown.extend(self.learned.extract_if(.., |rule| is_it(rule)));
        self.rules.len() + self.learned.len() < before
    }

    pub fn learn(&mut self, value: &str, sample: Option<&str>) -> Result<()> {
        let rule = Rule::value(value, sample);
        if self.all().chain(&self.shown).all(|known| !known.names_the_same(&rule)) {
            self.learned.push(rule);
        }
        if self.learned.len() > MAX_LEARNED {
            return Err(Error::limit(format!(
                "Over {MAX_LEARNED} different values are hidden. Hide their kind instead."
            )));
        }
        Ok(())
    }
}
