//! Waits for a target to be one element that is ready for input, in whichever frame it is, or says why it is not.

use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Element, Point, Target, failure};
use backlot_shapes::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::cdp::REPLACED;
use crate::tab::Tab;
use crate::tab::view::{Origin, View, ask_all};

/// A style or another frame may change what is on top without any event in the target's document.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// What an action needs of its target. `Request` in `aim.js` says the rest.
#[derive(Clone, Default, Serialize)]
pub struct Request {
    pub target: Target,
    pub need: &'static str,
    pub offset: Option<Point>,
    pub options: Vec<String>,
    pub key: Option<String>,
    pub secret: bool,
    pub append: bool,
}

impl Request {
    pub fn new(target: &Target, need: &'static str) -> Self {
        Self { target: target.clone(), need, ..Self::default() }
    }
}

/// How a field takes a value. See `takeKeyboard` in `aim.js`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Typing {
    pub method: String,
    pub multiline: bool,
    pub had_keyboard: bool,
    pub limit: Option<usize>,
    /// It looks like a search, which commonly waits for a pause in the typing.
    pub searches: bool,
    /// `code` or `rich`, where it keeps a document of its own.
    pub editor: Option<String>,
    /// How it writes a day, as in `m/d/y`, where it says so.
    pub pattern: Option<String>,
    /// Its value goes up and down, not left and right.
    pub upwards: bool,
    pub boxes: Option<Boxes>,
}

/// The boxes of a code, of which a field is one.
#[derive(Clone, Deserialize)]
pub struct Boxes {
    pub count: usize,
    /// What those before it hold.
    pub before: String,
}

/// What `aim` in `aim.js` gives.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attempt {
    state: String,
    element: Option<Element>,
    point: Option<Point>,
    triggers: Vec<Element>,
    typing: Option<Typing>,
    drawn: bool,
    cover: Option<Element>,
    #[serde(alias = "similar")]
    candidates: Vec<Element>,
    total: usize,
    wanted: String,
    frame: String,
    origin: Option<Origin>,
}

impl Attempt {
    fn complete(&mut self, view: &View) {
        let elements = self.element.iter_mut().chain(&mut self.cover).chain(&mut self.triggers);
        elements.chain(&mut self.candidates).for_each(|element| view.complete(element));
    }
}

/// A target that is ready.
pub struct Aimed {
    pub view: View,
    pub element: Element,
    /// Where the mouse reaches it, in the tab. Keys need no point.
    pub point: Option<Point>,
    /// What else the input would set off.
    pub triggers: Vec<Element>,
    pub typing: Option<Typing>,
    /// The page draws it itself, so it has to be worked move by move.
    pub drawn: bool,
}

#[derive(Deserialize)]
pub struct Survey {
    rank: Option<u32>,
    pub shown: bool,
}

/// Waits until a deadline for a target to be ready.
pub async fn aim(tab: &Arc<Tab>, request: &Request, deadline: Instant) -> Result<Aimed> {
    let began = Instant::now();
    loop {
        let (view, revision, attempt) = match attempt(tab, request).await {
            Err(error) if error.kind == REPLACED && Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(5)).await;
                continue;
            }
            Err(error) if error.kind == REPLACED => return Err(Error::not_found(error.message)),
            attempted => attempted?,
        };
        let may_pass = match attempt.state.as_str() {
            "ready" => {
                let Attempt { element, point, triggers, typing, drawn, .. } = attempt;
                return Ok(Aimed { view, element: element.unwrap_or_default(), point, triggers, typing, drawn });
            }
            "frame" => return Err(tab.gate().deny("act in a frame that it may not visit")),
            "ambiguous" => tab.state().is_busy(),
            state => !matches!(state, "stale" | "unfit"),
        };
        let left = deadline.saturating_duration_since(Instant::now());
        if !may_pass || left.is_zero() {
            return Err(explain(request, attempt, began.elapsed()));
        }
        if attempt.state != "moving" {
            let wait = json!({ "since": revision, "timeout": left.min(LONGEST_PAUSE).as_millis() as u64 });
            let _ = view.ask::<Value>("nextChange", wait).await;
        }
    }
}

async fn attempt(tab: &Arc<Tab>, request: &Request) -> Result<(View, String, Attempt)> {
    let views = View::all(tab).await?;
    let mut view = match best_views(&views, request).await?[..] {
        [] => &views[0],
        [only] => only,
        ref several => return Ok((views[0].clone(), String::new(), candidates(several, request).await?)),
    };
    let mut request = request.clone();
    let reply = loop {
        let reply = view.ask_with_revision::<Attempt>("aim", json!(request)).await?;
        // A point or the keyboard may lead into a frame.
        let inner = views.iter().find(|inner| inner.frame == reply.value.frame);
        let Some((inner, origin)) = inner.zip(reply.value.origin) else { break reply };
        (view, request.target.point) = (inner, request.target.point.map(|point| origin.inward(point)));
    };
    let (mut view, mut attempt) = (view.clone(), reply.value);
    if attempt.state == "ready" {
        reach_through_frames(&views, &mut view, &mut attempt).await?;
    }
    let cover = attempt.cover.take_if(|_| attempt.frame == "outer");
    attempt.complete(&view);
    attempt.cover = attempt.cover.or(cover);
    if attempt.state == "ready" && !matches!(request.need, "view" | "drop") {
        let others = views.iter().filter(|other| other.frame != view.frame && !other.hidden);
        others.for_each(|other| other.notify("beginAction"));
    }
    Ok((view, reply.revision, attempt))
}

