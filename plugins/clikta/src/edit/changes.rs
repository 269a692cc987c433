//! What an edit can ask for, and what each part does to a recording.

use backlot_sdk::browser::Rect;
use backlot_sdk::prelude::*;

use super::look::{parse_color, parse_language, read_logo};
use crate::hiding::{self, Rule, blurs};
use crate::recording::{MAX_NAME, MAX_NOTE, Recording, Status, checked_name, checked_text};
use crate::{dialogs, pictures, polish};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub recording_id: String,
    pub title: Option<String>,
    pub objective: Option<String>,
    /// As #0a7cff.
    color: Option<String>,
    /// PNG or JPEG: a data: URL or FOLDER/path.
    logo: Option<String>,
    /// As pt-BR.
    language: Option<String>,
    /// Each a value, a kind or a CSS selector: blurred, or replaced by sample, in all pictures and words, for good.
    pub hide: Option<Vec<Rule>>,
    unhide: Option<Vec<String>>,
    pub steps: Option<Vec<StepEdit>>,
    /// Every step, in the order to tell them.
    pub order: Option<Vec<usize>>,
    /// Has Gemini reword it.
    polish: Option<bool>,
    /// Publishes what was held.
    reviewed: Option<bool>,
    // The editor's: the edition that its page shows.
    #[schemars(skip)]
    edition: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StepEdit {
    step: usize,
    /// Also the steps up to this.
    through: Option<usize>,
    /// Its confirm dialog instead, from 1.
    dialog: Option<usize>,
    text: Option<String>,
    note: Option<String>,
    hidden: Option<bool>,
    blur: Option<Vec<Area>>,
    /// Blur is in its first picture.
    before: Option<bool>,
    /// Also hides what was typed.
    blur_target: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl StepEdit {
    fn blurs(&self) -> bool {
        self.blur_target == Some(true) || self.blur.iter().flatten().next().is_some()
    }

    fn apply(&self, recording: &mut Recording, number: usize) -> Result<()> {
        let asked = recording.steps.get(number.wrapping_sub(1)).map_or(0, |entry| dialogs::of(&entry.step).count());
        let mut scene = recording.scene_mut(number)?;
        if let Some(dialog) = self.dialog {
            scene.dialogs.resize_with(asked, Default::default);
            let missing = || Error::invalid(format!("It has {asked} dialogs, and no dialog {dialog}."));
            scene = scene.dialogs.get_mut(dialog.wrapping_sub(1)).ok_or_else(missing)?;
            if self.blurs() {
                return Err(Error::invalid("A dialog is drawn on its step's picture. Blur that, or hide a value."));
            }
        }
        if let Some(text) = &self.text {
            scene.text = checked_text("The sentence", text, MAX_NAME)?;
        }
        if let Some(note) = &self.note {
            scene.note = checked_text("The note", note, MAX_NOTE)?;
        }
        scene.hidden = self.hidden.unwrap_or(scene.hidden);
        if self.blur_target == Some(true) {
            blurs::add_on_target(recording, number)?;
        }
        let mut areas = self.blur.iter().flatten().map(|&Area { x, y, width, height }| Rect { x, y, width, height });
        areas.try_for_each(|area| blurs::add(recording, number, area, self.before == Some(true)))
    }
}

impl Edit {
    /// Whether it takes something out of the pictures.
    pub fn hides(&self) -> bool {
        self.hide.iter().flatten().next().is_some() || self.steps.iter().flatten().any(StepEdit::blurs)
    }

    /// Redrawing many pictures takes more CPU than a call has, and a busy Gemini more time.
    pub fn is_slow(&self) -> bool {
        self.hides() || self.polish == Some(true)
    }

    /// Changes what the recording hides, and paints nothing yet. A chapter need not have what is no longer to be hidden.
    pub fn change_rules(&self, recording: &mut Recording) -> Result<()> {
        for name in self.unhide.iter().flatten() {
            if !recording.hiding.remove(name) && self.recording_id == recording.id {
                return Err(Error::invalid(format!("{name:.200?} is not among what is hidden.")));
            }
        }
        self.hide.iter().flatten().try_for_each(|rule| recording.hiding.add(rule.clone()))
    }

    pub fn apply(&self, recording: &mut Recording) -> Result<()> {
        if self.edition.is_some_and(|edition| edition != recording.edition) {
            return Err(Error::conflict("The demo has changed since this page was opened, so nothing was saved."));
        }
        recording.edition += 1;
        self.change_look(recording)?;
        self.change_rules(recording)?;
        if let Some(order) = &self.order {
            recording.order = checked_order(order.clone(), recording.steps.len())?;
        }
        for step in self.steps.iter().flatten() {
            let last = step.through.unwrap_or(step.step);
            if last < step.step {
                return Err(Error::invalid(format!("`through` is {last}, which comes before step {}.", step.step)));
            }
            for number in step.step..=last {
                step.apply(recording, number).map_err(|error| error.during(format_args!("Step {number}")))?;
            }
        }
        if recording.status == Status::Done && recording.told_count() == 0 {
            return Err(Error::invalid("That would hide every step. Leave one, or delete the recording."));
        }
        if self.hides() {
            hiding::apply(recording, 1)?;
        }
        if self.reviewed == Some(true) {
            recording.doubts.clear();
        }
        if self.polish == Some(true) { polish::polish(recording) } else { Ok(()) }
    }

    fn change_look(&self, recording: &mut Recording) -> Result<()> {
        if let Some(title) = &self.title {
            recording.name = checked_name(title)?;
        }
        if let Some(objective) = &self.objective {
            recording.objective = checked_text("The objective", objective, MAX_NOTE)?;
        }
        if let Some(color) = &self.color {
            recording.look.color = parse_color(color)?;
        }
        if let Some(language) = &self.language {
            recording.look.language = parse_language(language)?;
        }
        if let Some(logo) = self.logo.as_deref().map(str::trim) {
            let stored = (!logo.is_empty()).then(|| pictures::store_logo(recording, &read_logo(logo)?)).transpose()?;
            recording.look.is_logo_light = stored.as_ref().is_some_and(|(_, is_light)| *is_light);
            recording.look.logo = stored.map(|(name, _)| name);
        }
        Ok(())
    }
}

/// The ending may be listed, as it is among the steps that are read, but only last.
fn checked_order(mut order: Vec<usize>, steps: usize) -> Result<Vec<usize>> {
    order.pop_if(|last| *last == steps + 1);
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if sorted.into_iter().eq(1..=steps) {
        return Ok(order);
    }
    Err(Error::invalid(format!("`order` must have each step from 1 to {steps} once. To leave one out, hide it.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_has_each_step_once() {
        assert_eq!(checked_order(vec![2, 1, 3, 4], 3).unwrap(), [2, 1, 3]);
        assert!(
            [vec![1, 2], vec![1, 1, 2], vec![0, 1, 2], vec![4, 1, 2, 3]]
                .into_iter()
                .all(|it| checked_order(it, 3).is_err())
        );
    }
}
