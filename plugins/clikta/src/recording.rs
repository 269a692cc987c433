//! A recording as it is stored: `recordings/<id>/recording.json`, with its `pictures`, their `legends` and its
//! published `site`.

use backlot_flow::{Step, folded};
use backlot_sdk::browser::{Act, Rect, Size};
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;
use backlot_sdk::store::{Guard, Path};
use url::Url;

use crate::config::{Config, address};
use crate::dialogs;
use crate::hiding::{Blur, Covered, Hiding};
use crate::screen::Screen;

/// The newest version of the plugin's other files that this code reads, and the one that it writes.
pub const VERSION: u32 = 1;
/// The same for a recording. In the second, steps may know their writes. The third has what is hidden.
const RECORDING_VERSION: u32 = 3;
pub const MAX_STEPS: usize = 500;
pub const MAX_NAME: usize = 200;
pub const MAX_NOTE: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Steps are being added.
    #[default]
    Recording,
    /// Imported, and without pictures until it has been shot.
    Draft,
    Done,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    pub version: u32,
    pub id: String,
    /// Names the published site, so that its readers cannot reach what was left out of it.
    pub share_id: String,
    pub name: String,
    pub objective: String,
    pub tool_id: Option<String>,
    pub status: Status,
    pub created_at: u64,
    pub updated_at: u64,
    /// Counts the changes to its steps and its wording, so that a save from a page that is behind can be refused.
    pub edition: u32,
    pub look: Look,
    pub screen: Screen,
    pub hiding: Hiding,
    /// Why it is not published as it is, until someone has looked.
    pub doubts: Vec<Doubt>,
    /// In the order in which they were done, which edits never change. A step's number is its place here, from 1.
    pub steps: Vec<Entry>,
    /// The numbers of the steps that are told first, in that order. The rest follow.
    pub order: Vec<usize>,
    /// The page after the last step. While recording, its note is the one that waits for the next step.
    pub ending: Scene,
    #[serde(rename = "seat")]
    pub recorder: Recorder,
    /// The id of its copy in a Clikta workspace.
    pub workspace_id: Option<String>,
    pub publication: Publication,
    /// The last job that shot it again.
    pub shoot_job: Option<String>,
    /// The course that it was recorded for.
    pub course_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    pub step: usize,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub color: [u8; 3],
    pub language: String,
    /// A picture's name.
    pub logo: Option<String>,
    /// The logo needs a dark ground.
    pub is_logo_light: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { color: [0x5b, 0x4b, 0xe8], language: "en".into(), logo: None, is_logo_light: false }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// What is replayed.
    pub step: Step,
    /// What is shown.
    pub scene: Scene,
}

/// How a step looked, and how it was edited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub view: View,
    /// Replaces the sentence that would be made from the step.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub note: String,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Already in the pictures. They are kept for the next ones.
    #[serde(skip_serializing_if = "is_default")]
    pub blurs: Vec<Blur>,
    /// One for each question that the browser asked at this step.
    #[serde(skip_serializing_if = "is_default")]
    pub dialogs: Vec<Scene>,
}

impl Scene {
    /// Whether its target is blurred, so that no words may name it.
    pub fn is_concealed(&self) -> bool {
        self.covered().target || self.blurs.iter().any(|blur| blur.on_target)
    }

    /// A blur of the first release may cover any text of its page's.
    pub fn covered(&self) -> Covered {
        let has_blurs = !self.blurs.is_empty();
        self.view.covered.unwrap_or(Covered { target: false, row: has_blurs, page: has_blurs })
    }
}

/// What was seen of a step. Shooting again replaces it whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub url: String,
    pub title: String,
    /// Of the viewport, in which boxes are measured. A picture may have more pixels.
    pub size: Size,
    /// The name of the picture from just before the input.
    pub picture: Option<String>,
    /// The name of the one from just after, where the step changes its target in place.
    pub result: Option<String>,
    pub target: Option<Rect>,
    /// Where a dragged target is dropped.
    pub drop: Option<Rect>,
    /// Of the browser's question that is drawn on it.
    #[serde(skip_serializing_if = "is_default")]
    pub frame: Option<Rect>,
    #[serde(skip_serializing_if = "is_default")]
    pub covered: Option<Covered>,
}

