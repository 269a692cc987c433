//! Batches: a job runs a playbook once for each of many rows, and leaves what came of them in `batches/ID/`.
//!
//! A [`plan`] checks every row first. The [`job`] hands each to an ordinary run, in a tab of one of its [`workers`].

mod input;
mod job;
mod plan;
mod record;
pub mod report;
mod report_files;
mod resume;
mod workers;

pub use self::job::{JOB, stop, work};
pub use self::plan::{Plan, Source};
pub use self::record::{Batch, newest_first};
pub use self::report_files::Format;
pub use self::resume::{Again, repeat, resume, secrets_of};
