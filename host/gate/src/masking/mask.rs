//! Finding the values of some vaults in a text, and writing over them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use backlot_shapes::browser::MASK;
use regex::{Captures, Regex};
use url::form_urlencoded;

use super::vault::Vault;

static QUERY_VALUE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"=[^=&#"\x00-\x20]+"#).expect("it is valid"));
/// The password of an address is one, whoever wrote it there.
static PASSWORD_IN_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(://[^/:@"\x00-\x20]*:)[^/@"\x00-\x20]+@"#).expect("it is valid"));

/// What is masked in one place. It follows its vaults as they grow.
#[derive(Clone, Default)]
pub struct Mask(Vec<Arc<Vault>>);

impl Mask {
    /// This mask, which also looks for what another vault holds.
    pub fn with(mut self, vault: &Arc<Vault>) -> Self {
        self.0.push(vault.clone());
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|vault| vault.is_empty())
    }

    /// Whether [`Self::text`] is sure to leave this as it is, and any part of it.
    pub fn spares(&self, text: &str) -> bool {
        self.is_empty() && !PASSWORD_IN_ADDRESS.is_match(text)
    }

    /// Whether a whole value is a secret, however ordinary.
    pub fn is_secret(&self, value: &str) -> bool {
        self.0.iter().any(|vault| vault.has(value))
    }

    /// Where secrets stand, in order and apart.
    pub fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        self.0.iter().for_each(|vault| vault.find(bytes, &mut found));
        found.sort_by_key(|at| at.start);
        found.dedup_by(|later, earlier| {
            let overlaps = later.start < earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        found
    }

    /// Writes `instead` over each secret that [`Self::find`] gives.
    pub fn replace<'a>(&self, bytes: &'a [u8], instead: &str) -> Cow<'a, [u8]> {
        let (mut masked, mut rest) = (Vec::new(), 0);
        for at in self.find(bytes) {
            masked.extend([&bytes[rest..at.start], instead.as_bytes()].concat());
            rest = at.end;
        }
        if rest == 0 { bytes.into() } else { [&masked, &bytes[rest..]].concat().into() }
    }

    /// Masks those, and what an address gives as a password or as a value that is a secret.
    pub fn text(&self, text: &str) -> String {
        let masked = self.replace(text.as_bytes(), MASK);
        let masked = String::from_utf8_lossy(&masked);
        let value = |found: &Captures| match form_urlencoded::parse(found[0].as_bytes()).next() {
            Some((_, value)) if self.is_secret(&value) => format!("={MASK}"),
            _ => found[0].into(),
        };
        let password = |found: &Captures| format!("{}{MASK}@", &found[1]);
        PASSWORD_IN_ADDRESS.replace_all(&QUERY_VALUE.replace_all(&masked, value), password).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;

    use super::super::vault::Reach;
    use super::*;

    fn typed<T: AsRef<str>>(secrets: impl IntoIterator<Item = T>) -> impl Fn(&str) -> String {
        let vault = Arc::new(Vault::default());
        secrets.into_iter().for_each(|secret| vault.keep(secret.as_ref(), Reach::of(secret.as_ref())));
        move |text| Mask::default().with(&vault).text(text).replace(MASK, "*")
    }

    #[test]
    fn each_common_form_is_masked() {
        let secret = "k3y/with+odd\"chars";
        let mask = typed([secret]);
        let plain = [secret, "K3Y%2Fwith%2Bodd%22chars", r#"k3y\/with\u002bodd\"chars"#, "k3y/with+odd&quot;chars"];
        for form in plain.into_iter().chain([hex::encode(secret).as_str()]) {
            assert_eq!(mask(&format!("<{form}>")), "<*>");
        }
        for before in ["", "a", "ab", "Bearer "] {
            assert!(mask(&BASE64_STANDARD.encode(format!("{before}{secret}"))).contains('*'));
        }
        assert_eq!(mask("k3y and other text"), "k3y and other text");
    }

    #[test]
    fn a_password_that_is_a_word_is_masked_only_as_a_value() {
        let mask = typed(["admin", "tr0ub4dor  &3"]);
        assert_eq!(mask("/admin/?p=admin&next=administration"), "/admin/?p=*&next=administration");
        assert_eq!(mask("tr0ub4dor &3 at ?p=tr0ub4dor++%263"), "* at ?p=*");
    }

    #[test]
    fn a_code_is_masked_in_any_grouping_and_not_within_a_longer_number() {
        let mask = typed(["481516"]);
        assert_eq!(mask("G-481516, 481 5\n1\n  6, code481516, %3D481516"), "G-*, *, code*, %3D*");
        assert_eq!(mask("1481516 4815162"), "1481516 4815162");
    }

    #[test]
    fn a_secret_is_masked_whole_whatever_came_before_it() {
        let others = (0..100).map(|number| format!("other-{number:04}"));
        let mask = typed(["first-part".into()].into_iter().chain(others).chain(["first-part and more".into()]));
        assert_eq!(mask("first-part and more; other-0000; other-0099"), "*; *; *");
    }

    #[test]
    fn the_password_of_an_address_needs_no_vault() {
        let mask = typed::<&str>([]);
        assert_eq!(mask("postgres://app:pw@db/x http://host:80/a@b"), "postgres://app:*@db/x http://host:80/a@b");
    }
}
