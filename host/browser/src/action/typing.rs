//! Giving a field a value.

use std::time::Duration;

use backlot_shapes::browser::{MASK, failure};
use backlot_shapes::{Error, Result};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::formats::{for_mask, in_pattern, took};
use super::keyboard::{Chord, Key};
use super::settle::{Holding, Input};
use super::turn::{SETTLING_TIME, TARGET_PATIENCE, Turn};
use crate::observe::locate::{Aimed, Request, named};

/// Of a longer text only the end is typed key by key. The rest goes in as if it were pasted.
const MOST_KEYS: usize = 64;
const MOST_SLIDER_STEPS: usize = 1000;
/// A mask may move the caret by a timer after each key.
const KEY_PAUSE: Duration = Duration::from_millis(10);

fn key_events(events: Vec<Value>) -> impl Iterator<Item = (&'static str, Value)> {
    events.into_iter().map(|event| ("Input.dispatchKeyEvent", event))
}

impl Turn<'_> {
    pub async fn press(&self, keys: &str) -> Result<()> {
        let (held, system) = (self.tab.input.held().modifiers, self.family.chrome.system);
        self.send(key_events(Chord::parse(keys, system)?.events(held, system))).await
    }

    /// Holds a key down, or lets it go.
    pub async fn hold_key(&self, key: &str, down: bool) -> Result<()> {
        let system = self.family.chrome.system;
        let key = Key::parse(key, system)?;
        let modifiers = self.tab.input.hold_modifiers(key.bit(), down);
        self.send(key_events(vec![key.event(down, modifiers, system)])).await
    }

    pub async fn fill(&mut self, request: &Request, text_for: impl Fn(&Aimed) -> Result<String>) -> Result<()> {
        let deadline = self.deadline(TARGET_PATIENCE);
        loop {
            let aimed = self.prepare(request, false, deadline).await?;
            let (typing, text) = (aimed.typing.clone().unwrap_or_default(), text_for(&aimed)?);
            let mut is_secret = request.secret || aimed.element.state.secret.is_some();
            if is_secret {
                self.family.secrets.typed(&text).inspect_err(|_| aimed.view.notify("standDown"))?;
            }
            if let Some(boxes) = typing.boxes.as_ref().filter(|_| is_secret) {
                // A code that is given box by box is whole with the last.
                if text.chars().count() > 1 {
                    return self.fill_boxes(&aimed, &text, boxes.count, deadline).await;
                } else if boxes.before.chars().count() + 1 == boxes.count {
                    self.family.secrets.typed(&format!("{}{text}", boxes.before))?;
                }
            }
            if aimed.drawn {
                return self.work(&aimed, &[text], true).await;
            }
            let text = typing.pattern.as_deref().and_then(|pattern| in_pattern(&text, pattern)).unwrap_or(text);
            self.enter_text(&aimed, &text, request.append).await?;
            let input = if typing.searches { Input::Search } else { Input::Other };
            let Some(holding) = self.conclude(&aimed, input, deadline).await? else { continue };
            let Holding { mut value, secret, .. } = holding.unwrap_or_default();
            // A card's number shows itself only once it is whole.
            if secret && !is_secret {
                self.family.secrets.seen(&text)?;
                is_secret = true;
            }
            if let Some(element) = self.outcome.element.as_mut().filter(|_| is_secret) {
                element.state.secret.get_or_insert_with(|| if request.secret { "other" } else { "card" }.into());
            }
            if typing.editor.as_deref() == Some("code") {
                value = aimed.view.ask::<Option<String>>("readCode", Value::Null).await?.or(value);
            }
            let is_other = |held: &String| !request.append && !took(&text, held, aimed.element.role == "combobox");
            if let Some(held) = value.as_ref().filter(|held| is_other(held) && typing.method == "keys") {
                value = self.retype(&aimed, &text, held).await?;
            }
            self.outcome.value = if is_secret { Some(MASK.into()) } else { value.clone() };
            return match value.filter(is_other) {
                Some(_) if is_secret => Err(rejected(&aimed.element, "holds something else")),
                Some(held) => Err(rejected(&aimed.element, &format!("holds {held:.200?}"))),
                None => Ok(()),
            };
        }
    }

    /// Gives each box of a code its character, whether or not the page passes the keyboard on.
    async fn fill_boxes(&mut self, aimed: &Aimed, code: &str, count: usize, deadline: Instant) -> Result<()> {
        let code = code.replace([' ', '-'], "");
        if code.chars().count() != count {
            aimed.view.notify("standDown");
            return Err(Error::invalid(format!("The {} begins a code of {count} characters.", named(&aimed.element))));
        }
        for (index, letter) in code.chars().enumerate() {
            if !aimed.view.ask::<bool>("enterBox", index.into()).await? {
                return Err(rejected(&aimed.element, "has a box that takes no keys"));
            }
            self.type_keys(&letter.to_string()).await?;
        }
        self.outcome.value = Some(MASK.into());
        // A page may send a whole code at once, and empty its boxes.
        match self.conclude(aimed, Input::Command, deadline).await?.flatten().and_then(|holding| holding.code) {
            Some(held) if !held.is_empty() && !held.eq_ignore_ascii_case(&code) => {
                Err(rejected(&aimed.element, "holds something else"))
            }
            _ => Ok(()),
        }
    }

    /// Tries the other ways in which a mask or an editor may take a text. Gives what the field holds in the end.
    async fn retype(&self, aimed: &Aimed, text: &str, held: &str) -> Result<Option<String>> {
        let mut value = Some(held.to_owned());
        let keyed =
            if aimed.typing.as_ref().is_some_and(|it| it.multiline) { Vec::new() } else { for_mask(text, held) };
        for keys in keyed.iter().filter(|keys| keys.len() <= MOST_KEYS).map(Some).chain([None]) {
            if !aimed.view.ask::<bool>("hasKeyboard", Value::Null).await? {
                break;
            }
            self.press("ControlOrMeta+a").await?;
            if let Some(keys) = keys {
                self.press("Backspace").await?;
                for letter in keys.chars() {
                    tokio::time::sleep(KEY_PAUSE).await;
                    self.type_keys(&letter.to_string()).await?;
                }
            } else if !self.paste(aimed, text).await? {
                // A picker may rewrite its field after each key, and yet take the whole text at once.
                self.send([("Input.insertText", json!({ "text": text }))]).await?;
            }
            let aftermath = self.settle(Some(&aimed.view), Input::Other, Instant::now() + SETTLING_TIME).await;
            value = aftermath.holding.and_then(|holding| holding.value).or(value);
            if value.as_ref().is_some_and(|held| took(text, held, false)) {
                break;
            }
        }
        Ok(value)
    }

    async fn paste(&self, aimed: &Aimed, text: &str) -> Result<bool> {
        self.tab.update(|state| state.acting.as_mut().map(|acting| acting.has_pasted = true));
        aimed.view.ask("pasteText", text.into()).await
    }

    async fn enter_text(&self, aimed: &Aimed, text: &str, append: bool) -> Result<()> {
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
        let system = self.family.chrome.system;
        let chord = |name| Chord::parse(name, system).map(|chord| key_events(chord.events(0, system)));
        let mut events = Vec::new();
        match append {
            false if typing.multiline => events.extend(chord("ControlOrMeta+a")?),
            true if !typing.had_keyboard => events.extend(chord("ControlOrMeta+End")?),
            _ => {}
        }
        if text.is_empty() && !append {
            events.extend(chord("Backspace")?);
        }
        self.send(events).await?;
        let is_document = typing.editor.is_some_and(|editor| editor == "code" || text.contains('\n'));
        if is_document && !text.is_empty() && self.paste(aimed, text).await? {
            return self.press("Shift").await;
        }
        self.type_keys(text).await
    }

    /// Types at the caret.
    pub async fn type_keys(&self, text: &str) -> Result<()> {
        let (mut events, system) = (Vec::new(), self.family.chrome.system);
        // Enter and Tab would do more than type, and a key event cannot carry an emoji.
        let has_key = |(_, letter): &(usize, char)| !letter.is_control() && letter.len_utf16() == 1;
        let keyed = text.char_indices().rev().take_while(has_key).take(MOST_KEYS).last();
        let (pasted, keyed) = text.split_at(keyed.map_or(text.len(), |(index, _)| index));
        if !pasted.is_empty() {
            events.push(("Input.insertText", json!({ "text": pasted })));
            // A page that listens only to keys still hears that the text is there.
            events.extend(key_events(Chord::parse("Shift", system)?.events(0, system)).filter(|_| keyed.is_empty()));
        }
        for key in keyed.chars().map(Key::typing) {
            events.extend(key_events(Chord { key, held: 0 }.events(0, system)));
        }
        self.tab.update(|state| state.traffic.set_typing(true));
        self.send(events).await.inspect(|()| self.tab.update(|state| state.traffic.set_typing(false)))
    }

    /// Moves a slider or a spinner that is no `<input>` with the arrow keys.
    async fn slide(&self, aimed: &Aimed, text: &str) -> Result<()> {
        let wanted: f64 = text.trim().parse().map_err(|_| Error::invalid("A slider takes a number."))?;
        let mut distance = f64::INFINITY;
        let upwards = aimed.typing.as_ref().is_some_and(|typing| typing.upwards);
        let (more, less) = if upwards { ("ArrowUp", "ArrowDown") } else { ("ArrowRight", "ArrowLeft") };
        for _ in 0..MOST_SLIDER_STEPS {
            let holding: Option<Holding> = aimed.view.ask("readBack", Value::Null).await?;
            let now = holding.and_then(|holding| holding.value?.parse::<f64>().ok()).unwrap_or(wanted);
            if now == wanted || (wanted - now).abs() >= distance {
                break;
            }
            distance = (wanted - now).abs();
            self.press(if now < wanted { more } else { less }).await?;
        }
        Ok(())
    }
}

pub fn rejected(aimed_at: &backlot_shapes::browser::Element, what: &str) -> Error {
    let message = format!("The input was sent, but the {} {what}. The page may not accept it.", named(aimed_at));
    Error::new(failure::REJECTED, message).with_detail(json!({ "element": aimed_at }))
}
