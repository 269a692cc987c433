//! The files that a recording's pages download.

use backlot_sdk::browser::{Download, Page, PageInfo};
use backlot_sdk::prelude::*;

use crate::recording::Recording;

/// Keeps one with the recording, and says where.
pub fn save(recording: &Recording, page: &Page, download: &Download) -> Value {
    let path = recording.folder().join(format_args!("downloads/{}-{}", recording.steps.len(), download.name));
    match page.save_download(download, &path).and_then(|_| store::locate(&path)) {
        Ok(file) => json!({ "name": download.name, "file": file }),
        Err(error) => json!({ "name": download.name, "error": error.message }),
    }
}

/// Saves those that began after the last action had ended, and counts them as its step's.
pub fn save_late(recording: &mut Recording, tabs: &[PageInfo]) -> Result<Vec<Value>> {
    let current = recording.recorder.tabs.get(recording.recorder.current);
    let Some(tab) = tabs.iter().find(|tab| Some(&tab.id) == current) else { return Ok(Vec::new()) };
    let mut saved = Vec::new();
    for download in &tab.late_downloads {
        let Some(caused) = recording.steps.last_mut().map(|entry| &mut entry.step.caused) else { break };
        if !caused.downloads.contains(&download.name) {
            caused.downloads.push(download.name.clone());
            recording.save()?;
            saved.push(save(recording, &Page::from_id(&tab.id), download));
        }
    }
    Ok(saved)
}
