//! The names that clients take, and the one that a caller may have meant.

use backlot_shapes::{Error, Result};

pub const NAME_LIMIT: usize = 48;

/// Fails unless `name` is up to `limit` of `A-Z a-z 0-9 _ -`.
pub fn check_name(what: &str, name: &str, limit: usize) -> Result<()> {
    if (1..=limit).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    {
        return Ok(());
    }
    Err(Error::invalid(format!("The {what} {name:.100?} must be 1 to {limit} of A-Z, a-z, 0-9, _ and -.")))
}

/// The one of `names` that `wrong` is most likely a slip for.
pub fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = format!("{wrong:.80}").to_lowercase();
    let scored = names.map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase()), name));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
