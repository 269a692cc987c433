//! Which column holds which parameter, and so which line is the header.

use backlot_flow::{Parameter, folded};
use backlot_sdk::prelude::*;

use super::sheet::{Line, MOST_TITLES};

/// A name without its case, accents and separators.
pub fn key(name: &str) -> String {
    folded(name).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The parameter that a column is named after, and how loosely: 0 is to the letter.
fn meaning<'a>(name: &str, parameters: &[&'a Parameter]) -> Option<(usize, &'a Parameter)> {
    let loose = Some(key(name)).filter(|key| !key.is_empty())?;
    let tests: [&dyn Fn(&Parameter) -> bool; 3] =
        [&|it| it.name == name, &|it| key(&it.name) == loose, &|it| key(&it.description) == loose];
    tests.iter().enumerate().find_map(|(looseness, test)| {
        match parameters.iter().filter(|it| test(it)).collect::<Vec<_>>()[..] {
            [only] => Some((looseness, *only)),
            _ => None,
        }
    })
}

/// The first of the lines that name the most parameters, as its index and that count.
pub fn find_header(lines: &[Line], parameters: &[&Parameter]) -> Option<(usize, usize)> {
    let count = |line: &Line| {
        let named: Vec<_> =
            line.cells.iter().filter_map(|(_, cell)| meaning(cell.as_text().trim(), parameters)).collect();
        parameters.iter().filter(|it| named.iter().any(|(_, other)| other.name == it.name)).count()
    };
    let counts = lines.iter().take(MOST_TITLES + 1).map(count).enumerate();
    counts.rev().max_by_key(|(_, count)| *count).filter(|(_, count)| *count > 0)
}

pub fn no_header(parameters: &[&Parameter]) -> Error {
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    Error::invalid(match names.is_empty() {
        true => "The playbook has no parameter that a column could be named after.".into(),
        false => {
            format!("No column has the name of a parameter. It needs a header with some of: {}.", names.join(", "))
        }
    })
}

pub struct Columns<'a> {
    /// Each with its place.
    pub matched: Vec<(usize, &'a Parameter)>,
    /// The others' names, as a list in words.
    pub ignored: String,
}

impl<'a> Columns<'a> {
    pub fn of(header: &[String], parameters: &[&'a Parameter]) -> Result<Self> {
        let meanings: Vec<_> = header.iter().map(|name| meaning(name, parameters)).collect();
        let mut matched = Vec::new();
        for &parameter in parameters {
            // A column that has the parameter's name outweighs one that has its description.
            let named = |by_description: bool| {
                let is_it = |at: &usize| {
                    meanings[*at].is_some_and(|(how, it)| it.name == parameter.name && (how == 2) == by_description)
                };
                Some((0..header.len()).filter(is_it).collect::<Vec<_>>()).filter(|found| !found.is_empty())
            };
            match named(false).or_else(|| named(true)).unwrap_or_default()[..] {
                [] => {}
                [column] => matched.push((column, parameter)),
                [one, other, ..] => {
                    return Err(Error::invalid(format!(
                        "The columns \"{:.64}\" and \"{:.64}\" both stand for {}. Rename or remove one.",
                        header[one], header[other], parameter.name
                    )));
                }
            }
        }
        if matched.is_empty() && !header.is_empty() {
            return Err(no_header(parameters));
        }
        let is_ignored = |(at, name): &(usize, &String)| !name.is_empty() && matched.iter().all(|it| it.0 != *at);
        let ignored: Vec<_> =
            header.iter().enumerate().filter(is_ignored).map(|it| format!("\"{:.64}\"", it.1)).collect();
        Ok(Self { matched, ignored: ignored.join(", ") })
    }
}
