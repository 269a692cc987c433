//! Whether a text stands in the same column of its record as a recorded one did. An owner is not a customer.

use backlot_shapes::browser::Container;

use crate::words::{is_code, is_volatile, plain, terms_without_numbers};

/// Compares the place of `was.texts[index]` with that of `now.texts[other]`. None if their layouts do not say.
pub(super) fn is_same(was: &Container, index: usize, now: &Container, other: usize) -> Option<bool> {
    if let (Some(&ours), Some(&theirs)) = (was.cells.get(index), now.cells.get(other)) {
        let same_table = was.cell == now.cell && was.headers.len() == now.headers.len();
        if let Some(same) = by_header(was, ours, now, theirs).or(same_table.then_some(ours == theirs)) {
            return Some(same);
        }
    }
    if was.name == was.texts[index] && now.texts.contains(&now.name) {
        return Some(now.name == now.texts[other]);
    }
    by_order(was, index, now, other)
}

/// Whether the elements that two rows are around stand in different columns.
pub(super) fn is_other_cell(was: &Container, now: &Container) -> bool {
    let Some((ours, theirs)) = was.cell.zip(now.cell) else { return false };
    by_header(was, ours, now, theirs).map_or(ours != theirs && was.texts.len() == now.texts.len(), |same| !same)
}

/// Whether the elements that two rows are around are known to stand under one header.
pub(super) fn is_same_cell(was: &Container, now: &Container) -> bool {
    let Some((ours, theirs)) = was.cell.zip(now.cell) else { return false };
    let is_listed = (ours as usize) < was.headers.len();
    by_header(was, ours, now, theirs).unwrap_or(was.column == now.column && (ours == theirs || !is_listed))
}

/// The header over a text of a record. It may be empty.
pub(super) fn header(record: &Container, index: usize) -> &str {
    record.cells.get(index).and_then(|cell| record.headers.get(*cell as usize)).map_or("", String::as_str)
}

fn by_header(was: &Container, ours: u32, now: &Container, theirs: u32) -> Option<bool> {
    // Release 0.1.0 gave the rest of a row the headers of its pinned columns.
    let lacks_headers = was.cells.iter().chain(&was.cell).any(|cell| *cell as usize >= was.headers.len());
    if lacks_headers
        && now.texts.len() > was.texts.len()
        && now.headers.len() > was.headers.len()
        && now.headers.starts_with(&was.headers)
    {
        return None;
    }
    let among = |record: &Container, cell: u32, other: &Container| position(record.headers.get(cell as usize)?, other);
    match among(was, ours, now) {
        Some(cell) => Some(cell == theirs as usize),
        None => among(now, theirs, was).map(|cell| cell == ours as usize),
    }
}

/// The only column with this header. A header may be reworded, or show its rank in the sort order.
fn position(header: &str, record: &Container) -> Option<usize> {
    let only = |is_it: &dyn Fn(&str) -> bool| {
        let mut found = (0..record.headers.len()).filter(|cell| is_it(&record.headers[*cell]));
        found.next().filter(|_| found.next().is_none())
    };
    let (said, meant) = (plain(header), terms_without_numbers(header));
    only(&|other| !said.is_empty() && plain(other) == said)
        .or_else(|| only(&|other| !meant.is_empty() && terms_without_numbers(other) == meant))
}

/// Without headers, a name is known by how many names come before it, and a number by how many numbers.
fn by_order(was: &Container, index: usize, now: &Container, other: usize) -> Option<bool> {
    let sorts = |record: &Container| record.texts.iter().map(|it| (is_code(it), is_volatile(it))).collect::<Vec<_>>();
    let (mut ours, mut theirs) = (sorts(was), sorts(now));
    let sort = ours[index];
    let rank = |before: &[(bool, bool)]| before.iter().filter(|it| **it == sort).count();
    let same_rank = rank(&ours[..index]) == rank(&theirs[..other]);
    if was.kind != now.kind || ours.len() != theirs.len() {
        return same_rank.then_some(true);
    }
    ours.sort_unstable();
    theirs.sort_unstable();
    Some(if ours == theirs && sort == (is_code(&now.texts[other]), is_volatile(&now.texts[other])) {
        same_rank
    } else {
        index == other
    })
}
