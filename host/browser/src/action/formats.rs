//! The ways in which fields rewrite what is typed into them.

/// Whether a field holds what was typed, allowing for the ways in which pages format that.
pub fn took(typed: &str, held: &str, completes: bool) -> bool {
    let essence = |text: &str| {
        let is_grouping =
            |letter: char| letter.is_whitespace() || "-()/_\u{200e}\u{2066}\u{2068}\u{2069}".contains(letter);
        (text.trim().starts_with('-'), text.to_lowercase().replace(is_grouping, ""))
    };
    let lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let ((typed_sign, typed_essence), (held_sign, held_essence)) = (essence(typed), essence(held));
    let (wanted, shown) = (numbers(typed), numbers(held));
    let same_number = wanted.first().is_some_and(|number| shown.contains(number));
    // A mask that takes 1500 for 15.00 has not only put a sign in.
    let is_other_number = !wanted.is_empty() && !shown.is_empty() && !same_number;
    let was_punctuated = bare(&held_essence) == typed_essence && !is_other_number;
    let was_completed = completes && !typed_essence.is_empty() && held_essence.starts_with(&typed_essence);
    let was_prefixed = !typed_essence.is_empty() && national(held).is_some_and(|rest| bare(rest) == bare(typed));
    let is_same = typed_essence == held_essence || was_punctuated || was_completed || was_prefixed;
    typed_sign == held_sign && is_same && lines(typed) == lines(held) || same_number
}

/// Other keys that may bring a mask to show a text, now that typing it as it is has given `held`.
pub fn for_mask(text: &str, held: &str) -> Vec<String> {
    let mut keys = vec![text.to_owned()];
    // The mask supplies the country's code itself.
    if national(held).is_some() {
        let code = bare(held).strip_suffix(&national(held).map(bare).unwrap_or_default()).map(String::from);
        keys.extend(code.and_then(|code| bare(text).strip_prefix(&code).map(String::from)));
    }
    match (numbers(text).first(), held.rfind(['.', ','])) {
        (Some(number), sign) => {
            let places = sign.map_or(0, |at| held[at + 1..].chars().take_while(char::is_ascii_digit).count());
            let plain = [number.to_string(), format!("{number:.places$}")];
            keys.extend(plain.iter().cloned().chain(plain.iter().map(|number| number.replace('.', ","))));
        }
        (None, _) => keys.push(bare(text)),
    }
    keys.dedup();
    keys
}

/// A day such as `2031-01-31`, in a pattern such as `m/d/y`.
pub fn in_pattern(text: &str, pattern: &str) -> Option<String> {
    let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else { return None };
    let is_day = [year.len(), month.len(), day.len()] == [4, 2, 2] && bare(text).parse::<u32>().is_ok();
    is_day.then(|| pattern.replace('y', year).replace('m', month).replace('d', day))
}

fn bare(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// What follows the country's code in a phone number that sets that apart.
fn national(text: &str) -> Option<&str> {
    let number = text.trim().strip_prefix('+')?;
    let rest = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    ((1..=3).contains(&(number.len() - rest.len())) && !rest.is_empty()).then_some(rest)
}

/// What a text may mean as an amount: first with a point before its fraction, then with a comma.
fn numbers(text: &str) -> Vec<f64> {
    let is_ornament = |letter: char| letter.is_whitespace() || "$€£¥%'".contains(letter);
    let figure = text.replace(is_ornament, "");
    if figure.len() > 18 || figure.contains(|letter: char| !letter.is_ascii_digit() && !"-.,".contains(letter)) {
        return Vec::new();
    }
    let read = |group: char, point: char| {
        let (whole, fraction) = figure.split_once(point).unwrap_or((&figure, "0"));
        let is_grouped = !figure.is_empty() && whole.split(group).skip(1).all(|part| part.len() == 3);
        format!("{}.{fraction}", whole.replace(group, "")).parse::<f64>().ok().filter(|_| is_grouped)
    };
    [read(',', '.'), read('.', ',')].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_allowed_and_another_value_is_not() {
        let same = [
            ("5551234567", "(555) 123-4567"),
            ("5551234567", "+1 (555) 123-4567"),
            ("ab12", "AB12"),
            ("1500", "$1,500.00"),
            ("1234.5", "1.234,50 €"),
            ("12345678901", "123.456.789-01"),
            ("", ""),
        ];
        for (typed, held) in same {
            assert!(took(typed, held, false), "{typed} as {held}");
        }
        let other = [
            ("1.5", "15"),
            ("1,5", "15"),
            ("1500", "15.00"),
            ("-5", "5"),
            ("Lisbon", "Lis"),
            ("a", ""),
            ("", "a"),
            ("one\ntwo", "onetwo"),
            ("+1 (555) 123-4567", "+1 (155) 512-3456"),
        ];
        for (typed, held) in other {
            assert!(!took(typed, held, true), "{typed} as {held}");
        }
        assert!(took("Lis", "Lisbon", true) && !took("Lis", "Lisbon", false));
    }

    #[test]
    fn a_mask_is_given_what_it_does_not_supply_itself() {
        assert!(for_mask("+1 (555) 123-4567", "+1 (155) 512-3456").contains(&"5551234567".into()));
        assert!(for_mask("15", "0.15").contains(&"15.00".into()));
        assert!(for_mask("$1,234.50", "1,23").contains(&"1234,50".into()));
    }

    #[test]
    fn only_a_day_is_put_in_a_pattern() {
        assert_eq!(in_pattern("2031-02-15", "d.m.y").as_deref(), Some("15.02.2031"));
        assert_eq!(in_pattern("15-02-2031", "d-m-y"), None);
    }
}
