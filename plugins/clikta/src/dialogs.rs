//! The browser's own questions, as steps of the guide. No picture of a page shows them, so they are drawn.

use std::hash::{DefaultHasher, Hash, Hasher};

use backlot_flow::{Step, Text};
use backlot_sdk::browser::{Dialog, Rect, Size};
use backlot_sdk::prelude::*;
use image::RgbImage;

use crate::pictures::{self, Pen, can_write, fill};
use crate::recording::{Entry, Recording, View};
use crate::wording::Phrases;

const PADDING: f64 = 22.0;
const LINE: f64 = 22.0;
const MOST_LINES: usize = 8;
const BUTTON: Size = Size { width: 92, height: 36 };
const INK: Pen = Pen { size: 15.0, color: [0x1f, 0x21, 0x28] };
const BLUE: [u8; 3] = [0x0b, 0x57, 0xd0];

/// The questions that a step's page asked, and that were answered.
pub fn of(step: &Step) -> impl Iterator<Item = &Dialog> {
    step.caused.dialogs.iter().filter(|it| matches!(it.kind.as_str(), "confirm" | "prompt") && it.answer.is_some())
}

pub fn is_accepted(dialog: &Dialog) -> bool {
    dialog.answer.as_ref().is_some_and(|answer| answer.accept)
}

/// What was entered in a prompt.
pub fn entered(step: &Step, dialog: &Dialog) -> Option<String> {
    match step.reply.as_ref().filter(|_| dialog.kind == "prompt" && is_accepted(dialog))? {
        Text::Literal(text) => Some(text.clone()),
        _ => None,
    }
}

/// Gives each question a scene, with a picture that is as up to date as its step's.
pub fn draw_all(recording: &mut Recording) -> Result<()> {
    let (phrases, censor) = (Phrases::of(&recording.look.language), recording.hiding.censor());
    for index in 0..recording.steps.len() {
        let Entry { step, mut scene } = recording.steps[index].clone();
        scene.dialogs.resize_with(of(&step).count(), Default::default);
        let is_concealed = scene.is_concealed();
        for (dialog, told) in of(&step).zip(&mut scene.dialogs) {
            let question = Question {
                // It may repeat what a blur covers.
                message: if is_concealed { String::new() } else { censor.text(&dialog.message) },
                field: (dialog.kind == "prompt").then(|| censor.text(&entered(&step, dialog).unwrap_or_default())),
                buttons: ["cancel", "ok"].map(|key| phrases.say(key, &[])),
            };
            told.view = question.view(recording, &scene.view, is_accepted(dialog))?;
        }
        recording.steps[index].scene = scene;
    }
    Ok(())
}

#[derive(Hash)]
struct Question {
    message: String,
    field: Option<String>,
    buttons: [String; 2],
}

impl Question {
    /// Its picture over that of the page, with the button that was pressed as the target.
    fn view(&self, recording: &Recording, page: &View, is_accepted: bool) -> Result<View> {
        let Some(ground) = &page.picture else { return Ok(View::default()) };
        let mut hasher = DefaultHasher::new();
        (self, ground).hash(&mut hasher);
        let (name, frame) = (format!("{:016x}.jpg", hasher.finish()), self.frame(page.size));
        if store::stat(recording.picture(&name))?.is_none() {
            let mut image = pictures::decode(&pictures::read(recording, ground)?)?;
            fill(&mut image, page.size, page.whole(), 0.0, [0; 3], 0.25);
            self.draw(&mut image, page.size, frame);
            store::write(recording.picture(&name), pictures::encode(&image)?)?;
        }
        let target = Some(button(frame, is_accepted.into()));
        Ok(View { picture: Some(name), result: None, target, drop: None, frame: Some(frame), ..page.clone() })
    }

    fn frame(&self, viewport: Size) -> Rect {
        let width = 450_f64.min(f64::from(viewport.width) - 24.0);
        let lines = self.lines(width).len().max(1) + 2 * usize::from(self.field.is_some());
        let height = lines as f64 * LINE + 3.0 * PADDING + f64::from(BUTTON.height);
        Rect { x: (f64::from(viewport.width) - width) / 2.0, y: 28.0, width, height }
    }

    /// The step's sentence has the words that the font lacks.
    fn lines(&self, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in self.message.lines() {
            lines.push(String::new());
            for word in paragraph.split_whitespace().filter(|word| can_write(word)) {
                match lines.last_mut().filter(|line| INK.width_of(&format!("{line} {word}")) < width - 2.0 * PADDING) {
                    Some(line) => *line = format!("{line} {word}").trim_start().into(),
                    None => lines.push(word.into()),
                }
            }
        }
        lines.truncate(MOST_LINES);
        lines
    }

    fn draw(&self, image: &mut RgbImage, size: Size, frame: Rect) {
        fill(image, size, frame, 14.0, [255; 3], 1.0);
        let mut line = Rect { height: LINE, ..frame.grown(-PADDING) };
        for text in self.lines(frame.width) {
            INK.write(image, size, line, &text);
            line.y += LINE;
        }
        if let Some(text) = &self.field {
            let field = Rect { y: button(frame, 0).y - PADDING - 34.0, height: 34.0, ..line };
            fill(image, size, field, 8.0, [0xc4, 0xc7, 0xcf], 1.0);
            fill(image, size, field.grown(-1.0), 7.0, [255; 3], 1.0);
            INK.write(image, size, field.grown(-10.0), if can_write(text) { text } else { "" });
        }
        let looks = [([0xd3, 0xe3, 0xfd], INK.color), (BLUE, [255; 3])];
        for (place, (label, (ground, color))) in self.buttons.iter().zip(looks).enumerate() {
            let (at, pen) = (button(frame, place), Pen { size: 14.0, color });
            fill(image, size, at, 18.0, ground, 1.0);
            let width = pen.width_of(label).min(at.width - 12.0);
            pen.write(image, size, Rect { x: at.center().x - width / 2.0, width, ..at }, label);
        }
    }
}

/// Cancel is the first, and OK the second.
fn button(frame: Rect, place: usize) -> Rect {
    let (width, height) = (f64::from(BUTTON.width), f64::from(BUTTON.height));
    let x = frame.right() - PADDING - width - (1 - place) as f64 * (width + 12.0);
    Rect { x, y: frame.bottom() - PADDING - height, width, height }
}
