//! A host with one tab.

use std::cell::{RefCell, RefMut};
use std::time::Duration;

use backlot_sdk::browser::*;
use backlot_sdk::{Error, Result};
use serde_json::json;

use crate::host::{Host, Judge};

/// What the tab shows, and what it has been given.
#[derive(Default)]
pub struct Site {
    pub url: String,
    pub elements: Vec<Element>,
    pub asks_for_login: bool,
    /// What lies over every element that is in no dialog.
    pub cover: Option<Element>,
    /// An element that appears at a time.
    pub late: Option<(Duration, Element)>,
    /// The view that takes this one's place at a time: its address and its elements.
    pub next_view: Option<(Duration, String, Vec<Element>)>,
    /// Those of the input that is being reacted to.
    pub effects: Effects,
    pub log: Vec<String>,
    pub clock: Duration,
    /// What the page is to send, each with its time.
    pub outbox: Vec<(Duration, Write)>,
    /// What it has tried to send.
    pub writes: Vec<Write>,
    judge: Option<Judge>,
}

impl Site {
    pub fn element(&mut self, name: &str) -> &mut Element {
        self.elements.iter_mut().find(|element| element.name == name).expect("the element is there")
    }

    pub fn say(&mut self, text: &str) {
        self.effects.messages.push(Message { kind: "status".into(), text: text.into() });
    }

    /// Posts a subject after a delay. The server answers with `status`.
    pub fn post(&mut self, subject: &str, delay: u64, status: u16) {
        let fields = vec![Field { name: "subject".into(), value: subject.into() }];
        let (url, response) = (format!("{}tickets", self.url), Some(Response { status, ..Response::default() }));
        let write = Write { method: "POST".into(), url, own_site: true, fields, response, ..Write::default() };
        self.outbox.push((self.clock + Duration::from_millis(delay), write));
    }

    fn send_what_is_due(&mut self) {
        for (_, write) in self.outbox.extract_if(.., |(due, _)| *due <= self.clock) {
            let (id, time) = (self.writes.len() as u32 + 1, self.clock.as_millis() as u64);
            let held = Write { id, time, stage: Stage::Held, response: None, ..write.clone() };
            self.writes.push(match self.judge.as_mut().expect("writes are held")(&held) {
                Verdict::Release => Write { stage: Stage::Answered, response: write.response, ..held },
                Verdict::Drop => Write { stage: Stage::Dropped, ..held },
            });
        }
    }

    fn revision(&self) -> String {
        format!("{} {} {}", self.log.len(), self.elements.len(), self.next_view.is_some())
    }

    fn pass(&mut self, time: Duration) {
        self.clock += time;
        self.send_what_is_due();
        self.elements.extend(self.late.take_if(|(due, _)| *due <= self.clock).map(|(_, element)| element));
        if let Some((_, url, elements)) = self.next_view.take_if(|(due, ..)| *due <= self.clock) {
            (self.url, self.elements) = (url, elements);
        }
    }
}

type React = Box<dyn Fn(&mut Site, &str)>;

pub struct FakeHost {
    site: RefCell<Site>,
    react: React,
}

impl FakeHost {
    pub fn new(elements: Vec<Element>, react: impl Fn(&mut Site, &str) + 'static) -> Self {
        Self { site: Site { elements, ..Site::default() }.into(), react: Box::new(react) }
    }

    pub fn site(&self) -> RefMut<'_, Site> {
        self.site.borrow_mut()
    }

    /// Gives input as the real host does: none to an element that is gone, covered, or destructive and not confirmed.
    fn input(&self, verb: &str, text: Option<&str>, target: Target, options: &ActOptions) -> Result<Outcome> {
        let site = &mut *self.site();
        let mut line = verb.to_owned();
        let mut before = None;
        if let Some(reference) = target.reference {
            let element = site.elements.iter_mut().find(|it| it.reference == reference);
            let element = element.ok_or_else(|| Error::new(failure::STALE, "It is gone."))?;
            if let Some(cover) = site.cover.as_ref().filter(|_| element.containers.is_empty()) {
                return Err(Error::new(failure::COVERED, "It is covered.").with_detail(json!({ "cover": cover })));
            }
            if element.destructive && !options.confirm {
                return Err(Error::new(failure::UNCONFIRMED, "It is destructive."));
            }
            before = Some(element.clone());
            line += &format!(" {}", element.name);
            if let Some(text) = text {
                element.state.value = Some(text.into());
                line += &format!(": {text}");
            }
        }
        site.effects.changed = true;
        (self.react)(site, &line);
        site.send_what_is_due();
        site.log.push(line);
        let (value, url, effects) = (text.map(Into::into), site.url.clone(), std::mem::take(&mut site.effects));
        Ok(Outcome { element: before, value, url, effects, ..Outcome::default() })
    }
}

