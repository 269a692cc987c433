//! The names of clients and tokens.

use backlot_shapes::{Error, Result};

/// The longest name of a client or a token, in characters.
const NAME_LIMIT: usize = 100;

/// Returns a name that is fit to show in a terminal or on the consent page.
pub fn checked_name(name: &str) -> Result<String> {
    let reorders_text = |letter: char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let name = name.trim();
    if (1..=NAME_LIMIT).contains(&name.chars().count()) && !name.contains(|c: char| c.is_control() || reorders_text(c))
    {
        return Ok(name.into());
    }
    Err(Error::invalid(format!("A name is 1 to {NAME_LIMIT} characters, and none of them a control.")))
}
