//! The functions that decide on held writes in this instance.

use std::cell::RefCell;
use std::collections::BTreeMap;

use backlot_shapes::browser::{Write, Writes, WritesQuery, failure};

use crate::imports::browser as host;
use crate::json::{decode, encode};
use crate::{Error, Result};

/// What becomes of a held write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is sent.
    Release,
    /// It never leaves.
    Drop,
}

type Judge = Box<dyn FnMut(&Write) -> Verdict>;

thread_local! {
    /// By tab.
    static JUDGES: RefCell<BTreeMap<String, Judge>> = RefCell::default();
}

pub fn appoint(page: &str, judge: Judge) {
    JUDGES.with_borrow_mut(|judges| judges.insert(page.into(), judge));
}

pub fn dismiss(page: &str) {
    JUDGES.with_borrow_mut(|judges| judges.remove(page));
}

/// Whether a call failed only for a held write that has a judge.
pub fn can_lift(error: &Error) -> bool {
    let pages = error.detail.iter().filter_map(|detail| detail["pages"].as_array()).flatten();
    let has_judge = |page: &str| JUDGES.with_borrow(|judges| judges.contains_key(page));
    error.kind == failure::HELD && pages.filter_map(|page| page.as_str()).any(has_judge)
}

/// Puts each held write to its judge, and does as that says. Gives whether there was any.
pub fn ask() -> Result<bool> {
    JUDGES.with_borrow_mut(|judges| {
        judges.iter_mut().try_fold(false, |any, (page, judge)| match ask_one(page, judge) {
            Err(error) if error.kind == failure::CLOSED => Ok(any),
            asked => Ok(asked? || any),
        })
    })
}

fn ask_one(page: &str, judge: &mut Judge) -> Result<bool> {
    let query = WritesQuery { held: true, ..WritesQuery::default() };
    let held: Writes = decode(&host::writes(page, &encode(&query))?)?;
    for write in &held.writes {
        match judge(write) {
            Verdict::Release => host::release_write(page, write.id)?,
            Verdict::Drop => host::drop_write(page, write.id)?,
        }
    }
    Ok(!held.writes.is_empty())
}
