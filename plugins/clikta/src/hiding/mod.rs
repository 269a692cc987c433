//! Hiding by what a thing is, and not by where it was.
//!
//! [`Rule`]s name values, kinds and elements, and a [`Blur`] knows what it covers. [`apply`] paints all that out of the
//! stored pictures, and a [`Censor`] takes it out of the words whenever they are told.

mod anchors;
pub mod blurs;
mod censor;
mod covers;
mod kinds;
mod rules;
mod selectors;
mod values;

use backlot_sdk::browser::{Contents, Rect};
use backlot_sdk::prelude::*;

use self::anchors::Index;
pub use self::blurs::Blur;
pub use self::censor::Censor;
pub use self::rules::{Hiding, Rule};
use crate::layout::share;
use crate::pictures::{self, Cover};
use crate::recording::{Recording, Scene};
use crate::wording;

pub const UNSEARCHED: &str =
    "The page did not tell where its texts stand, so its picture was not searched for what is hidden.";

/// Paints all that is hidden out of the pictures from step `from` on. A value that is seen to be hidden in one of them
/// is then hidden in all.
pub fn apply(recording: &mut Recording, from: usize) -> Result<()> {
    let known = recording.hiding.learned.len();
    learn(recording, from)?;
    let from = if recording.hiding.learned.len() > known { 1 } else { from };
    let (censor, total) = (recording.hiding.censor(), recording.steps.len() + 1);
    for number in from..=total {
        let mut scene = recording.scene_mut(number)?.clone();
        if !recording.hiding.is_empty() || !scene.blurs.is_empty() {
            log::progress(number, Some(total), "Hiding what is to be hidden");
            paint(recording, &censor, &mut scene)?;
            *recording.scene_mut(number)? = scene;
        }
    }
    Ok(())
}

fn paint(recording: &Recording, censor: &Censor, scene: &mut Scene) -> Result<()> {
    let view = scene.view.clone();
    scene.view.is_target_hidden = false;
    for name in scene.view.picture.iter_mut().chain(&mut scene.view.result) {
        let contents = pictures::contents(recording, name)?;
        let index = contents.as_ref().filter(|_| !scene.blurs.is_empty()).map(Index::new);
        let blurs = scene.blurs.iter().flat_map(|blur| blur.areas(&view, name, index.as_ref()));
        let (mut covers, values) =
            (blurs.map(Cover::blur).collect::<Vec<_>>(), contents.iter().flat_map(|it| covers::of_values(it, censor)));
        covers.extend(
            contents.iter().map(|it| of_elements(&recording.hiding, it)).next().transpose()?.unwrap_or_default(),
        );
        let is_under = |target: Rect| covers.iter().any(|it| it.lettering.is_none() && share(target, it.area) > 0.5);
        scene.view.is_target_hidden |= view.target.is_some_and(is_under);
        covers.extend(values);
        *name = pictures::covered(recording, name, view.size, &covers)?;
    }
    Ok(())
}

fn of_elements(hiding: &Hiding, contents: &Contents) -> Result<Vec<Cover>> {
    let covers = hiding.rules.iter().map(|rule| Ok(covers::of_elements(contents, rule, &[])?.0));
    Ok(covers.collect::<Result<Vec<_>>>()?.concat())
}

/// What the rules cover in any picture.
pub fn covers(hiding: &Hiding, contents: &Contents) -> Result<Vec<Cover>> {
    Ok([of_elements(hiding, contents)?, covers::of_values(contents, &hiding.censor())].concat())
}

fn learn(recording: &mut Recording, from: usize) -> Result<()> {
    let typed: Vec<_> = recording.steps.iter().filter_map(|entry| wording::typed(&entry.step)).collect();
    let has_elements = recording.hiding.rules.iter().any(|rule| rule.selector.is_some());
    let mut hiding = recording.hiding.clone();
    for (index, scene) in recording.scenes().enumerate().skip(from - 1) {
        let own = recording.steps.get(index).and_then(|entry| wording::typed(&entry.step));
        if let Some(value) = own.filter(|it| covers::is_learnable(it) && scene.blurs.iter().any(|blur| blur.on_target))
        {
            hiding.learn(&value, None)?;
        }
        for name in scene.view.pictures().filter(|_| has_elements || !scene.blurs.is_empty()) {
            let Some(contents) = pictures::contents(recording, name)? else { continue };
            for blur in
                scene.blurs.iter().filter(|blur| blur.follows.is_none() && blur.picture(&scene.view) == Some(name))
            {
                // A field's placeholder, or the first entry of a list, is no value of anyone's.
                let is_entered = blur.is_the_target(&scene.view) && scene.view.result.is_some();
                let values = if is_entered { Vec::new() } else { covers::values_under(&contents, blur.area, &typed) };
                values.iter().try_for_each(|value| hiding.learn(value, None))?;
            }
            for rule in &recording.hiding.rules {
                let values = covers::of_elements(&contents, rule, &typed)?.1;
                values.iter().try_for_each(|value| hiding.learn(value, rule.sample.as_deref()))?;
            }
        }
    }
    recording.hiding = hiding;
    Ok(())
}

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

/// The selectors that match something in a step's pictures.
pub fn matched_selectors(recording: &Recording, scene: &Scene) -> Result<Vec<String>> {
    let mut matched = Vec::new();
    for selector in recording.hiding.rules.iter().filter_map(|rule| rule.selector.as_ref()) {
        for name in scene.view.pictures() {
            let Some(contents) = pictures::contents(recording, name)? else { continue };
            if !selectors::matching(&contents, selector)?.is_empty() {
                matched.push(selector.clone());
                break;
            }
        }
    }
    Ok(matched)
}
