//! Turns scenes into shots: where the camera and the cursor are, and at which frame each thing happens.

use std::ops::Range;

use backlot_shapes::media::{Area, Format, Gesture, Look, Scene, Timeline};
use unicode_width::UnicodeWidthStr;

use super::captions::{self, Cue};
use super::framing::Camera;
use super::workshop::Still;

pub const FPS: u32 = 30;
/// The frame of a shot at which its speech begins.
pub const SPEECH_START: u32 = 6;
const GLIDE: u32 = 18;

pub fn milliseconds(frames: u32) -> u64 {
    u64::from(frames) * 1000 / u64::from(FPS)
}

/// A point of the output, in pixels.
pub type Point = (f64, f64);

/// A box of the output, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn center(&self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn grown(self, by: f64) -> Self {
        Self { x: self.x - by, y: self.y - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }
}

/// The output's size, and where pictures and captions go in it.
pub struct Layout {
    pub format: Format,
    pub width: u32,
    pub height: u32,
    /// Where pictures are shown. Its sides are even numbers, as video needs.
    pub stage: Rect,
    /// The height of captions; everything that is drawn is measured by it.
    pub font: f64,
    pub columns: usize,
    pub color: [u8; 3],
    pub look: Look,
}

fn even(length: f64) -> f64 {
    ((length / 2.0).floor() * 2.0).max(2.0)
}

impl Layout {
    /// A layout whose stage has the shape of the first picture.
    pub fn new(&Timeline { format, color, look, .. }: &Timeline, first: Option<&Still>) -> Self {
        let (width, height, margin, stage_height, font, columns) = match format {
            Format::Mp4 => (1920, 1080, 36.0, 892.0, 42.0, 72),
            Format::Gif => (880, 620, 16.0, 532.0, 22.0, 64),
        };
        let shape = first.map_or(1.6, |still| f64::from(still.width) / f64::from(still.height));
        let stage_width = (stage_height * shape).min(f64::from(width) - 2.0 * margin);
        let (stage_width, stage_height) = (even(stage_width + 1.0), even(stage_width / shape + 1.0));
        let stage = Rect {
            x: even((f64::from(width) - stage_width) / 2.0),
            y: margin,
            width: stage_width,
            height: stage_height,
        };
        Self { format, width, height, stage, font, columns, color, look }
    }

    /// How many frames a click's ripple lasts.
    pub fn ripple_frames(&self) -> u32 {
        if self.look.ripple.size > 0.0 { self.look.ripple.duration_ms * FPS / 1000 } else { 0 }
    }

    /// Near black, with a tint of the colour.
    pub fn backdrop(&self) -> [u8; 3] {
        self.color.map(|channel| 14 + channel / 9)
    }

    /// A part of a picture as a part of the stage, in which a picture of another shape stands centred.
    fn staged(&self, area: Area, still: &Still) -> Area {
        let wider = f64::from(still.width) / f64::from(still.height) / (self.stage.width / self.stage.height);
        let (across, down) = (wider.min(1.0), wider.recip().min(1.0));
        let (x, y) = (area.x.clamp(0.0, 1.0), area.y.clamp(0.0, 1.0));
        let (right, bottom) = ((area.x + area.width).clamp(x, 1.0), (area.y + area.height).clamp(y, 1.0));
        let (width, height) = ((right - x) * across, (bottom - y) * down);
        Area { x: (1.0 - across) / 2.0 + x * across, y: (1.0 - down) / 2.0 + y * down, width, height }
    }

    fn seen(&self, area: Area, camera: Camera) -> Rect {
        let (across, down) = (self.stage.width / camera.size, self.stage.height / camera.size);
        let (x, y) = (self.stage.x + (area.x - camera.x) * across, self.stage.y + (area.y - camera.y) * down);
        Rect { x, y, width: area.width * across, height: area.height * down }
    }
}

