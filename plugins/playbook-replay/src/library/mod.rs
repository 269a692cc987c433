//! The playbooks. Each is one file, `playbooks/KEY.json`, that a person may edit; the [`index`] follows the files.

mod index;
pub mod names;
pub mod offer;
mod proposal;

use backlot_flow::{Flow, MAX_BYTES, Step};
use backlot_sdk::prelude::*;
use backlot_sdk::store::{Guard, Path};

pub use self::index::{Index, Listing};
use self::names::slug;

const FOLDER: &str = "playbooks";
const MAX_PLAYBOOKS: usize = 5000;

/// A flow in the library.
#[derive(Clone, Serialize, Deserialize)]
pub struct Playbook {
    /// Names its file and its MCP endpoint. It is made from the first name, and outlasts renaming.
    pub key: String,
    pub flow: Flow,
}

/// What to do when a new playbook's name is in use.
#[derive(Clone, Copy)]
pub enum IfTaken {
    Refuse,
    Replace,
    Number,
}

pub fn file(key: &str) -> Path {
    Path::private(format!("{FOLDER}/{key}.json"))
}

/// How the files end that a playbook is exported to.
pub const CHROME_ENDING: &str = "chrome.json";
pub const PLAYWRIGHT_ENDING: &str = "spec.mjs";

pub fn exported_file(key: &str, ending: &str) -> Path {
    Path::private(format!("exports/{key}.{ending}"))
}

/// Changes whenever a playbook's steps may have.
pub fn version(key: &str) -> Result<String> {
    Ok(format!("{} {}", store::version(file(key))?, store::version(proposal::file(key))?))
}

/// Changes to the library take turns.
fn lock() -> Result<Guard> {
    store::lock(FOLDER)
}

/// The index, brought in step with the files.
pub fn index() -> Result<Index> {
    let _guard = lock()?;
    Index::refreshed(None)
}

impl Playbook {
    /// The playbook of a name, or else of a key.
    pub fn find(name: &str) -> Result<Self> {
        match Self::load(&slug(name)) {
            Ok(playbook) if slug(&playbook.flow.name) == playbook.key => Ok(playbook),
            _ => Self::load(index()?.key_of(name)?),
        }
    }

    /// The playbook of a key, with what its runs have learned.
    pub fn load(key: &str) -> Result<Self> {
        let mut playbook = Self::as_written(key)?;
        if let Some(steps) = proposal::read(key, &playbook.flow) {
            playbook.flow.steps = steps;
            playbook.flow.raise_version();
        }
        Ok(playbook)
    }

    /// What its runs have learned that its file does not have, in words.
    pub fn proposed(&self) -> Result<Vec<String>> {
        Ok(Self::as_written(&self.key)?.flow.changes_to(&self.flow.steps))
    }

    /// Has later runs go by the steps that one has learned, unless the playbook has been changed meanwhile.
    pub fn propose(&self, steps: Vec<Step>) -> Result<()> {
        let _guard = lock()?;
        if Self::load(&self.key)?.flow.steps != self.flow.steps {
            return Err(Error::conflict("The playbook changed during the run, so what the run learned was not kept."));
        }
        let learned = Flow { steps, ..self.flow.clone() };
        learned.validate()?;
        proposal::write(&self.key, &Self::as_written(&self.key)?.flow, learned.steps)
    }

    /// Forgets what its runs have learned.
    pub fn discard_proposal(key: &str) -> Result<()> {
        let _guard = lock()?;
        proposal::remove(key)
    }

    /// The playbook of a key, as its file has it.
    pub fn as_written(key: &str) -> Result<Self> {
        let Some(text) = store::read_text(file(key))? else {
            return Err(Error::not_found(format!("The playbook {key} has been deleted.")));
        };
        let mut flow = match Flow::parse(&text) {
            Ok(flow) => flow,
            Err(error) => return Err(error.during(store::locate(file(key))?)),
        };
        if flow.name.trim().is_empty() {
            flow.name = key.into();
        }
        Ok(Self { key: key.into(), flow })
    }

    /// Adds a flow under its name.
    pub fn add(mut flow: Flow, if_taken: IfTaken) -> Result<Self> {
        flow.name = names::checked(&flow.name)?;
        let _guard = lock()?;
        let index = Index::refreshed(None)?;
        match (index.named(&flow.name), if_taken) {
            (Some(key), IfTaken::Replace) => return Self { key: key.into(), flow }.save(),
            (Some(_), IfTaken::Refuse) => return Err(taken(&flow.name, "Choose another name, or set `replace`.")),
            (Some(_), IfTaken::Number) => {
                let mut numbered = (2..).map(|number| format!("{:.90} {number}", flow.name));
                flow.name = numbered.find(|name| index.named(name).is_none()).unwrap_or_default();
            }
            (None, _) => {}
        }
        if index.playbooks.len() >= MAX_PLAYBOOKS {
            return Err(Error::limit(format!("There are {MAX_PLAYBOOKS} playbooks, which is the limit. Delete one.")));
        }
        let base = slug(&flow.name);
        let mut keys = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        let key = keys.find(|key| !index.playbooks.contains_key(key)).unwrap_or_default();
        Self { key, flow }.save()
    }

    /// Changes a playbook, so that no other change is lost. If `change` fails, nothing is written. What its runs have
    /// learned goes into the file too, since that is what the change was made to.
    pub fn change(key: &str, change: impl FnOnce(&mut Flow) -> Result<()>) -> Result<Self> {
        let _guard = lock()?;
        let mut playbook = Self::load(key)?;
        let before = playbook.flow.name.clone();
        change(&mut playbook.flow)?;
        if playbook.flow.name != before {
            playbook.flow.name = names::checked(&playbook.flow.name)?;
            if Index::refreshed(None)?.named(&playbook.flow.name).is_some_and(|other| other != key) {
                return Err(taken(&playbook.flow.name, "Choose another name."));
            }
        }
        playbook.save()
    }

    /// Removes a playbook, even a damaged one. Gives its key.
    pub fn delete(name: &str) -> Result<String> {
        let _guard = lock()?;
        let key = Index::refreshed(None)?.key_of(name)?.to_owned();
        store::remove(file(&key))?;
        [CHROME_ENDING, PLAYWRIGHT_ENDING].iter().try_for_each(|ending| store::remove(exported_file(&key, ending)))?;
        proposal::remove(&key)?;
        Index::refreshed(None)?;
        Ok(key)
    }

    fn save(mut self) -> Result<Self> {
        self.flow.raise_version();
        self.flow.validate()?;
        let text = self.flow.to_json();
        if text.len() > MAX_BYTES {
            return Err(Error::limit(format!("The playbook has {} bytes, and the limit is {MAX_BYTES}.", text.len())));
        }
        store::write(file(&self.key), text)?;
        proposal::remove(&self.key)?;
        Index::refreshed(Some(&self))?;
        Ok(self)
    }
}

fn taken(name: &str, advice: &str) -> Error {
    Error::conflict(format!("There is a playbook named \"{name}\" already. {advice}"))
}
