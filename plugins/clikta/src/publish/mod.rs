//! Makes a recording's site, as a job: first its pages, which callers wait for, and then its video. The job has a
//! process of its own, since a client often quits as soon as it has the pages.

pub mod course;
pub mod export;
mod markdown;
pub mod pages;
pub mod site;
mod video;

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_sdk::ErrorKind;
use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::recording::{self, Recording, Status, Video};
use crate::story::Story;
use crate::{dialogs, pictures};

pub const JOB: &str = "publish";
pub const PDF: &str = "guide.pdf";
/// The files of a site, each with the name by which results give it.
const PAGES: [(&str, &str); 3] = [("guide", "guide.html"), ("markdown", "guide.md"), ("demo", "demo.html")];
const FILMS: [(&str, &str); 4] =
    [("gif", "demo.gif"), ("captions", "captions.vtt"), ("chapters", "chapters.vtt"), ("video", "video.mp4")];

#[derive(Serialize, Deserialize)]
pub struct Order {
    id: String,
    revision: u32,
}

/// Holds the id of the recording that a share link leads to.
pub fn share_file(share_id: &str) -> Path {
    Path::private("shares").join(share_id)
}

/// Where pictures are marked and videos are made, apart from the site and from a recording that may be deleted meanwhile.
pub fn scratch_folder(id: &str) -> Path {
    Path::private("work").join(id)
}

pub fn cancel(recording: &Recording) {
    if let Some(job) = &recording.publication.job {
        // It may have ended, or been forgotten.
        jobs::cancel(job).ok();
    }
}

/// Saves a locked recording as done, and starts to publish it. The job begins once the lock is dropped. While the
/// recording has doubts, its site stays as it was.
pub fn start(recording: &mut Recording) -> Result<()> {
    cancel(recording);
    recording.status = Status::Done;
    if !recording.doubts.is_empty() {
        return recording.save();
    }
    recording.publication.revision += 1;
    recording.publication.video = None;
    let order = Order { id: recording.id.clone(), revision: recording.publication.revision };
    recording.publication.job = Some(jobs::start(JOB, &order)?);
    recording.save()?;
    // They show what may just have been blurred or hidden.
    FILMS.iter().map(|(_, file)| *file).chain([PDF]).try_for_each(|file| store::remove(recording.site().join(file)))?;
    site::discard_copies(recording)
}

/// Takes a locked recording's site down, since it shows what is hidden now and cannot be made anew yet.
pub fn withdraw(recording: &mut Recording) -> Result<()> {
    (recording.publication.pages, recording.publication.video, recording.publication.job) = (0, None, None);
    store::remove(recording.site()).and_then(|()| site::discard_copies(recording))
}

/// Waits for the pages for as long as the call can, and returns the recording as it is then.
pub fn await_pages(id: &str) -> Result<Recording> {
    loop {
        let seen = store::version(recording::file(id))?;
        let recording = Recording::load(id)?;
        let time = system::remaining().saturating_sub(Duration::from_secs(3));
        let is_current = recording.publication.pages == recording.publication.revision || !recording.doubts.is_empty();
        let Some(job) = recording.publication.job.as_ref().filter(|_| !is_current && !time.is_zero()) else {
            return Ok(recording);
        };
        let has_written = || Recording::load(id).is_ok_and(|now| now.publication.pages > recording.publication.pages);
        if let Some(error) = jobs::status(job)?.error.filter(|_| !has_written()) {
            return Err(error.during("The steps are kept, but their pages were not written (any edit tries again)"));
        }
        store::wait(recording::file(id), &seen, time.min(Duration::from_millis(500)))?;
    }
}

/// Changes the recording under its lock, unless a later edit has overtaken this job.
fn commit(order: &Order, change: impl FnOnce(&mut Recording) -> Result<()>) -> Result<Recording> {
    let (mut recording, _guard) = Recording::lock(&order.id)?;
    if recording.publication.revision != order.revision || !recording.doubts.is_empty() {
        return Err(Error::cancelled("A later edit is being published instead."));
    }
    change(&mut recording)?;
    recording.save()?;
    Ok(recording)
}

