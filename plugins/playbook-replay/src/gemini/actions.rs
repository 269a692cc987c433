//! What each of the model's calls means, in both of its action sets.

use std::time::Duration;

use backlot_flow::{StepAction, keys};
use backlot_sdk::browser::{Action, Button, Point, Rect};
use backlot_sdk::prelude::*;

use super::conversation::Call;

const LONGEST_WAIT: f64 = 10.0;

#[derive(Debug, PartialEq)]
pub enum Move {
    /// A step, on what is at the point, or else on what has the keyboard.
    Step(StepAction, Option<Point>),
    Type {
        at: Option<Point>,
        text: String,
        append: bool,
        enter: bool,
    },
    Drag(Point, Point),
    /// Input that no step can stand for.
    Raw(Action, Option<Point>),
    Wait(Duration),
    GiveUp(String),
}

/// Reads a call whose coordinates are thousandths of `view`.
pub fn read(call: &Call, view: Rect) -> Result<Move> {
    let arguments = &call.arguments;
    let missing = |name: &str| Error::invalid(format!("{} needs {name}.", call.name));
    let text = |name: &str| arguments[name].as_str().map(String::from).ok_or_else(|| missing(name));
    let point = |prefix: &str| {
        let along = |axis: &str, length: f64| {
            let value = arguments[format!("{prefix}{axis}")].as_f64().filter(|value| (0.0..1000.0).contains(value));
            value.map(|value| (value / 1000.0 * length).floor()).ok_or_else(|| missing("coordinates from 0 to 999"))
        };
        Ok::<_, Error>(Point { x: along("x", view.width)?, y: along("y", view.height)? })
    };
    let at_point = |action: StepAction| point("").map(|point| Move::Step(action, Some(point)));
    let click = |button, double| at_point(StepAction::Click { button, double, modifiers: Vec::new(), offset: None });
    // The model does not know the system, and asks for a shortcut by either key.
    let portable = |chord: String| keys::portable(&chord, keys::shortcut_in([chord.as_str()]));
    let press = |chord: String| Move::Step(StepAction::Press { keys: portable(chord) }, None);
    Ok(match call.name.as_str() {
        // Typing replaces a field's text anyway.
        "click" | "click_at" | "triple_click" => click(Button::Left, false)?,
        "double_click" => click(Button::Left, true)?,
        "middle_click" => click(Button::Middle, false)?,
        "right_click" => click(Button::Right, false)?,
        "move" | "hover_at" => at_point(StepAction::Hover {})?,
        "choose_option" => at_point(StepAction::choose([text("option")?]))?,
        "mouse_down" => Move::Raw(Action::MouseDown, Some(point("")?)),
        "mouse_up" => Move::Raw(Action::MouseUp, Some(point("")?)),
        "type" | "type_text_at" => Move::Type {
            at: arguments.get("x").map(|_| point("")).transpose()?,
            text: text("text")?,
            append: arguments["clear_before_typing"] == false,
            enter: arguments["press_enter"] == true,
        },
        "drag_and_drop" if arguments.get("start_x").is_some() => Move::Drag(point("start_")?, point("end_")?),
        "drag_and_drop" => Move::Drag(point("")?, point("destination_")?),
        "scroll" | "scroll_at" | "scroll_document" => {
            let (across, down, length) = match text("direction")?.to_lowercase().as_str() {
                "up" => (0.0, -1.0, view.height),
                "down" => (0.0, 1.0, view.height),
                "left" => (-1.0, 0.0, view.width),
                "right" => (1.0, 0.0, view.width),
                _ => return Err(missing("a direction of up, down, left or right")),
            };
            let scaled = arguments["magnitude"].as_f64().or((call.name != "scroll").then_some(800.0));
            let distance = arguments["magnitude_in_pixels"].as_f64().or(scaled.map(|it| it / 1000.0 * length));
            let distance = distance.unwrap_or(300.0);
            Move::Raw(Action::Scroll { x: across * distance, y: down * distance }, point("").ok())
        }
        "press_key" => press(text("key")?),
        "hotkey" | "key_combination" => {
            let listed = arguments["keys"].as_array().map(|keys| keys.iter().filter_map(Value::as_str));
            press(listed.map_or_else(|| text("keys"), |keys| Ok(keys.collect::<Vec<_>>().join("+")))?)
        }
        "key_down" => Move::Raw(Action::KeyDown { key: portable(text("key")?) }, None),
        "key_up" => Move::Raw(Action::KeyUp { key: portable(text("key")?) }, None),
        "navigate" => {
            Move::Step(StepAction::Navigate { url: crate::config::address("url", &text("url")?)?.into() }, None)
        }
        "go_back" => Move::Step(StepAction::Back {}, None),
        "go_forward" => Move::Step(StepAction::Forward {}, None),
        "wait" => {
            Move::Wait(Duration::from_secs_f64(arguments["seconds"].as_f64().unwrap_or(1.0).clamp(0.0, LONGEST_WAIT)))
        }
        "wait_5_seconds" => Move::Wait(Duration::from_secs(5)),
        "take_screenshot" | "open_web_browser" => Move::Wait(Duration::ZERO),
        "search" => return Err(Error::invalid("The task is on this site, and needs no search engine.")),
        "give_up" => Move::GiveUp(text("reason").unwrap_or_default()),
        other => return Err(Error::invalid(format!("There is no action {other:.40}."))),
    })
}
