//! The documents that a plugin may work in: where each lies in the tab, and calls to our script in it.

use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{self, Element, Point, Rect};
use backlot_shapes::{Error, OrError, Result};
use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use super::handle::{ANSWERING_TIME, Tab};
use super::state::{Load, State};
use crate::cdp::world::{self, Context};
use crate::cdp::{Fields, REPLACED, Session};
use crate::safety::destructive::is_destructive;

/// A frame that hangs, such as an advertisement's, is left out rather than waited for.
const FRAME_PATIENCE: Duration = Duration::from_secs(4);

/// Where a frame's viewport begins in another's.
#[derive(Clone, Copy, Deserialize)]
pub struct Origin {
    x: f64,
    y: f64,
    scale: f64,
}

impl Origin {
    pub const TOP: Self = Self { x: 0.0, y: 0.0, scale: 1.0 };

    pub fn outward(self, point: Point) -> Point {
        Point { x: self.x + point.x * self.scale, y: self.y + point.y * self.scale }
    }

    pub fn outward_box(self, Rect { x, y, width, height }: Rect) -> Rect {
        let Point { x, y } = self.outward(Point { x, y });
        Rect { x, y, width: width * self.scale, height: height * self.scale }
    }

    pub fn inward(self, point: Point) -> Point {
        Point { x: (point.x - self.x) / self.scale, y: (point.y - self.y) / self.scale }
    }

    pub fn within(self, outer: Self) -> Self {
        let Point { x, y } = outer.outward(Point { x: self.x, y: self.y });
        Self { x, y, scale: self.scale * outer.scale }
    }
}

/// What a document says of one of its frames.
#[derive(Deserialize)]
struct Placement {
    id: String,
    origin: Origin,
    hidden: bool,
    inert: bool,
    name: String,
    title: String,
    index: u32,
}

/// One document, as it stood when it was looked up.
#[derive(Clone)]
pub struct View {
    tab: Arc<Tab>,
    pub frame: String,
    pub parent: Option<String>,
    pub world: Context,
    pub origin: Origin,
    pub hidden: bool,
    /// The frames directly in it that the plugin may not visit.
    pub closed_frames: Vec<String>,
    number: u32,
    inert: bool,
    path: Vec<browser::Frame>,
}

/// What `call` in `main.js` gives.
#[derive(Deserialize)]
pub struct Reply<T> {
    pub value: T,
    pub revision: String,
    next: u64,
}

impl View {
    /// The top frame, if the plugin may visit it.
    pub async fn top(tab: &Arc<Tab>) -> Result<Self> {
        tab.check_running()?;
        let has_world = |state: &State| state.top().world.is_some();
        // A family's first tab begins with no world, since its blank page is seldom looked at.
        let is_first = tab.opener.is_none() && tab.url() == "about:blank" && !tab.state().is_leaving_blank();
        let patience = Duration::from_millis(if is_first { 0 } else { 250 });
        if !tab.until_by(Instant::now() + patience, has_world).await {
            create_world(tab, &tab.target, &tab.session).await?;
        }
        let (gate, state) = (tab.gate(), tab.state());
        let top = state.top();
        for address in [&top.url, &top.origin].into_iter().filter(|address| address.starts_with("http")) {
            gate.visit(address)?;
        }
        if !state.is_allowed(top, &gate.browser()?.visit) {
            return Err(gate.deny(format_args!("work in {:.100}, which is not a web page", top.url)));
        }
        Ok(Self {
            tab: tab.clone(),
            frame: top.id.clone(),
            parent: None,
            world: top.world.clone().ok_or_else(|| Error::new(REPLACED, "The page is between two documents."))?,
            origin: Origin::TOP,
            hidden: false,
            closed_frames: Vec::new(),
            number: 0,
            inert: false,
            path: Vec::new(),
        })
    }

    /// Every frame that the plugin may visit, each after its parent. A page without frames is not asked anything.
    pub async fn all(tab: &Arc<Tab>) -> Result<Vec<Self>> {
        let mut views = vec![Self::top(tab).await?];
        let mut next = 0;
        while next < views.len() {
            let children = views[next].children();
            match next {
                0 => {
                    let children = children.await?;
                    views.extend(children);
                }
                _ => {
                    let children = timeout(FRAME_PATIENCE, children).await.ok().and_then(Result::ok);
                    views.extend(children.unwrap_or_default());
                }
            }
            next += 1;
        }
        Ok(views)
    }

    async fn children(&mut self) -> Result<Vec<Self>> {
        let tab = &self.tab;
        let strangers: Vec<_> = {
            let state = tab.state();
            let mut children =
                state.frames.iter().filter(|frame| frame.parent.as_ref() == Some(&self.frame)).peekable();
            if children.peek().is_none() {
                return Ok(Vec::new());
            }
            children
                .filter(|frame| frame.introduced_to.as_ref() != Some(&self.world.unique))
                .map(|frame| frame.id.clone())
                .collect()
        };
        join_all(strangers.iter().map(|frame| tab.patiently(self.introduce(frame)))).await;
        let mut placements: Vec<Placement> = self.ask("placeFrames", Value::Null).await?;
        placements.sort_by_key(|placement| placement.index);

        let (gate, state) = (tab.gate(), tab.state());
        let mut views = Vec::new();
        for Placement { id, origin, hidden, inert, name, title, index } in placements {
            let Some(frame) = state.frame(&id) else { continue };
            if !state.is_allowed(frame, &gate.browser()?.visit) {
                self.closed_frames.push(id);
            } else if let Some(world) = frame.world.clone() {
                let step = browser::Frame { url: frame.url.clone(), name, title, index };
                views.push(Self {
                    tab: tab.clone(),
                    frame: id,
                    parent: Some(self.frame.clone()),
                    world,
                    origin: origin.within(self.origin),
                    hidden: hidden || self.hidden,
                    closed_frames: Vec::new(),
                    number: frame.number,
                    inert: inert || self.inert,
                    path: self.path.iter().cloned().chain([step]).collect(),
                });
            }
        }
        Ok(views)
    }

