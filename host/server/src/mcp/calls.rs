//! Ties a call into a plugin to the MCP requests that it serves.
//!
//! From 2026-07-28 on, a server asks by ending the request, and the client repeats it with the answer. What a plugin has
//! done in a browser cannot be done again, so its call is kept waiting, under a `requestState` that is good once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use backlot_runtime::Call;
use backlot_runtime::asking::PATIENCE;
use backlot_shapes::{Context, Progress};
use futures::FutureExt;
use http::request::Parts;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio_util::sync::DropGuard;

use super::elicitation::{self, Asked};
use super::progress;

/// For each connection. One more ends the oldest, so that those which a client abandons never take all of a plugin's turns.
const MOST_KEPT: usize = 16;

/// What a request says of the call that it may go on with.
pub struct Round {
    /// The name of the tool, the prompt or the resource.
    pub subject: String,
    pub state: Option<String>,
    pub answers: Option<InputResponses>,
}

struct Running<T> {
    subject: String,
    task: JoinHandle<Result<T, ErrorData>>,
    questions: mpsc::UnboundedReceiver<Asked>,
    /// What the last round ended with.
    unanswered: Option<Asked>,
    reports: watch::Receiver<Progress>,
    cancel: DropGuard,
}

/// One connection's calls that wait for an answer, by their state, oldest first.
pub struct Calls<T>(Mutex<VecDeque<(String, Running<T>)>>);

impl<T> Default for Calls<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// A session's id lets its holder into it, so a plugin gets only a digest.
fn session_of(context: &RequestContext<RoleServer>) -> String {
    let id = context.extensions.get::<Parts>().and_then(|request| request.headers.get("mcp-session-id"));
    id.map(|id| format!("{:.16}", backlot_base::digest(id.as_bytes()))).unwrap_or_default()
}

impl<T: Send + 'static> Calls<T> {
    /// Starts `work`, or goes on with the call that the round names, until it ends or the client has to ask.
    pub async fn serve<
        R: From<T> + From<InputRequiredResult>,
        W: Future<Output = Result<T, ErrorData>> + Send + 'static,
    >(
        self: &Arc<Self>,
        context: &RequestContext<RoleServer>,
        client: &str,
        Round { subject, state, answers }: Round,
        work: impl FnOnce(Call) -> W,
    ) -> Result<R, ErrorData> {
        let mut running = match state {
            Some(state) => self.take(&state, &subject)?,
            None => Running::start(context, client, subject, work),
        };
        let cancel = running.cancel.token().clone();
        let cancelling = async {
            context.ct.cancelled().await;
            cancel.cancel();
            std::future::pending().await
        };
        let ended = tokio::select! {
            ended = running.drive(context, answers.unwrap_or_default()) => ended,
            never = cancelling => never,
        };
        match ended {
            Ok(result) => result.map(R::from),
            Err(asked) => Ok(self.keep(running, *asked).into()),
        }
    }

    fn take(&self, state: &str, subject: &str) -> Result<Running<T>, ErrorData> {
        let mut kept = self.0.lock().unwrap();
        let at = kept.iter().position(|(known, running)| known == state && running.subject == subject);
        let unknown =
            || ErrorData::invalid_params("This requestState is used, expired or not of this call. Call anew.", None);
        at.and_then(|at| kept.remove(at)).map(|(_, running)| running).ok_or_else(unknown)
    }

    fn keep(self: &Arc<Self>, mut running: Running<T>, asked: Asked) -> InputRequiredResult {
        let requests = [(asked.key.clone(), InputRequest::Elicitation(asked.request.clone()))];
        let (state, mut kept) = (backlot_base::random_hex(16), self.0.lock().unwrap());
        running.unanswered = Some(asked);
        kept.push_back((state.clone(), running));
        if kept.len() > MOST_KEPT {
            kept.pop_front();
        }
        let (calls, lapsing) = (Arc::downgrade(self), state.clone());
        tokio::spawn(async move {
            tokio::time::sleep(PATIENCE).await;
            calls.upgrade().inspect(|calls| calls.0.lock().unwrap().retain(|(state, _)| *state != lapsing));
        });
        InputRequiredResult::new(Some(requests.into()), Some(state))
    }
}

impl<T: Send + 'static> Running<T> {
    fn start<W: Future<Output = Result<T, ErrorData>> + Send + 'static>(
        context: &RequestContext<RoleServer>,
        client: &str,
        subject: String,
        work: impl FnOnce(Call) -> W,
    ) -> Self {
        let ((asking, questions), (reporting, reports)) =
            (mpsc::unbounded_channel(), watch::channel(Progress::default()));
        let call = Call {
            context: Context { client: client.into(), session: session_of(context), ..Context::default() },
            progress: Some(Arc::new(move |progress| drop(reporting.send_replace(progress)))),
            person: elicitation::is_offered(context).then(|| elicitation::person(asking)),
            ..Call::default()
        };
        let cancel = call.cancel.clone().drop_guard();
        Self { subject, task: tokio::spawn(work(call)), questions, unanswered: None, reports, cancel }
    }

    /// Gives the call's result after its progress, or the question that this request cannot have answered.
    async fn drive(
        &mut self,
        context: &RequestContext<RoleServer>,
        mut answers: InputResponses,
    ) -> Result<Result<T, ErrorData>, Box<Asked>> {
        let Self { task, questions, unanswered, reports, .. } = self;
        let asking = async {
            while let Some(asked) = if unanswered.is_some() { unanswered.take() } else { questions.recv().await } {
                if context.protocol_version().is_none_or(|version| version.has_initialize()) {
                    elicitation::ask_by_request(context, asked).await;
                } else if let Some(answer) = answers.remove(&asked.key).and_then(elicitation::answer_in) {
                    let _ = asked.answer.send(Ok(answer));
                } else if !asked.answer.is_closed() {
                    return Err(Box::new(asked));
                }
            }
            Ok(())
        };
        tokio::try_join!(asking, progress::report(context, reports).map(Ok))?;
        Ok(task.await.unwrap_or_else(|error| Err(ErrorData::internal_error(error.to_string(), None))))
    }
}