/// One scene, worked out. Frames count from its own start.
#[derive(Debug)]
pub struct Shot {
    pub frames: u32,
    pub camera: (Camera, Camera),
    /// Where the cursor comes from and goes. It is hidden until there has been a target.
    pub cursor: Option<(Point, Point)>,
    /// While the camera and the cursor move.
    pub glide: Range<u32>,
    pub target: Option<Rect>,
    /// The outer edge of the ring around it.
    pub ring: Option<Rect>,
    /// When the button goes down.
    pub click: Option<u32>,
    /// While text appears or the target is dragged. The result is shown from its end.
    pub work: Range<u32>,
    pub drop: Option<Point>,
    /// The part of the target in which text appears, and how many characters do.
    pub typed: Option<(Rect, u32)>,
    pub cues: Vec<Cue>,
}

impl Shot {
    /// Stays a second longer, as the last of a film should.
    pub fn linger(&mut self) {
        self.frames += FPS;
        if let Some(cue) = self.cues.last_mut() {
            cue.end = milliseconds(self.frames);
        }
    }
}

/// Carries the camera and the cursor from each shot into the next.
pub struct Director<'a> {
    layout: &'a Layout,
    camera: Camera,
    cursor: Option<Point>,
}

impl<'a> Director<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, camera: Camera::WHOLE, cursor: None }
    }

    pub fn shoot(&mut self, scene: &Scene, picture: Option<&Still>, speech_seconds: Option<f64>) -> Shot {
        let layout = self.layout;
        let on_stage = |area| picture.map(|still| layout.staged(area, still));
        let area = scene.target.and_then(on_stage);
        // A phone's screen is large enough as it is.
        let is_wide = layout.stage.width > layout.stage.height;
        let zooms = layout.format == Format::Mp4 && is_wide && !matches!(scene.gesture, Gesture::Drag { .. });
        let whole: Vec<_> = scene.whole.iter().copied().filter_map(on_stage).collect();
        let from = if scene.new_page || picture.is_none() { Camera::WHOLE } else { self.camera };
        self.camera =
            area.filter(|_| zooms).map_or(Camera::WHOLE, |area| from.aimed_at(area, &whole, layout.look.zoom));
        let target = area.map(|area| layout.seen(area, self.camera));
        let ring = scene.ring.and_then(on_stage).map(|ring| layout.seen(ring, self.camera));
        let ring = target.map(|target| ring.unwrap_or(target.grown(layout.font / 4.0)));

        let pause = if scene.new_page && target.is_some() { 15 } else { 3 };
        let glide = pause..pause + GLIDE;
        let told = self.frames_to_tell(scene, speech_seconds);
        let arrived = glide.end + 3;
        let (click, work) = match scene.gesture {
            _ if target.is_none() => (None, glide.end..glide.end),
            Gesture::Point => (None, arrived..arrived),
            Gesture::Click if scene.result.is_some() => (Some(arrived), arrived + 6..arrived + 6),
            // The next scene shows what the click does, so the click waits for the words.
            Gesture::Click => {
                let click = told.max(arrived + 6);
                (Some(click), click..click)
            }
            Gesture::Type { characters } => (Some(arrived), arrived + 6..arrived + 6 + characters.clamp(3, 22) * 2),
            Gesture::Drag { .. } => (Some(arrived), arrived + 3..arrived + 3 + GLIDE),
        };
        let rest = if scene.result.is_some() { 18 } else { 12 };
        let rippled = click.map_or(0, |click| click + layout.ripple_frames());
        let frames = (told + 9).max(work.end + rest).max(rippled).next_multiple_of(3);

        let (mut drop, mut typed) = (None, None);
        match (scene.gesture, target) {
            (Gesture::Drag { to }, Some(_)) => drop = on_stage(to).map(|to| layout.seen(to, self.camera).center()),
            (Gesture::Type { characters }, Some(field)) if scene.result.is_some() => {
                let character = field.height.min(layout.font) * 0.3;
                let width = field.width.min(character * (f64::from(characters) + 2.0));
                let text = Rect { x: even(field.x), y: even(field.y), width: even(width), height: even(field.height) };
                typed = Some((text, characters.clamp(1, 200)));
            }
            _ => {}
        }
        // The cursor stands aside from a field's text, and below a button's.
        let (across, down) = if typed.is_some() { (0.85, 0.6) } else { (0.6, 0.75) };
        let aim = |at: Rect| (at.x + at.width * across, at.y + at.height * down);
        let start = self.cursor.unwrap_or_else(|| layout.stage.center());
        let cursor = target.map(aim).or(self.cursor).filter(|_| picture.is_some()).map(|end| (start, end));
        self.cursor = drop.or(cursor.map(|(_, end)| end));

        let cues = captions::cues(&scene.caption, layout.columns, milliseconds(told), milliseconds(frames));
        Shot { frames, camera: (from, self.camera), cursor, glide, target, ring, click, work, drop, typed, cues }
    }

    /// The frame at which the speech ends or, with none, the words have been read.
    fn frames_to_tell(&self, scene: &Scene, speech_seconds: Option<f64>) -> u32 {
        let columns =
            scene.card.as_ref().map_or(scene.caption.width(), |card| card.title.width() + card.subtitle.width());
        let columns_a_second = if self.layout.format == Format::Gif { 28.0 } else { 16.0 };
        let seconds = speech_seconds.unwrap_or((columns as f64 / columns_a_second).max(1.2));
        // The cap is far beyond the limit on a video's length, and keeps sums of frames from overflowing.
        SPEECH_START + (seconds.min(100_000.0) * f64::from(FPS)).ceil() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shoot(targets: &[Area], speech: f64) -> (Layout, Vec<Shot>) {
        let still = Still { file: String::new(), demuxer: "", width: 1424, height: 893 };
        let layout = Layout::new(&Timeline::default(), Some(&still));
        let mut director = Director::new(&layout);
        let scene = |target: &Area| Scene { target: Some(*target), gesture: Gesture::Click, ..Scene::default() };
        let shots = targets.iter().map(|target| director.shoot(&scene(target), Some(&still), Some(speech))).collect();
        (layout, shots)
    }

    fn button(x: f64, y: f64) -> Area {
        Area { x, y, width: 0.06, height: 0.04 }
    }

    #[test]
    fn a_shot_lasts_as_long_as_its_speech_and_clicks_after_it() {
        let shot = &shoot(&[button(0.5, 0.5)], 7.0).1[0];
        assert!((7 * FPS..8 * FPS).contains(&shot.frames));
        assert!(shot.click >= Some(7 * FPS));
    }

    #[test]
    fn every_target_is_on_the_stage_however_the_camera_came() {
        let corners = [(0.0, 0.0), (0.94, 0.96), (0.2, 0.9), (0.5, 0.5), (0.94, 0.0), (-0.03, 0.99)];
        let (Layout { stage, .. }, shots) = shoot(&corners.map(|(x, y)| button(x, y)), 1.0);
        for target in shots.iter().map(|shot| shot.target.unwrap()) {
            assert!(target.x >= stage.x - 0.01 && target.x + target.width <= stage.x + stage.width + 0.01);
            assert!(target.y >= stage.y - 0.01 && target.y + target.height <= stage.y + stage.height + 0.01);
        }
    }

    #[test]
    fn the_camera_stays_for_a_neighbour_and_pulls_back_for_a_large_target() {
        let shots = shoot(&[button(0.5, 0.5), button(0.5, 0.56), Area { width: 0.9, ..button(0.0, 0.5) }], 1.0).1;
        assert!(shots[0].camera.1.size < 1.0);
        assert_eq!(shots[1].camera.1, shots[0].camera.1);
        assert_eq!(shots[2].camera.1, Camera::WHOLE);
    }
}
