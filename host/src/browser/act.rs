//! One action, from its target to its outcome.

use std::time::Duration;

use backlot_policy::Destructive;
use backlot_shapes::browser::{Act, ActOptions, Action, Answer, Button, Element, MASK, Outcome, Target, failure};
use backlot_shapes::{Error, Result};
use futures::future::try_join_all;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::sync::MutexGuard;
use tokio::time::Instant;
use url::Url;

use super::cdp::REPLACED;
use super::frames::across_documents;
use super::guard;
use super::keyboard::{self, Chord, Key};
use super::locate::{Aimed, Request, named};
use super::settle::{Holding, Input};
use super::state::{Acting, State};
use super::tab::Tab;
use super::typing::{rejected, took};

pub(super) const TARGET_PATIENCE: Duration = Duration::from_secs(10);
/// How long what an action set off is waited for.
pub(super) const SETTLING_TIME: Duration = Duration::from_secs(13);
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_TEXT: usize = 1 << 20;

/// A tab's turn for one action. What happens in the tab meanwhile counts as that action's effects.
pub(super) struct Turn<'a> {
    pub tab: &'a Tab,
    pub options: &'a ActOptions,
    pub began: Instant,
    /// The keys held for the mouse.
    pub modifiers: u8,
    pub outcome: Outcome,
    _exclusive: MutexGuard<'a, ()>,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.tab.update(|state| state.acting = None);
    }
}

impl Tab {
    pub(super) async fn take_turn<'a>(&'a self, options: &'a ActOptions) -> Result<Turn<'a>> {
        let modifiers =
            options.modifiers.iter().try_fold(0, |all, name| keyboard::modifier(name).map(|bit| all | bit))?;
        let exclusive = self.turn.lock().await;
        self.check_open()?;
        self.family.hold_downloads();
        let (began, outcome) = (Instant::now(), Outcome::default());
        Ok(Turn { tab: self, options, began, modifiers, outcome, _exclusive: exclusive })
    }

    pub async fn act(&self, Act { action, target, options }: &Act) -> Result<Outcome> {
        let mut turn = self.take_turn(options).await?;
        match action {
            Action::Back => turn.travel(-1).await?,
            Action::Forward => turn.travel(1).await?,
            Action::Reload => turn.reload().await?,
            Action::Answer(answer) => turn.answer(answer).await?,
            Action::Resize(size) => {
                self.family.set_viewport(super::check_viewport(*size)?);
                try_join_all(self.family.open_tabs().iter().filter_map(|tab| tab.apply_viewport())).await?;
            }
            Action::Show => drop(self.session.call("Page.bringToFront", json!({})).await?),
            Action::Type { text, .. } if text.len() > LONGEST_TEXT => {
                return Err(Error::limit(format!("At most {LONGEST_TEXT} bytes can be typed at once.")));
            }
            Action::Type { text, append, secret } => {
                let request = Request { secret: *secret, append: *append, ..Request::new(target, "type") };
                turn.fill(&request, |_| Ok(text.replace("\r\n", "\n"))).await?;
            }
            _ => turn.act_on(action, target).await?,
        }
        Ok(turn.finish())
    }

    /// Types a host secret, if the field's frame is at an origin that it is bound to.
    pub async fn type_secret(&self, name: &str, target: &Target, options: &ActOptions) -> Result<Outcome> {
        let mut turn = self.take_turn(options).await?;
        let value_for = |aimed: &Aimed| {
            let origin = self.state().frame(&aimed.view.frame).and_then(|frame| Url::parse(&frame.origin).ok());
            let origin =
                origin.ok_or_else(|| Error::denied("A secret is typed only into a page that has an origin."))?;
            let secret = self.family.gate().secret_for_field(name, &origin)?;
            self.family.secrets.entrusted(&secret);
            Ok(secret.expose_secret().into())
        };
        turn.fill(&Request { secret: true, ..Request::new(target, "type") }, value_for).await?;
        Ok(turn.finish())
    }
}

