use backlot_sdk::browser::{Effects, Outcome, PageInfo};

use super::*;
use crate::tabs::Tabs;

fn open(id: &str, opener: Option<&str>) -> PageInfo {
    PageInfo { id: id.into(), opener: opener.map(Into::into), ..PageInfo::default() }
}

#[test]
fn a_tab_that_opens_late_takes_its_recorded_number_and_a_strangers_takes_none() {
    let (mut tabs, mut step) = (Tabs::new(Page::from_id("first")), click("Preview"));
    step.caused.opened_tab = true;
    tabs.note(&step, &Outcome::default());
    assert!(!tabs.refresh(&[open("first", None), open("stranger", None)], 1));
    assert!(tabs.refresh(&[open("first", None), open("preview", Some("first"))], 1));
    assert_eq!(tabs.current().id(), "preview");
    tabs.turn_to(0);
    assert_eq!(tabs.current().id(), "first");
}

#[test]
fn a_tab_that_the_recording_did_not_have_stands_for_its_opener_until_it_closes() {
    let mut tabs = Tabs::new(Page::from_id("first"));
    let effects = Effects { opened: vec!["popup".into()], ..Effects::default() };
    tabs.note(&click("Edit"), &Outcome { effects, ..Outcome::default() });
    tabs.turn_to(0);
    assert_eq!(tabs.current().id(), "popup");
    assert!(tabs.refresh(&[open("first", None)], 0));
    assert_eq!(tabs.current().id(), "first");
}
