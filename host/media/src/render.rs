//! Renders a timeline. Each scene has a short ffmpeg run of its own, so memory does not grow with their number.

use std::path::PathBuf;

use backlot_shapes::media::{
    Format, Look, MAX_DURATION_MS, MAX_SCENES, MAX_TEXT, MAX_WHOLE, Rendered, Scene, Timeline,
};
use backlot_shapes::{Error, Result};
use futures::{StreamExt, stream};

use super::captions::{self, Cue};
use super::filters::{self, Inputs};
use super::plan::{Director, FPS, Layout, Shot, milliseconds};
use super::programs::Ffmpeg;
use super::{Workshop, overlay};

const MOST_AT_ONCE: usize = 4;

/// Makes the video from the workshop's inputs, and returns its file there. `progress` hears of each scene.
pub async fn render(
    ffmpeg: &Ffmpeg,
    workshop: &Workshop,
    timeline: &Timeline,
    progress: impl Fn(usize, usize),
) -> Result<(PathBuf, Rendered)> {
    let scenes = &timeline.scenes;
    if !(1..=MAX_SCENES).contains(&scenes.len()) {
        return Err(Error::limit(format!("A timeline has 1 to {MAX_SCENES} scenes, and this has {}.", scenes.len())));
    }
    check_look(&timeline.look)?;
    let read = |(index, scene)| inputs(workshop, scene).map_err(|error| error.during(format!("Scene {}", index + 1)));
    let inputs: Vec<_> = scenes.iter().enumerate().map(read).collect::<Result<_>>()?;
    let layout = Layout::new(timeline, inputs.iter().find_map(|inputs| inputs.picture.as_ref()));
    let mut director = Director::new(&layout);
    let shoot = |(scene, inputs): (&Scene, &Inputs)| {
        director.shoot(scene, inputs.picture.as_ref(), inputs.speech.as_ref().map(|sound| sound.seconds))
    };
    let mut shots: Vec<_> = scenes.iter().zip(&inputs).map(shoot).collect();
    shots.last_mut().into_iter().for_each(Shot::linger);
    let (rendered, chapters) = schedule(scenes, &shots);
    check_duration(rendered.duration_ms)?;

    let encode = |index: usize| {
        let (shot, done) = (&shots[index], rendered.starts_ms.get(index + 1).unwrap_or(&rendered.duration_ms));
        let script = overlay::script(&layout, &scenes[index], shot, *done as f64 / rendered.duration_ms as f64);
        encode_shot(ffmpeg, workshop, &layout, index, shot, &inputs[index], script)
    };
    let at_once = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_AT_ONCE);
    let mut encoded = stream::iter(0..scenes.len()).map(encode).buffer_unordered(at_once).enumerate();
    while let Some((index, result)) = encoded.next().await {
        result?;
        progress(index + 1, scenes.len());
    }
    drop(encoded);

    let entry = |(index, shot): (usize, &Shot)| {
        format!("file shot-{index}.nut\nduration {:.6}\n", f64::from(shot.frames) / f64::from(FPS))
    };
    workshop.write("shots.txt", &shots.iter().enumerate().map(entry).collect::<String>())?;
    let file = match timeline.format {
        Format::Mp4 => join_as_mp4(ffmpeg, workshop, &chapters).await?,
        Format::Gif => join_as_gif(ffmpeg, workshop).await?,
    };
    Ok((file, rendered))
}

pub(super) fn check_duration(milliseconds: u64) -> Result<()> {
    if milliseconds <= MAX_DURATION_MS {
        return Ok(());
    }
    let (minutes, most) = (milliseconds.div_ceil(60_000), MAX_DURATION_MS / 60_000);
    Err(Error::limit(format!(
        "The video would last {minutes} minutes, and the limit is {most}. Split it, or say less."
    )))
}

/// The ranges bound the work of a shot: a picture is scaled up by the zoom, and each frame of a ripple is encoded.
fn check_look(Look { zoom, cursor, ripple }: &Look) -> Result<()> {
    let numbers = [
        ("zoom", *zoom, 1.0, 2.5),
        ("cursor.size", cursor.size, 0.0, 4.0),
        ("ripple.size", ripple.size, 0.0, 4.0),
        ("ripple.duration_ms", ripple.duration_ms.into(), 100.0, 2000.0),
    ];
    match numbers.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
        Some((name, value, least, most)) => {
            Err(Error::invalid(format!("The timeline's look.{name} is {value}, and must be from {least} to {most}.")))
        }
        None => Ok(()),
    }
}

