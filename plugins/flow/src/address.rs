//! Addresses: their paths, and moving them to another site.

use backlot_shapes::{Error, OrError, Result};
use url::{Position, Url};

use crate::words::{spaced, words};
use crate::{Flow, StepAction, Values};

/// Puts a flow's addresses on the site of one run. The default leaves them as they are.
#[derive(Clone, Debug, Default)]
pub struct Rebase {
    /// The origin that the flow starts at, and what stands for it.
    sites: Option<(String, String)>,
}

impl Flow {
    /// The address that it first goes to with these values.
    pub fn first_address(&self, values: &Values) -> Option<Url> {
        self.steps.iter().find_map(|step| match &step.action {
            StepAction::Navigate { url } => Url::parse(&values.address(url)).ok(),
            _ => None,
        })
    }
}

impl Rebase {
    /// Has `base`, which may have a path, stand for the origin that the flow first goes to.
    pub fn new(flow: &Flow, values: &Values, base: &str) -> Result<Self> {
        let start =
            flow.first_address(values).ok_or_else(|| Error::invalid("base_url: no step goes to an address."))?;
        let base = Url::parse(base.trim()).or_invalid("base_url")?;
        let base = base[..Position::AfterPath].trim_end_matches('/');
        Ok(Self { sites: Some((start.origin().ascii_serialization(), base.into())) })
    }

    /// A recorded address, on the site of this run. One of another origin stays as it is.
    pub fn apply(&self, address: &str) -> String {
        let Some(((old, new), url)) = self.sites.as_ref().zip(Url::parse(address).ok()) else { return address.into() };
        if url.origin().ascii_serialization() != *old {
            return address.into();
        }
        let rest = &url[Position::BeforePath..];
        let (origin, prefix) = new.split_at(new.match_indices('/').nth(2).map_or(new.len(), |(index, _)| index));
        if rest.starts_with(prefix) { format!("{origin}{rest}") } else { format!("{new}{rest}") }
    }
}

/// An address's path, with the route that a single-page app keeps in the fragment.
pub(crate) fn path_of(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return String::new() };
    match url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])) {
        Some(route) => format!("{}#{}", url.path(), route.split('?').next().unwrap_or_default()),
        None => url.path().into(),
    }
}

/// A part of an address that says which record is meant.
pub(crate) struct Id {
    /// Where it begins, counted from the start of the path.
    pub at: usize,
    pub text: String,
    /// What the address calls such records. It may be empty.
    pub noun: String,
}

/// The ids in an address's path, query and route.
pub(crate) fn ids_in(url: &Url) -> Vec<Id> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let is_id = |word: &str| {
        let is_hash = word.len() >= 12 && word.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-');
        let is_code = word.split_once('-').is_some_and(|(letters, number)| {
            !letters.is_empty() && letters.bytes().all(|it| it.is_ascii_uppercase()) && is_number(number)
        });
        is_number(word) || is_code || is_hash && word.contains(|it: char| it.is_ascii_digit())
    };
    let (mut ids, mut at, mut previous) = (Vec::new(), 0, "");
    for piece in url[Position::BeforePath..].split_inclusive(['/', '?', '&', '=', '#']) {
        let word = piece.trim_end_matches(['/', '&', '#', '?']);
        let before = words(&spaced(previous.trim_end_matches(['/', '=', '#'])));
        let noun = match (previous.ends_with('='), before.split_last()) {
            (true, Some((last, noun))) if matches!(last.as_str(), "id" | "pk") => Some(noun.join(" ")),
            // A second number is a part of a date, and a page's is no record's.
            (false, _) if previous.ends_with('/') && !previous.contains(char::is_numeric) && before != ["page"] => {
                Some(before.join(" ")).filter(|noun| noun.len() != 1 && noun != "api" || word.len() > 1)
            }
            _ => None,
        };
        ids.extend(noun.filter(|_| is_id(word)).map(|noun| Id { at, text: word.into(), noun }));
        (at, previous) = (at + piece.len(), piece);
    }
    ids
}

/// Whether a path fits a pattern, even if the site has moved into a folder.
pub(crate) fn is_path(pattern: &str, path: &str) -> bool {
    let parts =
        |path: &str| path.split('/').filter(|part| !part.is_empty()).map(String::from).rev().collect::<Vec<_>>();
    let pattern = if pattern.starts_with("http") { parts(&path_of(pattern)) } else { parts(pattern) };
    let path = parts(path);
    let anchored = pattern.last().is_some_and(|first| first != "*");
    let long_enough = path.len() == pattern.len() || anchored && path.len() > pattern.len();
    // `/users/*` was a user's page, and is not the form that is shown again when it is refused.
    let fits = |(wanted, part): (&String, &String)| {
        wanted == part || wanted == "*" && !matches!(part.as_str(), "new" | "add" | "create")
    };
    long_enough && pattern.iter().zip(&path).all(fits)
}

/// An address as it may be shown. A written one may hold parameters, and so be no valid address.
pub(crate) fn without_password(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else { return address.into() };
    let login = rest.split(['/', '?', '#']).next().and_then(|site| site.rsplit_once('@')).map(|(login, _)| login);
    match login.filter(|login| login.contains(':')) {
        Some(login) => format!("{scheme}://{}", &rest[login.len() + 1..]),
        None => address.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Step;

    #[test]
    fn only_the_flows_own_site_moves_and_a_folder_is_not_doubled() {
        let start = Step::new(StepAction::Navigate { url: "https://shop.example/admin/".into() }, None);
        let flow = Flow::from_steps("Task", vec![start]);
        let moved = |base, address| Rebase::new(&flow, &Values::default(), base).unwrap().apply(address);
        assert_eq!(moved("http://test.example:81/", "https://shop.example/a?b#c"), "http://test.example:81/a?b#c");
        assert_eq!(moved("http://test.example/v2", "https://shop.example/admin"), "http://test.example/v2/admin");
        assert_eq!(moved("http://test.example/admin", "https://shop.example/admin/"), "http://test.example/admin/");
        assert_eq!(moved("http://test.example", "https://id.example/login"), "https://id.example/login");
    }

    #[test]
    fn a_path_holds_a_single_page_apps_route() {
        assert_eq!(path_of("https://shop.example/app?tab=1#/orders/7?sort=sum"), "/app#/orders/7");
        assert_eq!(path_of("https://shop.example/app#top"), "/app");
    }

    #[test]
    fn a_pattern_fits_in_a_folder_and_never_the_form_again() {
        assert!(is_path("/users/*", "/users/7/") && is_path("/users/*", "/admin/users/7"));
        assert!(["/users/add", "/users", "/groups/7", "/users/7/edit"].iter().all(|path| !is_path("/users/*", path)));
    }
}
