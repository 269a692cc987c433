//! Small moves that get at a target: opening the menu that it moved into, scrolling its list, or closing what lies
//! over it.
//!
//! They click only controls that say that they open or close something, and each click is reported as a heal.

use backlot_sdk::browser::{ActOptions, Action, Element, Elements, Query};
use backlot_sdk::{ErrorKind, Result};

use super::Replay;
use super::locate::{STILL, query};
use crate::Description;
use crate::matcher::{self, Profile, Purpose};
use crate::words::{Kind, means, means_only, plain};

/// The most moves that are made for one step.
const MOST_DETOURS: usize = 3;
/// A list may have no end.
const MOST_SCROLLS: usize = 40;
/// Little enough that no row passes unseen.
const SCROLL_STEP: f64 = 120.0;

impl Replay {
    /// Opens what may hide a lost target. Says whether there was anything to open.
    pub(super) fn reveal(&mut self, description: &Description, shown: &Elements) -> Result<bool> {
        let usable = |element: &&Element| is_opener(element) && !self.has_tried("opening", element);
        if self.current.detours.len() >= MOST_DETOURS || !shown.elements.iter().any(|element| usable(&element)) {
            return Ok(false);
        }
        let values = self.values.open();
        let all = self.page().describe(&Query { hidden: true, ..query(description, values) })?.elements;
        let in_our_record = |element: &&Element| !matcher::is_in_another_record(description, values, element);
        let opener = match matcher::find(description, values, &all).index().filter(|index| all[*index].state.hidden) {
            Some(index) => {
                let names = |tab: &&Element| all[index].containers.iter().any(|it| plain(&it.name) == plain(&tab.name));
                let tab = all.iter().filter(usable).filter(|element| element.role == "tab").find(names);
                let mut nearest = all[..index].iter().rev().filter(|element| !element.state.hidden).take(3);
                tab.or_else(|| nearest.find(|it| usable(it) && it.role != "tab" && in_our_record(it)))
            }
            // A menu that is drawn only when it opens.
            None => {
                let pressed = Profile::new(&description.element).purpose == Purpose::Press;
                let is_menu = |element: &&Element| pressed && !element.state.hidden && says_more_is_there(element);
                let menus: Vec<_> = all.iter().filter(is_menu).filter(in_our_record).collect();
                if menus.len() > 2 { None } else { menus.into_iter().find(usable) }
            }
        };
        opener.cloned().map_or(Ok(false), |opener| self.detour("opening", &opener))
    }

    /// Scrolls on in a list that draws its rows as they come into view. Says whether that brought any others.
    pub(super) fn scroll_on(&mut self, description: &Description, shown: &Elements) -> Result<bool> {
        let was = &description.element;
        let is_peer = |it: &&Element| {
            let in_record =
                it.containers.iter().any(|around| matches!(around.kind.as_str(), "row" | "item" | "card" | "menu"));
            it.role == was.role
                && (it.name == was.name || it.place.path == was.place.path)
                && in_record
                && !it.state.inert
        };
        let peers: Vec<_> = shown.elements.iter().filter(is_peer).collect();
        let [_, _, .., last] = peers[..] else { return Ok(false) };
        let seen = (last.name.clone(), last.containers.clone());
        if self.current.scrolled_to.contains(&seen) || self.current.scrolled_to.len() >= MOST_SCROLLS {
            return Ok(false);
        }
        self.current.scrolled_to.push(seen);
        match self.page().act(Action::Scroll { x: 0.0, y: SCROLL_STEP }, last, &ActOptions::default()) {
            Err(error) if error.kind == ErrorKind::CANCELLED => Err(error),
            _ => Ok(self.page().wait_for_change(&shown.revision, STILL)?.met),
        }
    }

    /// Closes a banner or a dialog that the recording did not have. It never consents to anything.
    pub(super) fn dismiss(&mut self, cover: &Element) -> Result<bool> {
        if self.current.detours.len() >= MOST_DETOURS {
            return Ok(false);
        }
        let shown = self.page().describe(&Query::default())?.elements;
        let is_over = |element: &&Element| {
            let (spot, area) = (element.bounds.center(), cover.bounds);
            let within =
                (area.x..=area.x + area.width).contains(&spot.x) && (area.y..=area.y + area.height).contains(&spot.y);
            let in_dialog = element.containers.iter().any(|container| container.kind == "dialog");
            !element.state.inert && element.containers.iter().all(|it| it.kind != "row") && (within || in_dialog)
        };
        let closes = |element: &&Element| {
            let about_cookies =
                [&cover.text, &element.name, &element.place.before].iter().any(|it| means(it, &["cookie"]));
            let refusal = ["reject", "all", "cookie", "only", "necessary", "essential"];
            let refuses = means_only(&element.name, &refusal) && means(&element.name, &["reject", "only"]);
            let shuts = means_only(&element.name, &["close", "skip", "dialog", "banner", "tour"])
                && means(&element.name, &["close", "skip"]);
            !element.destructive && !self.has_tried("closing", element) && (shuts || about_cookies && refuses)
        };
        // Whatever is on top comes last.
        let closer = shown.iter().rev().filter(is_over).find(closes).cloned();
        closer.map_or(Ok(false), |closer| self.detour("closing", &closer))
    }

    fn has_tried(&self, doing: &str, element: &Element) -> bool {
        self.current.detours.contains(&detour(doing, element))
    }

    fn detour(&mut self, doing: &str, element: &Element) -> Result<bool> {
        self.current.detours.push(detour(doing, element));
        match self.page().act(Action::CLICK, element, &ActOptions { timeout_ms: Some(1000), ..ActOptions::default() }) {
            Err(error) if error.kind == ErrorKind::CANCELLED => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }
}

fn detour(doing: &str, element: &Element) -> String {
    let way = if doing == "closing" { "what covered it with " } else { "" };
    format!("{doing} {way}{}", Description::from(element).summary())
}

fn says_more_is_there(element: &Element) -> bool {
    let profile = Profile::new(element);
    let pops_up = matches!(profile.attribute("aria-haspopup"), "menu" | "true");
    let only_opens = profile.terms.iter().all(|it| !it.is_action() || matches!(it.meaning.as_str(), "more" | "open"));
    let says = means(&profile.title, &["more"]) && only_opens;
    let leads_away = profile.attribute("href").len() > 1;
    !leads_away
        && (says || profile.name.is_empty() && (pops_up || profile.icon_terms().iter().any(|it| it.meaning == "more")))
}

fn is_opener(element: &Element) -> bool {
    let (profile, state) = (Profile::new(element), &element.state);
    let closed = state.expanded == Some(false) || element.role == "tab" && state.selected != Some(true);
    let unmarked = state.expanded.is_none() && says_more_is_there(element);
    let harmless = !element.destructive && !element.submits && profile.terms.iter().all(|it| it.kind != Kind::Weighty);
    (closed || unmarked)
        && harmless
        && profile.purpose == Purpose::Press
        && !state.hidden
        && !state.inert
        && !state.disabled
}
