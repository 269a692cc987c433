//! A plugin's binary, and the plugin that it is under a name and a policy.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use backlot_gate::{CurrentGate, Gate, Gatekeeper};
use backlot_policy::Grants;
use backlot_shapes::{Descriptor, Error, Result};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::signatures::{Key, Keys};

/// How many calls of one plugin run at once, and as many requests to its routes. The rest wait their turn.
const AT_ONCE: usize = 32;

/// The form in which a plugin is inside the binary.
#[derive(Clone, Copy)]
pub enum Code {
    Component(&'static [u8]),
    /// What wasmtime made of the component during the build. Nothing else may be put here, since it is run unchecked.
    Compiled(&'static [u8]),
}

/// Where a binary's bytes are.
#[derive(Clone)]
pub enum Source {
    Bundled(Code),
    File(PathBuf),
}

impl Source {
    pub(crate) fn read(&self) -> std::io::Result<Vec<u8>> {
        match self {
            Self::Bundled(Code::Component(bytes)) => Ok(bytes.to_vec()),
            Self::Bundled(Code::Compiled(_)) => Err(std::io::Error::other("only its machine code is at hand")),
            Self::File(path) => std::fs::read(path),
        }
    }
}

/// What there is to say, beside its descriptor, of a component that has no export of Backlot's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plain {
    /// The exported functions that are no tools, each with the reason.
    pub left_out: Vec<String>,
    /// So it has no store, and can change only what the policy grants.
    #[serde(default)]
    pub imports_only_wasi: bool,
}

/// A component, which is compiled or loaded from the cache when it is first run.
pub struct Binary {
    pub sha256: String,
    pub source: Source,
    plain: OnceLock<Plain>,
    /// The keys that have been found to have signed it. That stays true, whatever becomes of its file.
    signers: Mutex<Vec<Key>>,
}

impl Binary {
    pub(crate) fn new(sha256: String, source: Source) -> Arc<Self> {
        Arc::new(Self { sha256, source, plain: OnceLock::new(), signers: Mutex::default() })
    }

    /// None for a component that describes itself.
    pub fn plain(&self) -> Option<&Plain> {
        self.plain.get()
    }

    pub(crate) fn note_plain(&self, plain: &Plain) {
        self.plain.get_or_init(|| plain.clone());
    }

    /// Takes a key whose signature of these very bytes has been verified.
    pub fn note_signer(&self, key: &Key) {
        self.signers.lock().unwrap().push(key.clone());
    }

    pub(crate) fn is_signed_by(&self, keys: &Keys) -> bool {
        self.signers.lock().unwrap().iter().any(|key| keys.has(key))
    }
}

/// A binary under a name. It lasts through edits of the policy, so that they reach its running jobs too.
pub struct Plugin {
    pub name: String,
    pub binary: Arc<Binary>,
    pub descriptor: Descriptor,
    gate: CurrentGate,
    pub(crate) call_turns: Semaphore,
    pub(crate) route_turns: Semaphore,
}

impl Plugin {
    /// A plugin that is granted nothing yet.
    pub(crate) fn new(keeper: &Arc<Gatekeeper>, name: &str, binary: Arc<Binary>, descriptor: Descriptor) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            binary,
            descriptor,
            gate: CurrentGate::new(Gate::new(keeper, name)),
            call_turns: Semaphore::new(AT_ONCE),
            route_turns: Semaphore::new(AT_ONCE),
        })
    }

    /// The gate under the policy as it is now.
    pub fn gate(&self) -> Gate {
        self.gate.get()
    }

    /// Puts it, and its running calls and jobs, under these grants.
    pub(crate) fn grant(&self, grants: Grants) {
        self.gate.set(self.gate().with_grants(grants));
    }

    pub fn is_bundled(&self) -> bool {
        matches!(self.binary.source, Source::Bundled(_))
    }

    pub(crate) fn export<'a, T>(&self, export: &'a Option<T>, name: &str) -> Result<&'a T> {
        export.as_ref().ok_or_else(|| Error::not_found(format!("{} does not export backlot:plugin/{name}.", self.name)))
    }
}

/// A plugin's name is part of paths and URLs.
pub fn check_plugin_name(name: &str) -> Result<()> {
    let plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    if plain && (1..=48).contains(&name.len()) {
        return Ok(());
    }
    Err(Error::invalid(format!("{name:.80?} is not a plugin's name: use up to 48 of a-z, 0-9, - and _.")))
}
