//! Which paths a plugin may name.

use std::path::PathBuf;

/// Starts the names of the host's lock files, which plugins neither see nor name.
pub const RESERVED: &str = ".backlot-";
const LENGTH_LIMIT: usize = 1024;
const DEPTH_LIMIT: usize = 32;

/// Returns the path below a root that `text` names, `.` for the root itself, or why it names none.
pub fn relative(text: &str) -> Result<PathBuf, &'static str> {
    let parts: Vec<_> = text.split('/').filter(|part| !part.is_empty() && *part != ".").collect();
    if text.starts_with('/') || parts.contains(&"..") {
        Err("it would lead out of its folder")
    } else if text.contains(|c: char| c.is_control() || c == '\\' || (cfg!(windows) && c == ':')) {
        Err("it holds a backslash or a control character")
    } else if parts.iter().any(|part| part.to_ascii_lowercase().starts_with(RESERVED)) {
        Err("names that start with .backlot- are the host's")
    } else if text.len() > LENGTH_LIMIT || parts.len() > DEPTH_LIMIT {
        Err("it has over 1,024 bytes or 32 parts")
    } else {
        Ok(if parts.is_empty() { ".".into() } else { parts.iter().collect() })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ways_out_are_refused_and_their_twins_are_not() {
        for (refused, allowed) in
            [("../a", "..a"), ("a/../../b", "a/./b"), ("/a", "a/"), ("a\\..\\b", "a b"), ("a\0", "a0")]
        {
            assert!(relative(refused).is_err() && relative(allowed).is_ok(), "{refused:?} and {allowed:?}");
        }
    }

    proptest! {
        #![proptest_config(backlot_base::seeded!())]

        #[test]
        fn an_accepted_path_only_goes_down(text in r"([./\\]|\.\.|[ab~]|%2e){0,10}") {
            if let Ok(path) = relative(&text) {
                prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)));
            }
        }
    }
}
