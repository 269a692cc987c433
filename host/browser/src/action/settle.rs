//! Waiting for what an action set off, by the page's own events.

use std::time::Duration;

use backlot_shapes::browser::{InvalidField, Message};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use super::turn::Turn;
use crate::cdp::REPLACED;
use crate::observe::read::{revision_of, until_changed};
use crate::tab::state::Load;
use crate::tab::view::{View, ask_all};

/// Each answer may lead to another request. A page that polls would go on for ever.
const MOST_ROUNDS: usize = 6;
/// How long a page that has set a timer gets: one that says it is at work, a search, and one that shows nothing yet.
const WORKING: Duration = Duration::from_millis(2000);
const DEBOUNCE: Duration = Duration::from_millis(600);
const DEFERRED: Duration = Duration::from_millis(120);

/// What the element of an action holds. See `readBack` in `settle.js`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Holding {
    pub value: Option<String>,
    pub secret: bool,
    /// For a box of a code, what all of them hold.
    pub code: Option<String>,
    pub checked: Option<bool>,
    pub chosen: bool,
}

/// What `settle` in `settle.js` gives.
#[derive(Default, Deserialize)]
#[serde(default)]
struct News {
    messages: Vec<Message>,
    invalid: Vec<InvalidField>,
    title: String,
    missed: bool,
    changed: bool,
    has_timers: bool,
    in_progress: bool,
    /// It says that it is at work, or says next to nothing yet.
    is_unfinished: bool,
    held: Option<Holding>,
}

/// How an action's own element fared.
#[derive(Default)]
pub struct Aftermath {
    /// The input went astray, and was kept from the page.
    pub missed: bool,
    pub holding: Option<Holding>,
}

/// What the input was, which says what a timer of the page's may mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Command,
    Search,
    Other,
}

impl Turn<'_> {
    /// Waits until the page has dealt with the action, and notes its effects.
    pub async fn settle(&self, acted_in: Option<&View>, input: Input, deadline: Instant) -> Aftermath {
        let (tab, mut aftermath, mut gave_time) = (self.tab, Aftermath::default(), false);
        let mut rounds = 0;
        while rounds < MOST_ROUNDS {
            tab.until_loaded(Some(self.began), deadline).await;
            if tab.check_running().is_err() || Instant::now() >= deadline {
                break;
            }
            let requests = tab.state().traffic.count;
            // The browser holds back what is sent to a document that is on its way out.
            let gathered = tokio::select! {
                gathered = self.gather(acted_in, &mut aftermath) => gathered,
                () = tab.until(|state| state.top().load() == Load::Started) => continue,
            };
            rounds += 1;
            let (news, revision) = match gathered {
                Ok(gathered) => gathered,
                Err(error) if error.kind == REPLACED => continue,
                Err(_) => break,
            };
            let (busy, reacted) = {
                let state = tab.state();
                let reacted = state.acting.as_ref().is_some_and(|it| it.effects != Default::default());
                (
                    state.busy_until(Some(self.began), Instant::now()).is_some() || state.traffic.count > requests,
                    reacted,
                )
            };
            // What a page asked for by itself is waited for in full only if it shows that it needs that.
            if !busy && news.is_unfinished && tab.state().is_busy() {
                tab.until_loaded(None, deadline).await;
                continue;
            }
            let time = match input {
                _ if busy => continue,
                _ if aftermath.missed || gave_time || !news.has_timers => break,
                _ if news.in_progress => WORKING,
                Input::Search => DEBOUNCE,
                Input::Command if !reacted => DEFERRED,
                _ => break,
            };
            gave_time = true;
            tokio::select! {
                _ = until_changed(tab, &revision, deadline.min(Instant::now() + time)) => {}
                () = tab.until(|state| state.traffic.count > requests) => {}
            }
        }
        // The caller's next move is likely to be in a tab that this opened.
        let opened = tab.state().acting.as_ref().map(|acting| acting.effects.opened.clone()).unwrap_or_default();
        for new in self.family.tabs.open().iter().filter(|new| opened.contains(&new.id)) {
            new.until_loaded(None, deadline).await;
        }
        tab.update(|state| {
            state.traffic.learn();
            let busy = state.traffic.is_unanswered_since(self.began) || state.top().load() == Load::Started;
            state.note(|effects| effects.busy = busy);
        });
        aftermath
    }

    /// Takes the news of every shown frame. Gives what they say of timers, and the tab's revision.
    async fn gather(
        &self,
        acted_in: Option<&View>,
        aftermath: &mut Aftermath,
    ) -> backlot_shapes::Result<(News, String)> {
        let (views, mut all) = (View::all(self.tab).await?, News::default());
        let is_unanswered = self.tab.state().traffic.is_unanswered_since(self.began);
        let replies = ask_all::<News>(&views, "settle", |_| Value::from(is_unanswered)).await?;
        let revision = revision_of(self.tab, &replies);
        for (view, reply) in replies.into_iter().filter(|(view, _)| !view.hidden) {
            let news = reply.value;
            if acted_in.is_some_and(|acted_in| acted_in.world.unique == view.world.unique) {
                *aftermath = Aftermath { missed: news.missed, holding: news.held };
                (all.has_timers, all.in_progress) = (news.has_timers, news.in_progress);
            }
            all.is_unfinished |= news.is_unfinished && view.parent.is_none();
            self.tab.update(|state| {
                if view.parent.is_none() {
                    state.title = news.title;
                }
                state.note(|effects| {
                    effects.changed |= news.changed;
                    effects.messages.extend(news.messages);
                    effects.invalid.extend(news.invalid);
                });
            });
        }
        Ok((all, revision))
    }
}
