//! Keeps how a file was saved: its byte order mark, each line's ending, and whether its last line has one.

use anyhow::Result;

const BOM: &str = "\u{feff}";

/// `change` is given a text with no mark, all of whose lines end in `\n`.
pub fn edit(text: &str, change: impl FnOnce(&str) -> Result<String>) -> Result<String> {
    let body = text.trim_start_matches(BOM);
    let old: Vec<_> = body.lines().collect();
    let changed = change(&old.iter().flat_map(|line| [line, "\n"]).collect::<String>())?;
    let new: Vec<_> = changed.split_terminator('\n').collect();

    let ended = body.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let endings: Vec<_> = ended.map(|line| if line.ends_with("\r\n") { "\r\n" } else { "\n" }).collect();
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let mut result = text[..text.len() - body.len()].to_owned();
    for (at, line) in new.iter().enumerate() {
        let from_end = new.len() - at;
        // The lines that differ end as the first one that they displace.
        let was_at = if from_end <= tail { old.len() - from_end } else { at.min(head) };
        result += line;
        if from_end > 1 || endings.len() == old.len() {
            result += endings.get(was_at).or(endings.last()).unwrap_or(&"\n");
        }
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_added_and_taken_out_in_the_way_of_its_file() {
        for (before, after) in [
            ("a\nb\n", "a\nb\nnew\n"),
            ("\u{feff}a\r\nb\r\n", "\u{feff}a\r\nb\r\nnew\r\n"),
            ("a\r\nb", "a\r\nb\r\nnew"),
            ("a\nb\r\nc\nd\r\n", "a\nb\r\nnew\nc\nd\r\n"),
        ] {
            assert_eq!(edit(before, |text| Ok(text.replace("b\n", "b\nnew\n"))).unwrap(), after);
            assert_eq!(edit(after, |text| Ok(text.replace("new\n", ""))).unwrap(), before);
        }
    }
}
