//! Keys by their names, and the events that press them, on a US layout.

use backlot_base::System;
use backlot_shapes::{Error, Result};
use serde_json::{Value, json};

pub const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

const MODIFIERS: [(u8, &str, u32); 4] =
    [(CONTROL, "Control", 17), (ALT, "Alt", 18), (META, "Meta", 91), (SHIFT, "Shift", 16)];

/// Each key's name, virtual key code and other names.
const NAMED: [(&str, u32, &str); 16] = [
    ("Enter", 13, "return numpadenter"),
    ("Tab", 9, ""),
    ("Escape", 27, "esc"),
    ("Backspace", 8, ""),
    ("Delete", 46, "del"),
    ("Insert", 45, ""),
    ("Home", 36, ""),
    ("End", 35, ""),
    ("PageUp", 33, "page_up"),
    ("PageDown", 34, "page_down"),
    ("ArrowLeft", 37, "left"),
    ("ArrowUp", 38, "up"),
    ("ArrowRight", 39, "right"),
    ("ArrowDown", 40, "down"),
    ("ContextMenu", 93, ""),
    ("CapsLock", 20, ""),
];

/// Each key's signs without and with Shift, its code and its virtual key code.
const SIGNS: [(&str, &str, u32); 12] = [
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// As in `KeyboardEvent.key`.
    pub name: String,
    code: String,
    virtual_code: u32,
    /// Shift is part of typing it.
    shifted: bool,
}

impl Key {
    fn new(name: &str, code: &str, virtual_code: u32) -> Self {
        Self { name: name.into(), code: code.into(), virtual_code, shifted: false }
    }

    /// The key that types a character.
    pub fn typing(letter: char) -> Self {
        let (name, upper) = (letter.to_string(), letter.to_ascii_uppercase());
        let digit = "0123456789)!@#$%^&*(".find(letter).map(|index| index as u32);
        let (key, shifted) = match (digit, SIGNS.iter().find(|(signs, ..)| signs.contains(letter))) {
            (Some(index), _) => (Self::new(&name, &format!("Digit{}", index % 10), 48 + index % 10), index > 9),
            (_, Some((signs, code, number))) => (Self::new(&name, code, *number), !signs.starts_with(letter)),
            _ if letter.is_ascii_alphabetic() => {
                (Self::new(&name, &format!("Key{upper}"), upper.into()), letter == upper)
            }
            _ => (Self::new(&name, "", 0), false),
        };
        Self { shifted, ..key }
    }

    pub fn parse(name: &str, system: System) -> Result<Self> {
        let lower = name.to_lowercase();
        let bare = ["key", "digit"].iter().find_map(|prefix| lower.strip_prefix(prefix)).unwrap_or(name);
        if let [letter] = bare.chars().collect::<Vec<_>>()[..] {
            return Ok(if matches!(letter, '\n' | '\r') {
                Self::new("Enter", "Enter", 13)
            } else {
                Self::typing(letter)
            });
        }
        let is_it = |(own, _, others): &&(&str, u32, &str)| {
            own.eq_ignore_ascii_case(name) || others.split_whitespace().any(|other| other == lower)
        };
        let named = NAMED.iter().find(is_it).map(|(name, number, _)| Self::new(name, name, *number));
        let sign = SIGNS.iter().find(|(_, code, _)| code.eq_ignore_ascii_case(name));
        let sign = sign.and_then(|(signs, ..)| signs.chars().next()).map(Self::typing);
        let function =
            lower.strip_prefix('f').and_then(|number| number.parse::<u32>().ok()).filter(|it| (1..=24).contains(it));
        let function = function.map(|number| Self::new(&name.to_uppercase(), &name.to_uppercase(), 111 + number));
        let held = modifier(name, system).ok().and_then(|bit| Self::modifiers(bit).next());
        named.or(sign).or(function).or(held).ok_or_else(|| {
            Error::invalid(format!(
                "There is no key {name:.40?}. Keys are named like Enter, ArrowDown, a or Control+K."
            ))
        })
    }

