//! Text as lines, cues, WebVTT and chapter marks.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Text for a stretch of time, in milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub start: u64,
    pub end: u64,
    pub lines: Vec<String>,
}

/// The text with each run of white space and control characters as one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Breaks text into lines of at most `columns`, between words where there are any, and of about equal length.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let text = one_line(text);
    let tight = fill(&text, columns);
    let longest_word = text.split(' ').map(UnicodeWidthStr::width).filter(|width| *width <= columns).max();
    let narrowest = (text.width() / tight.len().max(1)).max(longest_word.unwrap_or(2));
    (narrowest..columns).map(|columns| fill(&text, columns)).find(|lines| lines.len() == tight.len()).unwrap_or(tight)
}

fn fill(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= columns => line.push(' '),
            _ => lines.push(String::new()),
        }
        for character in word.chars() {
            match lines.last_mut() {
                Some(line) if line.width() + character.width().unwrap_or(0) <= columns => line.push(character),
                _ => lines.push(character.into()),
            }
        }
    }
    lines
}

/// Splits a caption into cues of two lines. They share the time up to `spoken` by length, and the last stays to `end`.
pub fn cues(text: &str, columns: usize, spoken: u64, end: u64) -> Vec<Cue> {
    let lines = wrap(text, columns);
    let length = |lines: &[String]| lines.iter().map(|line| line.len() as u64).sum::<u64>();
    let time_of = |line: usize| lines.get(line).map_or(end, |_| spoken * length(&lines[..line]) / length(&lines));
    let cue = |(index, pair): (usize, &[String])| Cue {
        start: time_of(index * 2),
        end: time_of(index * 2 + 2),
        lines: pair.to_vec(),
    };
    lines.chunks(2).enumerate().map(cue).collect()
}

pub fn web_vtt(cues: &[Cue]) -> String {
    let time =
        |ms: u64| format!("{:02}:{:02}:{:02}.{:03}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000);
    let block = |cue: &Cue| {
        let text = cue.lines.join("\n").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!("\n{} --> {}\n{text}\n", time(cue.start), time(cue.end))
    };
    format!("WEBVTT\n{}", cues.iter().map(block).collect::<String>())
}

/// Chapters in ffmpeg's metadata format.
pub fn chapter_metadata(chapters: &[Cue]) -> String {
    let block = |cue: &Cue| {
        let mut title = cue.lines.join(" ");
        for special in ['\\', '=', ';', '#'] {
            title = title.replace(special, &format!("\\{special}"));
        }
        // ffmpeg joins a line that ends in a backslash to the next, even an escaped one.
        let guard = if title.ends_with('\\') { " " } else { "" };
        format!("[CHAPTER]\nTIMEBASE=1/1000\nSTART={}\nEND={}\ntitle={title}{guard}\n", cue.start, cue.end)
    };
    format!(";FFMETADATA1\n{}", chapters.iter().map(block).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn lines_are_balanced_and_text_without_spaces_is_broken() {
        assert_eq!(wrap("one two three four five", 20), ["one two three", "four five"]);
        assert_eq!(wrap("保存をクリックします", 12), ["保存をクリ", "ックします"]);
        assert!(wrap(" \n", 20).is_empty());
    }

    #[test]
    fn markup_and_arrows_stay_text_in_web_vtt() {
        let written = web_vtt(&cues("<b>a</b> & b\n\n00:01 --> 00:02", 80, 1000, 1500));
        assert_eq!(
            written,
            "WEBVTT\n\n00:00:00.000 --> 00:00:01.500\n&lt;b&gt;a&lt;/b&gt; &amp; b 00:01 --&gt; 00:02\n"
        );
    }

    proptest! {
        #![proptest_config(backlot_base::seeded!())]

        #[test]
        fn cues_hold_all_the_text_and_leave_no_gap(text in "[a-z 保é\n]{0,400}") {
            let cues = cues(&text, 30, 9000, 10_000);
            let shown: String = cues.iter().flat_map(|cue| cue.lines.clone()).collect();
            prop_assert_eq!(shown.replace(' ', ""), text.replace([' ', '\n'], ""));
            prop_assert!(cues.iter().flat_map(|cue| &cue.lines).all(|line| line.width() <= 30));
            prop_assert!(cues.windows(2).all(|pair| pair[0].end == pair[1].start));
        }
    }
}
