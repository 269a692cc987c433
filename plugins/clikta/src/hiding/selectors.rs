//! Finding elements by a CSS selector, in what was kept of a picture's page.

use backlot_sdk::browser::Contents;
use backlot_sdk::prelude::*;
use simplecss::{AttributeOperator, PseudoClass, Selector, SelectorToken, SelectorTokenizer};

const KEPT: [&str; 7] = ["id", "class", "name", "type", "role", "alt", "aria-label"];

/// Refuses a selector that asks for more than is kept, since it would match nothing and so hide nothing.
pub fn parse(text: &str) -> Result<Selector<'_>> {
    let is_known = |token| match token {
        Ok(SelectorToken::AttributeSelector(name, _)) => KEPT.contains(&name) || name.starts_with("data-"),
        Ok(SelectorToken::PseudoClass(_) | SelectorToken::LangPseudoClass(_) | SelectorToken::AdjacentCombinator) => {
            false
        }
        other => Result::is_ok(&other),
    };
    let selector =
        Selector::parse(text).filter(|_| !text.contains([',', '{']) && SelectorTokenizer::from(text).all(is_known));
    selector.ok_or_else(|| {
        Error::invalid(format!(
            "The selector {text:?} cannot be followed. It may have tags, #ids, .classes, spaces, > and [attribute=\"value\"] for {} \
             or a data- attribute.",
            KEPT[2..].join(", ")
        ))
    })
}

/// The places of the elements that a selector matches.
pub fn matching(contents: &Contents, selector: &str) -> Result<Vec<usize>> {
    let selector = parse(selector)?;
    Ok((0..contents.elements.len()).filter(|&place| selector.matches(&Node { contents, place })).collect())
}

struct Node<'a> {
    contents: &'a Contents,
    place: usize,
}

impl simplecss::Element for Node<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.contents.elements[self.place].parent.map(|place| Self { place, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        None
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.contents.elements[self.place].tag.eq_ignore_ascii_case(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.contents.elements[self.place].attributes.get(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::tests::page;

    #[test]
    fn a_selector_is_followed_or_refused() {
        let contents = page(&[(None, "ul#people", ""), (Some(0), "li.row.odd", "Ada"), (None, "li.row", "Bo")]);
        assert_eq!(matching(&contents, "#people > LI.odd").unwrap(), [1]);
        assert_eq!(matching(&contents, ".row").unwrap(), [1, 2]);
        for selector in ["td:nth-child(2)", "li:first-child", "a[href]", "a + b", "a, b", "[class^=x]", "#", ""] {
            assert!(parse(selector).is_err(), "{selector}");
        }
    }
}