/// The frames that answer best to a target.
async fn best_views<'a>(views: &'a [View], request: &Request) -> Result<Vec<&'a View>> {
    if views.len() == 1 || request.target.point.is_some() || request.target == Target::focused() {
        return Ok(Vec::new());
    }
    let surveys = ask_all::<Survey>(views, "survey", |_| json!(request)).await?;
    let ranked: Vec<_> =
        surveys.iter().filter_map(|(view, it)| Some((*view, it.value.rank? + view.penalty()))).collect();
    let best = ranked.iter().map(|(_, rank)| *rank).min();
    Ok(ranked.into_iter().filter(|(_, rank)| Some(*rank) == best).map(|(view, _)| view).collect())
}

async fn candidates(views: &[&View], request: &Request) -> Result<Attempt> {
    let mut candidates = Vec::new();
    for view in views {
        let mut found: Vec<Element> = view.ask("candidates", json!(request)).await?;
        found.iter_mut().for_each(|element| view.complete(element));
        candidates.extend(found);
    }
    Ok(Attempt { state: "ambiguous".into(), total: candidates.len(), candidates, ..Attempt::default() })
}

/// Carries the point out to the tab, through frames that must each be still and uncovered there.
async fn reach_through_frames(views: &[View], view: &mut View, attempt: &mut Attempt) -> Result<()> {
    let (mut frame, mut origin) = (&*view, Origin::TOP);
    while let Some(outer) = views.iter().find(|outer| Some(&outer.frame) == frame.parent.as_ref()) {
        let Some(point) = attempt.point else { return Ok(()) };
        let request = json!({ "frame": frame.frame, "point": point });
        let mut reached: Attempt = outer.ask("reachFrame", request).await?;
        let Some(own) = reached.origin else {
            reached.complete(outer);
            (attempt.state, attempt.cover, attempt.frame) = (reached.state, reached.cover, "outer".into());
            return Ok(());
        };
        (attempt.point, origin, frame) = (reached.point, origin.within(own), outer);
    }
    view.origin = origin;
    Ok(())
}

/// An element in a few words, as in `button "Edit" [e7] in "Birch & Co"`.
pub fn named(element: &Element) -> String {
    let label = [&element.name, &element.label, &element.text].into_iter().find(|text| !text.is_empty());
    let role = if element.role == "generic" { format!("<{}>", element.tag) } else { element.role.clone() };
    let label = label.map(|text| format!(" \"{text:.80}\"")).unwrap_or_default();
    let around = element.containers.iter().flat_map(|it| [&it.name].into_iter().chain(&it.texts));
    let around = around.chain([&element.place.heading]).find(|text| !text.is_empty() && element.place.twins > 0);
    format!("{role}{label} [{}]{}", element.reference, around.map(|it| format!(" in \"{it:.60}\"")).unwrap_or_default())
}

fn explain(request: &Request, attempt: Attempt, waited: Duration) -> Error {
    let Attempt { state, element, cover, candidates, total, wanted, .. } = attempt;
    let (target, it) = (format!("{:.300}", json!(request.target).to_string()), element.as_ref().map(named));
    let (it, waited) = (it.unwrap_or_default(), format!("{:.1} s", waited.as_secs_f32()));
    let list = candidates.iter().take(10).map(named).collect::<Vec<_>>().join("; ");
    let (kind, message) = match state.as_str() {
        "missing" if list.is_empty() => (ErrorKind::NOT_FOUND, format!("Nothing matched {target} within {waited}.")),
        "missing" => (ErrorKind::NOT_FOUND, format!("Nothing matched {target} within {waited}. The nearest: {list}.")),
        "stale" => (failure::STALE, format!("The element {target} is gone, or has changed. Look at the page again.")),
        "ambiguous" => (failure::AMBIGUOUS, format!("{total} elements match {target}. Name one by its ref: {list}.")),
        "hidden" => (failure::HIDDEN, format!("The {it} stayed hidden for {waited}. Open what holds it first.")),
        "moving" => (failure::HIDDEN, format!("The {it} kept moving for {waited}. Try again when it is still.")),
        "disabled" => {
            let advice = match request.need {
                "type" => {
                    "If it opens a list or a calendar, choose in it. Otherwise something may have to be done first."
                }
                _ => "Something else may have to be done first.",
            };
            (failure::DISABLED, format!("The {it} stayed disabled or read-only for {waited}. {advice}"))
        }
        "covered" => {
            let cover = cover.as_ref().map(named).unwrap_or_default();
            (failure::COVERED, format!("The {it} is covered by {cover}. Close that, or answer it, first."))
        }
        "no_option" => {
            let options = element.iter().flat_map(|it| &it.state.options).filter(|option| !option.disabled);
            let labels = options.map(|option| option.label.as_str()).collect::<Vec<_>>().join(", ");
            (ErrorKind::NOT_FOUND, format!("The {it} has no option {wanted:?}. It has: {labels:.1000}."))
        }
        _ => {
            let advice = match request.need {
                "type" => "takes no text. Name a field",
                "choose" => "opens no list. Name the control that does",
                "check" => "is neither a checkbox nor a switch. Click it instead",
                _ => "is a frame. Name something inside it",
            };
            (ErrorKind::INVALID, format!("The {it} {advice}."))
        }
    };
    Error::new(kind, message).with_detail(json!({ "element": element, "cover": cover, "candidates": candidates }))
}
