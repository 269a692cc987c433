//! Jobs' questions. A job has nobody to ask, so a later call of the same client asks for it.

use std::pin::pin;
use std::sync::{Arc, Mutex};

use backlot_shapes::Result;
use backlot_shapes::person::{Answer, Question};
use futures::future::maybe_done;
use tokio::sync::{OwnedMutexGuard, watch};

use crate::call::Person;

struct Open {
    plugin: String,
    client: String,
    question: Question,
    /// Its job is the one receiver.
    answer: watch::Sender<Option<Result<Answer>>>,
    /// Held by the call that is asking it.
    turn: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Default)]
pub struct Relay {
    open: Mutex<Vec<Arc<Open>>>,
    changes: watch::Sender<()>,
}

/// A question that one call has taken on. If that call ends first, another may.
pub struct Relayed<'a> {
    relay: &'a Relay,
    open: Arc<Open>,
    turn: Option<OwnedMutexGuard<()>>,
}

impl Relay {
    pub(super) async fn ask(&self, plugin: &str, client: &str, question: Question) -> Result<Answer> {
        let (answer, mut answered) = watch::channel(None);
        let open = Open { plugin: plugin.into(), client: client.into(), question, answer, turn: Arc::default() };
        self.open.lock().unwrap().push(Arc::new(open));
        self.changes.send_replace(());
        let answer = answered.wait_for(Option::is_some).await.ok().and_then(|answer| answer.clone());
        answer.expect("a question stays open while its job waits")
    }

    /// Waits for a question that a job of this plugin has for this client.
    pub async fn next(&self, plugin: &str, client: &str) -> Relayed<'_> {
        let mut changes = self.changes.subscribe();
        loop {
            if let Some(taken) = self.take(plugin, client) {
                return taken;
            }
            let _ = changes.changed().await;
        }
    }

    /// Does some work, and meanwhile puts jobs' questions to a person. One that they are looking at is seen through.
    pub(crate) async fn during<W: Future>(&self, plugin: &str, client: &str, person: &Person, work: W) -> W::Output {
        let mut work = pin!(maybe_done(work));
        loop {
            tokio::select! {
                biased;
                question = self.next(plugin, client) => {
                    let mut asking = pin!(question.put_to(person));
                    tokio::select! {
                        () = &mut asking => {}
                        () = &mut work => asking.await,
                    }
                }
                () = &mut work => {}
            }
            if let Some(output) = work.as_mut().take_output() {
                return output;
            }
        }
    }

    fn take(&self, plugin: &str, client: &str) -> Option<Relayed<'_>> {
        let mut open = self.open.lock().unwrap();
        open.retain(|it| !it.answer.is_closed());
        let mut own =
            open.iter().filter(|it| it.plugin == plugin && it.client == client && it.answer.borrow().is_none());
        own.find_map(|it| {
            Some(Relayed { relay: self, turn: Some(it.turn.clone().try_lock_owned().ok()?), open: it.clone() })
        })
    }
}

impl Relayed<'_> {
    /// Asks, unless or until the job has stopped waiting.
    pub async fn put_to(self, person: &Person) {
        tokio::select! {
            biased;
            () = self.open.answer.closed() => {}
            answer = person(self.open.question.clone()) => drop(self.open.answer.send_replace(Some(answer))),
        }
    }
}

impl Drop for Relayed<'_> {
    fn drop(&mut self) {
        self.turn = None;
        self.relay.changes.send_replace(());
    }
}
