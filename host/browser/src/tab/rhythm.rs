//! Which requests a page sends whatever is done to it: on a timer, or again as soon as a long poll has ended.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use regex::Regex;

/// All times here are the browser's, in seconds.
type Time = f64;

/// Requests that are closer than this belong to one burst.
const SHORTEST_BEAT: Time = 0.02;
/// The next of a chain of requests, as for the pages of a list, begins within this of the last one's end.
const CHAIN_GAP: Time = 0.04;
/// The next long poll does.
const RENEWAL: Time = 1.0;
const MOST_SERIES: usize = 2000;

/// What makes requests the same.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    /// Alike but for counters, cursors and the like.
    pub series: u64,
    /// Alike but for timestamps. None where the body is not known.
    exact: Option<u64>,
}

impl Likeness {
    pub fn of(method: &str, address: &str, body: Option<&str>) -> Self {
        static COUNTERS: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9]*[0-9][A-Za-z0-9]*").unwrap());
        static STAMPS: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]{10,}").unwrap());
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let hash = |ignored: &Regex| {
            let [query, body] = [query, body.unwrap_or_default()].map(|text| ignored.replace_all(text, ""));
            HASHER.hash_one((method, path, query, body))
        };
        Self { series: hash(&COUNTERS), exact: body.map(|_| hash(&STAMPS)) }
    }
}

#[derive(Default)]
struct Series {
    exact: Option<u64>,
    began: Time,
    ended: Option<Time>,
    /// The time between the last two, and how many have followed at that pace.
    beat: Time,
    run: u32,
    /// The count of inputs when the last one began.
    inputs: u64,
    is_timed: bool,
    /// The last one was nothing that the page waited for, and was still under way at an input.
    outlasted_input: bool,
    /// One has kept the page waiting for longer than any ordinary request would.
    lingers: bool,
}

#[derive(Default)]
pub struct Rhythm {
    series: HashMap<u64, Series>,
    inputs: u64,
    /// Each key may set off a request, at any pace.
    pub is_typing: bool,
}

impl Rhythm {
    /// Takes note of an input, and of the series whose unanswered requests no input has caused.
    pub fn input(&mut self, under_way: impl Iterator<Item = u64>) {
        self.inputs += 1;
        under_way.for_each(|key| self.series.entry(key).or_default().outlasted_input = true);
    }

    pub fn lingers(&mut self, key: u64) {
        self.series.entry(key).or_default().lingers = true;
    }

    pub fn ended(&mut self, key: u64, now: Time) {
        self.series.entry(key).and_modify(|series| series.ended = Some(now));
    }

    /// Takes in a request, and says whether it is of the background.
    pub fn began(&mut self, likeness: Likeness, now: Time) -> bool {
        if self.series.len() >= MOST_SERIES {
            self.series.retain(|_, series| series.is_timed || series.lingers);
        }
        let series = self.series.entry(likeness.series).or_default();
        let gap = now - series.began;
        let renews = series.outlasted_input && series.ended.is_some_and(|ended| now - ended < RENEWAL);
        // One that is out of step, as a list's is after a save, is wanted now.
        if series.is_timed && gap < series.beat * 0.6 && !renews {
            return series.lingers;
        }
        let is_in_step = gap >= SHORTEST_BEAT && (series.run == 0 || gap <= series.beat * 3.0 + 0.25);
        let is_exact = likeness.exact.is_some() && likeness.exact == series.exact;
        let is_chained = series.ended.is_some_and(|ended| now - ended < CHAIN_GAP);
        let is_unprompted = series.inputs == self.inputs && !self.is_typing && series.began > 0.0;
        let goes_on = is_in_step && (series.is_timed || is_unprompted && (is_exact || !is_chained));
        let run = if goes_on { series.run + 1 } else { 0 };
        let is_timed = goes_on && series.is_timed || run >= if is_exact { 2 } else { 4 };
        let (exact, inputs, lingers) = (likeness.exact, self.inputs, series.lingers);
        *series = Series { exact, began: now, beat: gap, run, inputs, is_timed, lingers, ..Series::default() };
        is_timed || renews || lingers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends requests that each take 10 ms, and gives which were of the background.
    fn sent(rhythm: &mut Rhythm, requests: impl IntoIterator<Item = (String, Time)>) -> String {
        let send = |(address, time): (String, Time)| {
            let likeness = Likeness::of("GET", &address, Some(""));
            let is_background = rhythm.began(likeness, time);
            rhythm.ended(likeness.series, time + 0.01);
            if is_background { 'b' } else { '-' }
        };
        requests.into_iter().map(send).collect()
    }

    fn every(beat: Time, address: fn(u32) -> String) -> impl Iterator<Item = (String, Time)> {
        (0..7).map(move |turn| (address(turn), 100.0 + beat * f64::from(turn)))
    }

    #[test]
    fn a_poll_is_known_by_its_beat_and_the_pages_of_a_list_are_not_one() {
        let stamped = |turn| format!("/poll?_=170000000000{turn}");
        assert_eq!(sent(&mut Rhythm::default(), every(0.1, stamped)), "--bbbbb");
        assert_eq!(sent(&mut Rhythm::default(), every(0.1, |turn| format!("/poll?n={turn}"))), "----bbb");
        assert_eq!(sent(&mut Rhythm::default(), every(0.03, |turn| format!("/list?page={turn}"))), "-------");
        assert_eq!(sent(&mut Rhythm::default(), every(0.1, |turn| format!("/items/{turn}"))), "-------");
    }

    #[test]
    fn a_request_for_each_click_is_no_poll_nor_is_one_out_of_step() {
        let mut rhythm = Rhythm::default();
        for request in every(0.5, |_| "/save".into()) {
            rhythm.input(std::iter::empty());
            assert_eq!(sent(&mut rhythm, [request]), "-");
        }
        sent(&mut rhythm, every(5.0, |_| "/list".into()));
        rhythm.input(std::iter::empty());
        assert_eq!(sent(&mut rhythm, [("/list".into(), 131.0), ("/list".into(), 135.0)]), "-b");
    }

    #[test]
    fn a_long_poll_that_an_input_ends_is_renewed_in_the_background() {
        let (mut rhythm, poll) = (Rhythm::default(), |since| Likeness::of("POST", "/events", Some(since)));
        assert!(!rhythm.began(poll("since=1"), 100.0));
        rhythm.input([poll("since=1").series].into_iter());
        rhythm.ended(poll("since=1").series, 102.0);
        assert!(rhythm.began(poll("since=2"), 102.001));
    }
}
