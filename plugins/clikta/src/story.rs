//! A recording as its readers see it: the shown steps, in their order and their words, and nothing else.

use backlot_flow::StepAction;
use backlot_sdk::browser::{MASK, Rect};
use backlot_sdk::prelude::*;
use url::Url;

use crate::hiding::Censor;
use crate::recording::{Entry, Recording, Scene, View};
use crate::wording::{self, Phrases};
use crate::{dialogs, layout, pictures, staging};

/// How long a value is taken to be that is masked or blurred.
const MASKED_LENGTH: usize = 16;

#[derive(Serialize)]
pub struct Story {
    pub title: String,
    pub intro: String,
    pub language: String,
    pub direction: &'static str,
    pub color: String,
    /// The colour of text on `color`.
    pub ink: &'static str,
    pub logo: Option<String>,
    pub is_logo_light: bool,
    /// As in "9 steps".
    pub length: String,
    pub steps: Vec<StoryStep>,
    pub ending: StoryStep,
    pub phrases: Phrases,
}

/// One step as it is told.
#[derive(Serialize)]
pub struct StoryStep {
    /// As in "Step 3".
    pub label: String,
    pub text: String,
    pub note: String,
    /// What was entered, where the sentence does not say.
    pub value: Option<String>,
    /// How many are seen to be typed.
    pub characters: usize,
    pub kind: Kind,
    /// The page's host and path. A query may hold a token.
    pub address: String,
    /// The marked picture, within the site.
    pub image: Option<String>,
    /// The outer edge of the ring around the target.
    pub ring: Option<Rect>,
    /// Where to look, on a screen that shows a part of the picture.
    pub subject: Option<Rect>,
    /// What a caption should not lie on, and a zoom not cut through.
    pub things: Vec<Rect>,
    #[serde(flatten)]
    pub view: View,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Open,
    Look,
    Click,
    Type,
    Drag,
}

pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// White or black, whichever has the greater contrast.
fn ink(color: [u8; 3]) -> &'static str {
    let [red, green, blue] = color.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
    if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.18 { "#fff" } else { "#000" }
}

fn address(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return String::new() };
    let (port, path) =
        (url.port().map(|port| format!(":{port}")).unwrap_or_default(), url.path().trim_end_matches('/'));
    // The recorder's own machine means nothing to a reader.
    let host =
        url.host_str().map(|host| if staging::is_loopback(&url) { String::new() } else { format!("{host}{port}") });
    host.map(|host| host + path).unwrap_or_default()
}

impl StoryStep {
    fn of(scene: &Scene, color: &str, censor: &Censor, text: String) -> Self {
        let view = &scene.view;
        let [target, drop] = [view.target, view.drop].map(|area| area?.intersection(view.whole()));
        // Pictures never change under their names, so an image that exists is up to date.
        let image = view.still().map(|name| format!("images/{}-{}.jpg", name.trim_end_matches(".jpg"), &color[1..]));
        let address = if scene.covered().page { String::new() } else { censor.address(&address(&view.url)) };
        Self {
            label: String::new(),
            text,
            note: censor.text(&scene.note),
            value: None,
            characters: 0,
            kind: Kind::Look,
            address,
            image,
            ring: target.map(|target| target.grown(layout::RING_REACH)),
            subject: None,
            things: view.frame.into_iter().collect(),
            view: View { target, drop, ..view.clone() },
        }
    }

    fn lay_out(&mut self, recording: &Recording) -> Result<()> {
        for name in self.view.pictures() {
            let Some(contents) = pictures::contents(recording, name)? else { continue };
            let more: Vec<_> = layout::things(&contents).into_iter().filter(|it| !self.things.contains(it)).collect();
            self.things.extend(more);
            self.subject = layout::subject(&contents);
        }
        self.ring = self
            .view
            .target
            .filter(|_| self.view.frame.is_none())
            .map(|it| layout::ring(it, &self.things))
            .or(self.ring);
        Ok(())
    }

    /// What is said aloud: why, and then what.
    pub fn narration(&self) -> String {
        let closed = |text: &str| {
            let is_open = text.ends_with(|c: char| c.is_alphanumeric() || "”“»)".contains(c));
            format!("{text}{}", if is_open { "." } else { "" })
        };
        format!("{} {}", closed(&self.note), closed(&self.text)).trim().into()
    }
}