/// Who is recording, and in which tabs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recorder {
    /// In the order in which they opened.
    pub tabs: Vec<String>,
    pub current: usize,
    /// Where the current tab last was.
    pub url: String,
    pub title: String,
    /// The address of the host that records, which no other running host has.
    pub host: Option<String>,
    /// Whose it is there: the `client` and the `session` of its calls.
    pub client: String,
    pub session: String,
    /// That session has made more than one call, so its client does not begin a new one for each.
    pub keeps_session: bool,
    /// A job that runs for as long as that host does.
    pub hold_job: Option<String>,
    /// The tab whose writes are watched, if all steps so far were done in it or in those that it opened.
    pub watched: Option<String>,
    /// When each step began, in Unix milliseconds.
    pub began: Vec<u64>,
    /// When each step began that was taken back, and when the next one did.
    pub undone: Vec<(u64, u64)>,
    /// What gives the last step's field the value that it had.
    pub reversal: Option<Act>,
    /// The tab in which the caller looks around, and those that it opened. While there is one, nothing is recorded.
    pub aside: Vec<String>,
}

/// How far the site is from the recording.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Publication {
    /// Counts the times that it was sent to be published.
    pub revision: u32,
    /// The revision that the pages show.
    pub pages: u32,
    pub job: Option<String>,
    /// What came of this revision's video, once that is known.
    pub video: Option<Video>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Video {
    Ready {
        duration_ms: u64,
        /// When each told step begins.
        starts_ms: Vec<u64>,
        voice: Option<String>,
        /// Why it has no voice.
        silent: Option<String>,
        speech_ms: u64,
        render_ms: u64,
    },
    Unavailable {
        reason: String,
    },
    Failed {
        reason: String,
    },
}

/// Refuses text past a limit, and returns it without white space at its ends or carriage returns.
pub fn checked_text(what: &str, text: &str, most: usize) -> Result<String> {
    let text = text.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
    match text.chars().count() {
        length if length > most => Err(Error::limit(format!("{what} has {length} characters; the limit is {most}."))),
        _ => Ok(text),
    }
}

/// An address that a page may be opened at, trimmed.
pub fn checked_url(address: &str) -> Result<String> {
    let address = address.trim();
    if Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Ok(address.into());
    }
    let advice = "Give a whole address, such as http://localhost:3000";
    Err(Error::invalid(format!("{address:.200} cannot be opened: only http and https pages can. {advice}.")))
}

pub fn checked_name(name: &str) -> Result<String> {
    let name = checked_text("The name", name, MAX_NAME)?;
    if name.is_empty() { Err(Error::invalid("The name is empty. Give one, such as \"Add a user\".")) } else { Ok(name) }
}

/// Whether text is one of our ids, and so safe in a path.
pub fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn folder(id: &str) -> Path {
    Path::private("recordings").join(id)
}

/// The file that holds a recording.
pub fn file(id: &str) -> Path {
    folder(id).join("recording.json")
}

/// The folder of a recording's published pages and films, which any static host can serve.
pub fn site(id: &str) -> Path {
    folder(id).join("site")
}

fn missing(id: &str) -> Error {
    Error::not_found(format!("There is no recording {id:?}. clikta_list_recordings gives their ids."))
}

/// The ids of recordings that cannot be read, each with the cause.
type Unreadable = Vec<(String, Error)>;

impl Recording {
    pub fn new(name: &str, objective: &str) -> Result<Self> {
        let mut hiding = Hiding::default();
        Config::load()?.add_hidden(&mut hiding)?;
        Ok(Self {
            version: RECORDING_VERSION,
            screen: Screen::usual()?,
            hiding,
            id: system::uuid(),
            share_id: format!("{:032x}", system::random()),
            name: checked_name(name)?,
            objective: checked_text("The objective", objective, MAX_NOTE)?,
            created_at: system::now(),
            ..Self::default()
        })
    }

    pub fn load(id: &str) -> Result<Self> {
        let stored = if is_id(id) { store::read_versioned(file(id), RECORDING_VERSION)? } else { None };
        stored.ok_or_else(|| missing(id))
    }

    /// The recording with this id, here or in the workspace, or else the only one of this name.
    pub fn find(wanted: &str) -> Result<Self> {
        let wanted = wanted.trim();
        if is_id(wanted) && store::stat(file(wanted))?.is_some() {
            return Self::load(wanted);
        }
        let mut found = Self::all()?;
        found.retain(|it| it.workspace_id.as_deref() == Some(wanted) || folded(&it.name) == folded(wanted));
        if found.len() > 1 {
            let ids: Vec<_> = found.iter().map(|recording| recording.id.as_str()).collect();
            return Err(Error::invalid(format!(
                "Several recordings are named {wanted:?}. Use an id: {}.",
                ids.join(", ")
            )));
        }
        found.pop().ok_or_else(|| missing(wanted))
    }

