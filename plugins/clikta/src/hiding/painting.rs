//! Painting what is hidden out of a recording's pictures, and learning values from it.

use backlot_sdk::browser::{Contents, Rect};
use backlot_sdk::prelude::*;

use super::anchors::{Anchor, Index};
use super::{Censor, Hiding, Rule, covers};
use crate::layout::share;
use crate::pictures::{self, Cover};
use crate::recording::{Recording, Scene};
use crate::wording;

/// Which of the things that a step's words may name are under a blur or in a hidden element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Covered {
    pub target: bool,
    /// The text that tells the target's row.
    pub row: bool,
    /// A part of the page's title or of its address.
    pub page: bool,
}

/// Paints all that is hidden out of the pictures from step `from` on. A value that is seen to be hidden in one of them
/// is then hidden in all.
pub fn apply(recording: &mut Recording, from: usize) -> Result<()> {
    if recording.hiding.is_empty() && recording.scenes().all(|scene| scene.blurs.is_empty()) {
        return Ok(());
    }
    let known = recording.hiding.learned.len();
    recording.hiding = learned(recording, from)?;
    let from = if recording.hiding.learned.len() > known { 1 } else { from };
    let (censor, total) = (recording.hiding.censor(), recording.steps.len() + 1);
    for number in from..=total {
        log::progress(number, Some(total), "Hiding what is to be hidden");
        let mut scene = recording.scene_mut(number)?.clone();
        let row = recording.steps.get(number - 1).and_then(|entry| wording::row(&entry.step.target.as_ref()?.element));
        paint(recording, &censor, &mut scene, row.map_or("", String::as_str))?;
        *recording.scene_mut(number)? = scene;
    }
    Ok(())
}

/// What the rules cover in any picture.
pub fn covers_of_rules(hiding: &Hiding, contents: &Contents) -> Result<Vec<Cover>> {
    Ok([of_elements(hiding, contents)?, covers::of_values(contents, &hiding.censor())].concat())
}

fn of_elements(hiding: &Hiding, contents: &Contents) -> Result<Vec<Cover>> {
    let covers = hiding.rules.iter().map(|rule| Ok(covers::of_elements(contents, rule, &[])?.0));
    Ok(covers.collect::<Result<Vec<_>>>()?.concat())
}

/// An address without its query, which filters and sorts what is still one page.
fn page_of(url: &str) -> (&str, &str) {
    let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
    [rest, fragment].map(|part| part.split('?').next().unwrap_or_default()).into()
}

/// The areas of each blur in one of a step's pictures: of its own, and of those that were drawn at other steps on its
/// page, where what they cover is found for sure.
fn blurred(recording: &Recording, scene: &Scene, name: &String, contents: Option<&Contents>) -> Vec<Vec<Rect>> {
    let is_other = |other: &&Scene| {
        other.view.picture != scene.view.picture && page_of(&other.view.url) == page_of(&scene.view.url)
    };
    let anchors =
        recording.scenes().filter(is_other).flat_map(|other| &other.blurs).filter_map(|blur| blur.anchor.as_ref());
    let anchors: Vec<&Anchor> = anchors.collect();
    let index = contents.filter(|_| !anchors.is_empty() || !scene.blurs.is_empty()).map(Index::new);
    let placed = index.iter().flat_map(|index| anchors.iter().map(|anchor| index.place(anchor)));
    let own = scene.blurs.iter().map(|blur| blur.areas(&scene.view, name, index.as_ref()));
    own.chain(placed.filter(|it| it.is_sure).map(|it| it.areas)).collect()
}

fn paint(recording: &Recording, censor: &Censor, scene: &mut Scene, row: &str) -> Result<()> {
    let (taken, mut covered) = (scene.clone(), Covered::default());
    let (view, is_unknown) =
        (&taken.view, taken.blurs.iter().any(|it| it.anchor.as_ref().is_some_and(|it| it.is_fixed)));
    for name in scene.view.picture.iter_mut().chain(&mut scene.view.result) {
        let contents = pictures::contents(recording, name)?;
        let mut all: Vec<_> =
            blurred(recording, &taken, name, contents.as_ref()).concat().into_iter().map(Cover::blur).collect();
        all.extend(contents.as_ref().map(|it| of_elements(&recording.hiding, it)).transpose()?.unwrap_or_default());

        let areas: Vec<_> = all.iter().filter(|it| it.lettering.is_none()).map(|it| it.area).collect();
        let under = contents.iter().flat_map(|it| covers::texts_under(it, &areas)).map(|text| Rule::value(&text, None));
        let under = Censor::of(&under.collect::<Vec<_>>());
        let is_unknown = is_unknown || contents.is_none() && !areas.is_empty();
        covered.target |= view.target.is_some_and(|target| areas.iter().any(|area| share(target, *area) > 0.5));
        covered.row |= is_unknown || under.text(row) != row;
        covered.page |= is_unknown || under.text(&view.title) != view.title || under.address(&view.url) != view.url;

        all.extend(contents.iter().flat_map(|it| covers::of_values(it, censor)));
        *name = pictures::covered(recording, name, view.size, &all)?;
    }
    scene.view.covered = Some(covered);
    Ok(())
}

/// What the recording hides, with the values that are under its blurs and in its hidden elements.
fn learned(recording: &Recording, from: usize) -> Result<Hiding> {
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
            for (blur, areas) in scene.blurs.iter().zip(blurred(recording, scene, name, Some(&contents))) {
                // A field's placeholder, or the first entry of a list, is no value of anyone's.
                let is_entered = blur.is_the_target(&scene.view) && scene.view.result.is_some();
                if blur.follows.is_none() && !is_entered && blur.picture(&scene.view) == Some(name) {
                    covers::values_under(&contents, &areas, &typed).iter().try_for_each(|it| hiding.learn(it, None))?;
                }
            }
            for rule in &recording.hiding.rules {
                let values = covers::of_elements(&contents, rule, &typed)?.1;
                values.iter().try_for_each(|value| hiding.learn(value, rule.sample.as_deref()))?;
            }
        }
    }
    Ok(hiding)
}
