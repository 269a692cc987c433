//! Writing to standard output and standard error, whose reader may go at any time, as `head` does.
//!
//! A command then carries on unheard, so that it still closes its browser and its status still says how it went.

use std::fmt::Arguments;
use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

/// The first reason why output was lost though somebody wanted it, such as a full disk.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// As `println!`, but it never panics.
macro_rules! outln {
    ($($text:tt)*) => { $crate::output::to_stdout(format_args!("{}\n", format_args!($($text)*))) };
}

/// As `eprintln!`, but it never panics.
macro_rules! errln {
    ($($text:tt)*) => { $crate::output::to_stderr(format_args!("{}\n", format_args!($($text)*))) };
}

pub(crate) use {errln, outln};

pub fn to_stdout(text: Arguments) {
    note(io::stdout().write_fmt(text));
}

pub fn to_stderr(text: Arguments) {
    // There is nowhere left to report a failure.
    io::stderr().write_fmt(text).ok();
}

/// Takes note of how a write to standard output went.
pub fn note(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        FAILURE.get_or_init(|| error);
    }
}

/// The process's exit status, given its command's.
pub fn finish(status: i32) -> i32 {
    note(io::stdout().flush());
    let Some(error) = FAILURE.get() else { return status };
    errln!("The output could not be written: {error}");
    status.max(1)
}
