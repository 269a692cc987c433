//! Everything that is drawn over a shot, as an ASS subtitle script. libass shapes any script's text and draws curves.

use std::fmt::Write;
use std::ops::Range;
use std::sync::LazyLock;

use backlot_shapes::media::{Card, Cursor, Scene};
use regex::Regex;

use super::captions::{one_line, wrap};
use super::plan::{FPS, Layout, Point, Rect, Shot, milliseconds};

const GREY: [u8; 3] = [190, 194, 204];
const ARROW: &str = "m 0 0 l 0 33 l 8 26 l 13 38 l 19 35 l 14 24 l 24 24";

/// libass draws outlines, and the fonts of emoji have none, so each would be a box. The captions' file keeps them.
static EMOJI: LazyLock<Regex> = LazyLock::new(|| {
    let one = r"[\p{Emoji_Presentation}[\p{Extended_Pictographic}--\x00-\x{25FF}]]|\p{Extended_Pictographic}\x{FE0F}";
    let joiners = r"[\x{200D}\x{FE0F}\x{E0020}-\x{E007F}]";
    Regex::new(&format!(r"(?:{one}){joiners}*|[\x{{FE0F}}\x{{20E3}}]")).expect("the pattern is valid")
});

/// The script of one shot. `progress` is how much of the whole video is done by its end.
pub fn script(layout: &Layout, scene: &Scene, shot: &Shot, progress: f64) -> String {
    let mut sheet = Sheet { layout, frames: shot.frames, events: String::new() };
    match &scene.card {
        Some(card) => sheet.card(card),
        None => {
            sheet.frame(scene, progress);
            sheet.captions(shot);
            sheet.marks(shot);
            sheet.cursor(shot);
        }
    }
    let Layout { width, height, .. } = layout;
    // An encoding of -1 lets each line take the direction of its own script.
    format!(
        "[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {height}\nWrapStyle: 2\n\
         ScaledBorderAndShadow: yes\nKerning: yes\n\n[V4+ Styles]\n\
         Format: Name, Fontname, Fontsize, PrimaryColour, BorderStyle, Outline, Shadow, Alignment, Encoding\n\
         Style: Default,Arial,20,&H00FFFFFF,1,0,0,7,-1\n\n[Events]\nFormat: Layer, Start, End, Style, Text\n{}",
        sheet.events
    )
}

/// Braces would open a block of commands. A backslash has no escape, so a word joiner parts it from what follows.
fn escape(text: &str) -> String {
    one_line(&EMOJI.replace_all(text, "")).replace('\\', "\\\u{2060}").replace('{', "\\{").replace('}', "\\}")
}

fn paint([red, green, blue]: [u8; 3]) -> String {
    format!("&H{blue:02X}{green:02X}{red:02X}&")
}