impl Host for FakeHost {
    fn elapsed(&self) -> Duration {
        self.site().clock
    }

    fn now(&self) -> u64 {
        self.elapsed().as_millis() as u64
    }

    fn text(&self, _: &Page) -> Result<String> {
        Ok(String::new())
    }

    fn hold_writes(&self, _: &Page, _: &WatchWrites, judge: Judge) -> Result<()> {
        self.site().judge = Some(judge);
        Ok(())
    }

    fn writes(&self, _: &Page, since: u64, timeout: Duration) -> Result<Writes> {
        let mut site = self.site();
        site.pass(timeout);
        Ok(Writes {
            writes: site.writes[since as usize..].into(),
            revision: site.writes.len() as u64,
            ..Writes::default()
        })
    }

    fn sleep(&self, time: Duration) -> Result<()> {
        self.site().pass(time);
        Ok(())
    }

    fn pages(&self) -> Result<Vec<PageInfo>> {
        Ok(vec![PageInfo { id: "tab".into(), ..PageInfo::default() }])
    }

    fn describe(&self, _: &Page, query: &Query) -> Result<Elements> {
        let site = self.site();
        let is_asked_for = |it: &&Element| match &query.target {
            Some(target) => target.name.as_ref() == Some(&it.name) || target.alternatives.contains(&it.selector),
            None => {
                query.roles.is_empty()
                    || query.roles.contains(&it.role)
                    || query.also_selectors.contains(&it.selector[0])
            }
        };
        let shown = site.elements.iter().filter(|it| query.hidden || !it.state.hidden);
        let elements: Vec<_> = shown.filter(is_asked_for).cloned().collect();
        let (total, url, revision) = (elements.len() as u32, site.url.clone(), site.revision());
        Ok(Elements { elements, total, url, revision, asks_for_login: site.asks_for_login, ..Elements::default() })
    }

    fn read(&self, _: &Page, _: &backlot_sdk::browser::Read) -> Result<backlot_sdk::browser::Reading> {
        Err(Error::unavailable("This site has no data."))
    }

    fn close(&self, _: &Page) -> Result<()> {
        Ok(())
    }

    fn facts(&self, _: &Page) -> Result<Facts> {
        let site = self.site();
        Ok(Facts {
            url: site.url.clone(),
            asks_for_login: site.asks_for_login,
            revision: site.revision(),
            ..Facts::default()
        })
    }

    fn picture(&self, _: &Page, _: &PictureOptions) -> Result<Picture> {
        Err(Error::unavailable("This site is not drawn."))
    }

    fn wait_for_change(&self, _: &Page, revision: &str, timeout: Duration) -> Result<Waited> {
        let mut site = self.site();
        if site.revision() == revision {
            site.pass(timeout);
        }
        Ok(Waited { met: site.revision() != revision, revision: site.revision() })
    }

    fn navigate(&self, _: &Page, url: &str, options: &ActOptions) -> Result<Outcome> {
        self.site().url = url.into();
        self.site().effects.navigated = true;
        self.input(&format!("go {url}"), None, Target::focused(), options)
    }

    fn act(&self, _: &Page, action: Action, target: Target, options: &ActOptions) -> Result<Outcome> {
        match action {
            Action::Type { text, .. } => self.input("type", Some(&text), target, options),
            action => self.input(json!(action)["type"].as_str().unwrap(), None, target, options),
        }
    }

    fn type_secret(&self, _: &Page, secret: &str, target: Target, options: &ActOptions) -> Result<Outcome> {
        self.input("secret", Some(secret), target, options)
    }

    fn upload(&self, _: &Page, files: &[String], target: Target, options: &ActOptions) -> Result<Outcome> {
        self.input("upload", Some(&files.join(", ")), target, options)
    }
}