    /// The keys that hold these modifiers.
    pub fn modifiers(bits: u8) -> impl DoubleEndedIterator<Item = Self> {
        let held = MODIFIERS.into_iter().filter(move |(bit, ..)| bits & bit != 0);
        held.map(|(_, name, number)| Self::new(name, &format!("{name}Left"), number))
    }

    /// The modifier that it is, or none.
    pub fn bit(&self) -> u8 {
        MODIFIERS.iter().find(|(_, name, _)| *name == self.name).map_or(0, |(bit, ..)| *bit)
    }

    /// The parameters of `Input.dispatchKeyEvent`.
    pub fn event(&self, down: bool, held: u8, system: System) -> Value {
        let is_letter = self.name.chars().count() == 1;
        let name = if is_letter && held & SHIFT != 0 { self.name.to_uppercase() } else { self.name.clone() };
        let text = match self.name.as_str() {
            _ if !down || held & !SHIFT != 0 => "",
            "Enter" => "\r",
            _ if is_letter => &name,
            _ => "",
        };
        let command = editing_command(&self.name, held, system);
        json!({
            "type": if !down { "keyUp" } else if text.is_empty() { "rawKeyDown" } else { "keyDown" },
            "modifiers": held | if self.shifted { SHIFT } else { 0 },
            "key": name, "code": self.code, "windowsVirtualKeyCode": self.virtual_code, "text": text,
            "commands": Vec::from_iter(command.filter(|_| down)),
        })
    }
}

/// What a chord does to text, where the browser must be told. macOS leaves that to its menus and its text system, which
/// injected keys never reach.
fn editing_command(key: &str, held: u8, system: System) -> Option<String> {
    let (key, shifted) = (key.to_ascii_lowercase(), held & SHIFT != 0);
    let movement = |to: &str| Some(format!("move{to}{}", if shifted { "AndModifySelection" } else { "" }));
    let command = match (system, held & !SHIFT, key.as_str()) {
        // A browser may be on a Mac and not say so. Elsewhere, these two are what it would do anyway.
        (System::Linux | System::Windows, CONTROL, "a") if !shifted => "selectAll",
        (System::Linux | System::Windows, CONTROL, "end") => return movement("ToEndOfDocument"),
        (_, META, "z") if !shifted => "undo",
        (System::Linux | System::Windows, ..) => return None,
        // Home, End and Y are what a chord of ControlOrMeta comes to that was shown on another system.
        (_, META, "arrowup" | "home") => return movement("ToBeginningOfDocument"),
        (_, META, "arrowdown" | "end") => return movement("ToEndOfDocument"),
        (_, META | CONTROL, "arrowleft") => return movement("ToLeftEndOfLine"),
        (_, META | CONTROL, "arrowright") => return movement("ToRightEndOfLine"),
        (_, ALT, "arrowleft") => return movement("WordLeft"),
        (_, ALT, "arrowright") => return movement("WordRight"),
        (_, ALT, "arrowup") | (_, CONTROL, "a") => return movement("ToBeginningOfParagraph"),
        (_, ALT, "arrowdown") | (_, CONTROL, "e") => return movement("ToEndOfParagraph"),
        (_, ALT, "backspace") => "deleteWordBackward",
        (_, ALT, "delete") => "deleteWordForward",
        (_, META, "backspace") => "deleteToBeginningOfLine",
        (_, META, "z") => "redo",
        (_, META, "v") if shifted => "pasteAndMatchStyle",
        _ if shifted => return None,
        (_, CONTROL, "k") => "deleteToEndOfParagraph",
        (_, META, "a") => "selectAll",
        (_, META, "c") => "copy",
        (_, META, "x") => "cut",
        (_, META, "v") => "paste",
        (_, META, "y") => "redo",
        _ => return None,
    };
    Some(command.into())
}

