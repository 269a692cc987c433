//! Works a control that the page draws itself. `page/work` says which move comes next, and each is real input.

use std::time::Duration;

use backlot_shapes::browser::{Button, Point, Target, failure};
use backlot_shapes::{Error, ErrorKind, Result};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::settle::Input;
use super::turn::{SETTLING_TIME, Turn};
use super::typing::rejected;
use crate::cdp::REPLACED;
use crate::observe::locate::{Aimed, Request, aim, named};

/// A call must return within 30 s.
const WORKING_TIME: Duration = Duration::from_secs(20);
/// How long something in a popup gets to come to rest.
const MOVE_PATIENCE: Duration = Duration::from_millis(1500);

/// `Move` and `Refusal` in `moves.js`.
#[derive(Deserialize)]
#[serde(tag = "move", rename_all = "snake_case")]
enum Move {
    Click {
        #[serde(rename = "ref")]
        reference: String,
        offset: Option<Point>,
        #[serde(default)]
        picks: bool,
    },
    Keys {
        text: String,
    },
    Press {
        keys: String,
    },
    End {
        value: Option<String>,
    },
    Refuse {
        cause: Cause,
        what: String,
        wanted: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cause {
    Lacking,
    Closed,
    Ambiguous,
    Unfit,
    Rejected,
}

impl Turn<'_> {
    /// Gives a ready control these values. `types` says that they are for its keys, rather than for its list.
    pub async fn work(&mut self, control: &Aimed, values: &[String], types: bool) -> Result<()> {
        let (deadline, it) = (Instant::now() + WORKING_TIME, named(&control.element));
        let wanted = json!({ "values": values, "types": types, "leave_open": self.options.leave_open, "only": self.options.only });
        let (mut next, mut picked) = (control.view.ask("firstMove", wanted).await, 0);
        loop {
            let was_made = match next {
                // A choice may well lead to another page, or to a question.
                Err(error)
                    if picked >= values.len() && [REPLACED, failure::DIALOG, failure::CLOSED].contains(&error.kind) =>
                {
                    return Ok(());
                }
                Err(error) => return Err(error),
                Ok(Move::End { value }) => {
                    self.outcome.value = value;
                    self.settle(Some(&control.view), Input::Other, Instant::now() + SETTLING_TIME).await;
                    return Ok(());
                }
                Ok(Move::Refuse { cause, what, wanted }) => {
                    let kind = match cause {
                        Cause::Lacking | Cause::Closed => ErrorKind::NOT_FOUND,
                        Cause::Ambiguous => failure::AMBIGUOUS,
                        Cause::Unfit => ErrorKind::INVALID,
                        Cause::Rejected => return Err(rejected(&control.element, &what)),
                    };
                    let detail = json!({ "element": control.element, "missing_option": wanted });
                    return Err(Error::new(kind, format!("The {it} {what:.1000}.")).with_detail(detail));
                }
                Ok(_) if Instant::now() >= deadline => {
                    let seconds = WORKING_TIME.as_secs();
                    return Err(Error::timeout(format!("The {it} did not come to its value in {seconds} s.")));
                }
                Ok(Move::Click { reference, offset, picks }) => {
                    let was_made = self.click_part(Target::reference(reference), offset, picks).await?;
                    picked += usize::from(was_made && picks);
                    was_made
                }
                Ok(Move::Keys { text }) => {
                    self.type_keys(&text).await?;
                    self.after_move(control, if types { Input::Other } else { Input::Search }).await
                }
                Ok(Move::Press { keys }) => {
                    self.press(&keys).await?;
                    self.after_move(control, Input::Other).await
                }
            };
            next = control.view.ask("nextMove", was_made.into()).await;
        }
    }

    /// Clicks something in or around a control, unless it has gone or is out of reach.
    async fn click_part(&mut self, target: Target, offset: Option<Point>, picks: bool) -> Result<bool> {
        let request = Request { offset, ..Request::new(&target, "click") };
        let passing = [failure::STALE, failure::HIDDEN, failure::COVERED, failure::DISABLED, ErrorKind::NOT_FOUND];
        let aimed = match aim(self.tab, &request, Instant::now() + MOVE_PATIENCE).await {
            Err(error) if passing.contains(&error.kind) => return Ok(false),
            aimed => aimed?,
        };
        self.guard([&aimed.element].into_iter().chain(&aimed.triggers))
            .inspect_err(|_| aimed.view.notify("standDown"))?;
        self.click(&aimed, Button::Left, 1).await?;
        Ok(self.after_move(&aimed, if picks { Input::Command } else { Input::Other }).await)
    }

    async fn after_move(&self, aimed: &Aimed, input: Input) -> bool {
        !self.settle(Some(&aimed.view), input, Instant::now() + SETTLING_TIME).await.missed
    }
}