    /// Every recording that can be read, newest first, and why each of the others cannot, by its id.
    pub fn all_and_unreadable() -> Result<(Vec<Self>, Unreadable)> {
        let (mut all, mut unreadable) = (Vec::<Self>::new(), Vec::new());
        for entry in store::entries("recordings")?.into_iter().filter(|entry| entry.is_folder) {
            match store::read_versioned(file(&entry.name), RECORDING_VERSION) {
                Ok(recording) => all.extend(recording),
                Err(error) => unreadable.push((entry.name, error)),
            }
        }
        all.sort_by_key(|recording| std::cmp::Reverse(recording.created_at));
        Ok((all, unreadable))
    }

    pub fn all() -> Result<Vec<Self>> {
        Ok(Self::all_and_unreadable()?.0)
    }

    /// Reads a recording, for nobody else to change until the guard is dropped.
    pub fn lock(id: &str) -> Result<(Self, Guard)> {
        // The lock is outside the recording's folder, so that waiting for it cannot bring a deleted folder back.
        let guard = store::lock(Path::private("locks").join(id))?;
        Ok((Self::load(id)?, guard))
    }

    pub fn save(&mut self) -> Result<()> {
        (self.version, self.updated_at) = (RECORDING_VERSION, system::now());
        store::write(file(&self.id), backlot_sdk::json::encode(self))
    }

    pub fn folder(&self) -> Path {
        folder(&self.id)
    }

    pub fn picture(&self, name: &str) -> Path {
        self.folder().join("pictures").join(name)
    }

    pub fn site(&self) -> Path {
        site(&self.id)
    }

    pub fn watch_url(&self) -> Option<String> {
        address(&format!("/watch/{}", self.id))
    }

    pub fn share_url(&self) -> Option<String> {
        address(&format!("/share/{}/", self.share_id)).filter(|_| self.is_published())
    }

    pub fn is_published(&self) -> bool {
        self.publication.pages > 0
    }

    /// The id by which callers know it.
    pub fn public_id(&self) -> &String {
        self.workspace_id.as_ref().unwrap_or(&self.id)
    }

    /// How many steps its readers see.
    pub fn told_count(&self) -> usize {
        let told = |entry: &Entry| {
            1 + dialogs::of(&entry.step).count() - entry.scene.dialogs.iter().filter(|scene| scene.hidden).count()
        };
        self.steps.iter().filter(|entry| !entry.scene.hidden).map(told).sum()
    }

    /// Holds its publication until someone has looked at a step.
    pub fn doubt(&mut self, step: usize, reason: impl Into<String>) {
        let doubt = Doubt { step, reason: reason.into() };
        self.doubts.extend((!self.doubts.contains(&doubt)).then_some(doubt));
    }

    /// The steps' scenes, then the ending.
    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.steps.iter().map(|entry| &entry.scene).chain([&self.ending])
    }

    /// The scene of a step. The number after the last is the ending's.
    pub fn scene_mut(&mut self, number: usize) -> Result<&mut Scene> {
        let last = self.steps.len();
        let mut scenes = self.steps.iter_mut().map(|entry| &mut entry.scene).chain([&mut self.ending]);
        let missing = || format!("There is no step {number}: they are 1 to {last}, and {} is the ending.", last + 1);
        number.checked_sub(1).and_then(|index| scenes.nth(index)).ok_or_else(|| Error::invalid(missing()))
    }

    /// Every step with its number, in the order of telling.
    pub fn ordered(&self) -> impl Iterator<Item = (usize, &Entry)> {
        let rest = (1..=self.steps.len()).filter(|number| !self.order.contains(number));
        let numbers = self.order.iter().copied().chain(rest);
        numbers.filter_map(|number| Some((number, self.steps.get(number.checked_sub(1)?)?)))
    }

    /// The steps as they are replayed and exported, with their notes as edited.
    pub fn flow_steps(&self) -> Vec<Step> {
        self.steps.iter().map(|entry| Step { note: entry.scene.note.clone(), ..entry.step.clone() }).collect()
    }
}

impl View {
    pub fn whole(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.size.width.into(), height: self.size.height.into() }
    }

    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        self.picture.iter().chain(&self.result)
    }

    /// The picture that stands for the step: a filled field says more than an empty one.
    pub fn still(&self) -> Option<&String> {
        self.result.as_ref().or(self.picture.as_ref())
    }
}
