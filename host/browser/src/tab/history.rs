//! Where a tab has been, to tell going back from going forward. The browser reports only that it was one of them.

const REMEMBERED_ADDRESSES: usize = 100;

#[derive(Default)]
pub struct History {
    addresses: Vec<String>,
    /// The index of the present address.
    at: usize,
    /// Where the navigation under way set out for.
    asked: Option<String>,
}

impl History {
    pub fn depart(&mut self, url: &str) {
        self.asked = Some(url.into());
    }

    /// Takes in a new address. Gives the cause, with `history` made `back` or `forward`, and the address that was
    /// asked for if that was another.
    pub fn arrive(&mut self, url: String, cause: &'static str) -> (&'static str, Option<String>) {
        let Self { addresses, at, asked } = self;
        let asked = asked.take().filter(|asked| *asked != url && asked.starts_with("http"));
        let back = addresses[..*at].iter().rposition(|address| *address == url).map(|index| (index, "back"));
        let forward = addresses.iter().skip(*at + 1).position(|address| *address == url);
        match (cause, back.or(forward.map(|index| (*at + 1 + index, "forward")))) {
            ("history", Some((index, way))) => {
                *at = index;
                (way, asked)
            }
            ("reload", _) => (cause, asked),
            _ => {
                addresses.truncate(*at + 1);
                addresses.drain(..addresses.len().saturating_sub(REMEMBERED_ADDRESSES));
                addresses.push(url);
                *at = addresses.len() - 1;
                (if cause == "history" { "address" } else { cause }, asked)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_through_the_history_gets_its_direction() {
        let mut history = History::default();
        let moves = [
            ("a", "address", "address"),
            ("b", "page", "page"),
            ("a", "history", "back"),
            ("a", "reload", "reload"),
            ("b", "history", "forward"),
            ("a", "history", "back"),
            ("c", "page", "page"),
            ("b", "history", "address"),
        ];
        for (url, cause, told) in moves {
            assert_eq!(history.arrive(url.into(), cause).0, told, "to {url} by {cause}");
        }
    }

    #[test]
    fn only_a_redirect_names_what_was_asked_for() {
        let mut history = History::default();
        history.depart("http://a/");
        assert_eq!(history.arrive("http://a/login".into(), "address").1.as_deref(), Some("http://a/"));
        history.depart("http://b/");
        assert_eq!(history.arrive("http://b/".into(), "address").1, None);
    }
}
