//! Learns the project from the folders that a client on this machine has open: its roots.

#![expect(deprecated, reason = "editors have no other way to name the folder of a server that all their windows share")]

use std::sync::Arc;
use std::time::Duration;

use backlot_base::Project;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses, ListRootsRequest, ListRootsResult};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;
use tokio::time::timeout;
use url::Url;

/// How long a call waits for a client that was asked.
const PATIENCE: Duration = Duration::from_secs(10);
const KEY: &str = "roots";

#[derive(Clone)]
pub struct Roots {
    project: Project,
    /// The client has answered, or is not going to.
    known: Arc<watch::Sender<bool>>,
}

impl Roots {
    pub fn new(project: &Project) -> Self {
        Self { project: project.clone(), known: Arc::new(watch::Sender::new(project.is_given())) }
    }

    /// Waits for the client's answer, for so long at most. Gives whether that was long enough.
    pub async fn until_known(&self, patience: Duration) -> bool {
        timeout(patience, self.known.subscribe().wait_for(|known| *known)).await.is_ok()
    }

    /// Under the handshake revisions the server sends a request of its own, at the start and at each change.
    pub fn ask_by_request(&self, peer: Peer<RoleServer>) {
        if self.project.is_given() || !offers_roots(&peer) {
            return self.take(None);
        }
        self.known.send_replace(false);
        let roots = self.clone();
        tokio::spawn(async move {
            let mut answer = std::pin::pin!(peer.list_roots());
            let answer = match timeout(PATIENCE, &mut answer).await {
                Ok(answer) => answer,
                Err(_) => {
                    roots.known.send_replace(true);
                    answer.await
                }
            };
            roots.take(answer.ok());
        });
    }

    /// Readies the project for a call. From 2026-07-28 on, the first call has to end with the question, which this gives.
    pub async fn before_call(
        &self,
        context: &RequestContext<RoleServer>,
        answers: Option<&InputResponses>,
    ) -> Option<InputRequiredResult> {
        if context.protocol_version().is_none_or(|version| version.has_initialize()) {
            // A client that never ends its handshake is never asked, and must not be waited for at each call.
            if !(offers_roots(&context.peer) && self.until_known(PATIENCE).await) {
                self.take(None);
            }
        } else if !*self.known.borrow() {
            let offers = context.client_capabilities().is_some_and(|client| client.roots.is_some());
            if offers && answers.is_none() {
                let question = [(KEY.into(), InputRequest::ListRoots(ListRootsRequest::default()))];
                return Some(InputRequiredResult::new(Some(question.into()), None));
            }
            self.take(answers.and_then(|answers| serde_json::from_value(answers.get(KEY)?.clone()).ok()));
        }
        None
    }

    fn take(&self, answer: Option<ListRootsResult>) {
        if let Some(answer) = answer {
            let folders = answer.roots.iter().filter_map(|root| {
                Url::parse(&root.uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
            });
            self.project.follow(&folders.filter(|folder| folder.is_dir()).collect::<Vec<_>>());
        }
        self.known.send_replace(true);
    }
}

fn offers_roots(peer: &Peer<RoleServer>) -> bool {
    peer.peer_info().is_some_and(|client| client.capabilities.roots.is_some())
}
