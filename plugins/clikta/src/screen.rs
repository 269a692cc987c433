//! The screen that a recording is made on.

use backlot_sdk::browser::{Open, Size};
use backlot_sdk::prelude::*;

use crate::config::Config;

const NAMED: [(&str, Size); 3] = [
    ("desktop", Size { width: 1424, height: 893 }),
    ("tablet", Size { width: 820, height: 1180 }),
    ("phone", Size { width: 390, height: 844 }),
];
/// A picture of a larger one would not fit a plugin's memory twice.
const SIDES: std::ops::RangeInclusive<u32> = 240..=2560;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub viewport: Size,
    pub density: u8,
    pub dark: Option<bool>,
}

/// That of the first release.
impl Default for Screen {
    fn default() -> Self {
        Self { viewport: NAMED[0].1, density: 1, dark: None }
    }
}

/// What a caller wants of it.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Wish {
    /// desktop, tablet, phone or WxH.
    viewport: Option<String>,
    dark: Option<bool>,
}

impl Screen {
    /// That of a new recording.
    pub fn usual() -> Result<Self> {
        Ok(Self { density: Config::load()?.density()?, ..Self::default() })
    }

    /// A new viewport brings today's density with it.
    pub fn with(self, wish: &Wish) -> Result<Self> {
        let dark = wish.dark.or(self.dark);
        match wish.viewport.as_deref().filter(|text| !text.trim().is_empty()) {
            Some(text) => Ok(Self { viewport: parse(text)?, dark, ..Self::usual()? }),
            None => Ok(Self { dark, ..self }),
        }
    }

    /// A tab that lasts for the call or job.
    pub fn tab(self) -> Result<Open> {
        let (viewport, density) = (Some(self.viewport), Some(self.density));
        Ok(Open { viewport, density, dark: self.dark, headless: Config::load()?.headless()?, ..Open::default() })
    }
}

fn parse(text: &str) -> Result<Size> {
    let text = text.trim().to_lowercase();
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let given = text
        .split_once(['x', '×'])
        .and_then(|(width, height)| Some(Size { width: side(width)?, height: side(height)? }));
    NAMED.iter().find(|(name, _)| *name == text).map(|(_, size)| *size).or(given).ok_or_else(|| {
        let (least, most) = SIDES.into_inner();
        Error::invalid(format!(
            "{text:.40} is no viewport. Give desktop, tablet, phone, or a size such as 1280x720, of {least} to {most} a side."
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewport_is_a_name_or_a_size() {
        assert_eq!([" Phone", "390 × 844", "390X844"].map(|text| parse(text).unwrap()), [NAMED[2].1; 3]);
        assert!(["watch", "100x100", "9000x900", "1280"].iter().all(|text| parse(text).is_err()));
    }
}
