//! The plugins folder, and the index that spares a start from compiling or even reading what is in it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use backlot_base::Config;
use backlot_policy::Size;
use backlot_shapes::{Descriptor, Error, ErrorKind, OrError, Result};
use backlot_store::{Document, Stamp, blocking};
use serde::{Deserialize, Serialize};

use crate::plugin::{Binary, Plain, Plugin, Source, check_plugin_name};
use crate::registry::{Found, Registry, Skipped, claims_of};
use crate::sandbox::{Services, exports};
use crate::tools;

pub const SIZE_LIMIT: Size = Size::mebibytes(128);

/// `plugin-index.json`. It can be rebuilt, but for its order: of two plugins that clash, the one seen first stays.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    /// The version of Backlot that read the files. Another reads them again.
    reader: String,
    files: Vec<Indexed>,
}

#[derive(Serialize, Deserialize)]
struct Indexed {
    file: String,
    /// None until the file has been judged for good.
    stamp: Option<Stamp>,
    /// The digest and the descriptor.
    plugin: Option<Result<(String, Descriptor)>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plain: Option<Plain>,
}

impl Index {
    /// Puts a new reading of a file in its place. A new version that wants what a later plugin has goes last, as a
    /// newcomer would.
    fn replace(&mut self, registry: &Registry, new: Indexed) {
        let claims = |entry: &Indexed| match &entry.plugin {
            Some(Ok((_, descriptor))) => claims_of(descriptor, &registry.grants(&name_of(entry.file.as_ref()))),
            _ => Vec::new(),
        };
        let at = self.files.iter().position(|entry| entry.file == new.file).expect("the file is listed");
        let old = self.files.remove(at);
        let (had, mut gained) = (claims(&old), claims(&new));
        gained.retain(|claim| !had.contains(claim));
        let takes = self.files[at..].iter().flat_map(claims).any(|claim| gained.contains(&claim));
        self.files.insert(if takes { self.files.len() } else { at }, new);
    }
}

/// The files in the plugins folder that go by this name, in any letter case.
pub fn plugin_files(config: &Config, name: &str) -> Vec<PathBuf> {
    let folder = config.plugins_folder();
    wasm_files(&folder).iter().map(|file| folder.join(file)).filter(|path| name_of(path) == name).collect()
}

/// Compiles a file and asks it what it is. It gets no grant.
pub async fn examine(services: &Arc<Services>, path: &Path) -> Result<(Arc<Binary>, Descriptor)> {
    describe(services, identify(path).await?).await
}

/// As [`examine`], for a file of the plugins folder. One that lacks a required signature is not even compiled.
async fn examine_installed(services: &Arc<Services>, path: &Path) -> Result<(Arc<Binary>, Descriptor)> {
    let binary = identify(path).await?;
    services.registry.check_signature(&name_of(path), &binary)?;
    describe(services, binary).await
}

async fn identify(path: &Path) -> Result<Arc<Binary>> {
    if Stamp::of(path).is_some_and(|stamp| stamp.size > SIZE_LIMIT.0) {
        return Err(Error::invalid(format!("It is over {SIZE_LIMIT}.")));
    }
    let file = path.to_owned();
    let sha256 = blocking(move || fs::read(file).map(|bytes| backlot_base::digest(&bytes))).await;
    Ok(Binary::new(sha256.or_failed(format_args!("{} cannot be read", path.display()))?, Source::File(path.into())))
}

async fn describe(services: &Arc<Services>, binary: Arc<Binary>) -> Result<(Arc<Binary>, Descriptor)> {
    let descriptor = tools::conform(exports::describe(services, &binary).await?)?;
    Ok((binary, descriptor))
}

fn wasm_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().flat_map(|entry| entry.file_name().into_string());
    let mut files: Vec<_> =
        names.filter(|name| !name.starts_with('.') && name.to_lowercase().ends_with(".wasm")).collect();
    files.sort();
    files
}

/// Reads the folder, and tells the registry of all its plugins each time that more is known. So each new one is live as
/// soon as it is compiled, and those that have not changed are kept as they are.
pub async fn scan(services: &Arc<Services>) {
    let (known, show) = (services.registry.drop_ins(), |found: &[Found]| services.registry.set_drop_ins(found));
    let folder = services.config.plugins_folder();
    let document = Document::<Index>::new(services.config.home.join("plugin-index.json"), 1);
    let (mut index, mut new) = (document.read().unwrap_or_default(), wasm_files(&folder));
    let indexed = index.files.len();
    index.files.retain(|entry| new.binary_search(&entry.file).map(|at| new.remove(at)).is_ok());
    let mut changed = index.files.len() != indexed;
    index.files.extend(new.into_iter().map(|file| Indexed { file, stamp: None, plugin: None, plain: None }));

    let mut plugins: HashMap<_, _> =
        known.iter().flatten().map(|plugin| (plugin.name.clone(), plugin.clone())).collect();
    let same_reader = std::mem::replace(&mut index.reader, env!("CARGO_PKG_VERSION").into()) == index.reader;
    let seen: Vec<_> = index.files.iter().map(|entry| (entry.file.clone(), entry.stamp)).collect();
    for (file, seen) in seen {
        let path = folder.join(&file);
        let stamp = Stamp::of(&path);
        if same_reader && stamp.is_some() && seen == stamp {
            continue;
        }
        show(&found(services, &folder, &index, &mut plugins));
        let examined = examine_installed(services, &path).await;
        let plain = examined.as_ref().ok().and_then(|(binary, _)| binary.plain().cloned());
        let plugin = examined.map(|(binary, descriptor)| {
            let (name, sha256) = (name_of(&path), binary.sha256.clone());
            if plugins.get(&name).is_none_or(|old| old.binary.sha256 != sha256) {
                plugins.insert(name.clone(), Plugin::new(&services.keeper, &name, binary, descriptor.clone()));
            }
            (sha256, descriptor)
        });
        // A timeout, a failed read or a missing signature may pass, so the file is tried again at the next scan.
        let settled = plugin.as_ref().err().is_none_or(|error| error.kind == ErrorKind::INVALID);
        index.replace(
            &services.registry,
            Indexed { file, stamp: stamp.filter(|_| settled), plugin: Some(plugin), plain },
        );
        changed = true;
    }
    show(&found(services, &folder, &index, &mut plugins));
    if changed && let Err(error) = document.write_quickly(&index) {
        tracing::warn!("{error}");
    }
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn found(services: &Services, folder: &Path, index: &Index, plugins: &mut HashMap<String, Arc<Plugin>>) -> Vec<Found> {
    let mut plugin = |path: PathBuf, read: &Result<(String, Descriptor)>, plain: &Option<Plain>| {
        let name = name_of(&path);
        let (sha256, descriptor) = check_plugin_name(&name)
            .and(read.as_ref().map_err(Error::clone))
            .map_err(|error| Skipped::new(&name, error))?;
        if plugins.get(&name).is_none_or(|known| known.binary.sha256 != *sha256) {
            let binary = Binary::new(sha256.clone(), Source::File(path));
            plain.iter().for_each(|plain| binary.note_plain(plain));
            plugins.insert(name.clone(), Plugin::new(&services.keeper, &name, binary, descriptor.clone()));
        }
        Ok(plugins[&name].clone())
    };
    index
        .files
        .iter()
        .filter_map(|entry| Some(plugin(folder.join(&entry.file), entry.plugin.as_ref()?, &entry.plain)))
        .collect()
}