impl Turn<'_> {
    pub fn deadline(&self, usual: Duration) -> Instant {
        Instant::now() + self.options.timeout_ms.map_or(usual, |time| Duration::from_millis(time.into()))
    }

    /// From here on, what happens is the action's doing.
    pub fn begin(&mut self) -> Result<()> {
        let confirmed = match self.tab.family.gate().browser()?.destructive {
            Destructive::Confirm => self.options.confirm,
            rule => rule == Destructive::Allow,
        };
        let acting = Acting { answers: self.options.dialogs.iter().cloned().collect(), confirmed, ..Acting::default() };
        self.tab.update(|state| state.acting = Some(acting));
        self.began = Instant::now();
        Ok(())
    }

    pub fn finish(mut self) -> Outcome {
        let (url, title, mut effects, closed) = self.tab.update(|state| {
            let effects = state.acting.take().unwrap_or_default().effects;
            (state.top().url.clone(), state.title.clone(), effects, state.closed.is_some())
        });
        effects.closed = closed;
        let open = self.tab.family.open_tabs();
        effects.opened.retain(|id| open.iter().any(|tab| tab.id == *id));
        Outcome { url, title, effects, ..std::mem::take(&mut self.outcome) }
    }

    /// Sends input events in one go. Input that opens a dialog, leaves the page or closes the tab has done its work.
    pub async fn send(&self, events: impl IntoIterator<Item = (&'static str, Value)>) -> Result<()> {
        let replies: Vec<_> = events.into_iter().map(|(method, event)| self.tab.session.call(method, event)).collect();
        match self.tab.patiently(try_join_all(replies)).await {
            Err(error) if [failure::DIALOG, REPLACED].contains(&error.kind) => Ok(()),
            Err(error) if error.kind == failure::CLOSED && self.tab.session.is_connected() => Ok(()),
            result => result.map(drop),
        }
    }

    fn guard<'e>(&self, elements: impl IntoIterator<Item = &'e Element>) -> Result<()> {
        let Some(element) = elements.into_iter().find(|element| element.destructive) else { return Ok(()) };
        let what = format!("the {}", named(element));
        guard::permit(&self.tab.family.gate(), self.options.confirm, &what, json!({ "element": element }))
    }

    /// Readies a target, puts it to the guard if `sets_off`, and takes the picture.
    pub async fn prepare(&mut self, request: &Request, sets_off: bool, deadline: Instant) -> Result<Aimed> {
        let aimed = self.tab.aim(request, deadline).await?;
        let own = Some(&aimed.element).filter(|_| sets_off);
        let triggers = aimed.triggers.iter().filter(|_| sets_off || request.key.is_some() || request.need == "check");
        self.guard(own.into_iter().chain(triggers)).inspect_err(|_| self.tab.notify(&aimed.view.world, "standDown"))?;
        if let Some(options) = &self.options.picture {
            self.outcome.picture = Some(self.tab.capture(options, None).await?);
        }
        (self.outcome.element, self.outcome.point) = (Some(aimed.element.clone()), aimed.point);
        self.begin()?;
        Ok(aimed)
    }

    /// Waits for the page. Gives what the element holds, or nothing if the input went astray and is worth repeating.
    async fn conclude(&self, aimed: &Aimed, input: Input, deadline: Instant) -> Result<Option<Option<Holding>>> {
        let aftermath = self.settle(Some(&aimed.view), input, Instant::now() + SETTLING_TIME).await;
        match aftermath.missed {
            false => Ok(Some(aftermath.holding)),
            true if Instant::now() < deadline => Ok(None),
            true => {
                let message = format!("The {} kept slipping from under the input.", named(&aimed.element));
                Err(Error::new(failure::HIDDEN, message).with_detail(json!({ "element": aimed.element })))
            }
        }
    }

    async fn fill(&mut self, request: &Request, text_for: impl Fn(&Aimed) -> Result<String>) -> Result<()> {
        let deadline = self.deadline(TARGET_PATIENCE);
        loop {
            let aimed = self.prepare(request, false, deadline).await?;
            let text = text_for(&aimed)?;
            let mut is_secret = request.secret || aimed.element.state.secret.is_some();
            if is_secret {
                self.tab.family.secrets.typed(&text);
            }
            self.enter_text(&aimed, &text, request.append).await?;
            let input = if aimed.typing.as_ref().is_some_and(|it| it.searches) { Input::Search } else { Input::Other };
            let Some(holding) = self.conclude(&aimed, input, deadline).await? else { continue };
            let Holding { value, secret, .. } = holding.unwrap_or_default();
            // A card's number shows itself only once it is whole.
            if secret && !is_secret {
                self.tab.family.secrets.typed(&text);
                is_secret = true;
            }
            if let Some(element) = self.outcome.element.as_mut().filter(|_| is_secret) {
                element.state.secret.get_or_insert_with(|| if request.secret { "other" } else { "card" }.into());
            }
            self.outcome.value = if is_secret { Some(MASK.into()) } else { value.clone() };
            return match value.filter(|held| !request.append && !took(&text, held, aimed.element.role == "combobox")) {
                Some(_) if is_secret => Err(rejected(&aimed.element, "holds something else")),
                Some(held) => Err(rejected(&aimed.element, &format!("holds {held:.200?}"))),
                None => Ok(()),
            };
        }
    }

    async fn act_on(&mut self, action: &Action, target: &Target) -> Result<()> {
        let deadline = self.deadline(TARGET_PATIENCE);
        let request = self.request_for(action, target).await?;
        loop {
            let mut destination = None;
            if let Action::Drag { to, offset } = action {
                let aimed = self.tab.aim(&Request { offset: *offset, ..Request::new(to, "drop") }, deadline).await?;
                self.guard([&aimed.element])?;
                self.outcome.destination = Some(aimed.element.clone());
                destination = Some(aimed);
            }
            let sets_off = matches!(action, Action::Click { .. } | Action::MouseDown | Action::MouseUp);
            let aimed = self.prepare(&request, sets_off, deadline).await?;
            self.give_input(action, &aimed, destination).await?;
            if matches!(action, Action::Click { .. }) && aimed.element.attributes.contains_key("download") {
                // The browser makes such a link's request itself, so nothing is heard of it until it is answered.
                let began = |state: &State| state.acting.as_ref().is_some_and(|it| it.effects != Default::default());
                self.tab.until_by(Instant::now() + DOWNLOAD_PATIENCE, began).await;
            }
            let input = if sets_off || request.key.is_some() { Input::Command } else { Input::Other };
            if let Some(holding) = self.conclude(&aimed, input, deadline).await? {
                return holding.map_or(Ok(()), |holding| self.check_held(action, &aimed.element, holding));
            }
        }
    }

    async fn request_for(&self, action: &Action, target: &Target) -> Result<Request> {
        let with = |need| Request { offset: self.options.offset, ..Request::new(target, need) };
        let pressing = |Chord { key, held }| {
            let held = held | self.tab.held.lock().unwrap().modifiers;
            let sets_off = matches!(key.name.as_str(), "Enter" | " ") || held & keyboard::ALT != 0;
            Request { key: sets_off.then_some(key.name), ..with("press") }
        };
        Ok(match action {
            Action::Click { .. } | Action::MouseDown => with("click"),
            Action::Choose { options } => Request { options: options.clone(), ..with("choose") },
            Action::Check { .. } => with("check"),
            Action::Press { keys } => pressing(Chord::parse(keys)?),
            Action::KeyDown { key } | Action::KeyUp { key } => pressing(Chord { key: Key::parse(key)?, held: 0 }),
            Action::Scroll { .. } if *target == Target::focused() => {
                let size = across_documents(|| async { self.tab.viewport(&self.tab.top_view().await?).await }).await?;
                Request::new(&Target::point(size.width / 2.0, size.height / 2.0), "hover")
            }
            _ => with("hover"),
        })
    }

    async fn give_input(&self, action: &Action, aimed: &Aimed, destination: Option<Aimed>) -> Result<()> {
        let (point, element) = (aimed.point.unwrap_or_default(), &aimed.element);
        match (action, destination) {
            (Action::Click { button, count }, _) => self.click(aimed, *button, *count).await,
            (Action::Choose { options }, _) if options.len() != 1 && !element.attributes.contains_key("multiple") => {
                Err(Error::invalid(format!("The {} takes exactly one option.", named(element))))
            }
            (Action::Choose { .. }, _) if element.tag == "select" => {
                match self.tab.ask::<Value>(&aimed.view, "chooseOptions", Value::Null).await {
                    Err(error) if ![failure::DIALOG, REPLACED].contains(&error.kind) => Err(error),
                    _ => Ok(()),
                }
            }
            (Action::Choose { .. }, _) if element.state.checked == Some(true) => Ok(()),
            (Action::Check { checked }, _) if element.state.checked == Some(*checked) => Ok(()),
            (Action::Check { .. }, _) if element.role == "radio" && element.state.checked == Some(true) => {
                Err(Error::invalid(format!("The {} is cleared by choosing another.", named(element))))
            }
            (Action::Choose { .. } | Action::Check { .. }, _) => self.click(aimed, Button::Left, 1).await,
            (Action::Press { keys }, _) => self.press(&Chord::parse(keys)?).await,
            (Action::KeyDown { key }, _) => self.hold_key(&Key::parse(key)?, true).await,
            (Action::KeyUp { key }, _) => self.hold_key(&Key::parse(key)?, false).await,
            (Action::MouseDown, _) => self.hold_button(point, true).await,
            (Action::MouseUp, _) => self.hold_button(point, false).await,
            (Action::Scroll { x, y }, _) if *x == 0.0 && *y == 0.0 => Ok(()),
            (Action::Scroll { x, y }, _) => self.turn_wheel(point, *x, *y).await,
            (Action::Drag { offset, .. }, Some(destination)) => self.drag(aimed, &destination, *offset).await,
            _ => self.move_mouse(point).await,
        }
    }

    fn check_held(&mut self, action: &Action, element: &Element, holding: Holding) -> Result<()> {
        let fault = match action {
            Action::Choose { .. } if element.tag == "select" => {
                self.outcome.value.clone_from(&holding.value);
                (!holding.chosen).then(|| format!("shows {:?}", holding.value.unwrap_or_default()))
            }
            Action::Choose { .. } => {
                self.outcome.value = Some(element.name.clone());
                (holding.checked == Some(false)).then(|| "is not chosen".into())
            }
            Action::Check { checked } => (holding.checked == Some(!checked)).then(|| "did not change".into()),
            _ => None,
        };
        fault.map_or(Ok(()), |what| Err(rejected(element, &what)))
    }

    async fn answer(&mut self, answer: &Answer) -> Result<()> {
        let dialog = self.tab.state().dialog.clone().ok_or_else(|| Error::not_found("No dialog is open."))?;
        if answer.accept && dialog.destructive {
            let what = format!("accepting {:.200?}", dialog.message);
            guard::permit(&self.tab.family.gate(), self.options.confirm, &what, json!({ "dialog": dialog }))?;
        }
        self.begin()?;
        self.tab.update(|state| state.dialog = None);
        self.tab.send_answer(answer).await?;
        self.settle(None, Input::Command, Instant::now() + SETTLING_TIME).await;
        Ok(())
    }
}
