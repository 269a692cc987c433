use std::collections::BTreeMap;

use backlot_shapes::browser::{Elements, Point};

use super::*;
use crate::fixtures::{button, changed, field};
use crate::judge::target::{Look, Next, Search, Skip, scaled};
use crate::{Description, Rebase};

const FRESH: Search = Search { waited: Duration::ZERO, patience: PATIENCE, is_still: false, has_scrolled: false };
const STILL: Search = Search { is_still: true, ..FRESH };

fn page(elements: &[Element]) -> Elements {
    Elements { elements: elements.into(), url: "https://shop.example/now".into(), ..Elements::default() }
}

fn next(search: Search, step: &Step, following: Option<&Step>, page: Elements) -> Next {
    let look = Look::new(page, step.target.as_ref().unwrap(), &BTreeMap::new());
    search.next(step, following, &look, &Rebase::default())
}

#[test]
fn an_exact_match_is_taken_at_once_and_a_heal_once_the_page_has_settled() {
    let (save, reworded) = (click(button("Save")), || page(&[button("Apply")]));
    assert_eq!(next(FRESH, &save, None, page(&[button("Save")])), Next::Act);
    assert_eq!(next(FRESH, &save, None, reworded()), Next::Wait);
    assert_eq!(next(STILL, &save, None, Elements { busy: true, ..reworded() }), Next::Wait);
    assert_eq!(next(STILL, &save, None, reworded()), Next::Act);
    assert_eq!(next(Search { waited: ms(3500), ..FRESH }, &save, None, reworded()), Next::Act);
}

#[test]
fn detours_wait_for_a_settled_page_and_a_step_is_lost_only_when_its_time_is_up() {
    let missing = |may_scroll, may_open, is_lost| Next::Missing { skip: Skip::No, may_scroll, may_open, is_lost };
    let searches = [FRESH, Search { has_scrolled: true, ..FRESH }, STILL, Search { waited: PATIENCE, ..FRESH }];
    assert_eq!(
        searches.map(|search| next(search, &click(button("Save")), None, page(&[]))),
        [
            missing(false, false, false),
            missing(true, false, false),
            missing(true, true, false),
            missing(true, true, true)
        ]
    );
}

#[test]
fn an_optional_step_gives_way_to_the_next_or_after_a_short_wait_and_takes_no_detour() {
    let (banner, renew) = (Step { optional: true, ..click(button("Accept")) }, click(button("Renew")));
    let missing = |skip| Next::Missing { skip, may_scroll: false, may_open: false, is_lost: false };
    assert_eq!(next(STILL, &banner, Some(&renew), page(&[])), missing(Skip::IfNextIsInSight));
    assert_eq!(next(Search { waited: ms(2000), ..STILL }, &banner, Some(&renew), page(&[])), missing(Skip::Yes));
    assert_eq!([FRESH, STILL].map(|it| next(it, &banner, None, page(&[]))), [missing(Skip::No), missing(Skip::Yes)]);
}

#[test]
fn a_login_form_is_a_wall_unless_the_step_was_recorded_beside_it() {
    let login = || Elements { asks_for_login: true, ..page(&[field("Email")]) };
    let recorded_at = |page: &str| Step { page: format!("https://shop.example/{page}"), ..fill(field("Email")) };
    assert_eq!(
        [FRESH, STILL].map(|it| next(it, &recorded_at("profile"), None, login())),
        [Next::Wait, Next::LoginWall]
    );
    assert_eq!(next(STILL, &recorded_at("now"), None, login()), Next::Act);
}

#[test]
fn selectors_are_trusted_only_for_one_element_of_the_name_that_they_gave() {
    let imported: Description = read(json!({ "name": "Save", "alternatives": [["#go"]] }));
    let trusted = |found: &[Element]| Look::by_selectors(page(found), &imported).is_some();
    assert!(trusted(&[button("SAVE")]));
    assert!(!trusted(&[button("Delete")]) && !trusted(&[button("Save"), button("Save")]));
}

#[test]
fn a_spot_stretches_with_its_element_but_not_with_a_vast_surface() {
    let sized = |width, height| changed(button("Map"), |it| (it.bounds.width, it.bounds.height) = (width, height));
    let spot =
        scaled(Some(Point { x: 50.0, y: 50.0 }), Some(&(&sized(100.0, 5000.0)).into()), Some(&sized(200.0, 8000.0)));
    assert_eq!(spot, Some(Point { x: 100.0, y: 50.0 }));
}