fn kind(action: &StepAction) -> Kind {
    match action {
        StepAction::Navigate { .. } => Kind::Open,
        StepAction::Type { .. } => Kind::Type,
        StepAction::Drag { .. } => Kind::Drag,
        StepAction::Click { .. } | StepAction::Choose { .. } | StepAction::Check { .. } | StepAction::Upload { .. } => {
            Kind::Click
        }
        _ => Kind::Look,
    }
}

/// A step, and then the questions that the browser asked at it.
fn told(entry: &Entry, phrases: &Phrases, color: &str, censor: &Censor) -> Vec<StoryStep> {
    let shown = |value: Option<String>| value.filter(|_| !entry.scene.is_concealed()).map(|value| censor.text(&value));
    let (kind, typed) = (kind(&entry.step.action), shown(wording::value(&entry.step)));
    let characters = typed.as_ref().map_or(MASKED_LENGTH, |typed| typed.chars().count());
    let value = typed.filter(|typed| kind == Kind::Type && typed.contains(|c| !MASK.contains(c)));
    let step = StoryStep::of(&entry.scene, color, censor, phrases.sentence(entry, censor));

    let (untold, address) = (Scene::default(), step.address.clone());
    let scenes = entry.scene.dialogs.iter().chain(std::iter::repeat(&untold));
    let questions = dialogs::of(&entry.step).zip(scenes).filter(|(_, scene)| !scene.hidden).map(|(dialog, scene)| {
        let text = phrases.dialog_sentence(dialog, scene, &entry.scene, censor);
        let (value, address) = (shown(dialogs::entered(&entry.step, dialog)), address.clone());
        StoryStep { kind: Kind::Click, value, address, ..StoryStep::of(scene, color, censor, text) }
    });
    [StoryStep { kind, value, characters, ..step }].into_iter().chain(questions).collect()
}

impl Story {
    pub fn of(recording: &Recording) -> Self {
        let (phrases, color) = (Phrases::of(&recording.look.language), hex(recording.look.color));
        let censor = recording.hiding.censor();
        let shown = recording.ordered().map(|(_, entry)| entry).filter(|entry| !entry.scene.hidden);
        let mut steps: Vec<_> = shown.flat_map(|entry| told(entry, &phrases, &color, &censor)).collect();
        for (step, place) in steps.iter_mut().zip(1..) {
            step.label = phrases.say("step", &[&format!("{place}")]);
        }
        let ending = if recording.ending.hidden { &Scene::default() } else { &recording.ending };
        let ending = StoryStep::of(ending, &color, &censor, phrases.ending_sentence(ending, &censor));
        let language = recording.look.language.clone();
        let right_to_left = matches!(language.split('-').next(), Some("ar" | "fa" | "he" | "ur"));
        Self {
            title: censor.text(&recording.name),
            intro: censor.text(&recording.objective),
            language,
            direction: if right_to_left { "rtl" } else { "ltr" },
            ink: ink(recording.look.color),
            logo: recording.look.logo.clone(),
            is_logo_light: recording.look.is_logo_light,
            length: phrases.say(if steps.len() == 1 { "one_step" } else { "steps" }, &[&steps.len().to_string()]),
            steps,
            ending: StoryStep { label: phrases.say("result", &[]), ..ending },
            color,
            phrases,
        }
    }

    /// As [`Story::of`], with what is known of where each picture's texts stand.
    pub fn laid_out(recording: &Recording) -> Result<Self> {
        let mut story = Self::of(recording);
        story.steps.iter_mut().chain([&mut story.ending]).try_for_each(|step| step.lay_out(recording))?;
        Ok(story)
    }

    /// The steps, then the ending.
    pub fn steps_and_ending(&self) -> impl Iterator<Item = &StoryStep> {
        self.steps.iter().chain([&self.ending])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_no_credentials_query_or_fragment() {
        assert_eq!(address("https://ada:pw@example.com:8443/a/b/?token=1#key"), "example.com:8443/a/b");
        assert_eq!([address("about:blank"), address("http://localhost:3000/team/")], ["", "/team"]);
    }

    #[test]
    fn text_on_the_colour_can_be_read() {
        assert_eq!((ink([0x5b, 0x4b, 0xe8]), ink([0xff, 0xd4, 0x00])), ("#fff", "#000"));
    }
}
