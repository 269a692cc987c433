//! Giving a field a value, and telling whether it took it.

use backlot_shapes::browser::failure;
use backlot_shapes::{Error, Result};
use serde_json::{Value, json};

use super::keyboard::{Chord, Key};
use super::settle::Holding;
use super::turn::Turn;
use crate::observe::locate::{Aimed, named};

/// Of a longer text only the end is typed key by key. The rest goes in as if it were pasted.
const MOST_KEYS: usize = 64;
const MOST_SLIDER_STEPS: usize = 1000;

fn key_events(events: Vec<Value>) -> impl Iterator<Item = (&'static str, Value)> {
    events.into_iter().map(|event| ("Input.dispatchKeyEvent", event))
}

impl Turn<'_> {
    pub async fn press(&self, chord: &Chord) -> Result<()> {
        let held = self.tab.input.held().modifiers;
        self.send(key_events(chord.events(held))).await
    }

    /// Holds a key down, or lets it go.
    pub async fn hold_key(&self, key: &Key, down: bool) -> Result<()> {
        let modifiers = self.tab.input.hold_modifiers(key.bit(), down);
        self.send(key_events(vec![key.event(down, modifiers)])).await
    }

    pub async fn enter_text(&self, aimed: &Aimed, text: &str, append: bool) -> Result<()> {
        let typing = aimed.typing.clone().unwrap_or_default();
        let refuse = |why: String| Err(Error::invalid(format!("The {} {why}.", named(&aimed.element))));
        match typing.method.as_str() {
            "assign" if aimed.view.ask("assignValue", text.into()).await? => return Ok(()),
            "assign" => {
                return refuse("cannot hold that. A date is like 2031-01-31, a time 14:30, a colour #ff8800".into());
            }
            "slide" => return self.slide(aimed, text).await,
            _ if !typing.multiline && text.contains('\n') => return refuse("takes only one line".into()),
            _ => {}
        }
        // The boxes of a code take one character each, and pass the keyboard on.
        if let Some(limit) = typing.limit.filter(|limit| *limit > 1 && text.encode_utf16().count() > *limit) {
            return refuse(format!("takes at most {limit} characters"));
        }
        let chord = |name| Chord::parse(name).map(|chord| key_events(chord.events(0)));
        let mut events = Vec::new();
        match append {
            false if typing.multiline => events.extend(chord("ControlOrMeta+a")?),
            true if !typing.had_keyboard => events.extend(chord("ControlOrMeta+End")?),
            _ => {}
        }
        if text.is_empty() && !append {
            events.extend(chord("Backspace")?);
        }
        // Enter and Tab would do more than type, and a key event cannot carry an emoji.
        let has_key = |(_, letter): &(usize, char)| !letter.is_control() && letter.len_utf16() == 1;
        let keyed = text.char_indices().rev().take_while(has_key).take(MOST_KEYS).last();
        let (pasted, keyed) = text.split_at(keyed.map_or(text.len(), |(index, _)| index));
        if !pasted.is_empty() {
            events.push(("Input.insertText", json!({ "text": pasted })));
            // A page that listens only to keys still hears that the text is there.
            events.extend(chord("Shift")?.filter(|_| keyed.is_empty()));
        }
        for key in keyed.chars().map(Key::typing) {
            events.extend(key_events(Chord { key, held: 0 }.events(0)));
        }
        self.send(events).await
    }

    /// Moves a slider that is no `<input>` with the arrow keys.
    async fn slide(&self, aimed: &Aimed, text: &str) -> Result<()> {
        let wanted: f64 = text.trim().parse().map_err(|_| Error::invalid("A slider takes a number."))?;
        let mut distance = f64::INFINITY;
        for _ in 0..MOST_SLIDER_STEPS {
            let holding: Option<Holding> = aimed.view.ask("readBack", Value::Null).await?;
            let now = holding.and_then(|holding| holding.value?.parse::<f64>().ok()).unwrap_or(wanted);
            if now == wanted || (wanted - now).abs() >= distance {
                break;
            }
            distance = (wanted - now).abs();
            self.press(&Chord::parse(if now < wanted { "ArrowRight" } else { "ArrowLeft" })?).await?;
        }
        Ok(())
    }
}

/// Whether a field holds what was typed, allowing for the ways in which pages format that.
pub fn took(typed: &str, held: &str, completes: bool) -> bool {
    let essence = |text: &str| {
        let is_grouping = |letter: char| letter.is_whitespace() || "-()/_".contains(letter);
        (text.trim().starts_with('-'), text.to_lowercase().replace(is_grouping, ""))
    };
    let number = |text: &str| text.replace([',', ' ', '$', '€', '£', '%'], "").parse::<f64>().ok();
    let ((typed_sign, typed_essence), (held_sign, held_essence)) = (essence(typed), essence(held));
    let was_punctuated = held_essence.replace(|letter: char| !letter.is_alphanumeric(), "") == typed_essence;
    let was_completed = completes && !typed_essence.is_empty() && held_essence.starts_with(&typed_essence);
    let same_number = !typed.contains(',') && number(typed).is_some() && number(typed) == number(held);
    typed_sign == held_sign && (typed_essence == held_essence || was_punctuated || was_completed) || same_number
}

pub fn rejected(aimed_at: &backlot_shapes::browser::Element, what: &str) -> Error {
    let message = format!("The input was sent, but the {} {what}. The page may not accept it.", named(aimed_at));
    Error::new(failure::REJECTED, message).with_detail(json!({ "element": aimed_at }))
}

#[cfg(test)]
mod tests {
    use super::took;

    #[test]
    fn formatting_is_allowed_and_another_value_is_not() {
        for (typed, held) in [("5551234567", "(555) 123-4567"), ("ab12", "AB12"), ("1500", "$1,500.00"), ("", "")] {
            assert!(took(typed, held, false), "{typed} as {held}");
        }
        for (typed, held) in [("1.5", "15"), ("1,5", "15"), ("-5", "5"), ("Lisbon", "Lis"), ("a", ""), ("", "a")] {
            assert!(!took(typed, held, true), "{typed} as {held}");
        }
        assert!(took("Lis", "Lisbon", true) && !took("Lis", "Lisbon", false));
    }
}
