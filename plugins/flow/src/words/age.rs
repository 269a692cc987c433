//! How long ago a line says that something happened.

use super::words;

/// Each unit by how its name begins, with its seconds.
const UNITS: [(&str, u64); 7] =
    [("s", 1), ("mo", 2_592_000), ("m", 60), ("h", 3600), ("d", 86_400), ("w", 604_800), ("y", 31_536_000)];

/// A line that has an age in English, such as "Ada replied 2 minutes ago".
pub(crate) struct Aged {
    pub seconds: u64,
    /// Its other words.
    rest: Vec<String>,
}

impl Aged {
    pub fn of(line: &str) -> Option<Self> {
        let mut rest = words(line);
        let end = rest.iter().rposition(|word| word == "ago" || word == "now")?;
        let (mut start, mut seconds) = (end, 0);
        if rest[end] == "ago" {
            start = end.checked_sub(1)?;
            // The count stands on its unit, as in "5m", or before it.
            let unit = rest[start].trim_start_matches(|letter: char| letter.is_ascii_digit());
            let mut count = rest[start].strip_suffix(unit)?.parse().ok();
            if count.is_none() {
                count = start.checked_sub(1).and_then(|before| rest[before].parse().ok());
                start -= usize::from(count.is_some());
            }
            seconds = UNITS.iter().find(|(name, _)| unit.starts_with(name))?.1.saturating_mul(count.unwrap_or(1));
        }
        let hedges = |word: &&String| matches!(word.as_str(), "just" | "a" | "an" | "few" | "about" | "less" | "than");
        start -= rest[..start].iter().rev().take_while(hedges).count();
        rest.drain(start..=end);
        Some(Self { seconds, rest })
    }

    /// Whether this is that line, some time later.
    pub fn grew_from(&self, earlier: &Self) -> bool {
        self.seconds > earlier.seconds && self.rest == earlier.rest
    }
}
