//! Asking a person: a plugin's questions, and the host's own before something destructive.

mod board;
mod form;
mod relay;

use std::path::Path;
use std::time::Duration;

use backlot_driver::Approval;
use backlot_gate::Gate;
use backlot_gate::audit::Event;
use backlot_policy::words::printable;
use backlot_shapes::person::{Answer, Decision, Question};
use backlot_shapes::{Error, Progress, Result};
use futures::FutureExt;
use futures::future::select_ok;
use serde_json::json;
use tokio::time::timeout;

pub use self::board::{Board, Waiting};
use self::form::Form;
pub use self::relay::{Relay, Relayed};
use crate::call::Call;

/// How long a question stays open.
pub const PATIENCE: Duration = Duration::from_secs(10 * 60);
/// The one field of the host's own question.
pub const CONFIRM: &str = "confirm";
/// How long a repeated call waits for the board, within what clients give a call.
const REPEATING_TIME: Duration = Duration::from_secs(10);
const WHERE_TO_AGREE: &str = "on Backlot's dashboard, or with `backlot policy confirm` in a terminal";

/// The open questions of one host.
pub struct Asking {
    pub relay: Relay,
    pub board: Board,
}

impl Asking {
    pub(crate) fn new(home: &Path) -> Self {
        Self { relay: Relay::default(), board: Board::new(home) }
    }

    /// Asks the person behind a call, or behind the call that started a job.
    async fn put(&self, plugin: &str, call: &Call, question: Question) -> Result<Answer> {
        match &call.person {
            Some(person) => person(question).await,
            None if call.context.can_ask => self.relay.ask(plugin, &call.context.client, question).await,
            None => Err(Error::unavailable(
                "Nobody can be asked: that takes an MCP client with elicitation, or a command in a terminal.",
            )),
        }
    }

    /// Asks a plugin's question.
    pub(crate) async fn ask(&self, plugin: &str, call: &Call, question: Question) -> Result<Answer> {
        let form = Form::new(plugin, question)?;
        let answer = timeout(PATIENCE, self.put(plugin, call, form.question.clone())).await;
        form.check(answer.map_err(|_| unanswered())??)
    }

    /// Succeeds only if a person agrees to something destructive.
    pub(crate) async fn confirm(&self, gate: &Gate, call: &Call, approval: &Approval) -> Result<()> {
        let (plugin, what) = (gate.plugin(), printable(&approval.what));
        let waiting = Waiting::new(plugin, &approval.key, &what, call.context.job.is_some());
        let directly = self.put(plugin, call, confirmation(&waiting)).map(|answer| {
            answer.map(|it| it.action == Decision::Accept && it.content.get(CONFIRM).is_none_or(|yes| yes == true))
        });
        let agreed = match call.context.job {
            Some(_) => {
                let _posted = self.board.post(&waiting)?.while_held();
                // A terminal is about to ask by itself.
                if let Some(sink) = call.progress.as_ref().filter(|_| !call.context.interactive) {
                    sink(Progress { message: notice(&waiting), ..Progress::default() });
                }
                let either = select_ok([directly.boxed(), self.board.answer_to(&waiting).boxed()]);
                timeout(PATIENCE, either).await.map_err(|_| unanswered())??.0
            }
            None => match timeout(PATIENCE, directly).await.map_err(|_| unanswered())? {
                Ok(agreed) => agreed,
                Err(_) => self.on_the_board(&waiting).await?,
            },
        };
        gate.keeper().audit().record(plugin, Event::Confirmation { what: what.clone(), agreed });
        let refusal =
            || Error::denied(format!("The user did not agree to {what}. Nothing was done. Do not try it again."));
        agreed.then_some(()).ok_or_else(refusal)
    }

    /// What a model has to pass on, where its client cannot ask: that a job of this plugin's waits for the user.
    pub(crate) fn notice_for(&self, plugin: &str) -> Option<String> {
        self.board.waiting().iter().find(|it| it.holds_job && it.plugin == plugin).map(notice)
    }

    /// A call cannot wait for somebody who does not know that they are asked. So the first says where, and one that
    /// repeats it takes the answer.
    async fn on_the_board(&self, waiting: &Waiting) -> Result<bool> {
        let patience = if self.board.post(waiting)?.is_new { Duration::ZERO } else { REPEATING_TIME };
        timeout(patience, self.board.answer_to(waiting)).await.unwrap_or_else(|_| {
            Err(Error::denied(format!(
                "Only the user can agree to {}, which looks destructive, so nothing was done. `confirm` does not stand \
                 for them. Ask them to agree {WHERE_TO_AGREE}, and then repeat this call.",
                waiting.what
            )))
        })
    }
}

fn notice(waiting: &Waiting) -> String {
    format!("Waiting for the user to agree to {}.\nThey can do that {WHERE_TO_AGREE}.", waiting.what)
}

fn unanswered() -> Error {
    Error::timeout(format!("Nobody answered within {} minutes.", PATIENCE.as_secs() / 60))
}

/// Nobody can guess its key, and so answer it unasked. It has a field, since some clients accept a form without any by
/// themselves.
fn confirmation(waiting: &Waiting) -> Question {
    let field = json!({ "type": "boolean", "title": "Go ahead", "default": true });
    let schema = [("type".into(), "object".into()), ("properties".into(), json!({ CONFIRM: field }))];
    Question { key: backlot_base::random_hex(16), message: waiting.question(), schema: schema.into_iter().collect() }
}
