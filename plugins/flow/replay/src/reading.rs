//! The steps that read.

use backlot_flow::data::{Datum, Note, Rows, Style, USUAL_ROWS};
use backlot_flow::judge::emptiness::word_of_none;
use backlot_flow::judge::paging::Pager;
use backlot_flow::judge::target::{Look, STILL};
use backlot_flow::{Description, Step, StepAction};
use backlot_sdk::browser::{ActOptions, Cell, Element, MASK, Outcome, Read, ReadFrom, Reading, failure};
use backlot_sdk::{Error, ErrorKind, Result};

use crate::perform::SLOW_REACTION;
use crate::{Progress, Replay};

/// The most pages of one list.
const MOST_PAGES: usize = 5000;
const MOST_NOTES: usize = 100;

impl Replay {
    /// Reads a step's target, and keeps what that gives. The outcome's value says in short what it was.
    pub(crate) fn read(&mut self, step: &Step, element: &Element) -> Result<Outcome> {
        let said = match &step.action {
            StepAction::Read { name, kind, part, locale, .. } => {
                let Reading { value, locale, .. } = self.read_value(step, element, locale)?;
                let whole = value.text.split_whitespace().collect::<Vec<_>>().join(" ");
                let text = part.as_ref().map_or(Some(value.text.as_str()), |part| part.cut(&whole));
                let reworded =
                    || Error::failed(format!("The words around the value are others now: \"{whole:.200}\"."));
                let cell = Cell { text: self.values.masked(text.ok_or_else(reworded)?), ..value.clone() };
                let typed = Style::new(*kind, &locale, [&cell].into_iter()).read(&cell);
                let untyped = |why| {
                    Error::failed(format!("\"{:.200}\" cannot be read as the step's type, since {why}.", cell.text))
                };
                let (value, text) = typed.map_err(untyped)?;
                self.keep(name, Datum::Value(value));
                self.values.set(name, text.clone());
                format!("\"{text:.200}\"")
            }
            _ => format!("{} rows", self.read_table(step, element)?),
        };
        Ok(Outcome { value: Some(said), ..self.outcome_without_input(Some(element))? })
    }

    fn ask(&self, element: &Element, from: ReadFrom, locale: &str) -> Result<Reading> {
        let (reference, readable) = (element.reference.clone(), element.readable.clone().unwrap_or_default());
        self.host.read(self.page(), &Read { reference, readable, from, locale: locale.into() })
    }

    /// A page may draw a value's place before it has the value.
    fn read_value(&mut self, step: &Step, element: &Element, locale: &str) -> Result<Reading> {
        let began = self.host.elapsed();
        loop {
            let facts = self.host.facts(self.page())?;
            let reading = self.ask(element, ReadFrom::Start, locale)?;
            let text = reading.value.text.trim();
            let is_blank = !text.contains(char::is_alphanumeric) && text != MASK;
            let is_pending = facts.busy || (text.ends_with('…') || text.ends_with("...")) && text.chars().count() < 20;
            let was_filled = matches!(&step.action, StepAction::Read { example, .. } if !example.is_empty());
            let time =
                if is_pending || is_blank && was_filled { SLOW_REACTION.min(self.options.patience) } else { STILL };
            let left = time.saturating_sub(self.time_since(began));
            if !is_blank && !is_pending || left.is_zero() {
                return Ok(reading);
            }
            self.wait_for_change(&facts.revision, left.min(STILL))?;
        }
    }

    /// An optional list that is not there has no rows.
    pub(crate) fn keep_nothing(&mut self, step: &Step) {
        match &step.action {
            StepAction::Read { name, .. } => self.keep(name, Datum::Value(Default::default())),
            StepAction::ReadTable { name, columns, .. } => {
                let (table, _) = Rows::default().into_table(columns, 0).unwrap_or_default();
                self.keep(name, Datum::Table(table));
            }
            _ => {}
        }
    }

    /// Takes a page's word that a list which it does not draw has no rows. Says whether it gave that.
    pub(crate) fn keep_no_rows(&mut self, step: &Step, look: &Look) -> Result<bool> {
        let (StepAction::ReadTable { name, .. }, false) = (&step.action, self.current.has_rows) else {
            return Ok(false);
        };
        let text = self.host.text(self.page())?;
        let Some(line) = word_of_none(step, look, &self.rebase, &text) else { return Ok(false) };
        let text = self.values.masked(&format!("The page draws no such list, and says \"{line:.100}\"."));
        self.data.notes.extend((self.data.notes.len() < MOST_NOTES).then(|| Note {
            name: name.clone(),
            is_cut: false,
            text,
        }));
        self.keep_nothing(step);
        Ok(true)
    }

