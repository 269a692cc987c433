//! A published recording taken elsewhere: its site into a folder, and its guide into a PDF.

use backlot_sdk::browser::{Open, Page, PdfOptions};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use super::PDF;
use crate::recording::{Recording, Status};
use crate::session;

/// Fails unless the pages show the recording as it is.
pub fn require_pages(recording: &Recording) -> Result<()> {
    if recording.is_published() && recording.publication.pages == recording.publication.revision {
        return Ok(());
    }
    let advice =
        if recording.status == Status::Recording { "Call clikta_finish_recording first" } else { "Try again shortly" };
    Err(Error::conflict(format!("The pages of {:?} are not written yet. {advice}.", recording.name)))
}

/// Copies a site over an earlier export, and removes that one's pictures and films, which may show what is blurred now.
pub fn copy_site(site: &Path, to: &Path) -> Result<()> {
    let listing = to.join(".clikta-files");
    let earlier = store::read_text(&listing)?.unwrap_or_default();
    let pages = store::entries(site)?.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.name);
    let images = store::entries(site.join("images"))?.into_iter().map(|entry| format!("images/{}", entry.name));
    let names: Vec<_> = images.chain(pages).collect();
    for name in names.iter().filter(|name| !earlier.lines().any(|line| line == *name)) {
        if store::stat(to.join(name))?.is_some() {
            return Err(Error::conflict(format!(
                "{} is there already, and is no export's. Choose an empty folder.",
                to.join(name)
            )));
        }
    }
    store::write(&listing, format!("{}\n{earlier}", names.join("\n")))?;
    names.iter().try_for_each(|name| store::copy(site.join(name), to.join(name)))?;
    for stale in earlier.lines().filter(|line| !names.iter().any(|name| name == line)) {
        if store::stat(to.join(stale))?.is_some_and(|entry| !entry.is_folder) {
            store::remove(to.join(stale))?;
        }
    }
    store::write(&listing, names.join("\n") + "\n")
}

/// Prints the guide into the site, unless it is there already.
pub fn print(recording: &Recording) -> Result<Path> {
    require_pages(recording)?;
    let file = recording.site().join(PDF);
    if store::stat(&file)?.is_some() {
        return Ok(file);
    }
    let page = Page::open(&Open { headless: Some(true), ..session::tab_options()? })?;
    page.goto(&format!("{}/share/{}/guide.html", settings::base_url()?, recording.share_id))?;
    let pdf = page.pdf(&PdfOptions::default())?;
    let (now, _guard) = Recording::lock(&recording.id)?;
    if now.publication.revision != recording.publication.revision {
        return Err(Error::conflict("The recording was edited meanwhile. Export it again."));
    }
    store::write(&file, pdf)?;
    Ok(file)
}
