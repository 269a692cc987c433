//! The files that a declared command's arguments name. A plugin gets those that the person typed, and no others.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use backlot_shapes::CommandInfo;
use base64::prelude::*;
use serde_json::{Map, Value};
use tempfile::NamedTempFile;

/// For all the files of one command.
const MOST_BYTES: usize = 16 << 20;

type Arguments = Map<String, Value>;

fn words<'a>(names: &'a [String], arguments: &'a Arguments) -> impl Iterator<Item = &'a str> {
    let given = names.iter().filter_map(|name| arguments.get(name));
    given
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
        .filter_map(Value::as_str)
}

/// A name may hold a dot or a slash too, so that alone is not enough.
fn looks_like_a_path(word: &str) -> bool {
    let path = Path::new(word);
    let is_anchored = path.has_root() || path.starts_with(".") || path.starts_with("..");
    is_anchored || word.contains(['.', '/', '\\']) && path.is_file()
}

/// Adds the contents of the files to read. It fails now if one to write could not be written later.
pub fn with_contents(info: &CommandInfo, mut arguments: Arguments) -> Result<Arguments> {
    let (mut contents, mut room) = (Map::new(), MOST_BYTES);
    let perhaps = words(&info.may_read, &arguments).filter(|word| looks_like_a_path(word));
    for path in words(&info.reads, &arguments).chain(perhaps) {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes));
        let size = read.with_context(|| format!("{path} cannot be read"))?;
        room = room.checked_sub(size).with_context(|| format!("{path} is too large: a command reads 16 MiB."))?;
        contents.insert(path.into(), BASE64_STANDARD.encode(bytes).into());
    }
    for path in words(&info.writes, &arguments) {
        let is_read = |real| contents.keys().any(|read| fs::canonicalize(read).is_ok_and(|other| other == real));
        ensure!(!fs::canonicalize(path).is_ok_and(is_read), "{path} is read by this command. Write to another file.");
        check_writable(Path::new(path)).with_context(|| format!("{path} cannot be written"))?;
    }
    if info.takes_files() {
        arguments.insert(CommandInfo::FILES.into(), contents.into());
    }
    Ok(arguments)
}

/// It leaves an earlier file as it is, and makes none.
fn check_writable(path: &Path) -> io::Result<()> {
    match path.exists() {
        true => File::options().append(true).open(path).map(drop),
        false => {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            NamedTempFile::new_in(folder).map(drop).map_err(|error| error.kind().into())
        }
    }
}

/// Writes the file that an argument names, if the command has declared that it may.
pub fn write(info: &CommandInfo, arguments: &Arguments, argument: &String, mut content: File) -> Result<()> {
    let path = arguments.get(argument).and_then(Value::as_str).filter(|_| info.writes.contains(argument));
    let path = path.with_context(|| format!("The command was given no file to write as {argument:?}."))?;
    let written = File::create(path).and_then(|mut file| io::copy(&mut content, &mut file));
    written.map(drop).with_context(|| format!("{path} cannot be written"))
}
