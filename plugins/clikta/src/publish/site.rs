//! A site as a list of files, which can be copied into a folder or packed into an archive.

use std::io::{self, BufWriter, Write};

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::recording::Recording;

pub enum Source {
    File(Path),
    Text(String),
}

/// Each file with its path in the site. A page comes after the pictures that it shows.
#[derive(Default)]
pub struct Site(pub Vec<(String, Source)>);

/// The folder with the archives of a recording's site.
pub fn copies(recording: &Recording) -> Path {
    recording.folder().join("copies")
}

/// Removes the copies of its site and of its course's, which may show what is hidden now.
pub fn discard_copies(recording: &Recording) -> Result<()> {
    store::remove(copies(recording))?;
    recording.course_id.as_deref().map_or(Ok(()), crate::course::discard_copies)
}

impl Site {
    pub fn of(recording: &Recording) -> Result<Self> {
        let site = recording.site();
        let pages = store::entries(&site)?.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.name);
        let images = store::entries(site.join("images"))?.into_iter().map(|entry| format!("images/{}", entry.name));
        Ok(Self(images.chain(pages).map(|name| (name.clone(), Source::File(site.join(name)))).collect()))
    }

    /// Only the guide in Markdown, with its pictures.
    pub fn markdown(mut self) -> Self {
        self.0.retain(|(name, _)| name.starts_with("images/") || name == "guide.md");
        self
    }

    /// Copies it over an earlier export, and removes that one's pictures and films, which may show what is blurred now.
    pub fn copy_to(&self, to: &Path) -> Result<()> {
        let listing = to.join(".clikta-files");
        let earlier = store::read_text(&listing)?.unwrap_or_default();
        let names: Vec<_> = self.0.iter().map(|(name, _)| name.as_str()).collect();
        for name in names.iter().filter(|name| !earlier.lines().any(|line| line == **name)) {
            if store::stat(to.join(name))?.is_some() {
                let advice = "Choose an empty folder";
                return Err(Error::conflict(format!(
                    "{} is there already, and is no export's. {advice}.",
                    to.join(name)
                )));
            }
        }
        store::write(&listing, format!("{}\n{earlier}", names.join("\n")))?;
        self.0.iter().try_for_each(|(name, source)| match source {
            Source::File(file) => store::copy(file, to.join(name)),
            Source::Text(text) => store::write(to.join(name), text),
        })?;
        for stale in earlier.lines().filter(|line| !names.contains(line)) {
            if store::stat(to.join(stale))?.is_some_and(|entry| !entry.is_folder) {
                store::remove(to.join(stale))?;
            }
        }
        store::write(&listing, names.join("\n") + "\n")
    }

    /// Packs it into a ZIP file in a folder, a file at a time. Nothing is compressed, since nearly all is already.
    pub fn pack(&self, folder: &Path, name: &str) -> Result<Path> {
        let draft = folder.join(format_args!("{:x}.part", system::random()));
        let mut archive = ZipWriter::new_stream(BufWriter::with_capacity(1 << 20, Appender(&draft)));
        for (name, source) in &self.0 {
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            archive.start_file(name, options).or_failed("Packing the site")?;
            archive.write_all(&match source {
                Source::File(file) => {
                    store::read(file)?.ok_or_else(|| Error::conflict("It has just changed. Try again."))?
                }
                Source::Text(text) => text.clone().into_bytes(),
            })?;
        }
        archive.finish().or_failed("Packing the site")?.flush()?;
        store::rename(&draft, folder.join(name)).map(|()| folder.join(name))
    }
}

struct Appender<'a>(&'a Path);

impl Write for Appender<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        store::append_quickly(self.0, bytes).map(|()| bytes.len()).map_err(|error| io::Error::other(error.message))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