    /// Tells this document which of its elements holds a frame.
    async fn introduce(&self, frame: &str) -> Result<()> {
        let (tab, parent) = (&self.tab, &self.world);
        let owner = parent.session.call("DOM.getFrameOwner", json!({ "frameId": frame })).await?;
        let arguments = json!([{ "value": frame }, parent.node(&owner["backendNodeId"]).await?]);
        parent.call("(id, element) => globalThis.backlot.introduceFrame(id, element)", arguments, true).await?;
        tab.update(|state| {
            state
                .frames
                .iter_mut()
                .find(|one| one.id == frame)
                .map(|one| one.introduced_to = Some(parent.unique.clone()))
        });
        if tab.state().frame(frame).is_some_and(|frame| frame.world.is_none() && frame.load() == Load::Done) {
            create_world(tab, frame, &parent.session).await?;
        }
        Ok(())
    }

    /// Calls one of the methods of `main.js` in this document.
    pub async fn ask<T: DeserializeOwned>(&self, method: &str, request: Value) -> Result<T> {
        Ok(self.ask_with_revision(method, request).await?.value)
    }

    pub async fn ask_with_revision<T: DeserializeOwned>(&self, method: &str, request: Value) -> Result<Reply<T>> {
        self.tab.check_running()?;
        let next = self.tab.state().frame(&self.frame).map_or(1, |frame| frame.next_ref);
        let refs = json!({ "prefix": self.ref_prefix(), "next": next });
        let arguments = json!([{ "value": method }, { "value": request }, { "value": refs }]);
        let call = self.world.call("(...request) => globalThis.backlot.call(...request)", arguments, true);
        let answer = self.tab.patiently(call).await.inspect_err(|error| {
            if error.kind == REPLACED {
                self.tab.update(|state| state.forget_contexts(|context| context.unique == self.world.unique));
            }
        })?;
        let reply: Reply<T> =
            serde_json::from_str(answer.text("value")).or_failed("The page's answer cannot be read")?;
        if reply.next > next {
            self.tab.update(|state| {
                state.frames.iter_mut().find(|frame| frame.id == self.frame).map(|frame| frame.next_ref = reply.next)
            });
        }
        Ok(reply)
    }

    /// Calls a method whose answer does not matter.
    pub fn notify(&self, method: &str) {
        drop(self.world.call("(method) => globalThis.backlot.call(method)", json!([{ "value": method }]), true));
    }

    /// The part of its document that the frame shows.
    pub async fn viewport(&self) -> Result<Rect> {
        self.ask("viewport", Value::Null).await
    }

    pub fn ref_prefix(&self) -> String {
        if self.number == 0 { "e".into() } else { format!("f{}e", self.number) }
    }

    /// What its being out of use adds to the rank of a match in it, as `PENALTY` in `find.js` does for an element.
    pub fn penalty(&self) -> u32 {
        if self.hidden { 32 } else { 8 * u32::from(self.inert) }
    }

    /// Completes what this document said of an element with what only the host knows.
    pub fn complete(&self, element: &mut Element) {
        element.bounds = self.origin.outward_box(element.bounds);
        element.frames.clone_from(&self.path);
        element.state.hidden |= self.hidden;
        element.state.inert |= self.inert;
        element.destructive = is_destructive(element);
    }
}

/// Makes the world in a document that lacks it, as one does that has run no script yet.
async fn create_world(tab: &Tab, frame: &str, session: &Session) -> Result<()> {
    let request = json!({ "frameId": frame, "worldName": world::NAME });
    let created = tab.patiently(session.call("Page.createIsolatedWorld", request)).await?;
    world::returned(tab.patiently(world::fill(session, &created["executionContextId"])).await?).map(drop)
}

/// Asks several frames at once. Only the top frame has to answer.
pub async fn ask_all<'a, T: DeserializeOwned>(
    views: &'a [View],
    method: &str,
    request: impl Fn(&View) -> Value,
) -> Result<Vec<(&'a View, Reply<T>)>> {
    let asked = views.iter().map(|view| {
        let reply = view.ask_with_revision(method, request(view));
        async move {
            match view.parent {
                None => reply.await.map(|reply| Some((view, reply))),
                Some(_) => {
                    Ok(timeout(FRAME_PATIENCE, reply).await.ok().and_then(Result::ok).map(|reply| (view, reply)))
                }
            }
        }
    });
    join_all(asked).await.into_iter().filter_map(Result::transpose).collect()
}

/// Does some reading again if the document was replaced under it.
pub async fn across_documents<T, F: Future<Output = Result<T>>>(read: impl Fn() -> F) -> Result<T> {
    let deadline = Instant::now() + ANSWERING_TIME;
    loop {
        match read().await {
            Err(error) if error.kind == REPLACED && Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(5)).await
            }
            Err(error) if error.kind == REPLACED => {
                return Err(Error::timeout("The page keeps loading new documents. Go to another address."));
            }
            result => return result,
        }
    }
}
