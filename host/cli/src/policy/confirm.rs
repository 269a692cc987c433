//! `backlot policy confirm`.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};
use backlot_runtime::Runtime;

use crate::output::outln;
use crate::questions::agrees;

pub async fn run(runtime: &Runtime) -> Result<()> {
    // An agent that was refused may well try this command, with a yes in a pipe.
    ensure!(stdin().is_terminal(), "Only a person confirms, so this needs a terminal. The user has to run it.");
    let board = &runtime.asking().board;
    let waiting = board.waiting();
    for it in &waiting {
        board.answer(&it.id, agrees(&it.question()).await)?;
    }
    outln!("{}", if waiting.is_empty() { "Nothing waits for you." } else { "Tell your agent that you have answered." });
    Ok(())
}
