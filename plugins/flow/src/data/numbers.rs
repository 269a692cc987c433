//! Numbers and amounts of money as people write them. What could be read in two ways is refused.

/// Words after a figure by which it means another number.
const SCALES: [&str; 24] = [
    "k", "m", "b", "t", "bn", "mm", "mn", "mil", "mio", "mrd", "tsd", "tys", "mln", "thousand", "million", "billion",
    "trillion", "lakh", "crore", "cr", "dr", "万", "億", "千",
];
/// A double holds this many digits exactly.
const MOST_DIGITS: usize = 15;

/// A number that was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// As JSON writes it, with the digits of its fraction as they were.
    pub figure: String,
    /// What stood around it, such as a currency.
    pub unit: String,
}

/// A text as what is before its figure, the figure, and what is after.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (first, last) = (text.find(|it: char| it.is_ascii_digit())?, text.rfind(|it: char| it.is_ascii_digit())?);
    let is_fraction = text[..first].strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
    let first = first - usize::from(is_fraction);
    Some((&text[..first], &text[first..=last], &text[last + 1..]))
}

fn is_grouping(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, '\'' | '’')
}

/// The sign before a fraction, where the form of a number leaves no doubt of that.
pub fn decimal_shown_by(text: &str) -> Option<char> {
    let (_, figure, _) = split(text)?;
    let (at, sign) = figure.char_indices().rfind(|(_, sign)| matches!(sign, '.' | ','))?;
    let (whole, other) = (&figure[..at], if sign == '.' { ',' } else { '.' });
    if whole.contains(sign) {
        return Some(other);
    }
    let could_group = figure.len() - at == 4 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    (!could_group || whole.contains(is_grouping)).then_some(sign)
}

/// The sign before a fraction in some numbers that are written alike. Their own forms outweigh the `usual` one.
pub fn decimal_among<'a>(texts: impl IntoIterator<Item = &'a str>, usual: Option<char>) -> Option<char> {
    let mut shown = texts.into_iter().filter(|text| parse(text, None, true).is_ok()).filter_map(decimal_shown_by);
    match shown.next() {
        Some(first) => shown.all(|other| other == first).then_some(first),
        None => usual,
    }
}

/// Reads the one number in a text, or says why not. Only for money do brackets or a sign at the end mean a minus.
pub fn parse(text: &str, decimal: Option<char>, is_money: bool) -> Result<Number, &'static str> {
    let text = text.replace(['−', '–'], "-").replace(['\u{200e}', '\u{200f}'], "");
    let (before, figure, after) = split(text.trim()).ok_or("it holds no number")?;
    if !figure.chars().all(|it| it.is_ascii_digit() || matches!(it, '.' | ',') || is_grouping(it)) {
        return Err("it holds more than one number");
    }
    let word = after.trim_start().split(|it: char| !it.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    let is_scaled = SCALES.iter().any(|scale| word == *scale || scale.len() > 2 && word.starts_with(scale));
    if is_scaled || before.contains(['<', '>', '~', '≈', '≤', '≥']) || after.starts_with('+') {
        return Err("it is rounded or has a scale");
    }
    let is_bracketed = before.contains('(') && after.contains(')');
    let is_joined = before.split_once('-').is_some_and(|(word, _)| word.ends_with(char::is_alphabetic));
    let is_marked = is_bracketed || is_joined || after.starts_with('-');
    if is_marked && !is_money || before.contains("- ") && before.contains(char::is_alphabetic) {
        return Err("its sign is not clear");
    }
    let decimal = match decimal_shown_by(figure).or(decimal) {
        None if figure.contains(['.', ',']) => return Err("its dot or comma may mark thousands or a fraction"),
        decimal => decimal.unwrap_or('.'),
    };
    let (whole, fraction) = figure.rsplit_once(decimal).unwrap_or((figure, ""));
    let groups: Vec<_> = whole.split(|it: char| !it.is_ascii_digit()).map(str::len).collect();
    let is_grouped = match groups[..] {
        [_] => true,
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first) && last == 3 && middle.iter().all(|it| matches!(it, 2 | 3))
        }
        [] => false,
    };
    if !is_grouped || !fraction.bytes().all(|it| it.is_ascii_digit()) {
        return Err("it holds more than one number");
    }
    let digits: String = whole.chars().filter(char::is_ascii_digit).skip_while(|it| *it == '0').collect();
    if digits.len() + fraction.trim_end_matches('0').len() > MOST_DIGITS {
        return Err("it has too many digits");
    }
    let sign = if is_marked || before.contains('-') { "-" } else { "" };
    let (whole, point) = (if digits.is_empty() { "0" } else { &digits }, if fraction.is_empty() { "" } else { "." });
    let unit = [before, after].concat().replace(|it: char| it.is_whitespace() || "()+-".contains(it), "");
    Ok(Number { figure: format!("{sign}{whole}{point}{fraction}"), unit })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(text: &str, decimal: Option<char>, is_money: bool) -> Option<String> {
        parse(text, decimal, is_money).ok().map(|number| number.figure)
    }

    #[test]
    fn a_number_whose_form_tells_is_read_in_any_locale() {
        let cases = [
            ("1,234.50", "1234.50"),
            ("1.234,50 €", "1234.50"),
            ("1\u{202f}234,5", "1234.5"),
            ("CHF 1’234.50", "1234.50"),
            ("12,34,567", "1234567"),
            ("1.234.567", "1234567"),
            ("0,125", "0.125"),
            ("−7 °C", "-7"),
            ("-$.50", "-0.50"),
            ("203 users", "203"),
            ("Rs. 007", "7"),
            ("12 %", "12"),
        ];
        for (text, wanted) in cases {
            for decimal in [None, Some('.'), Some(',')] {
                assert_eq!(figure(text, decimal, false).as_deref(), Some(wanted), "{text}");
            }
        }
    }

    #[test]
    fn three_digits_after_one_sign_need_the_locale() {
        let read = [None, Some('.'), Some(',')].map(|decimal| figure("1,234", decimal, false));
        assert_eq!(read, [None, Some("1234".into()), Some("1.234".into())]);
    }

    #[test]
    fn what_could_mean_another_number_is_refused() {
        let texts =
            ["", "n/a", "1.2k", "3 million", "99+", "<5", "3 of 10", "10-20", "1.2.2031", "555 0100", "INV-8", "(12)"];
        for text in texts.into_iter().chain(["12345678901234567"]) {
            assert_eq!(figure(text, Some('.'), false), None, "{text}");
        }
    }

    #[test]
    fn money_may_be_negative_as_accountants_write_it() {
        for text in ["($12.50)", "12.50-", "USD-12.50", "$-12.50"] {
            assert_eq!(figure(text, None, true).as_deref(), Some("-12.50"), "{text}");
        }
    }

    #[test]
    fn a_column_outweighs_the_locale_unless_it_is_of_two_minds() {
        assert_eq!(decimal_among(["1.234", "12,5"], Some('.')), Some(','));
        assert_eq!(decimal_among(["1.234", "7", "1.2.2031"], Some('.')), Some('.'));
        assert_eq!(decimal_among(["1.5", "12,5"], Some('.')), None);
    }
}