    fn keep(&mut self, name: &str, datum: Datum) {
        let turn = self
            .turn()
            .map(|(_, item, _)| (item.to_owned(), self.values.open().get(item).cloned().unwrap_or_default()));
        self.data.put(name, datum, turn.as_ref().map(|(key, item)| (key.as_str(), item.as_str())));
    }

    /// Gives how many rows it has read.
    fn read_table(&mut self, step: &Step, element: &Element) -> Result<usize> {
        let StepAction::ReadTable { name, next, limit, columns, .. } = &step.action else { return Ok(0) };
        self.current.has_rows = true;
        let (most, start) = (limit.unwrap_or(USUAL_ROWS), self.host.facts(self.page())?.url);
        let (mut rows, mut element, mut pager) = (Rows::default(), element.clone(), next.as_deref().map(Pager::new));
        let is_full = |rows: &Rows| rows.count() > most || rows.is_full();
        let mut has_next = self.read_page(step, &mut element, &mut rows, ReadFrom::Start, &is_full)?;
        rows.end_page();
        rows.check(columns)?;
        let mut notes = Vec::new();
        while let Some(pager) = pager.as_mut().filter(|it| !is_full(&rows) && it.page() < MOST_PAGES) {
            if !self.turn_page(step, pager, has_next)? {
                break;
            }
            let began = self.host.elapsed();
            let is_new = loop {
                let revision = self.wait_for_change("", Default::default())?.revision;
                element = self.find_again(step)?;
                has_next = self.read_page(step, &mut element, &mut rows, ReadFrom::LastOrStart, &is_full)?;
                let left = SLOW_REACTION.min(self.options.patience).saturating_sub(self.time_since(began));
                match rows.end_page() {
                    false if !left.is_zero() && self.wait_for_change(&revision, left)?.met => {}
                    is_new => break is_new,
                }
            };
            if !is_new {
                has_next = false;
                notes.push((
                    false,
                    format!(
                        "The page after page {} had no new rows, so the list was taken to end there.",
                        pager.page() - 1
                    ),
                ));
                break;
            }
        }
        let (count, has_paged) = (rows.count().min(most), pager.as_ref().is_some_and(|it| it.page() > 1));
        let cut = match rows.total {
            _ if is_full(&rows) => Some("there are more".into()),
            _ if has_next && pager.is_none() => Some("the list has further pages, and the step has no `next`".into()),
            _ if has_next => Some("the list has further pages".into()),
            Some(total) if total > count => Some(format!("the page says that there are {total}")),
            _ => None,
        };
        notes.extend(cut.map(|why: String| (true, format!("It was cut after {count} rows: {why}."))));
        let (mut table, untyped) = rows.into_table(columns, most)?;
        table.rows.iter_mut().flatten().for_each(|cell| self.values.redact(cell));
        notes.extend(untyped.into_iter().map(|text| (false, self.values.masked(&text))));
        let notes = notes.into_iter().map(|(is_cut, text)| Note { name: name.clone(), is_cut, text });
        self.data.notes.extend(notes.take(MOST_NOTES.saturating_sub(self.data.notes.len()).max(1)));
        self.keep(name, Datum::Table(table));
        if self.data.count_rows() > backlot_flow::data::MOST_ROWS {
            return Err(Error::limit(format!("A run may read {} rows in all.", backlot_flow::data::MOST_ROWS)));
        }
        // The steps after it were shown on the first page.
        if has_paged && !self.is_at_last_step() && self.host.facts(self.page())?.url != start {
            self.host.navigate(self.page(), &start, &ActOptions::default())?;
        }
        self.paged.retain(|(known, ..)| known != name);
        self.paged.extend(next.as_deref().filter(|_| has_paged).map(|next| (name.clone(), start, next.clone())));
        Ok(count)
    }

