//! The frames that a plugin may work in, and where each lies in the tab.

use std::time::Duration;

use backlot_shapes::browser::{self, Element, Point, Rect};
use backlot_shapes::{Error, Result};
use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use super::cdp::REPLACED;
use super::guard;
use super::state::{Context, Load};
use super::tab::{ANSWERING_TIME, Tab};
use super::world::Reply;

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

impl View {
    pub fn ref_prefix(&self) -> String {
        if self.number == 0 { "e".into() } else { format!("f{}e", self.number) }
    }

    /// What its being out of use adds to the rank of a match in it, as `PENALTY` in `find.js` does for an element.
    pub fn penalty(&self) -> u32 {
        if self.hidden { 32 } else { 8 * u32::from(self.inert) }
    }

    /// Completes what this document said of an element with what only the host knows.
    pub fn complete(&self, element: &mut Element) {
        let Rect { x, y, width, height } = element.bounds;
        let Point { x, y } = self.origin.outward(Point { x, y });
        element.bounds = Rect { x, y, width: width * self.origin.scale, height: height * self.origin.scale };
        element.frames.clone_from(&self.path);
        element.state.hidden |= self.hidden;
        element.state.inert |= self.inert;
        element.destructive = guard::is_destructive(element);
    }
}

impl Tab {
    /// The top frame, if the plugin may visit it.
    pub(super) async fn top_view(&self) -> Result<View> {
        self.check_running()?;
        let has_world = |state: &super::state::State| state.top().world.is_some();
        if !self.until_by(Instant::now() + Duration::from_millis(250), has_world).await {
            self.create_world(&self.target, &self.session).await?;
        }
        let (gate, state) = (self.family.gate(), self.state());
        let top = state.top();
        for address in [&top.url, &top.origin].into_iter().filter(|address| address.starts_with("http")) {
            gate.visit(address)?;
        }
        if !state.is_allowed(top, &gate.browser()?.visit) {
            return Err(gate.deny(format_args!("work in {:.100}, which is not a web page", top.url), ""));
        }
        Ok(View {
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
    pub(super) async fn views(&self) -> Result<Vec<View>> {
        let mut views = vec![self.top_view().await?];
        let mut next = 0;
        while next < views.len() {
            let children = self.children(&mut views[next]);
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

    async fn children(&self, parent: &mut View) -> Result<Vec<View>> {
        let strangers: Vec<_> = {
            let state = self.state();
            let mut children =
                state.frames.iter().filter(|frame| frame.parent.as_ref() == Some(&parent.frame)).peekable();
            if children.peek().is_none() {
                return Ok(Vec::new());
            }
            children
                .filter(|frame| frame.introduced_to.as_ref() != Some(&parent.world.unique))
                .map(|frame| frame.id.clone())
                .collect()
        };
        join_all(strangers.iter().map(|frame| self.patiently(self.introduce(frame, &parent.world)))).await;
        let mut placements: Vec<Placement> = self.ask(parent, "placeFrames", Value::Null).await?;
        placements.sort_by_key(|placement| placement.index);

        let (gate, state) = (self.family.gate(), self.state());
        let mut views = Vec::new();
        for Placement { id, origin, hidden, inert, name, title, index } in placements {
            let Some(frame) = state.frame(&id) else { continue };
            if !state.is_allowed(frame, &gate.browser()?.visit) {
                parent.closed_frames.push(id);
            } else if let Some(world) = frame.world.clone() {
                let step = browser::Frame { url: frame.url.clone(), name, title, index };
                views.push(View {
                    frame: id,
                    parent: Some(parent.frame.clone()),
                    world,
                    origin: origin.within(parent.origin),
                    hidden: hidden || parent.hidden,
                    closed_frames: Vec::new(),
                    number: frame.number,
                    inert: inert || parent.inert,
                    path: parent.path.iter().cloned().chain([step]).collect(),
                });
            }
        }
        Ok(views)
    }

    async fn introduce(&self, frame: &str, parent: &Context) -> Result<()> {
        let owner = parent.session.call("DOM.getFrameOwner", json!({ "frameId": frame })).await?;
        let arguments = json!([{ "value": frame }, parent.node(&owner["backendNodeId"]).await?]);
        parent.call("(id, element) => globalThis.backlot.introduceFrame(id, element)", arguments, true).await?;
        self.update(|state| {
            state
                .frames
                .iter_mut()
                .find(|one| one.id == frame)
                .map(|one| one.introduced_to = Some(parent.unique.clone()))
        });
        if self.state().frame(frame).is_some_and(|frame| frame.world.is_none() && frame.load() == Load::Done) {
            self.create_world(frame, &parent.session).await?;
        }
        Ok(())
    }

    /// Asks several frames at once. Only the top frame has to answer.
    pub(super) async fn ask_all<'a, T: DeserializeOwned>(
        &self,
        views: &'a [View],
        method: &str,
        request: impl Fn(&View) -> Value,
    ) -> Result<Vec<(&'a View, Reply<T>)>> {
        let asked = views.iter().map(|view| {
            let reply = self.ask_with_revision(view, method, request(view));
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
