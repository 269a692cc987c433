//! Chords that mean the same on every system.
//!
//! `ControlOrMeta` is the key for shortcuts wherever a step is run. `Control` and `Meta` are always those very keys.

/// Cmd on macOS, and Control elsewhere.
pub const SHORTCUT: &str = "ControlOrMeta";

/// Each key's name in the DOM, and the other names that the host takes for it, in any letter case.
const NAMES: &str = "ControlOrMeta|Control ctrl|Meta command cmd super|Alt option|Shift|Enter return|Tab|Escape esc|\
    Space|Backspace|Delete del|Insert|Home|End|PageUp page_up|PageDown page_down|ArrowLeft left|ArrowUp up|\
    ArrowRight right|ArrowDown down|ContextMenu|CapsLock";

/// The key that [`SHORTCUT`] is on a system.
pub fn shortcut_key(macos: bool) -> &'static str {
    if macos { "Meta" } else { "Control" }
}

/// The keys that are held, and then the one that is pressed.
fn parts(chord: &str) -> Vec<&str> {
    let last = chord.strip_suffix('+').unwrap_or(chord).rfind('+').map_or(0, |index| index + 1);
    chord[..last].split('+').filter(|key| !key.is_empty()).chain([&chord[last..]]).collect()
}

fn known(key: &str) -> Option<&'static str> {
    let names = NAMES.split('|').find(|names| names.split(' ').any(|name| name.eq_ignore_ascii_case(key.trim())))?;
    names.split(' ').next()
}

/// A key as other tools spell it, which mind its letter case.
pub(crate) fn spelled(key: &str) -> String {
    let is_function = key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    known(key).map_or_else(|| if is_function { key.to_uppercase() } else { key.into() }, String::from)
}

/// A chord's keys, each [`spelled`]. `Control+K` names the key, and does not ask for Shift.
pub(crate) fn spelled_parts(chord: &str) -> Vec<String> {
    let keys = parts(chord);
    let spell = |key: &&str| match key.trim() {
        letter if keys.len() > 1 && letter.len() == 1 => letter.to_ascii_lowercase(),
        name if keys.len() > 1 => spelled(name),
        _ => spelled(key),
    };
    keys.iter().map(spell).collect()
}

/// A chord that was pressed where `shortcut` is the key for shortcuts, as it is pressed on any system.
pub fn portable(chord: &str, shortcut: &str) -> String {
    let keys = parts(chord).into_iter().map(|key| if known(key) == Some(shortcut) { SHORTCUT } else { key });
    keys.collect::<Vec<_>>().join("+")
}

/// The key for shortcuts of whoever pressed these chords, where their system is not known. Only a Mac's pages use Meta.
pub fn shortcut_in<'a>(chords: impl IntoIterator<Item = &'a str>) -> &'static str {
    shortcut_key(chords.into_iter().flat_map(parts).any(|key| known(key) == Some("Meta")))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{Flow, Step, StepAction, chrome};

    #[test]
    fn only_a_systems_own_shortcut_key_is_made_portable() {
        for (chord, macos, elsewhere) in [
            ("cmd+K", "ControlOrMeta+K", "cmd+K"),
            ("Shift+ctrl++", "Shift+ctrl++", "Shift+ControlOrMeta++"),
            ("Control+Meta+f", "Control+ControlOrMeta+f", "ControlOrMeta+Meta+f"),
            (" ", " ", " "),
        ] {
            assert_eq!([true, false].map(|macos| portable(chord, shortcut_key(macos))), [macos, elsewhere]);
        }
    }

    #[test]
    fn keys_are_spelled_as_the_dom_does() {
        for (chord, wanted) in
            [("ctrl + K", "Control k"), ("controlormeta+return", "ControlOrMeta Enter"), ("K", "K"), ("f2", "F2")]
        {
            assert_eq!(spelled_parts(chord).join(" "), wanted);
        }
    }

    #[test]
    fn a_shortcut_goes_to_chromes_recorder_as_the_systems_key_and_comes_back() {
        let press = StepAction::Press { keys: "ControlOrMeta+k".into() };
        let steps = [StepAction::Navigate { url: "https://shop.example/".into() }, press.clone()];
        let flow = Flow::from_steps("Search", steps.map(|action| Step::new(action, None)).into());
        for (macos, key) in [(true, "Meta"), (false, "Control")] {
            let document: Value = chrome::export(&flow, macos).document;
            assert_eq!(document["steps"][1], json!({ "type": "keyDown", "key": key }));
            assert_eq!(Flow::import(document).unwrap().steps[1].action, press);
        }
    }
}