    /// Reads to the end of the page that is shown. Says whether that seems to have a next one.
    fn read_page(
        &mut self,
        step: &Step,
        element: &mut Element,
        rows: &mut Rows,
        mut from: ReadFrom,
        is_full: &dyn Fn(&Rows) -> bool,
    ) -> Result<bool> {
        let locale = if let StepAction::ReadTable { locale, .. } = &step.action { locale.as_str() } else { "" };
        let mut last_news = self.host.elapsed();
        loop {
            self.tend_writes()?;
            self.check_open()?;
            match self.ask(element, from, locale) {
                Err(error) if error.kind == failure::STALE => *element = self.find_again(step)?,
                Err(error) => return Err(error),
                Ok(reading) => {
                    let (has_more, has_next, count) = (reading.has_more, reading.has_next_page, rows.count());
                    rows.add(reading);
                    if !has_more || is_full(rows) {
                        return Ok(has_next);
                    }
                    from = ReadFrom::Last;
                    last_news = if rows.count() > count { self.host.elapsed() } else { last_news };
                }
            }
            if self.time_since(last_news) > self.options.patience.max(SLOW_REACTION * 3) {
                return Err(Error::failed("The list keeps changing or loading, and brings no further rows."));
            }
        }
    }

    /// Half a list is no result, so a table that is lost on the way fails its step.
    fn find_again(&mut self, step: &Step) -> Result<Element> {
        let (target, began, rules) = (step.target.clone().unwrap_or_default(), self.host.elapsed(), self.rules.len());
        let found = self.locate(&Step { optional: false, ..step.clone() }, &target, began)?;
        self.rules.truncate(rules);
        match found {
            Ok(found) => Ok(found.element),
            Err(Progress::Blocked(obstacle)) => {
                Err(Error::failed(format!("The list was lost while it was read. {}", obstacle.message)))
            }
            Err(_) => Err(Error::failed("The list was lost while it was read.")),
        }
    }

    /// Clicks what leads to the next page, and says whether there was such a thing. The page `seems_to_have` one or not.
    fn turn_page(&mut self, step: &Step, pager: &mut Pager, seems_to_have: bool) -> Result<bool> {
        if pager.has_ended(seems_to_have) {
            return Ok(false);
        }
        let namesakes = self.elements(&pager.query())?.elements;
        let next = match pager.pick(&namesakes) {
            None if namesakes.is_empty() && !pager.counts() => {
                self.look_here(pager.recorded)?.element().filter(|it| !it.state.disabled && !it.submits).cloned()
            }
            next => next.cloned(),
        };
        let Some(next) = next else {
            let lost = format!("The list has further pages, but the {} was not found.", pager.recorded.summary());
            return if seems_to_have { Err(Error::failed(lost)) } else { Ok(false) };
        };
        self.announce_paging(step, !namesakes.is_empty())?;
        let clicked =
            self.host.act(self.page(), backlot_sdk::browser::Action::CLICK, (&next).into(), &ActOptions::default());
        self.watch.ledger().finish(None);
        match clicked {
            Err(error) if !seems_to_have && [failure::COVERED, failure::DISABLED].contains(&error.kind) => Ok(false),
            Ok(outcome)
                if outcome.effects.status.is_some_and(|it| it >= 400)
                    || !outcome.effects.failed_requests.is_empty() && !outcome.effects.changed =>
            {
                Err(Error::new(ErrorKind::FAILED, format!("Page {} of the list did not load.", pager.page() + 1)))
            }
            clicked => clicked.map(|_| pager.turn()).map(|()| true),
        }
    }

    /// Looks for a loop's row on the other pages of its list. Says whether there was one more to look on.
    pub(crate) fn page_on(&mut self, step: &Step, description: &Description) -> Result<bool> {
        let is_picked = !description.follows.is_empty() || description.row.is_some();
        let Some((over, item, _)) = self.turn().filter(|_| is_picked) else { return Ok(false) };
        let is_for_item = step.parameters().iter().any(|name| name.split('.').next() == Some(item));
        let Some((_, start, next)) = self.paged.iter().find(|(name, ..)| name == over && is_for_item).cloned() else {
            return Ok(false);
        };
        let Some(page) = self.current.page_of_list else {
            self.current.page_of_list = Some(1);
            return self.host.navigate(self.page(), &start, &ActOptions::default()).map(|_| true);
        };
        let (mut pager, revision) = (Pager::at(&next, page), self.wait_for_change("", Default::default())?.revision);
        let has_turned = page < MOST_PAGES
            && self.turn_page(step, &mut pager, false)?
            && self.wait_for_change(&revision, STILL)?.met;
        self.current.page_of_list = Some(if has_turned { pager.page() } else { MOST_PAGES });
        Ok(has_turned)
    }
}
