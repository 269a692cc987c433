//! The ffmpeg filter graph of one shot. It holds numbers and our own file names, and nothing else.

use backlot_shapes::media::Format;

use super::framing::Camera;
use super::plan::{FPS, Layout, Rect, SPEECH_START, Shot, milliseconds};
use super::workshop::{Sound, Still};

const SAMPLE_RATE: u32 = 44_100;

/// The files of one scene. A card's picture is its logo.
pub struct Inputs {
    pub picture: Option<Still>,
    pub result: Option<Still>,
    pub logo: Option<Still>,
    /// The logo would vanish on the card's ground.
    pub is_logo_dark: bool,
    pub speech: Option<Sound>,
}

impl Inputs {
    /// Each file with its demuxer, in the order in which [`graph`] numbers them.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let stills = [&self.picture, &self.result, &self.logo].into_iter().flatten();
        let speech = self.speech.iter().map(|sound| ("wav", sound.file.as_str()));
        stills.map(|still| (still.demuxer, still.file.as_str())).chain(speech)
    }
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("0x{red:02X}{green:02X}{blue:02X}")
}

/// A graph whose outputs are `[video]` and, for an MP4, `[sound]`, of exactly the shot's length.
pub fn graph(layout: &Layout, shot: &Shot, inputs: &Inputs, script: &str) -> String {
    let ground = if inputs.picture.is_some() { pictures(layout, shot, inputs) } else { card(layout, shot, inputs) };
    let frames = shot.frames;
    let mut graph = format!(
        "{ground},trim=end_frame={frames},settb=1/{FPS},setpts=N,select='{}',ass={script}[video]",
        kept(layout, shot)
    );
    if layout.format == Format::Mp4 {
        let samples = u64::from(frames) * u64::from(SAMPLE_RATE / FPS);
        let source = match inputs.speech {
            Some(_) => format!("[{}:a]adelay={}:all=1,", inputs.files().count() - 1, milliseconds(SPEECH_START)),
            None => format!("anullsrc=r={SAMPLE_RATE}:cl=mono,"),
        };
        let format = format!("aformat=sample_fmts=s16:sample_rates={SAMPLE_RATE}:channel_layouts=mono");
        graph += &format!(";{source}{format},apad,atrim=end_sample={samples},asetpts=N/SR/TB[sound]");
    }
    graph
}

/// Encoding is most of the work, and most frames repeat the one before. So a video has all its frames only while
/// something moves, and a sixth of them otherwise; a GIF has a third while something moves, and few otherwise.
fn kept(layout: &Layout, shot: &Shot) -> String {
    let ripple = shot.click.map(|click| click..click + layout.ripple_frames());
    let glide = Some(shot.glide.clone()).filter(|_| shot.target.is_some() || shot.camera.0 != shot.camera.1);
    let moving = [glide, ripple, Some(shot.work.clone())].into_iter().flatten();
    let moving =
        moving.map(|during| format!("between(n,{},{})", during.start, during.end + 2)).collect::<Vec<_>>().join("+");
    match layout.format {
        Format::Mp4 => format!("{moving}+not(mod(n,6))+gte(n,{})", shot.frames - 3),
        Format::Gif => format!("not(mod(n,3))*({moving}+not(mod(n,30))+gte(n,{}))", shot.frames - 3),
    }
}

fn pixel_format(layout: &Layout) -> &'static str {
    if layout.format == Format::Mp4 { "yuv420p" } else { "yuv444p" }
}

