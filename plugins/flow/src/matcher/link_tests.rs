//! Links that have moved, and counts in names.

use backlot_shapes::browser::Container;

use super::*;
use crate::fixtures::{button, changed, inside, link, under, with};

fn decide(then: &[Element], now: &[Element]) -> Decision {
    find(&Description::among(&then[0], then), &BTreeMap::new(), now)
}

fn passes_for(was: Element, now: Element) -> bool {
    let decision = decide(&[was], &[now]);
    decision.index().is_some() && !decision.needs_vouching()
}

fn in_record(kind: &str, texts: &[&str], mut element: Element) -> Element {
    let texts = texts.iter().map(|text| text.to_string()).collect();
    element.containers.push(Container { kind: kind.into(), texts, ..Container::default() });
    element
}

#[test]
fn a_link_is_known_by_its_address_in_any_words() {
    for (was, now) in [
        ("post to classifieds", "create a posting"),
        ("Sign up", "Get started"),
        ("Blog", "Posts"),
        ("Products", "All products"),
        ("Stellen", "Karriere"),
        ("Помощь", "支持"),
        ("", "Home"),
        ("Issues 12", "Issues 13"),
        ("1 comment", "204 comments"),
    ] {
        assert!(passes_for(under("Welcome", link(was, "/there")), under("More", link(now, "/there"))), "{was}");
        assert!(!passes_for(link(was, "/there"), link(now, "/elsewhere")), "{was}");
        assert!(!passes_for(link(was, "#"), link(now, "#")), "{was}");
    }
}

#[test]
fn an_address_may_be_spelled_another_way() {
    let relative = with("address", "/docs/", link("Manual", "../docs/"));
    assert!(passes_for(relative, link("Guide", "/docs/index.html?utm_source=menu")));
    assert!(passes_for(link("Forum", "http://www.talk.example"), link("Community", "https://talk.example/")));
    assert!(!passes_for(link("Drafts", "/mail?box=drafts"), link("Outbox", "/mail?box=out")));
}

#[test]
fn one_address_may_do_two_things() {
    for (one, other) in [
        ("Subscribe", "Unsubscribe"),
        ("Approve", "Reject"),
        ("Start", "Stop"),
        ("Sign in", "Sign out"),
        ("Folgen", "Entfolgen"),
        ("Order 123", "Order 124"),
    ] {
        for (was, now) in [(one, other), (other, one)] {
            assert!(!passes_for(link(was, "/toggle"), link(now, "/toggle")), "{was}");
        }
    }
    assert!(passes_for(link("this form", "/people/7/password"), link("Reset password", "/people/7/password")));
    assert!(!passes_for(link("Ann Lee", "/people/7"), link("Bo Chen", "/people/7")));
    assert!(!passes_for(link("Post", "/posts/a"), with("data-method", "delete", link("Weg damit", "/posts/a"))));
}

#[test]
fn an_address_that_a_lists_entries_share_tells_nothing() {
    let list = |names: &[&str]| names.iter().map(|name| link(name, "detail")).collect::<Vec<_>>();
    assert_eq!(decide(&list(&["Ann", "Bo"]), &list(&["Cy"])).index(), None);
    assert_eq!(decide(&list(&["Ann"]), &list(&["Bo", "Cy"])).index(), None);
    let edit = |name| in_record("row", &[name], link("Edit", "edit"));
    assert_eq!(decide(&[edit("Ann")], &[edit("Bo")]).index(), None);
}

#[test]
fn a_link_in_a_menu_or_a_footer_is_in_no_row_of_data() {
    let listed =
        |landmark, others: &[&str], link| inside(landmark, "", in_record("item", others, in_record("item", &[], link)));
    for landmark in ["navigation", "footer"] {
        for href in ["/join", "#"] {
            let was = listed(landmark, &["Company", "info@old.example"], link("Sign up", href));
            assert!(passes_for(was.clone(), listed(landmark, &["Help", "hi@new.example"], link("Sign up", href))));
            assert_eq!(Description::from(&was).summary(), "link \"Sign up\"");
        }
    }
    let column = |others: &[&str]| in_record("card", others, in_record("item", &[], link("About", "/about")));
    let twin = |element| changed(element, |it| it.place.twins = 1);
    assert_eq!(decide(&[twin(column(&["Company"]))], &[twin(column(&["Who we are"]))]).index(), Some(0));

    let filter = |others: &[&str]| twin(in_record("card", others, link("Yes", "?staff=1")));
    let moved = inside("navigation", "", filter(&["By staff"]));
    assert_eq!(decide(&[filter(&["All", "No"])], &[moved]).index(), Some(0));

    let settings =
        |project, href| twin(inside("navigation", "", in_record("item", &[project], link("Settings", href))));
    assert!(!passes_for(settings("Apollo", "/apollo/settings"), settings("Gemini", "/gemini/settings")));
}

#[test]
fn a_count_is_no_part_of_a_name_and_a_number_is() {
    let badged = |name: &str, count| with("badge", count, button(&format!("{name} {count}")));
    let cart = |name| with("id", "cart", button(name));
    assert!(passes_for(button("Inbox (99+)"), button("Inbox [1,204]")));
    assert!(passes_for(button("Posteingang"), badged("Posteingang", "3")));
    assert!(passes_for(cart("Cart, 1 item"), cart("Cart, 12 items")));
    for (was, now) in [("Room 12", "Room 13"), ("10 GB", "50 GB"), ("Report (2030)", "Report (2031)")] {
        assert!(!passes_for(button(was), button(now)), "{was}");
    }
    assert!(!passes_for(badged("Delete", "3"), badged("Delete", "30")));
    assert_eq!(decide(&[badged("Room", "12"), badged("Room", "13")], &[badged("Room", "14")]).index(), None);
}
