//! A course, which Clikta's API calls a module: chapters in order, each of which is a recording once it is made.
//! It is stored as `courses/<id>/course.json`.

use backlot_flow::folded;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::config::address;
use crate::recording::{MAX_NOTE, Recording, Status, VERSION, checked_name, checked_text, is_id};

pub const MAX_CHAPTERS: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Course {
    version: u32,
    pub id: String,
    /// Names its published site.
    pub share_id: String,
    /// The id of its copy in a Clikta workspace.
    pub workspace_id: Option<String>,
    pub tool_id: String,
    pub name: String,
    pub description: String,
    pub created_at: u64,
    pub chapters: Vec<Chapter>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chapter {
    pub id: String,
    pub title: String,
    pub objective: String,
    /// Oldest first. The last one that is published stands for it, so it stays up while it is recorded anew.
    pub recordings: Vec<String>,
}

impl Chapter {
    pub fn new(title: &str, objective: &str) -> Result<Self> {
        let (title, objective) = (checked_name(title)?, checked_text("The objective", objective, MAX_NOTE)?);
        Ok(Self { id: system::uuid(), title, objective, recordings: Vec::new() })
    }

    /// Newest first, without those that were deleted.
    fn takes(&self) -> impl Iterator<Item = Recording> {
        self.recordings.iter().rev().filter_map(|id| Recording::load(id).ok())
    }

    pub fn finished(&self) -> Option<Recording> {
        self.takes().find(|recording| recording.status == Status::Done)
    }

    /// The finished one, or else one that is being made.
    pub fn recording(&self) -> Option<Recording> {
        self.finished().or_else(|| self.takes().next())
    }
}

pub fn folder(id: &str) -> Path {
    Path::private("courses").join(id)
}

fn file(id: &str) -> Path {
    folder(id).join("course.json")
}

/// Holds the id of the course that a share link leads to.
fn share_file(share_id: &str) -> Path {
    Path::private("course-shares").join(share_id)
}

impl Course {
    pub fn new(tool_id: &str, name: &str, description: &str, chapters: Vec<Chapter>) -> Result<Self> {
        if !(1..=MAX_CHAPTERS).contains(&chapters.len()) {
            return Err(Error::limit(format!(
                "A course has 1 to {MAX_CHAPTERS} chapters, and this has {}.",
                chapters.len()
            )));
        }
        Ok(Self {
            version: VERSION,
            id: system::uuid(),
            share_id: format!("{:032x}", system::random()),
            workspace_id: None,
            tool_id: tool_id.into(),
            name: checked_name(name)?,
            description: checked_text("The description", description, MAX_NOTE)?,
            created_at: system::now(),
            chapters,
        })
    }

    pub fn load(id: &str) -> Result<Option<Self>> {
        if is_id(id) { store::read_versioned(file(id), VERSION) } else { Ok(None) }
    }

    pub fn shared_as(share_id: &str) -> Result<Option<Self>> {
        store::read_text(share_file(share_id))?.map_or(Ok(None), |id| Self::load(&id))
    }

    /// Those that can be read, newest first.
    pub fn all() -> Result<Vec<Self>> {
        let mut all: Vec<_> = store::entries("courses")?.iter().filter_map(|it| Self::load(&it.name).ok()?).collect();
        all.sort_by_key(|course| std::cmp::Reverse(course.created_at));
        Ok(all)
    }

    /// The course with this id, here or in the workspace, or else the only one of this name.
    pub fn find(wanted: &str) -> Result<Option<Self>> {
        let wanted = wanted.trim();
        if let Some(course) = Self::load(wanted)? {
            return Ok(Some(course));
        }
        let mut found = Self::all()?;
        found.retain(|it| it.workspace_id.as_deref() == Some(wanted) || folded(&it.name) == folded(wanted));
        match found.len() {
            0 | 1 => Ok(found.pop()),
            _ => Err(Error::invalid(format!(
                "Several courses are named {wanted:?}. clikta_list_modules gives their ids."
            ))),
        }
    }

    pub fn require(wanted: &str) -> Result<Self> {
        let missing =
            || Error::not_found(format!("There is no course {wanted:?}. clikta_list_modules gives their ids."));
        Self::find(wanted)?.ok_or_else(missing)
    }

    pub fn save(&self) -> Result<()> {
        store::write_json(file(&self.id), self)?;
        store::write(share_file(&self.share_id), &self.id)?;
        discard_copies(&self.id)
    }

    /// Changes it under its lock.
    pub fn change(id: &str, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let _guard = store::lock(Path::private("locks").join(id))?;
        let mut course = Self::require(id)?;
        change(&mut course).and_then(|()| course.save()).map(|()| course)
    }

    /// Its recordings stay.
    pub fn delete(&self) -> Result<()> {
        let _guard = store::lock(Path::private("locks").join(&self.id))?;
        store::remove(share_file(&self.share_id)).and_then(|()| store::remove(folder(&self.id)))
    }

    pub fn chapter(&self, id: &str) -> Result<usize> {
        let missing = || format!("{:?} has no chapter {id:?}. clikta_get_module gives their ids.", self.name);
        self.chapters.iter().position(|chapter| chapter.id == id.trim()).ok_or_else(|| Error::not_found(missing()))
    }

    /// Those of its chapters that are finished.
    pub fn recordings(&self) -> Vec<Recording> {
        self.chapters.iter().filter_map(Chapter::finished).collect()
    }

    /// The id by which callers know it.
    pub fn public_id(&self) -> &String {
        self.workspace_id.as_ref().unwrap_or(&self.id)
    }

    pub fn is_published(&self) -> bool {
        self.recordings().iter().any(Recording::is_published)
    }

    pub fn share_url(&self) -> Option<String> {
        address(&format!("/share/{}/", self.share_id)).filter(|_| self.is_published())
    }
}

/// The folder with the copies of a course's site that were made to be taken away.
pub fn copies(id: &str) -> Path {
    folder(id).join("copies")
}

/// They are out of date once the course or one of its chapters changes, and may show what is hidden now.
pub fn discard_copies(id: &str) -> Result<()> {
    store::remove(copies(id))
}

/// What an id or a name that a caller gives stands for.
pub enum Subject {
    Recording(Box<Recording>),
    Course(Course),
}

impl Subject {
    pub fn id(&self) -> &str {
        match self {
            Self::Recording(recording) => &recording.id,
            Self::Course(course) => &course.id,
        }
    }

    pub fn find(wanted: &str) -> Result<Self> {
        match Recording::find(wanted) {
            Ok(recording) => Ok(Self::Recording(recording.into())),
            Err(error) => Course::find(wanted)?.map(Self::Course).ok_or(error),
        }
    }
}
