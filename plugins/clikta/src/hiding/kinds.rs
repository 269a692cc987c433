//! Finding email addresses and phone numbers in text.

use std::ops::Range;

use backlot_sdk::prelude::*;

/// Parts one text from the next where they are searched together. No email or phone number goes across it.
pub const TEXT_BREAK: char = '\u{2029}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Email,
    Phone,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Email, Self::Phone];

    pub fn find(self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::Email => {
                let signs = text.match_indices('@').chain(text.match_indices("%40"));
                signs.filter_map(|(at, sign)| email_around(text, at, sign.len())).collect()
            }
            Self::Phone => phones(text),
        }
    }
}

/// Whether a text goes on as one that was cut short does.
pub fn begins_with_ellipsis(rest: &str) -> bool {
    rest.starts_with('…') || rest.starts_with("...")
}

fn email_around(text: &str, at: usize, sign: usize) -> Option<Range<usize>> {
    let (before, after) = (&text[..at], &text[at + sign..]);
    let name = &before[before.trim_end_matches(|c: char| c.is_alphanumeric() || "._%+-'".contains(c)).len()..];
    let name = name.trim_start_matches(['.', '\'']);
    let domain =
        &after[..after.len() - after.trim_start_matches(|c: char| c.is_alphanumeric() || ".-".contains(c)).len()];
    let domain = domain.trim_end_matches(['.', '-']);
    // A package's version follows an @ too.
    let has_ending = domain.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic));
    let is_domain = has_ending || domain == "localhost" || begins_with_ellipsis(&after[domain.len()..]);
    (!name.is_empty() && is_domain).then(|| at - name.len()..at + sign + domain.len())
}

/// Digits, with what stands between them and the digits before.
struct Group<'a> {
    gap: &'a str,
    digits: &'a str,
    start: usize,
}

fn groups(text: &str) -> Vec<Group<'_>> {
    let (mut groups, mut end) = (Vec::new(), 0);
    while let Some(skipped) = text[end..].find(|c: char| c.is_ascii_digit()) {
        let start = end + skipped;
        let length = text[start..].bytes().take_while(u8::is_ascii_digit).count();
        groups.push(Group { gap: &text[end..start], digits: &text[start..start + length], start });
        end = start + length;
    }
    groups
}

fn phones(text: &str) -> Vec<Range<usize>> {
    let joins = |gap: &str| {
        gap.chars().count() <= 3 && gap.chars().all(|c| c.is_whitespace() && c != TEXT_BREAK || "-‑–./()".contains(c))
    };
    let (all, mut found) = (groups(text), Vec::new());
    for mut run in all.chunk_by(|_, next| joins(next.gap)) {
        while let Some(first) = run.first() {
            let lead = first.gap.len() - first.gap.trim_end_matches(['+', '(']).len();
            let is_international = first.gap[first.gap.len() - lead..].contains('+');
            let is_whole = |count: &usize| {
                let last = &run[count - 1];
                let (start, end) = (first.start - lead, last.start + last.digits.len());
                let goes_on = run.get(*count).is_some_and(is_attached);
                // An extension may follow, as x12.
                let rest = text[end..].trim_start_matches("ext").trim_start_matches('x');
                let is_in_word = text[..start].ends_with(char::is_alphabetic) || rest.starts_with(char::is_alphabetic);
                !goes_on && !is_in_word && is_phone(&run[..*count], is_international)
            };
            if begins_with_date(run) && !is_international {
                run = &run[3..];
                continue;
            }
            let count = (1..=run.len().min(8)).rfind(is_whole);
            found.extend(count.map(|count| first.start - lead..run[count - 1].start + run[count - 1].digits.len()));
            let word = 1 + run[1..].iter().take_while(|group| is_attached(group)).count();
            run = &run[count.unwrap_or(word)..];
        }
    }
    found
}

/// Whether a number cannot end before this group.
fn is_attached(group: &Group) -> bool {
    !group.gap.contains(|c: char| c.is_whitespace() || c == '/')
}

fn is_year(group: &Group) -> bool {
    group.digits.len() == 4 && (group.digits.starts_with("19") || group.digits.starts_with("20"))
}

fn begins_with_date(groups: &[Group]) -> bool {
    let [first, middle, last, ..] = groups else { return false };
    let is_short = |group: &Group| group.digits.len() <= 2;
    is_short(middle) && (is_year(first) && is_short(last) || is_short(first) && is_year(last))
}

/// In doubt it is one. Only what is plainly an amount, a span of years or a computer's address is not.
fn is_phone(groups: &[Group], is_international: bool) -> bool {
    let digits: usize = groups.iter().map(|group| group.digits.len()).sum();
    let is_dotted = groups[1..].iter().all(|group| group.gap == ".");
    match groups {
        _ if !(7..=15).contains(&digits) => false,
        _ if is_international => true,
        [_] => (9..=12).contains(&digits),
        [one, other] => other.digits.len() >= 3 && !(is_dotted || is_year(one) && is_year(other)),
        [_, _, _, _] if is_dotted && groups.iter().all(|group| group.digits.parse::<u8>().is_ok()) => false,
        [first, rest @ ..] => {
            let is_amount = first.digits.len() < 3 && rest.iter().all(|group| group.digits.len() == 3);
            digits >= 8
                && rest.iter().all(|group| group.digits.len() >= 2)
                && (!is_amount || first.digits.starts_with('0'))
        }
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(kind: Kind, text: &str) -> Vec<&str> {
        kind.find(text).into_iter().map(|at| &text[at]).collect()
    }

    #[test]
    fn emails_are_found_within_sentences_and_when_cut_short() {
        let text = "Mail 'a.b+c@x-y.example'. Or josé@correio.example, ada@exa…, bo%40x.example but not @ada, react@19.1 or 3 @ 4.";
        assert_eq!(
            found(Kind::Email, text),
            ["a.b+c@x-y.example", "josé@correio.example", "ada@exa", "bo%40x.example"]
        );
    }

    #[test]
    fn phones_are_found_as_each_country_writes_them() {
        let phones = [
            "+1 (555) 010-9999",
            "(555) 010-9999",
            "555-0199",
            "555.010.9999",
            "01 23 45 67 89",
            "01.23.45.67.89",
            "+44 20 7946 0958",
            "030/1234567",
            "912 345 678",
            "5550109999",
            "+4915112345678",
            "(11) 91234-5678",
        ];
        for phone in phones {
            assert_eq!(found(Kind::Phone, &format!("Call {phone}, or write.")), [phone]);
        }
        assert_eq!(found(Kind::Phone, "2031-01-31 555-010-9999 555-010-8888"), ["555-010-9999", "555-010-8888"]);
        assert_eq!(
            found(Kind::Phone, "555-010-9999/555-010-8888 Tel:5550107777x12"),
            ["555-010-9999", "555-010-8888", "5550107777"]
        );
    }

    #[test]
    fn dates_amounts_and_addresses_of_computers_are_no_phones() {
        let others = [
            "2031-01-31 10:30:15",
            "31.01.2031",
            "1/31/2031 12",
            "2019-2031",
            "1,234,567.89",
            "1 234 567",
            "12.345.678",
            "192.168.100.200",
            "127.0.0.1:8000",
            "1234567.89",
            "a1234567890",
            "1 2 3 4 5 6 7 8 9",
            "Order 1234567",
        ];
        for text in others {
            assert_eq!(found(Kind::Phone, text), [""; 0], "{text}");
        }
    }
}
