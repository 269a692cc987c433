//! A recording as its readers see it: the shown steps, in their order and their words, and nothing else.

use backlot_flow::StepAction;
use backlot_sdk::browser::Rect;
use serde::Serialize;
use url::Url;

use crate::recording::{Entry, Recording, Scene, View};
use crate::staging;
use crate::wording::{self, Phrases};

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

/// The part of a box that is in the picture, if any is.
fn visible(area: Rect, view: &View) -> Option<Rect> {
    let (x, y) = (area.x.max(0.0), area.y.max(0.0));
    let width = (area.x + area.width).min(view.size.width.into()) - x;
    let height = (area.y + area.height).min(view.size.height.into()) - y;
    (width > 0.0 && height > 0.0).then_some(Rect { x, y, width, height })
}

impl StoryStep {
    fn of(scene: &Scene, color: &str, label: String, text: String) -> Self {
        let view = &scene.view;
        let (target, drop) = (view.target.and_then(|it| visible(it, view)), view.drop.and_then(|it| visible(it, view)));
        // Pictures never change under their names, so an image that exists is up to date.
        let image = view.still().map(|name| format!("images/{}-{}.jpg", name.trim_end_matches(".jpg"), &color[1..]));
        let address = if scene.blurs.is_empty() { address(&view.url) } else { String::new() };
        let view = View { target, drop, ..view.clone() };
        Self {
            label,
            text,
            note: scene.note.clone(),
            value: None,
            characters: 0,
            kind: Kind::Look,
            address,
            image,
            view,
        }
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

impl Story {
    pub fn of(recording: &Recording) -> Self {
        let (phrases, color) = (Phrases::of(&recording.look.language), hex(recording.look.color));
        let step = |(entry, place): (&Entry, usize)| {
            let kind = match entry.step.action {
                StepAction::Navigate { .. } => Kind::Open,
                StepAction::Type { .. } => Kind::Type,
                StepAction::Drag { .. } => Kind::Drag,
                StepAction::Click { .. }
                | StepAction::Choose { .. }
                | StepAction::Check { .. }
                | StepAction::Upload { .. } => Kind::Click,
                _ => Kind::Look,
            };
            let concealed = entry.scene.blurs.iter().any(|blur| blur.on_target);
            let typed = wording::value(&entry.step).filter(|_| !concealed);
            let characters = typed.as_ref().map_or(MASKED_LENGTH, |typed| typed.chars().count());
            let value = typed.filter(|typed| kind == Kind::Type && !typed.is_empty());
            let label = phrases.say("step", &[&place.to_string()]);
            StoryStep { kind, value, characters, ..StoryStep::of(&entry.scene, &color, label, phrases.sentence(entry)) }
        };
        let shown = recording.ordered().map(|(_, entry)| entry).filter(|entry| !entry.scene.hidden);
        let steps: Vec<_> = shown.zip(1..).map(step).collect();

        let ending = if recording.ending.hidden { &Scene::default() } else { &recording.ending };
        let ending_sentence = phrases.ending_sentence(ending);
        let language = recording.look.language.clone();
        let right_to_left = matches!(language.split('-').next(), Some("ar" | "fa" | "he" | "ur"));
        Self {
            title: recording.name.clone(),
            intro: recording.objective.clone(),
            language,
            direction: if right_to_left { "rtl" } else { "ltr" },
            ink: ink(recording.look.color),
            logo: recording.look.logo.clone(),
            length: phrases.say(if steps.len() == 1 { "one_step" } else { "steps" }, &[&steps.len().to_string()]),
            steps,
            ending: StoryStep::of(ending, &color, phrases.say("result", &[]), ending_sentence),
            color,
            phrases,
        }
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
