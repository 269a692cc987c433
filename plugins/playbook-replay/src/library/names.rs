//! A playbook's name, and the identifiers that are made from it.

use backlot_flow::analysis::identifier;
use backlot_flow::folded;
use backlot_sdk::{Error, Result};

const LONGEST_NAME: usize = 100;
/// With `playbook_` before it, a slug is within the 48 characters of a tool's name.
const LONGEST_SLUG: usize = 39;

/// A name with its white space tidied, if it can be one.
pub fn checked(name: &str) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(Error::invalid(format!("name: it must have 1 to {LONGEST_NAME} printable characters.")));
    }
    Ok(name)
}

/// A name in `a-z 0-9 _`. Names that differ only in case, accents or separators have the same slug, and are one name.
pub fn slug(name: &str) -> String {
    let name = &folded(name.trim());
    let whole = identifier(name, usize::MAX);
    let is_lost =
        |letter: char| !letter.is_whitespace() && !letter.is_ascii() && identifier(&letter.to_string(), 2).is_empty();
    if !whole.is_empty() && whole.len() <= LONGEST_SLUG && !name.chars().any(is_lost) {
        return whole;
    }
    // FNV-1a, since this must never change.
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{}_{hash:08x}", identifier(name, LONGEST_SLUG - 9)).trim_start_matches('_').into()
}

/// The name of a playbook's own tool.
pub fn tool(name: &str) -> String {
    format!("playbook_{}", slug(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_slug() {
        for name in ["Add a user", " add-a-USER ", "add_a_user", "Add à user", "Add a\u{300} user", "Add ằ user"] {
            assert_eq!(slug(name), "add_a_user");
        }
        assert_eq!([slug("Отчёт"), slug("отче\u{308}т")], ["9bc6b8b5"; 2]);
    }

    #[test]
    fn names_that_ascii_cannot_hold_stay_apart() {
        let long = "a very long name that goes on and on and on ";
        let names = [
            "請求書を送る".into(),
            "顧客を追加".into(),
            "Отчёт 1".into(),
            "Счёт 1".into(),
            "../..".into(),
            format!("{long}1"),
            format!("{long}2"),
        ];
        let slugs: std::collections::BTreeSet<_> = names.iter().map(|name: &String| slug(name)).collect();
        assert_eq!(slugs.len(), names.len());
        for made in slugs {
            assert_eq!(slug(&made), made);
            assert!(tool(&made).len() <= 48, "{made}");
        }
    }
}