pub fn modifier(name: &str, system: System) -> Result<u8> {
    match name.trim().to_lowercase().trim_end_matches("left").trim_end_matches("right") {
        "alt" | "option" => Ok(ALT),
        "control" | "ctrl" => Ok(CONTROL),
        "meta" | "command" | "cmd" | "super" => Ok(META),
        "shift" => Ok(SHIFT),
        "controlormeta" => Ok(if system == System::Macos { META } else { CONTROL }),
        _ => Err(Error::invalid(format!("{name:.40?} is none of Alt, Control, Meta, Shift and ControlOrMeta."))),
    }
}

/// A key, and the modifiers that are held for it.
#[derive(Debug, PartialEq)]
pub struct Chord {
    pub key: Key,
    pub held: u8,
}

impl Chord {
    pub fn parse(text: &str, system: System) -> Result<Self> {
        let last = text.char_indices().last().map_or(0, |(index, _)| index);
        let Some(split) = text[..last].rfind('+') else { return Ok(Self { key: Key::parse(text, system)?, held: 0 }) };
        let held = text[..split].split('+').try_fold(0, |held, name| modifier(name, system).map(|bit| held | bit))?;
        // Control+K names the key, and does not ask for Shift.
        Ok(Self { key: Key::parse(&text[split + 1..].trim().to_ascii_lowercase(), system)?, held })
    }

    /// Its events, with `also` held throughout.
    pub fn events(&self, also: u8, system: System) -> Vec<Value> {
        let (mut events, mut held) = (Vec::new(), also);
        for key in Key::modifiers(self.held) {
            held |= key.bit();
            events.push(key.event(true, held, system));
        }
        events.extend([self.key.event(true, held, system), self.key.event(false, held, system)]);
        for key in Key::modifiers(self.held).rev() {
            held &= !key.bit();
            events.push(key.event(false, held, system));
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Chord> {
        Chord::parse(text, System::Linux)
    }

    /// The modifiers and the commands with which a chord's key goes down.
    fn pressed(text: &str, system: System) -> (u8, Value) {
        let events = Chord::parse(text, system).unwrap().events(0, system);
        let (down, up) = (&events[events.len() / 2 - 1], &events[events.len() / 2]);
        assert_eq!(up["commands"], json!([]));
        (down["modifiers"].as_u64().unwrap() as u8, down["commands"].clone())
    }

    #[test]
    fn the_shortcut_key_is_cmd_on_macos_which_is_told_what_it_does() {
        for system in [System::Linux, System::Windows] {
            assert_eq!(pressed("ControlOrMeta+v", system), (CONTROL, json!([])));
            assert_eq!(pressed("Alt+ArrowLeft", system), (ALT, json!([])));
        }
        for (text, held, command) in [
            ("ControlOrMeta+v", META, "paste"),
            ("Meta+Shift+Z", META | SHIFT, "redo"),
            ("Alt+Shift+ArrowLeft", ALT | SHIFT, "moveWordLeftAndModifySelection"),
            ("Control+a", CONTROL, "moveToBeginningOfParagraph"),
        ] {
            assert_eq!(pressed(text, System::Macos), (held, json!([command])));
        }
        assert_eq!(pressed("Meta+Shift+a", System::Macos).1, json!([]));
    }

    #[test]
    fn a_chord_is_read_in_any_spelling() {
        let wanted = Chord { key: Key::typing('k'), held: CONTROL | SHIFT };
        for text in ["Control+Shift+K", "ctrl + shift + k", "SHIFT+CTRL+KeyK"] {
            assert_eq!(parse(text).unwrap(), wanted);
        }
        assert_eq!(parse("Control++").unwrap().key, Key::typing('+'));
        assert_eq!(parse("+").unwrap().key, Key::typing('+'));
        assert_eq!(parse("space").unwrap().key, Key::typing(' '));
        assert_eq!(parse("return").unwrap().key.name, "Enter");
        assert!(parse("Hyper+x").is_err() && parse("").is_err() && parse("Entre").is_err());
    }
}
