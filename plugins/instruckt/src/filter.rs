//! Which notes a list holds.

use backlot_sdk::prelude::*;
use url::Url;

use crate::document::Outline;
use crate::note::{Intent, Severity, Status};

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Filter {
    /// A path such as /cart, or a URL.
    pub page: Option<String>,
    pub severity: Option<Severity>,
    pub intent: Option<Intent>,
}

impl Filter {
    /// Returns the test for notes of a status, or of any.
    pub fn test(&self, status: Option<Status>) -> impl Fn(&Outline) -> bool {
        let page = self.page.as_deref().map(page_of);
        move |note| {
            status.is_none_or(|status| note.status() == status)
                && self.severity.is_none_or(|severity| note.severity.read().unwrap_or(Severity::Important) == severity)
                && self.intent.is_none_or(|intent| note.intent.read().unwrap_or(Intent::Fix) == intent)
                && page.as_ref().is_none_or(|page| note.page() == *page)
        }
    }
}

impl Outline<'_> {
    pub fn page(&self) -> String {
        page_of(&self.url.read::<String>().unwrap_or_default())
    }
}

/// What makes two addresses the same page: the path, and a hash router's path after it.
///
/// The origin is left out because development servers change ports, and the query because it mostly holds state.
pub fn page_of(address: &str) -> String {
    let address = address.trim();
    let absolute = Url::parse(address).ok().filter(|url| !url.cannot_be_a_base());
    let Some(url) = absolute.or_else(|| Url::parse(&format!("http://app/{}", address.trim_start_matches('/'))).ok())
    else {
        return address.into();
    };
    let hash = url.fragment().map(|hash| hash.trim_start_matches('!')).filter(|hash| hash.starts_with('/'));
    let route = hash.and_then(|hash| hash.split('?').next()).unwrap_or_default().trim_end_matches('/');
    let path = url.path().trim_matches('/');
    if route.is_empty() { format!("/{path}") } else { format!("/{path}#{route}") }
}

#[cfg(test)]
mod tests {
    use super::page_of;

    #[test]
    fn spellings_of_a_page_are_one_page() {
        for address in ["/cart", "cart", " /cart/ ", "http://localhost:3000/cart?step=2#total", "https://a.test/cart#/"]
        {
            assert_eq!(page_of(address), "/cart");
        }
        assert_eq!(page_of("/größe"), page_of("http://localhost/gr%C3%B6%C3%9Fe"));
        assert_eq!(page_of("http://localhost:3000"), "/");
    }

    #[test]
    fn a_hash_route_is_a_page_of_its_own() {
        assert_eq!(page_of("http://localhost/#!/orders/?sort=up"), "/#/orders");
        assert_eq!(page_of("/#/orders"), "/#/orders");
    }
}
