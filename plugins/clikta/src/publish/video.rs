//! Tells a story as a timeline, and has the host speak and render it.

use backlot_sdk::browser::{MASK, Rect};
use backlot_sdk::media::{self, Abilities, Area, Card, Format, Gesture, MAX_WHOLE, Scene, SpeechOptions, Timeline};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::recording::{Recording, Video};
use crate::story::{Kind, Story, StoryStep};

/// A GIF is a glimpse, and one of more steps would be too heavy for a README.
const GIF_STEPS: usize = 20;
/// More would pass the host's limit on a video's length, which shows only once it has all been spoken.
const MAX_NARRATION: usize = 90_000;

fn speech_options(recording: &Recording) -> SpeechOptions {
    SpeechOptions { language: recording.look.language.clone() }
}

/// Why no video can be made here.
pub fn obstacle(recording: &Recording, story: &Story) -> Option<String> {
    let characters: usize = story.steps_and_ending().map(|step| step.narration().chars().count()).sum();
    if characters > MAX_NARRATION {
        let limit = format!("a video has at most {MAX_NARRATION}, or about two hours");
        return Some(format!("The narration has {characters} characters, and {limit}. Hide steps, or shorten notes."));
    }
    media::abilities(&speech_options(recording)).map_or_else(|error| Some(error.message), |can| can.no_video)
}

/// The scenes of one film, and the files that they name.
struct Storyboard<'a> {
    recording: &'a Recording,
    files: Vec<Path>,
    scenes: Vec<Scene>,
    /// The page of the last scene.
    url: Option<&'a str>,
}

impl<'a> Storyboard<'a> {
    fn new(recording: &'a Recording) -> Self {
        Self { recording, files: Vec::new(), scenes: Vec::new(), url: None }
    }

    fn file(&mut self, path: Path) -> usize {
        self.files.push(path);
        self.files.len() - 1
    }

    fn picture(&mut self, name: &Option<String>) -> Option<usize> {
        name.as_ref().map(|name| self.file(self.recording.picture(name)))
    }

    fn add(&mut self, step: &'a StoryStep, caption: String, label: String) {
        let view = &step.view;
        let (width, height) = (f64::from(view.size.width), f64::from(view.size.height));
        let area =
            |it: Rect| Area { x: it.x / width, y: it.y / height, width: it.width / width, height: it.height / height };
        let gesture = match (step.kind, view.drop) {
            (Kind::Drag, Some(to)) => Gesture::Drag { to: area(to) },
            (Kind::Type, _) => Gesture::Type { characters: step.characters as u32 },
            (Kind::Click | Kind::Drag, _) => Gesture::Click,
            (Kind::Open | Kind::Look, _) => Gesture::Point,
        };
        let scene = Scene {
            card: view.picture.is_none().then(|| Card {
                title: step.text.clone(),
                subtitle: step.note.clone(),
                logo: None,
            }),
            picture: self.picture(&view.picture),
            result: self.picture(&view.result),
            new_page: self.url.replace(&view.url) != Some(&view.url),
            target: view.target.map(area),
            ring: step.ring.map(area),
            whole: step.things.iter().take(MAX_WHOLE).copied().map(area).collect(),
            gesture,
            speech: None,
            caption,
            label,
            chapter: Some(step.text.clone()),
        };
        self.scenes.push(scene);
    }

    fn add_steps(&mut self, story: &'a Story, most: usize, caption: fn(&StoryStep) -> String) {
        for (step, number) in story.steps.iter().zip(1..=most) {
            self.add(step, caption(step), format!("{number} / {}", story.steps.len()));
        }
    }

    /// Speaks every scene's caption, without what stands for a hidden value.
    fn narrate(&mut self, scratch: &Path) -> Result<()> {
        let line = |(index, scene): (usize, &Scene)| {
            (scene.caption.replace(MASK, ""), scratch.join(format_args!("{index}.wav")))
        };
        let lines: Vec<_> = self.scenes.iter().enumerate().map(line).collect();
        log::progress(0, None, "Speaking the narration");
        media::speak(&lines, &speech_options(self.recording))?;
        for (index, (_, path)) in lines.into_iter().enumerate() {
            self.scenes[index].speech = Some(self.file(path));
        }
        Ok(())
    }

    fn render(self, format: Format, to: &Path) -> Result<media::Rendered> {
        media::render(
            &self.files,
            &Timeline { format, color: self.recording.look.color, scenes: self.scenes, ..Timeline::default() },
            to,
        )
    }
}

/// Makes the video, its captions and chapters, and the GIF, in `scratch`.
pub fn make(recording: &Recording, story: &Story, scratch: &Path) -> Result<Video> {
    let mut film = Storyboard::new(recording);
    let card = Card { title: story.title.clone(), subtitle: story.intro.clone(), logo: film.picture(&story.logo) };
    let caption = format!("{}. {}", story.title.trim_end_matches('.'), story.intro).trim().to_owned();
    film.scenes.push(Scene { card: Some(card), caption, chapter: Some(story.title.clone()), ..Scene::default() });
    film.add_steps(story, usize::MAX, StoryStep::narration);
    film.add(&story.ending, story.ending.narration(), String::new());

    let began = system::elapsed();
    let Abilities { mut voice, no_voice: mut silent, .. } = media::abilities(&speech_options(recording))?;
    if voice.is_some()
        && let Err(error) = film.narrate(scratch)
    {
        (voice, silent) = (None, Some(error.message));
    }
    let spoken = system::elapsed();
    let rendered = film.render(Format::Mp4, &scratch.join("video.mp4"))?;
    store::write(scratch.join("captions.vtt"), rendered.captions)?;
    store::write(scratch.join("chapters.vtt"), rendered.chapters)?;

    let mut gif = Storyboard::new(recording);
    gif.add_steps(story, GIF_STEPS, |step| step.text.clone());
    if story.steps.len() <= GIF_STEPS {
        gif.add(&story.ending, story.ending.text.clone(), String::new());
    }
    gif.render(Format::Gif, &scratch.join("demo.gif"))?;
    Ok(Video::Ready {
        duration_ms: rendered.duration_ms,
        starts_ms: rendered.starts_ms.into_iter().skip(1).take(story.steps.len()).collect(),
        voice,
        silent,
        speech_ms: (spoken - began).as_millis() as u64,
        render_ms: (system::elapsed() - spoken).as_millis() as u64,
    })
}
