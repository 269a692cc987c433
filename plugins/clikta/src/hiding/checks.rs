//! Where hiding may have failed, which the user has to be told.

use std::collections::BTreeMap;

use backlot_sdk::prelude::*;

use super::anchors::column;
use super::{Hiding, Rule, selectors};
use crate::layout::outwards;
use crate::pictures;
use crate::recording::{Recording, Scene};

pub const UNSEARCHED: &str =
    "The page did not tell where its texts stand, so its picture was not searched for what is hidden.";

/// The shown steps whose pictures cannot be searched for what is hidden, since nothing says where their texts stand.
pub fn unsearched(recording: &Recording) -> Result<Vec<usize>> {
    let mut steps = Vec::new();
    for (scene, number) in
        recording.scenes().zip(1..).filter(|(scene, _)| !scene.hidden && !recording.hiding.is_empty())
    {
        let known = scene.view.pictures().map(|name| pictures::has_contents(recording, name));
        steps.extend(known.collect::<Result<Vec<_>>>()?.contains(&false).then_some(number));
    }
    Ok(steps)
}

/// Leaves of some rules those that cover nothing in a recording's pictures, as one that is misspelled does.
pub fn unmatched(recording: &Recording, mut rules: Vec<Rule>) -> Result<Vec<Rule>> {
    for name in recording.scenes().flat_map(|scene| scene.view.pictures()) {
        if rules.is_empty() {
            break;
        }
        let Some(contents) = pictures::contents(recording, name)? else { continue };
        let alone = |rule: &Rule| Hiding { rules: vec![rule.clone()], ..Hiding::default() };
        rules.retain(|rule| super::covers_of_rules(&alone(rule), &contents).is_ok_and(|covers| covers.is_empty()));
    }
    Ok(rules)
}

type Path = Vec<(String, Option<usize>)>;

/// How many elements a selector matches in a step's pictures, by the tags and the columns that lead to them.
fn matches(recording: &Recording, scene: &Scene, selector: &str) -> Result<BTreeMap<Path, usize>> {
    let mut counts = BTreeMap::new();
    for name in scene.view.pictures() {
        let Some(contents) = pictures::contents(recording, name)? else { continue };
        for element in selectors::matching(&contents, selector)? {
            let step = |place: usize| (contents.elements[place].tag.clone(), column(&contents, place));
            *counts.entry(outwards(&contents, element).map(step).collect()).or_default() += 1;
        }
    }
    Ok(counts)
}

/// The selectors that match less in a step's new pictures, and nothing where they used to. Fewer rows are no loss.
pub fn lost_selectors(old: &Recording, was: &Scene, now: &Scene) -> Result<Vec<String>> {
    let mut lost = Vec::new();
    for selector in old.hiding.rules.iter().filter_map(|rule| rule.selector.as_ref()) {
        let (was, now) = (matches(old, was, selector)?, matches(old, now, selector)?);
        if now.values().sum::<usize>() < was.values().sum() && was.keys().any(|path| !now.contains_key(path)) {
            lost.push(selector.clone());
        }
    }
    Ok(lost)
}
