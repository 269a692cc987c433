//! A replay's decisions, apart from which element is the target. Each is made from what was read from a page, and how
//! long that took.

pub mod conditions;
pub mod detours;
pub mod dialogs;
pub mod emptiness;
pub mod evidence;
mod expected_report;
pub mod fields;
mod last_page;
pub mod login;
pub mod paging;
pub mod proof;
pub(crate) mod reports;
pub mod target;
pub mod view;
mod wall;

#[cfg(test)]
mod tests;
