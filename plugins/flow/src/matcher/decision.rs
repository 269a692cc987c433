//! What the matcher made of a page, and why.

use backlot_shapes::browser::Element;
use serde::{Deserialize, Serialize};

use super::Rule;
use crate::Description;

/// What the matcher found. Numbers index the elements that it was given.
#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    /// The description still names this element.
    Exact(usize),
    /// This is the only element that holds a parameter's new value, as a part of a longer text.
    Followed(usize),
    /// The element changed, and this is clearly it.
    Healed(usize),
    /// No element is clearly it.
    Lost {
        /// Why not, in words.
        reason: String,
        /// The nearest ones, best first.
        nearest: Vec<usize>,
    },
}

impl Match {
    /// The element that was found.
    pub fn index(&self) -> Option<usize> {
        match self {
            Self::Exact(index) | Self::Followed(index) | Self::Healed(index) => Some(*index),
            Self::Lost { .. } => None,
        }
    }
}

/// A match, with the rules that led to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// What was found.
    pub found: Match,
    /// Each element that was ruled out, with the first veto that struck it.
    pub(super) vetoes: Vec<(Rule, usize)>,
    /// The points of the best candidate.
    pub(super) scores: Vec<(Rule, f64)>,
    /// How that candidate was chosen, or why it was not.
    pub(super) choices: Vec<(Rule, usize)>,
    pub(super) needs_vouching: bool,
}

/// A rule that fired, as a run stores and shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FiredRule {
    /// Its [`Rule::name`].
    pub rule: String,
    /// For a veto, the first element that it ruled out. For a choice, the best candidate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// For a veto, how many elements it ruled out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vetoed: Option<usize>,
    /// For a score, what it gave the best candidate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
}

impl Decision {
    /// The decision for the only element that an imported step's selectors find.
    pub fn by_selector() -> Self {
        Self {
            found: Match::Exact(0),
            vetoes: Vec::new(),
            scores: Vec::new(),
            choices: vec![(Rule::ImportedSelector, 0)],
            needs_vouching: false,
        }
    }

    /// The element that was found.
    pub fn index(&self) -> Option<usize> {
        self.found.index()
    }

    /// Whether the match is a control that commits something, healed on no identifying evidence: only on related or
    /// changed words, or on its position. It may be pressed only if what it sends is checked first.
    pub fn needs_vouching(&self) -> bool {
        self.needs_vouching
    }

    /// Whether several elements fit equally well.
    pub(crate) fn is_tied(&self) -> bool {
        self.choices.iter().any(|(rule, _)| *rule == Rule::Tie)
    }

    /// Whether there are elements like the recorded one, but for other values.
    pub(crate) fn saw_other_values(&self) -> bool {
        let is_by_value = |rule| {
            matches!(rule, Rule::RecordLacksValue | Rule::OtherRecordColumn | Rule::OtherRecordKey | Rule::OtherEntry)
        };
        self.vetoes.iter().any(|(rule, _)| is_by_value(*rule))
    }

    /// Takes back the element that was found, since an earlier step filled it as another field.
    pub(crate) fn veto_as_filled(&mut self) {
        self.take_back(Rule::AlreadyFilled, "the only one like it was filled by an earlier step".into());
    }

    /// Takes back the element that was found, for a reason that the page alone does not give.
    pub(crate) fn take_back(&mut self, veto: Rule, reason: String) {
        let Some(index) = self.index() else { return };
        self.found = Match::Lost { reason, nearest: vec![index] };
        self.needs_vouching = false;
        self.vetoes.push((veto, index));
        self.scores.clear();
        self.choices.clear();
    }

    /// The rules that fired: each veto once, the best candidate's scores, and then the choice. `elements` are those
    /// that the matcher was given.
    pub fn fired(&self, elements: &[Element]) -> Vec<FiredRule> {
        let named = |rule: Rule| FiredRule { rule: rule.name().into(), ..FiredRule::default() };
        let about = |rule: Rule, index: usize| FiredRule {
            element: Some(Description::from(&elements[index]).summary()),
            ..named(rule)
        };
        let vetoes = Rule::ALL.iter().filter_map(|rule| {
            let mut struck = self.vetoes.iter().filter(|(veto, _)| veto == rule);
            let first = about(*rule, struck.next()?.1);
            Some(FiredRule { vetoed: Some(1 + struck.count()), ..first })
        });
        let rounded = |points: f64| Some((points * 100.0).round() / 100.0);
        let scores = self.scores.iter().map(|&(rule, points)| FiredRule { points: rounded(points), ..named(rule) });
        vetoes.chain(scores).chain(self.choices.iter().map(|&(rule, index)| about(rule, index))).collect()
    }
}
