//! A published recording taken elsewhere: whether it is ready for that, and its guide as a PDF.

use backlot_sdk::browser::{Open, Page, PdfOptions};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use super::PDF;
use crate::recording::{Recording, Status};
use crate::screen::Screen;

/// Fails unless the pages show the recording as it is.
pub fn require_pages(recording: &Recording) -> Result<()> {
    if !recording.doubts.is_empty() {
        let advice = "clikta_get_recording says why";
        return Err(Error::conflict(format!("{:?} is held until someone has looked at it. {advice}.", recording.name)));
    }
    if recording.is_published() && recording.publication.pages == recording.publication.revision {
        return Ok(());
    }
    let advice =
        if recording.status == Status::Recording { "Call clikta_finish_recording first" } else { "Try again shortly" };
    Err(Error::conflict(format!("The pages of {:?} are not written yet. {advice}.", recording.name)))
}

/// Prints the guide into the site, unless it is there already.
pub fn print(recording: &Recording) -> Result<Path> {
    require_pages(recording)?;
    let file = recording.site().join(PDF);
    if store::stat(&file)?.is_some() {
        return Ok(file);
    }
    let page = Page::open(&Open { headless: Some(true), ..Screen::default().tab()? })?;
    page.goto(&format!("{}/share/{}/guide.html", settings::base_url()?, recording.share_id))?;
    let pdf = page.pdf(&PdfOptions::default())?;
    let (now, _guard) = Recording::lock(&recording.id)?;
    if now.publication.revision != recording.publication.revision {
        return Err(Error::conflict("The recording was edited meanwhile. Export it again."));
    }
    store::write(&file, pdf)?;
    Ok(file)
}
