//! Joins timed pictures into a plain video.

use std::path::PathBuf;

use backlot_shapes::media::Rendered;
use backlot_shapes::{Error, Result};

use super::Workshop;
use super::programs::Ffmpeg;
use super::render::check_duration;

const FPS: u32 = 15;

/// Shows each of the workshop's inputs for its milliseconds, and returns the video's file there.
pub async fn join_frames(ffmpeg: &Ffmpeg, workshop: &Workshop, durations: &[u32]) -> Result<(PathBuf, Rendered)> {
    if durations.is_empty() {
        return Err(Error::invalid("A video needs at least one frame."));
    }
    let first = workshop.still(0)?;
    let (mut rendered, mut list, mut last) = (Rendered::default(), String::new(), String::new());
    for (number, duration) in durations.iter().enumerate() {
        let still = workshop.still(number)?;
        if still.demuxer != first.demuxer {
            return Err(Error::invalid(format!(
                "Frame {number} is of another format than the first. Use one for all."
            )));
        }
        list += &format!("file {}\nduration {duration}ms\n", still.file);
        rendered.starts_ms.push(rendered.duration_ms);
        rendered.duration_ms += u64::from(*duration);
        last = still.file;
    }
    rendered.duration_ms = rendered.duration_ms.max(100);
    check_duration(rendered.duration_ms)?;
    // A picture lasts until the next begins, so the last needs one after it.
    workshop.write("frames.txt", &format!("{list}file {last}\n"))?;

    let (width, height) = (first.width.next_multiple_of(2), first.height.next_multiple_of(2));
    let filters = format!(
        "scale={width}:{height}:force_original_aspect_ratio=decrease:out_range=tv:eval=frame,format=yuv420p,\
         pad={width}:{height}:-1:-1:eval=frame,setsar=1,fps={FPS},tpad=stop_mode=clone:stop=2"
    );
    let mut command = ffmpeg.command();
    command.args(["-reinit_filter", "0", "-f", "concat", "-i", "frames.txt", "-vf", &filters]);
    command.args(["-t", &format!("{}ms", rendered.duration_ms), "-c:v", "libx264", "-preset", "veryfast"]);
    workshop.run(command.args(["-colorspace", "smpte170m", "-movflags", "+faststart", "video.mp4"]), "").await?;
    Ok((workshop.path("video.mp4"), rendered))
}