pub fn run(order: Order) -> Result<Value> {
    let scratch = scratch_folder(&order.id).join(order.revision);
    let published = write_pages(&order, &scratch).and_then(|(recording, story)| match recording.publication.video {
        Some(_) => Ok(recording),
        None => film(&order, &recording, &story, &scratch),
    });
    store::remove(&scratch)?;
    summary(&published?)
}

fn write_pages(order: &Order, scratch: &Path) -> Result<(Recording, Story)> {
    // Marking takes the longest, and is done without the lock so that no call waits for it.
    let recording = commit(order, |recording| {
        dialogs::draw_all(recording).and_then(|()| recording.save()).and_then(|()| pictures::sweep(recording))
    })?;
    let story = Story::laid_out(&recording)?;
    pages::mark_images(&recording, &story, scratch)?;
    let written = commit(order, |recording| {
        pages::write(recording, &story, scratch)?;
        site::discard_copies(recording)?;
        store::write(share_file(&recording.share_id), &recording.id)?;
        recording.publication.pages = order.revision;
        recording.publication.video = video::obstacle(recording, &story).map(|reason| Video::Unavailable { reason });
        store::remove(scratch_folder(&order.id))
    });
    written.map(|recording| (recording, story))
}

fn film(order: &Order, recording: &Recording, story: &Story, scratch: &Path) -> Result<Recording> {
    let finished = video::make(recording, story, scratch).and_then(|video| {
        commit(order, |recording| {
            FILMS.iter().try_for_each(|(_, file)| store::rename(scratch.join(file), recording.site().join(file)))?;
            recording.publication.video = Some(video);
            pages::write_index(recording).and_then(|()| site::discard_copies(recording))
        })
    });
    if let Some(error) = finished.as_ref().err().filter(|error| error.kind != ErrorKind::CANCELLED) {
        commit(order, |recording| {
            recording.publication.video = Some(Video::Failed { reason: error.message.clone() });
            Ok(())
        })?;
    }
    finished
}

/// The absolute paths of what has been made.
pub fn files(recording: &Recording) -> Result<BTreeMap<&'static str, String>> {
    let has_video = matches!(recording.publication.video, Some(Video::Ready { .. }));
    let made = PAGES.iter().filter(|_| recording.is_published()).chain(FILMS.iter().filter(|_| has_video));
    made.map(|(name, file)| Ok((*name, store::locate(recording.site().join(file))?))).collect()
}

/// Where the video stands, for a caller.
pub fn video_status(recording: &Recording) -> Value {
    if let Some(video) = &recording.publication.video {
        let mut status = json!(video);
        status["startsMs"].take();
        return without_nulls(status);
    }
    match recording.publication.job.as_ref().map(|job| jobs::status(job)) {
        None => Value::Null,
        Some(Ok(jobs::Status { state: jobs::State::Running, progress, .. })) => {
            json!({ "status": "rendering", "progress": progress.map_or("Starting".into(), |progress| progress.message) })
        }
        // It ended between our reading of the recording and of the job.
        Some(Ok(jobs::Status { result: Some(result), .. })) => result["video"].clone(),
        Some(_) => {
            json!({ "status": "interrupted", "reason": "Rendering was cut short. Any edit renders it again, even one with no changes." })
        }
    }
}

pub fn is_rendering(recording: &Recording) -> bool {
    video_status(recording)["status"] == "rendering"
}

/// Why a recording is not published as it is, and what to do, if it is not.
pub fn hold(recording: &Recording) -> Option<Value> {
    let next = "Nothing new is published until someone has looked. Show the user these steps' pictures, in the editor or \
                with clikta_get_recording. Then call clikta_edit_recording with any blurs that are needed, and reviewed: true.";
    (!recording.doubts.is_empty()).then(|| json!({ "steps": recording.doubts, "next": next }))
}

/// What a caller is told of a published recording.
pub fn summary(recording: &Recording) -> Result<Value> {
    let is_writing = recording.publication.pages < recording.publication.revision && recording.doubts.is_empty();
    Ok(without_nulls(json!({
        "ok": true,
        "recordingId": recording.public_id(),
        "title": recording.name,
        "stepsCount": recording.told_count(),
        "held": hold(recording),
        "shareUrl": recording.share_url(),
        "files": files(recording)?,
        "video": video_status(recording),
        "next": is_writing.then_some("The pages are still being written. clikta_get_recording gives their files."),
    })))
}
