//! Dates as people write them. What could be read in two ways is refused.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Month, NaiveDate};

/// Which of two numbers before a year is the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As in 31/01/2031.
    DayFirst,
    /// As in 01/31/2031.
    MonthFirst,
}

/// The numbers and the words of a text, up to a time of day.
fn tokens(text: &str) -> (Vec<&str>, Vec<&str>) {
    let is_time = |(at, _): &(usize, &str)| text[..*at].ends_with(|it: char| it.is_ascii_digit());
    let day = match text.match_indices(':').find(is_time) {
        Some((at, _)) => text[..at].trim_end_matches(|it: char| it.is_ascii_digit()),
        None => text,
    };
    let numbers = day.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    let words = day.split(|it: char| !it.is_alphabetic()).filter(|it| it.chars().count() > 2);
    (numbers.collect(), words.collect())
}

fn month_named(word: &str, months: &BTreeMap<String, u32>) -> Option<u32> {
    let word = word.to_lowercase();
    let english = (1..=12).filter_map(|number| Month::try_from(number).ok());
    let mut shortened = english.filter(|month| month.name().to_lowercase().starts_with(&word));
    months.get(&word).copied().or_else(|| shortened.next().map(|month| month.number_from_month()))
}

/// The order that some dates are written in. Their own forms outweigh the `usual` one.
pub fn order_among<'a>(texts: impl IntoIterator<Item = &'a str>, usual: Option<Order>) -> Option<Order> {
    let shown_by = |text: &str| match tokens(text).0[..] {
        [one, other, year] if year.len() == 4 => match (one.parse::<u8>().ok()? > 12, other.parse::<u8>().ok()? > 12) {
            (true, false) => Some(Order::DayFirst),
            (false, true) => Some(Order::MonthFirst),
            _ => None,
        },
        _ => None,
    };
    let mut shown = texts.into_iter().filter_map(shown_by);
    match shown.next() {
        Some(first) => shown.all(|other| other == first).then_some(first),
        None => usual,
    }
}

/// Reads the day in a text, or says why not. `months` has their names in another language than English.
pub fn parse(text: &str, order: Option<Order>, months: &BTreeMap<String, u32>) -> Result<NaiveDate, &'static str> {
    let (numbers, words) = tokens(text);
    let named: BTreeSet<_> = words.into_iter().filter_map(|word| month_named(word, months)).collect();
    let number = |text: &str| text.parse::<u32>().map_err(|_| "it is no date");
    let (year, month, day) = match (&numbers[..], Vec::from_iter(named).as_slice()) {
        ([day, year] | [year, day], [month]) if year.len() == 4 && day.len() <= 2 => (year, *month, number(day)?),
        ([year, month, day], []) if year.len() == 4 => (year, number(month)?, number(day)?),
        ([one, other, year], []) if year.len() == 4 => match order_among([text], order) {
            Some(Order::MonthFirst) => (year, number(one)?, number(other)?),
            None if number(one)? != number(other)? => return Err("its day and its month may be either way round"),
            _ => (year, number(other)?, number(one)?),
        },
        ([_, _, _], []) | ([_] | [_, _], [_]) => return Err("it has no year of four digits"),
        _ => return Err("it is no date"),
    };
    NaiveDate::from_ymd_opt(number(year)? as i32, month, day).ok_or("there is no such day")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str, order: Option<Order>) -> Option<String> {
        parse(text, order, &[("märz".into(), 3)].into()).ok().map(|day| day.to_string())
    }

    #[test]
    fn a_date_whose_form_tells_is_read_in_any_order() {
        let texts = [
            "2031-03-25",
            "2031-03-25T23:30:00Z",
            "25.03.2031",
            "3/25/2031 4:05 PM",
            "March 25th, 2031, 3:04 p.m.",
            "Tuesday, 25 Mar. 2031",
            "25. März 2031",
            "2031年3月25日",
        ];
        for text in texts {
            for order in [None, Some(Order::DayFirst), Some(Order::MonthFirst)] {
                assert_eq!(day(text, order).as_deref(), Some("2031-03-25"), "{text}");
            }
        }
        assert_eq!(day("Sept. 5, 2031", None).as_deref(), Some("2031-09-05"));
    }

    #[test]
    fn two_small_numbers_need_an_order() {
        let read = [None, Some(Order::DayFirst), Some(Order::MonthFirst)].map(|order| day("01/02/2031", order));
        assert_eq!(read, [None, Some("2031-02-01".into()), Some("2031-01-02".into())]);
        assert_eq!(day("02/02/2031", None).as_deref(), Some("2031-02-02"));
    }

    #[test]
    fn what_is_no_whole_date_is_refused() {
        for text in ["", "yesterday", "25 March", "25/03/31", "30/02/2031", "1 March to 2 April 2031"] {
            assert_eq!(day(text, Some(Order::DayFirst)), None, "{text}");
        }
    }

    #[test]
    fn a_column_outweighs_the_locale_unless_it_is_of_two_minds() {
        let usual = Some(Order::MonthFirst);
        assert_eq!(order_among(["01/02/2031", "13/02/2031"], usual), Some(Order::DayFirst));
        assert_eq!(order_among(["01/02/2031"], usual), usual);
        assert_eq!(order_among(["02/13/2031", "13/02/2031"], usual), None);
    }
}
