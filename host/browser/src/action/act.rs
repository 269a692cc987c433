//! One action, from its target to its outcome.

use std::sync::Arc;
use std::time::Duration;

use backlot_policy::Destructive;
use backlot_shapes::browser::{Act, ActOptions, Action, Answer, Button, Element, Outcome, Target, failure};
use backlot_shapes::{Error, Result};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::time::Instant;
use url::Url;

use super::keyboard::{self, Chord, Key};
use super::settle::{Holding, Input};
use super::turn::{SETTLING_TIME, TARGET_PATIENCE, Turn};
use super::typing::rejected;
use crate::cdp::REPLACED;
use crate::family::Family;
use crate::observe::locate::{Aimed, Request, aim, named};
use crate::tab::Tab;
use crate::tab::state::State;
use crate::tab::view::{View, across_documents};

const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_TEXT: usize = 1 << 20;

pub async fn act(family: &Family, tab: &Arc<Tab>, Act { action, target, options }: &Act) -> Result<Outcome> {
    let mut turn = Turn::take(family, tab, options).await?;
    match action {
        Action::Back => turn.travel(-1).await?,
        Action::Forward => turn.travel(1).await?,
        Action::Reload => turn.reload().await?,
        Action::Answer(answer) => turn.answer(answer).await?,
        Action::Resize(size) => family.resize(*size).await?,
        Action::Show => drop(tab.session.call("Page.bringToFront", json!({})).await?),
        Action::Type { text, .. } if text.len() > LONGEST_TEXT => {
            return Err(Error::limit(format!("At most {LONGEST_TEXT} bytes can be typed at once.")));
        }
        Action::Type { text, append, secret } => {
            let request = Request { secret: *secret, append: *append, ..Request::new(target, "type") };
            turn.fill(&request, |_| Ok(text.replace("\r\n", "\n"))).await?;
        }
        _ => turn.act_on(action, target).await?,
    }
    turn.finish()
}

/// Types a host secret, if the field's frame is at an origin that it is bound to.
pub async fn type_secret(
    family: &Family,
    tab: &Arc<Tab>,
    name: &str,
    target: &Target,
    options: &ActOptions,
) -> Result<Outcome> {
    let (mut turn, secret) = (Turn::take(family, tab, options).await?, tab.gate().typable(name).await?);
    let value_for = |aimed: &Aimed| {
        let origin = tab.state().frame(&aimed.view.frame).and_then(|frame| Url::parse(&frame.origin).ok());
        let origin = origin.ok_or_else(|| Error::denied("A secret is typed only into a page that has an origin."))?;
        Ok(secret.text_for(&origin)?.expose_secret().into())
    };
    turn.fill(&Request { secret: true, ..Request::new(target, "type") }, value_for).await?;
    turn.finish()
}

impl Turn<'_> {
    /// Waits for the page. Gives what the element holds, or nothing if the input went astray and is worth repeating.
    pub async fn conclude(&self, aimed: &Aimed, input: Input, deadline: Instant) -> Result<Option<Option<Holding>>> {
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

    async fn act_on(&mut self, action: &Action, target: &Target) -> Result<()> {
        let deadline = self.deadline(TARGET_PATIENCE);
        let request = self.request_for(action, target).await?;
        loop {
            let mut destination = None;
            if let Action::Drag { to, offset } = action {
                let aimed = aim(self.tab, &Request { offset: *offset, ..Request::new(to, "drop") }, deadline).await?;
                self.guard([&aimed.element])?;
                self.outcome.destination = Some(aimed.element.clone());
                destination = Some(aimed);
            }
            let sets_off = matches!(action, Action::Click { .. } | Action::MouseDown | Action::MouseUp);
            let aimed = self.prepare(&request, sets_off, deadline).await?;
            if let (Action::Choose { options }, true) = (action, aimed.drawn) {
                return self.work(&aimed, options, false).await;
            }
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
        let system = self.family.chrome.system;
        let pressing = |Chord { key, held }| {
            let held = held | self.tab.input.held().modifiers;
            let sets_off = matches!(key.name.as_str(), "Enter" | " ") || held & keyboard::ALT != 0;
            Request { key: sets_off.then_some(key.name), ..with("press") }
        };
        Ok(match action {
            Action::Click { .. } | Action::MouseDown => with("click"),
            Action::Choose { options } => Request { options: options.clone(), ..with("choose") },
            Action::Check { .. } => with("check"),
            Action::Press { keys } => pressing(Chord::parse(keys, system)?),
            Action::KeyDown { key } | Action::KeyUp { key } => {
                pressing(Chord { key: Key::parse(key, system)?, held: 0 })
            }
            Action::Scroll { .. } if *target == Target::focused() => {
                let size = across_documents(|| async { View::top(self.tab).await?.viewport().await }).await?;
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
                match aimed.view.ask::<Value>("chooseOptions", Value::Null).await {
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
            (Action::Press { keys }, _) => self.press(keys).await,
            (Action::KeyDown { key }, _) => self.hold_key(key, true).await,
            (Action::KeyUp { key }, _) => self.hold_key(key, false).await,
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
        let dialog = self.tab.state().dialog.clone();
        let Some(dialog) = dialog else { return self.answer_permission(answer).await };
        let (follows_yes, cause) = self.tab.update(|state| (state.dialog_follows_yes, state.last_set_off.clone()));
        let is_answered = follows_yes && self.tab.gate().browser()?.destructive == Destructive::Ask;
        if answer.accept && dialog.destructive && !is_answered {
            let (what, cause) =
                (format!("accepting {:.200?}", dialog.message), cause.map(|it| format!(", after {it}")));
            let plainly = format!("saying yes to {:.300?}{}", dialog.message, cause.unwrap_or_default());
            self.permit(&what, &plainly, json!({ "dialog": dialog }))?;
        }
        self.begin()?;
        self.tab.update(|state| state.dialog = None);
        self.tab.answer_dialog(answer).await?;
        self.settle(None, Input::Command, Instant::now() + SETTLING_TIME).await;
        Ok(())
    }
}
