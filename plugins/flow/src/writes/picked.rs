//! Learned writes, once what a step picks has come to vary.

use super::compare::{is_weak, normal};
use super::input::{Input, ROW};
use super::request::fingerprint;
use super::shape::{Carried, Form};
use crate::Step;
use crate::analysis::identifier;

/// The first of `steps` picked `text` when its writes were learned, and now picks by a parameter. Where those writes
/// and later ones held the text as a constant, they are to hold what is picked.
pub(crate) fn generalise(steps: &mut [Step], text: &str) {
    if is_weak(text) {
        return;
    }
    let readings = Input::shown(&steps[0]).into_iter().flat_map(|input| input.readings);
    let can_be_checked = readings.into_iter().any(|(of, reading)| of == ROW && normal(&reading) == normal(text));
    let (slug, word, mut carried) = (identifier(text, usize::MAX), fingerprint(text), Vec::new());
    for write in steps.iter_mut().flat_map(|step| step.writes.iter_mut().flatten()) {
        // The first three parts are the origin's.
        let part = |(index, part)| match index > 2 && !slug.is_empty() && identifier(part, usize::MAX) == slug {
            true => "*",
            false => part,
        };
        write.url = write.url.split('/').enumerate().map(part).collect::<Vec<_>>().join("/");
        for (field, _) in write.words.extract_if(.., |_, it| *it == word) {
            // Only the word that the field began with is known, so a list may follow it.
            let form = Form::Within { before: String::new(), after: "|".into() };
            carried.push(Carried { write: write.id, field, of: ROW.into(), form, ..Carried::default() });
        }
    }
    steps[0].carried.extend(carried.into_iter().filter(|_| can_be_checked));
}