fn eased(frame: u32, during: &Range<u32>) -> f64 {
    let part = (f64::from(frame + 1 - during.start) / during.len() as f64).min(1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The outline of a box with round corners.
fn rounded(Rect { x, y, width, height }: Rect, radius: f64) -> String {
    let radius = radius.min(width / 2.0).min(height / 2.0);
    let (right, bottom) = (x + width, y + height);
    let corners =
        [((right, y), (1.0, 0.0)), ((right, bottom), (0.0, 1.0)), ((x, bottom), (-1.0, 0.0)), ((x, y), (0.0, -1.0))];
    let mut path = format!("m {:.1} {y:.1}", x + radius);
    for ((x, y), (along_x, along_y)) in corners {
        let before = |by: f64| format!("{:.1} {:.1}", x - along_x * radius * by, y - along_y * radius * by);
        let after = |by: f64| format!("{:.1} {:.1}", x - along_y * radius * by, y + along_x * radius * by);
        path += &format!(" l {} b {} {} {}", before(1.0), before(0.448), after(0.448), after(1.0));
    }
    path
}

struct Sheet<'a> {
    layout: &'a Layout,
    frames: u32,
    events: String,
}

impl Sheet<'_> {
    fn event(&mut self, during: Range<u32>, tags: &str, body: &str) {
        // Times are in hundredths of a second; starting one early keeps rounding from costing a frame.
        let time = |frame| {
            let time = (milliseconds(frame) / 10).saturating_sub(1);
            format!("{}:{:02}:{:02}.{:02}", time / 360_000, time / 6000 % 60, time / 100 % 60, time % 100)
        };
        let (start, end) = (time(during.start), time(during.end));
        writeln!(self.events, "Dialogue: 0,{start},{end},Default,{{{tags}}}{body}").expect("a string takes any text");
    }

    fn shape(&mut self, during: Range<u32>, color: [u8; 3], tags: &str, path: &str) {
        self.event(during, &format!("\\pos(0,0)\\1c{}{tags}\\p1", paint(color)), path);
    }

    fn text(&mut self, during: Range<u32>, (x, y): Point, size: f64, tags: &str, lines: &[String]) {
        let lines: Vec<_> = lines.iter().map(|line| escape(line)).collect();
        self.event(during, &format!("\\pos({x:.0},{y:.0})\\fs{size:.0}{tags}"), &lines.join("\\N"));
    }

    /// A length that is given for captions of 42 pixels.
    fn scaled(&self, length: f64) -> f64 {
        length * self.layout.font / 42.0
    }

    fn card(&mut self, card: &Card) {
        let (all, font) = (0..self.frames, self.layout.font);
        let (middle, lower) = (f64::from(self.layout.width) / 2.0, f64::from(u8::from(card.logo.is_some())) * font);
        let rule = f64::from(self.layout.height) * 0.52 + lower;
        let bar = Rect { x: middle - font * 1.3, y: rule, width: font * 2.6, height: font * 0.2 };
        self.shape(all.clone(), self.layout.color.map(|channel| channel / 4 * 3 + 60), "", &rounded(bar, font));
        let shrink = if wrap(&card.title, 36).len() > 2 { 2 } else { 1 };
        let title = shortened(wrap(&card.title, 36 * shrink), 2 * shrink);
        self.text(all.clone(), (middle, rule - font * 0.8), font * 2.1 / shrink as f64, "\\an2\\b1", &title);
        let subtitle = shortened(wrap(&card.subtitle, 64), 4);
        self.text(all, (middle, rule + font * 1.1), font * 1.05, &format!("\\an8\\1c{}", paint(GREY)), &subtitle);
    }

    /// The stage's round corners, the label and the progress bar.
    fn frame(&mut self, scene: &Scene, progress: f64) {
        let (all, &Layout { stage, font, .. }) = (0..self.frames, self.layout);
        let radius = self.scaled(14.0);
        for (x, across) in [(stage.x, radius), (stage.x + stage.width, -radius)] {
            for (y, down) in [(stage.y, radius), (stage.y + stage.height, -radius)] {
                let at = |right: f64, lower: f64| format!("{:.1} {:.1}", x + across * right, y + down * lower);
                let curve = [at(0.448, 0.0), at(0.0, 0.448), at(0.0, 1.0)].join(" ");
                let path = format!("m {} l {} b {curve}", at(0.0, 0.0), at(1.0, 0.0));
                self.shape(all.clone(), self.layout.backdrop(), "", &path);
            }
        }
        let (width, height) = (f64::from(self.layout.width), f64::from(self.layout.height));
        let bar = Rect { x: 0.0, y: height - self.scaled(8.0), width: width * progress, height: self.scaled(8.0) };
        self.shape(all.clone(), self.layout.color, "", &rounded(bar, 0.0));
        let label: String = scene.label.chars().take(12).collect();
        self.text(all, (font * 0.8, self.caption_height()), font * 0.7, &format!("\\an4\\1c{}", paint(GREY)), &[label]);
    }

    fn caption_height(&self) -> f64 {
        f64::from(self.layout.height) - self.layout.font * 1.8
    }

    fn captions(&mut self, shot: &Shot) {
        let place = (f64::from(self.layout.width) / 2.0, self.caption_height());
        let frame = |time: u64| (time * u64::from(FPS)).div_ceil(1000) as u32;
        for cue in &shot.cues {
            self.text(frame(cue.start)..frame(cue.end), place, self.layout.font, "\\an5", &cue.lines);
        }
    }

    /// The ring around the target, and the ripple of a click.
    fn marks(&mut self, shot: &Shot) {
        let (Some(ring), Some((_, (x, y)))) = (shot.ring, shot.cursor) else { return };
        let (color, line) = (self.layout.color, self.scaled(4.0));
        let outline = format!("\\1a&HFF&\\3c{}\\bord{line:.1}", paint(color));
        let until = if shot.drop.is_some() { shot.work.end } else { self.frames };
        self.shape(shot.glide.end..until, color, &outline, &rounded(ring.grown(-line), line * 1.5));
        let Some(click) = shot.click else { return };
        let (ripple, frames) = (self.layout.look.ripple, self.layout.ripple_frames());
        for frame in click..click + frames {
            let part = f64::from(frame - click) / f64::from(frames);
            let radius = self.scaled(14.0 + 46.0 * part.sqrt()) * ripple.size;
            let disc = Rect { x: x - radius, y: y - radius, width: radius * 2.0, height: radius * 2.0 };
            let fading = format!("\\1a&H{:02X}&", (90.0 + 165.0 * part) as u8);
            self.shape(frame..frame + 1, ripple.color.unwrap_or(color), &fading, &rounded(disc, radius));
        }
    }

    fn cursor(&mut self, shot: &Shot) {
        let Some((start, end)) = shot.cursor.filter(|_| self.layout.look.cursor.size > 0.0) else { return };
        let legs = [Some((&shot.glide, end)), shot.drop.map(|drop| (&shot.work, drop))];
        let (mut from, mut since) = (start, 0);
        for (during, to) in legs.into_iter().flatten() {
            self.arrow(since..during.start, from);
            for frame in during.clone() {
                let part = eased(frame, during);
                self.arrow(frame..frame + 1, (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part));
            }
            (from, since) = (to, during.end);
        }
        self.arrow(since..self.frames, from);
    }

    fn arrow(&mut self, during: Range<u32>, (x, y): Point) {
        let Cursor { size, color, outline } = self.layout.look.cursor;
        let (size, edge) = (self.scaled(100.0 * size), self.scaled(2.5 * size));
        let look =
            format!("\\1c{}\\3c{}\\bord{edge:.1}\\shad{edge:.1}\\4c&H000000&\\4a&HC0&", paint(color), paint(outline));
        self.event(during, &format!("\\pos({x:.1},{y:.1})\\fscx{size:.0}\\fscy{size:.0}{look}\\p1"), ARROW);
    }
}

fn shortened(mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() > most {
        lines.truncate(most);
        lines[most - 1].push('…');
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_is_a_command_or_another_line() {
        assert_eq!(escape("{\\p1}C:\\New\r\nDialogue:"), "\\{\\\u{2060}p1\\}C:\\\u{2060}New Dialogue:");
    }

    #[test]
    fn emoji_are_left_out_and_other_signs_stay() {
        assert_eq!(escape("Ship 🚀 it 👩🏽‍💻 ❤️ 🇵🇹 1️⃣ © → #2 保存"), "Ship it 1 © → #2 保存");
    }
}
