//! The prefix `/~TICKET`, under which a plugin's pages reach its routes.

/// Splits a path into its ticket, if it has one, and the rest.
pub fn split_ticket(path: &str) -> (Option<&str>, &str) {
    match path.strip_prefix("/~") {
        Some(rest) => {
            let (ticket, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (Some(ticket), rest)
        }
        None => (None, path),
    }
}
