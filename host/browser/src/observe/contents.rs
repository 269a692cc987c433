//! Where a picture's elements and texts stand, gathered from every frame.

use backlot_shapes::Result;
use backlot_shapes::browser::{Contents, Rect, Word};
use serde_json::Value;

use crate::safety::secrets::Secrets;
use crate::tab::view::{View, ask_all};

/// What the viewport holds now, unless a frame that is shown does not tell.
pub async fn read(views: &[View]) -> Result<Option<Contents>> {
    let shown: Vec<_> = views.iter().filter(|view| !view.hidden).cloned().collect();
    let replies = ask_all::<Option<Contents>>(&shown, "contents", |_| Value::Null).await?;
    if replies.len() < shown.len() {
        return Ok(None);
    }
    let mut all = Contents::default();
    for (view, reply) in replies {
        let Some(Contents { mut elements, mut texts }) = reply.value else { return Ok(None) };
        let (first, outward) =
            (all.elements.len(), |bounds: Option<Rect>| bounds.map(|it| view.origin.outward_box(it)));
        for element in &mut elements {
            (element.parent, element.bounds) = (element.parent.map(|parent| first + parent), outward(element.bounds));
        }
        for word in texts.iter_mut().flatten() {
            (word.element, word.bounds) = (first + word.element, outward(word.bounds));
        }
        all.elements.extend(elements);
        all.texts.extend(texts);
    }
    Ok(Some(all))
}

fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect()
}

fn spanning(one: Option<Rect>, other: Option<Rect>) -> Option<Rect> {
    one.into_iter().chain(other).reduce(Rect::union)
}

/// All that may be in a picture which was taken between two readings. What has moved spans both of its places.
pub fn between(before: Contents, mut after: Contents) -> Contents {
    let is_same_tree = before.elements.iter().map(|it| &it.tag).eq(after.elements.iter().map(|it| &it.tag));
    for (old, new) in before.elements.iter().zip(&mut after.elements).filter(|_| is_same_tree) {
        new.bounds = spanning(old.bounds, new.bounds);
    }
    let mut unpaired: Vec<_> = (0..after.texts.len()).collect();
    for mut old in before.texts {
        let says_the_same = |at: &usize| after.texts[*at].iter().map(|it| &it.text).eq(old.iter().map(|it| &it.text));
        if let Some(place) = unpaired.iter().position(says_the_same) {
            let new = &mut after.texts[unpaired.remove(place)];
            new.iter_mut().zip(old).for_each(|(new, old)| {
                new.element = if new.bounds.is_none() && is_same_tree { old.element } else { new.element };
                new.bounds = spanning(old.bounds, new.bounds);
            });
        } else {
            old.iter_mut().filter(|_| !is_same_tree).for_each(|word| word.element = 0);
            after.texts.push(old);
        }
    }
    after
}

/// Makes one masked word of each text that holds a secret, which the masking of single words would miss.
pub fn masked(mut contents: Contents, secrets: &Secrets) -> Contents {
    for words in &mut contents.texts {
        let (whole, element) = (joined(words), words.iter().find(|it| it.bounds.is_some()).map_or(0, |it| it.element));
        let text = secrets.redact_text(&whole);
        if text != whole {
            *words = vec![Word { text, element, bounds: words.iter().map(|word| word.bounds).fold(None, spanning) }];
        }
    }
    contents
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saying(texts: &[(&str, f64)]) -> Contents {
        let word = |&(text, y): &(&str, f64)| {
            vec![Word { text: text.into(), element: 0, bounds: Some(Rect { x: 0.0, y, width: 10.0, height: 10.0 }) }]
        };
        Contents { texts: texts.iter().map(word).collect(), ..Contents::default() }
    }

    #[test]
    fn what_moved_or_went_while_the_picture_was_taken_is_still_in_it() {
        let all = between(saying(&[("toast", 0.0), ("gone", 50.0)]), saying(&[("new", 70.0), ("toast", 20.0)]));
        let told: Vec<_> = all.texts.iter().map(|it| (joined(it), it[0].bounds.unwrap().height)).collect();
        assert_eq!(told, [("new".into(), 10.0), ("toast".into(), 30.0), ("gone".into(), 10.0)]);
    }

    #[test]
    fn a_secret_of_several_words_is_masked() {
        let (secrets, mut contents) = (Secrets::without_gate(), saying(&[("Lantern", 0.0), ("-", 0.0), ("4417", 0.0)]));
        secrets.typed("Lantern-4417").unwrap();
        contents.texts = vec![contents.texts.concat()];
        assert_eq!(joined(&masked(contents, &secrets).texts[0]), backlot_shapes::browser::MASK);
    }
}