fn inputs(workshop: &Workshop, scene: &Scene) -> Result<Inputs> {
    let card_texts = scene.card.iter().flat_map(|card| [&card.title, &card.subtitle]);
    if card_texts.chain(&scene.chapter).chain([&scene.caption]).any(|text| text.chars().count() > MAX_TEXT) {
        return Err(Error::limit(format!("A text is longer than {MAX_TEXT} characters.")));
    }
    if scene.card.is_some() == scene.picture.is_some() {
        return Err(Error::invalid("A scene has either a picture or a card."));
    }
    if scene.whole.len() > MAX_WHOLE {
        return Err(Error::limit(format!("A scene keeps at most {MAX_WHOLE} areas whole.")));
    }
    let logo = scene.card.as_ref().and_then(|card| card.logo);
    let still = |number: Option<usize>| number.map(|number| workshop.still(number)).transpose();
    Ok(Inputs {
        picture: still(scene.picture)?,
        result: still(scene.picture.and(scene.result))?,
        logo: still(logo)?,
        is_logo_dark: logo.map(|number| workshop.is_dark(number)).transpose()?.unwrap_or(false),
        speech: scene.speech.map(|number| workshop.sound(number)).transpose()?,
    })
}

/// When everything happens in the whole video, and its chapters.
fn schedule(scenes: &[Scene], shots: &[Shot]) -> (Rendered, Vec<Cue>) {
    let (mut frames, mut starts_ms, mut cues, mut chapters) = (0, Vec::new(), Vec::new(), Vec::<Cue>::new());
    for (scene, shot) in scenes.iter().zip(shots) {
        let start = milliseconds(frames);
        frames += shot.frames;
        starts_ms.push(start);
        cues.extend(shot.cues.iter().map(|cue| Cue { start: start + cue.start, end: start + cue.end, ..cue.clone() }));
        chapters.extend(scene.chapter.iter().map(|name| Cue {
            start,
            end: start,
            lines: vec![captions::one_line(name)],
        }));
        if let Some(chapter) = chapters.last_mut() {
            chapter.end = milliseconds(frames);
        }
    }
    let (captions, written) = (captions::web_vtt(&cues), captions::web_vtt(&chapters));
    (Rendered { duration_ms: milliseconds(frames), starts_ms, captions, chapters: written }, chapters)
}

/// Writes NUT, because it keeps exact times and lets frames be left out in every version of ffmpeg.
async fn encode_shot(
    ffmpeg: &Ffmpeg,
    workshop: &Workshop,
    layout: &Layout,
    index: usize,
    shot: &Shot,
    inputs: &Inputs,
    script: String,
) -> Result<()> {
    let script_file = format!("shot-{index}.ass");
    workshop.write(&script_file, &script)?;
    let mut command = ffmpeg.command();
    for (demuxer, file) in inputs.files() {
        command.args(["-threads", "1", "-f", demuxer, "-i", file]);
    }
    command.args([
        "-filter_complex_threads",
        "1",
        "-filter_complex",
        &filters::graph(layout, shot, inputs, &script_file),
    ]);
    command.args(["-map", "[video]", "-c:v", "libx264", "-threads", "1", "-bf", "0"]);
    match layout.format {
        Format::Mp4 => {
            // A constant quantiser spares the look-ahead, a quarter of the work, which still pictures gain little by.
            command.args(["-preset", "veryfast", "-qp", "24", "-x264-params", "weightp=0:scenecut=0:stitchable=1"]);
            command.args(["-colorspace", "smpte170m", "-color_primaries", "bt709", "-color_trc", "bt709"]);
            command.args(["-color_range", "tv", "-map", "[sound]", "-c:a", "pcm_s16le"])
        }
        Format::Gif => command.args(["-preset", "ultrafast", "-qp", "0"]),
    };
    workshop.run(command.arg(format!("shot-{index}.nut")), "").await
}

const SHOTS: [&str; 4] = ["-f", "concat", "-i", "shots.txt"];

async fn join_as_mp4(ffmpeg: &Ffmpeg, workshop: &Workshop, chapters: &[Cue]) -> Result<PathBuf> {
    workshop.write("chapters.txt", &captions::chapter_metadata(chapters))?;
    let mut command = ffmpeg.command();
    command.args(SHOTS).args(["-f", "ffmetadata", "-i", "chapters.txt", "-map", "0", "-map_chapters", "1"]);
    command.args(["-c:v", "copy", "-c:a", "aac", "-aac_coder", "fast", "-b:a", "96k", "-movflags", "+faststart"]);
    workshop.run(command.args(["-video_track_timescale", "30000", "video.mp4"]), "").await?;
    Ok(workshop.path("video.mp4"))
}

/// In two passes, since one would hold every frame until the palette is known.
async fn join_as_gif(ffmpeg: &Ffmpeg, workshop: &Workshop) -> Result<PathBuf> {
    let mut survey = ffmpeg.command();
    survey.args(["-skip_frame", "nokey"]).args(SHOTS).args(["-vf", "palettegen=max_colors=128", "-frames:v", "1"]);
    workshop.run(survey.arg("palette.png"), "").await?;
    let mut command = ffmpeg.command();
    command.args(SHOTS).args(["-i", "palette.png", "-lavfi", "paletteuse=dither=none:diff_mode=rectangle"]);
    workshop.run(command.arg("video.gif"), "").await?;
    Ok(workshop.path("video.gif"))
}
