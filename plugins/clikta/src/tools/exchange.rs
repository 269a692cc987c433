//! Recordings out as sites, PDFs and playbooks, and playbooks in.

use backlot_flow::{Flow, for_reply};
use backlot_sdk::browser::{Open, Page, PdfOptions};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use super::{granted, reply};
use crate::recording::{Entry, MAX_NOTE, MAX_STEPS, Recording, Scene, Status, checked_text};
use crate::shoot::{self, Plan};
use crate::{publish, session};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Site,
    Pdf,
    Playbook,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    recording_id: String,
    format: Format,
    /// FOLDER/path in a granted folder to copy it into.
    to: Option<String>,
}

pub fn export(args: Export) -> Result<Reply> {
    let to = args.to.as_deref().map(granted).transpose()?;
    let recording = publish::await_pages(&Recording::find(&args.recording_id)?.id)?;
    let deliver = |file: Path, name: &str| match &to {
        Some(folder) => store::copy(&file, folder.join(name)).and_then(|()| store::locate(folder.join(name))),
        None => store::locate(file),
    };
    reply(match args.format {
        Format::Site => {
            require_pages(&recording)?;
            if let Some(folder) = &to {
                copy_site(&recording.site(), folder)?;
            }
            let folder = store::locate(to.unwrap_or_else(|| recording.site()))?;
            json!({ "ok": true, "folder": folder, "video": publish::video_status(&recording) })
        }
        Format::Pdf => json!({ "ok": true, "file": deliver(print(&recording)?, publish::PDF)? }),
        Format::Playbook => {
            let (flow, file) = (shoot::flow(&recording), recording.folder().join("playbook.json"));
            store::write(&file, flow.to_json())?;
            let content = for_reply(&flow);
            json!({ "ok": true, "name": recording.name, "file": deliver(file, "playbook.json")?, "content": content })
        }
    })
}

fn require_pages(recording: &Recording) -> Result<()> {
    if recording.is_published() && recording.publication.pages == recording.publication.revision {
        return Ok(());
    }
    let advice =
        if recording.status == Status::Recording { "Call clikta_finish_recording first" } else { "Try again shortly" };
    Err(Error::conflict(format!("The pages of {:?} are not written yet. {advice}.", recording.name)))
}

/// Copies a site over an earlier export, and removes that one's pictures and films, which may show what is blurred now.
fn copy_site(site: &Path, to: &Path) -> Result<()> {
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
    let file = recording.site().join(publish::PDF);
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

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// The playbook's JSON, as export_playbook gives it.
    content: String,
    name: Option<String>,
    #[serde(flatten)]
    plan: Plan,
}

pub fn import(args: Import) -> Result<Reply> {
    let flow = Flow::parse(&args.content)?;
    if !(1..=MAX_STEPS).contains(&flow.steps.len()) {
        return Err(Error::limit(format!(
            "A recording has 1 to {MAX_STEPS} steps, and this playbook has {}.",
            flow.steps.len()
        )));
    }
    let name = args.name.as_deref().unwrap_or(if flow.name.is_empty() { "Imported playbook" } else { &flow.name });
    let mut recording = Recording { status: Status::Draft, ..Recording::new(name, &flow.description)? };
    for step in flow.literal_steps() {
        let note = checked_text("A step's note", &step.note, MAX_NOTE)?;
        recording
            .steps
            .push(Entry { scene: Scene { note, hidden: session::is_aside(&step.deed), ..Scene::default() }, step });
    }
    shoot::start(recording, Some(flow), args.plan, false)
}
