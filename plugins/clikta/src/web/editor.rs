//! The editor's page, and what it asks for while edits are not saved yet.

use std::collections::BTreeMap;

use backlot_sdk::prelude::*;
use backlot_sdk::web::Response;

use super::dashboard::{card, parameters};
use super::page;
use crate::edit::{self, Edit};
use crate::hiding::Rule;
use crate::recording::{Recording, Scene};
use crate::story::hex;
use crate::wording::Phrases;
use crate::{dialogs, hiding, pictures};

pub fn editor(recording: &Recording) -> Result<Response> {
    let (phrases, censor) = (Phrases::of(&recording.look.language), recording.hiding.censor());
    let row = |number: usize, made: String, scene: &Scene| {
        let doubts: Vec<_> = recording.doubts.iter().filter(|it| it.step == number).map(|it| &it.reason).collect();
        let text = if scene.text.is_empty() { &made } else { &scene.text };
        json!({ "number": number, "text": text, "note": scene.note, "hidden": scene.hidden, "view": scene.view, "doubts": doubts })
    };
    let steps = recording.ordered().map(|(number, entry)| {
        let mut step = row(number, phrases.sentence(entry, &censor), &entry.scene);
        let asked = dialogs::of(&entry.step).zip(&entry.scene.dialogs);
        let told = |(dialog, scene)| row(0, phrases.dialog_sentence(dialog, scene, &entry.scene, &censor), scene);
        step["dialogs"] = asked.map(told).collect();
        step
    });
    let named =
        |rules: &[Rule]| rules.iter().map(|rule| json!({ "name": rule.name(), "rule": rule })).collect::<Vec<_>>();
    let values = json!({
        "card": card(recording),
        "edition": recording.edition,
        "objective": recording.objective,
        "look": recording.look,
        "screen": recording.screen,
        "color": hex(recording.look.color),
        "language_warning": edit::language_warning(recording),
        "rules": named(&recording.hiding.rules),
        "learned": named(&recording.hiding.learned),
        "not_followed": { "steps": hiding::unsearched(recording)?, "reason": edit::NOT_FOLLOWED },
        "steps": steps.collect::<Vec<_>>(),
        "ending": row(recording.steps.len() + 1, phrases.ending_sentence(&recording.ending, &censor), &recording.ending),
        "parameters": parameters(std::slice::from_ref(recording)),
    });
    page("editor.html", values)
}

/// For each picture, the areas that the rules of an edit would cover. Nothing is changed.
pub fn preview(edit: Edit) -> Result<Response> {
    let mut recording = Recording::load(&edit.recording_id)?;
    recording.hiding = Default::default();
    edit.change_rules(&mut recording)?;
    let mut areas = BTreeMap::new();
    for name in recording.scenes().flat_map(|scene| scene.view.pictures()) {
        let Some(contents) = pictures::contents(&recording, name)? else { continue };
        areas.insert(
            name,
            hiding::covers_of_rules(&recording.hiding, &contents)?.into_iter().map(|it| it.area).collect::<Vec<_>>(),
        );
    }
    Ok(Response::json(&areas))
}
