//! A colour, a language and a logo, as people give them.

use backlot_sdk::prelude::*;
use base64::prelude::*;

use crate::folders::granted;

const MAX_LOGO_BYTES: usize = 5 << 20;

pub fn parse_color(text: &str) -> Result<[u8; 3]> {
    let digits = text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
    match digits.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[red, green, blue]) => Ok([red * 17, green * 17, blue * 17]),
        Some(pairs @ &[_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| pairs[at] * 16 + pairs[at + 1])),
        _ => Err(Error::invalid(format!("{text:.40} is not a colour. Write it as #0a7cff."))),
    }
}

pub fn parse_language(text: &str) -> Result<String> {
    let parts: Vec<_> = text.trim().split(['-', '_']).collect();
    let is_part = |part: &&str| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
    if parts.len() > 3 || parts[0].len() > 3 || !parts.iter().all(is_part) {
        return Err(Error::invalid(format!("{text:.40} is not a language code, such as en or pt-BR.")));
    }
    Ok([&[parts[0].to_lowercase().as_str()], &parts[1..]].concat().join("-"))
}

pub fn read_logo(source: &str) -> Result<Vec<u8>> {
    let too_large = || Error::limit(format!("A logo has at most {} MiB.", MAX_LOGO_BYTES >> 20));
    if let Some((_, data)) = source.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let data: String = data.split_whitespace().collect();
        let bytes = BASE64_STANDARD.decode(data).or_invalid("The logo's data: URL is not in base64")?;
        return if bytes.len() > MAX_LOGO_BYTES { Err(too_large()) } else { Ok(bytes) };
    }
    let path = granted(source)?;
    if store::stat(&path)?.is_some_and(|file| file.size > MAX_LOGO_BYTES as u64) {
        return Err(too_large());
    }
    store::read(&path)?.ok_or_else(|| Error::not_found(format!("There is no file {source}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_and_languages_are_read_as_people_type_them() {
        assert_eq!(parse_color(" #0A7cFF ").unwrap(), [0x0a, 0x7c, 0xff]);
        assert_eq!(parse_color("f80").unwrap(), [0xff, 0x88, 0x00]);
        assert!(["red", "#12345", "#fff;}", "#ééé"].iter().all(|text| parse_color(text).is_err()));
        assert_eq!(parse_language(" PT_BR").unwrap(), "pt-BR");
        assert!(["", "english", "-v", "en\"x"].iter().all(|text| parse_language(text).is_err()));
    }
}