fn card(layout: &Layout, shot: &Shot, inputs: &Inputs) -> String {
    let Layout { width, height, font, .. } = *layout;
    let ground = format!("color=c={}:s={width}x{height}:r={FPS},trim=end_frame=1", hex(layout.backdrop()));
    let held = format!("format={},tpad=stop_mode=clone:stop={}", pixel_format(layout), shot.frames);
    if inputs.logo.is_none() {
        return format!("{ground},{held}");
    }
    let fitted = format!("scale={}:{}:force_original_aspect_ratio=decrease", font * 12.0, font * 3.0);
    let ground = match inputs.is_logo_dark {
        true => format!("{ground},drawbox=y=0:h=ih*0.3+{}:color=white:t=fill", font * 0.4),
        false => ground,
    };
    let bottom = if inputs.is_logo_dark { format!("(H*0.3+{}+h)/2", font * 0.4) } else { "H*0.3".into() };
    format!("{ground}[ground];[0:v]{fitted}[logo];[ground][logo]overlay=(W-w)/2:{bottom}-h,{held}")
}

/// The picture as the camera moves over it, then the typed text appearing, then the result.
fn pictures(layout: &Layout, shot: &Shot, inputs: &Inputs) -> String {
    let (from, to) = shot.camera;
    // After a zoom, tpad repeats times, and an overlay pairs frames by those. So they are counted anew.
    let held =
        |frames: u32| format!("tpad=stop_mode=clone:stop={frames},trim=end_frame={frames},settb=1/{FPS},setpts=N");
    let before = format!("[0:v]{}", staged(layout, shot, from, to));
    if inputs.result.is_none() {
        return format!("{before},{}", held(shot.frames));
    }
    let after = format!("[1:v]{}", staged(layout, shot, to, to));
    let (early, late) = (held(shot.work.end), held(shot.frames - shot.work.end));
    let Some((Rect { x, y, width, height }, characters)) = shot.typed else {
        return format!("{before},{early}[early];{after},{late}[late];[early][late]concat");
    };
    // A crop cannot change its size. So a window of fixed size slides from a clear margin onto the text, and is laid
    // down as far to the left as it has yet to slide.
    let (start, length) = (shot.work.start, shot.work.len());
    let part = format!("clip((t*{FPS}-{start})/{length},0,1)");
    let uncovered = format!("2*floor(floor({part}*{characters})/{characters}*{width}/2)");
    let text = format!("crop={width}:{height}:{x}:{y},format=yuva420p,pad=iw*2:ih:iw:0:black@0");
    format!(
        "{after},split[typed][after];[typed]{text},{early},crop={width}:{height}:'{uncovered}':0[text];\
         {before},{early}[empty];[empty][text]overlay='{x}-{width}+{uncovered}':{y}:enable='gte(n,{start})',\
         format={}[early];[after]{late}[late];[early][late]concat",
        pixel_format(layout)
    )
}

/// Filters that put a picture on the stage: one frame, or one for each frame until the camera has arrived.
fn staged(layout: &Layout, shot: &Shot, from: Camera, to: Camera) -> String {
    let Rect { x, y, width, height } = layout.stage;
    let backdrop = hex(layout.backdrop());
    // The picture keeps as many pixels as the camera will show, so a dense one stays sharp.
    let [across, down] = [width, height].map(|side| (side / to.size).round());
    let fitted = format!(
        "trim=end_frame=1,scale={across}:{down}:force_original_aspect_ratio=decrease:flags=lanczos:out_range=tv,\
         format=yuv444p,pad={across}:{down}:-1:-1:{backdrop}"
    );
    let frames = if from == to { 1 } else { shot.glide.end };
    let part = format!("clip((on+1-{})/{},0,1)", shot.glide.start, shot.glide.len());
    let between = |from: f64, to: f64| format!("({from:.5}+({:.5})*{part}*{part}*(3-2*{part}))", to - from);
    let (size, left, top) = (between(from.size, to.size), between(from.x, to.x), between(from.y, to.y));
    let moved = format!("zoompan=z='1/{size}':x='iw*{left}':y='ih*{top}':d={frames}:s={width}x{height}:fps={FPS}");
    let (format, Layout { width, height, .. }) = (pixel_format(layout), layout);
    format!("{fitted},{moved},format={format},pad={width}:{height}:{x}:{y}:{backdrop},setsar=1")
}
