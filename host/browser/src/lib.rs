//! A real browser, lent to plugins under their grants.
//!
//! Each `open` makes a family: a tab and the tabs that it opens. Events keep a tab's state true, and everything that
//! waits, waits on that state. What has to happen inside a document is JavaScript, in `page/` beside this folder.
//!
//! From the bottom up: `cdp`, `process` and `safety`, `tab`, `observe` and `writes`, `family`, `action` and `events`,
//! `router`, `pool`.

mod action;
mod browsers;
mod cdp;
mod driver;
mod events;
mod family;
mod observe;
mod past_logs;
mod plugin_tab;
mod pool;
mod process;
mod router;
mod safety;
mod tab;
mod workers;
mod writes;

pub use driver::Chromium;
