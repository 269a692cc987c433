//! Files in memory. A folder is there for as long as it holds a file.

use std::collections::BTreeMap;

use crate::Error;
pub use crate::bindings::backlot::plugin::store::{Entry, Location};
use crate::testing::state::{File, Place, STATE, State, Wire, denied, with};

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Change,
}

pub struct Guard(Place);

impl Drop for Guard {
    fn drop(&mut self) {
        STATE.with_borrow_mut(|state| state.as_mut().map(|state| state.locks.remove(&self.0)));
    }
}

fn place(Location { folder, path }: &Location, purpose: Use) -> Wire<Place> {
    let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).map(String::from).collect();
    if path.starts_with('/') || parts.iter().any(|part| part == "..") {
        return Err(Error::denied(format!("Denied: {path:?} would lead out of its folder.")).into());
    }
    if path.contains(|letter: char| letter.is_control() || letter == '\\') {
        return Err(Error::denied(format!("Denied: {path:?} holds a backslash or a control character.")).into());
    }
    with(|state| {
        // Between calls it is the test that reads and writes.
        let Some(name) = folder.as_ref().filter(|_| state.began.is_some()) else { return Ok(()) };
        let asked = &state.descriptor.asks.folders;
        match asked.get(name).or(asked.get("*")) {
            None => Err(denied(format!("use the folder {name:?}"), "folder")),
            Some(ask) if purpose == Use::Change && !ask.write => {
                Err(denied(format!("change the folder {name:?}"), "writable_folder"))
            }
            Some(_) => Ok(()),
        }
    })?;
    Ok((folder.clone(), parts))
}

/// The file at a place or the files under it, each with the rest of its path.
fn under(state: &State, (folder, parts): &Place) -> Vec<(Vec<String>, File)> {
    let files = state.files.iter().filter(|((its_folder, _), _)| its_folder == folder);
    files.filter_map(|((_, path), file)| Some((path.strip_prefix(parts.as_slice())?.to_vec(), file.clone()))).collect()
}

fn is_folder(state: &State, at: &Place) -> bool {
    at.1.is_empty() || under(state, at).iter().any(|(rest, _)| !rest.is_empty())
}

fn entry(name: &str, is_folder: bool, file: &File) -> Entry {
    let size = if is_folder { 0 } else { file.bytes.len() as u64 };
    Entry { name: name.into(), is_folder, size, modified: file.modified }
}

fn missing(at: &Location) -> Error {
    Error::not_found(format!("There is no {:?}.", at.path))
}

pub fn read(at: &Location, offset: u64) -> Wire<Option<Vec<u8>>> {
    let at = place(at, Use::Read)?;
    Ok(with(|state| Some(state.files.get(&at)?.bytes.get(offset as usize..).unwrap_or_default().to_vec())))
}

pub fn write(location: &Location, data: &[u8], _durable: bool) -> Wire<()> {
    let at = place(location, Use::Change)?;
    with(|state| {
        let is_file = |length| state.files.contains_key(&(at.0.clone(), at.1[..length].to_vec()));
        if is_folder(state, &at) || (1..at.1.len()).any(is_file) {
            return Err(Error::failed(format!("{:?} is a folder, or is under a file.", location.path)).into());
        }
        let file = File { bytes: data.into(), modified: state.now, revision: state.next_serial() };
        state.files.insert(at, file);
        Ok(())
    })
}

pub fn append(at: &Location, data: &[u8], durable: bool) -> Wire<()> {
    write(at, &[&read(at, 0)?.unwrap_or_default(), data].concat(), durable)
}

pub fn copy(source: &Location, destination: &Location) -> Wire<()> {
    write(destination, &read(source, 0)?.ok_or_else(|| missing(source))?, true)
}

pub fn rename(source: &Location, destination: &Location) -> Wire<()> {
    let (from, to) = (place(source, Use::Change)?, place(destination, Use::Change)?);
    if from.0 != to.0 {
        return Err(Error::invalid("A file can be moved only within one folder. Copy it, then remove it.").into());
    }
    let files = with(|state| under(state, &from));
    if files.is_empty() {
        return Err(missing(source).into());
    }
    if from != to && with(|state| is_folder(state, &to)) {
        return Err(Error::conflict(format!("{:?} is a folder that has content.", destination.path)).into());
    }
    remove(source)?;
    let moved = files.into_iter().map(|(rest, file)| ((to.0.clone(), [to.1.clone(), rest].concat()), file));
    with(|state| state.files.extend(moved));
    Ok(())
}

pub fn remove(at: &Location) -> Wire<()> {
    let (folder, parts) = place(at, Use::Change)?;
    with(|state| state.files.retain(|(its_folder, path), _| *its_folder != folder || !path.starts_with(&parts)));
    Ok(())
}

pub fn entries(at: &Location) -> Wire<Vec<Entry>> {
    let at = place(at, Use::Read)?;
    let files = with(|state| under(state, &at));
    let named = files.iter().filter_map(|(rest, file)| Some((rest.first()?, entry(&rest[0], rest.len() > 1, file))));
    Ok(named.collect::<BTreeMap<_, _>>().into_values().collect())
}

pub fn stat(at: &Location) -> Wire<Option<Entry>> {
    let at = place(at, Use::Read)?;
    let newest = with(|state| under(state, &at)).into_iter().map(|(_, file)| file).max_by_key(|file| file.modified);
    let file = newest.or(at.1.is_empty().then(File::default));
    let name = at.1.last().map_or("", String::as_str);
    Ok(file.map(|file| entry(name, with(|state| is_folder(state, &at)), &file)))
}

/// Nothing else runs meanwhile, so a lock that is held would never come free.
pub fn lock(location: &Location) -> Wire<Guard> {
    let at = place(location, Use::Change)?;
    if !with(|state| state.locks.insert(at.clone())) {
        return Err(Error::timeout(format!("{:?} is locked already, by what waits for this.", location.path)).into());
    }
    Ok(Guard(at))
}

pub fn watch(at: &Location, seen: Option<&str>, timeout: u32) -> Wire<String> {
    let at = place(at, Use::Read)?;
    with(|state| {
        let files = under(state, &at);
        let token = format!("{}-{}", files.len(), files.iter().map(|(_, file)| file.revision).sum::<u64>());
        if seen == Some(&token) {
            state.wait(timeout);
        }
        Ok(token)
    })
}

pub fn locate(at: &Location) -> Wire<String> {
    let (folder, parts) = place(at, Use::Read)?;
    Ok(format!("/{}/{}", folder.as_deref().unwrap_or("store"), parts.join("/")))
}
