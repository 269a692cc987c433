//! Clicking, dragging and scrolling with real mouse events.

use std::time::Duration;

use backlot_shapes::Result;
use backlot_shapes::browser::{Button, Point, Target};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::turn::Turn;
use crate::observe::locate::{Aimed, Request, aim};
use crate::tab::view::{View, across_documents};

/// Libraries tell a drag from a click by its first few moves, and find the drop by its last.
const DRAG_MOVES: u32 = 8;

impl Turn<'_> {
    fn mouse_event(&self, kind: &str, point: Point, button: Option<Button>, count: u8) -> (&'static str, Value) {
        let held = self.tab.input.held();
        let button = button.or(held.left_button.then_some(Button::Left));
        let buttons = match button.filter(|_| kind != "mouseReleased") {
            None => 0,
            Some(Button::Left) => 1,
            Some(Button::Right) => 2,
            Some(Button::Middle) => 4,
        };
        let event = json!({
            "type": kind, "x": point.x, "y": point.y, "modifiers": held.modifiers | self.modifiers, "clickCount": count,
            "button": button.map_or(json!("none"), |button| json!(button)), "buttons": buttons,
            "force": if buttons == 0 { 0.0 } else { 0.5 },
        });
        ("Input.dispatchMouseEvent", event)
    }

    pub async fn move_mouse(&self, point: Point) -> Result<()> {
        self.send([self.mouse_event("mouseMoved", point, None, 0)]).await
    }

    /// The browser learns a frame's place only once that has been drawn, and sends input elsewhere until then.
    async fn enter_frame(&self, aimed: &Aimed, point: Point) -> Result<()> {
        let is_apart = !self.tab.is_own(&aimed.view.world.session);
        for _ in 0..if is_apart { 20 } else { 0 } {
            self.move_mouse(point).await?;
            if aimed.view.ask("isHovered", Value::Null).await? {
                break;
            }
            tokio::time::sleep(Duration::from_millis(16)).await;
        }
        Ok(())
    }

    pub async fn click(&self, aimed: &Aimed, button: Button, count: u8) -> Result<()> {
        let point = aimed.point.unwrap_or_default();
        self.enter_frame(aimed, point).await?;
        let presses = (1..=count.clamp(1, 3)).flat_map(|count| {
            ["mousePressed", "mouseReleased"].map(|kind| self.mouse_event(kind, point, Some(button), count))
        });
        self.send([self.mouse_event("mouseMoved", point, None, 0)].into_iter().chain(presses).collect::<Vec<_>>()).await
    }

    /// Presses the left button at a point, or lets it go there.
    pub async fn hold_button(&self, point: Point, down: bool) -> Result<()> {
        self.move_mouse(point).await?;
        self.tab.input.hold_left_button(down);
        let kind = if down { "mousePressed" } else { "mouseReleased" };
        self.send([self.mouse_event(kind, point, Some(Button::Left), 1)]).await
    }

    pub async fn turn_wheel(&self, point: Point, x: f64, y: f64) -> Result<()> {
        let (method, mut wheel) = self.mouse_event("mouseWheel", point, None, 0);
        (wheel["deltaX"], wheel["deltaY"]) = (x.into(), y.into());
        self.send([self.mouse_event("mouseMoved", point, None, 0), (method, wheel)]).await?;
        let rested = || async { View::top(self.tab).await?.ask::<Value>("comeToRest", Value::Null).await };
        across_documents(rested).await.map(drop)
    }

    /// Drags from one ready element to another, which is looked for again once the drag has begun.
    pub async fn drag(&self, from: &Aimed, to: &Aimed, offset: Option<Point>) -> Result<()> {
        let start = from.point.unwrap_or_default();
        self.enter_frame(from, start).await?;
        self.tab.session.tell("Input.setInterceptDrags", json!({ "enabled": true }));
        let dragged = async {
            self.hold_button(start, true).await?;
            self.move_mouse(Point { x: start.x + 6.0, y: start.y + 6.0 }).await?;
            let again = Request { offset, ..Request::new(&Target::from(&to.element), "drop") };
            let moved = aim(self.tab, &again, Instant::now()).await.ok().and_then(|aimed| aimed.point);
            let end = moved.or(to.point).unwrap_or_default();
            for step in 1..=DRAG_MOVES {
                if let Some(data) = self.tab.update(|state| state.acting.as_mut()?.drag.take()) {
                    let event = |kind| json!({ "type": kind, "x": end.x, "y": end.y, "data": data });
                    for kind in ["dragEnter", "dragOver", "drop"] {
                        self.send([("Input.dispatchDragEvent", event(kind))]).await?;
                    }
                    return Ok(());
                }
                let along = |start: f64, end: f64| start + (end - start) * f64::from(step) / f64::from(DRAG_MOVES);
                self.move_mouse(Point { x: along(start.x, end.x), y: along(start.y, end.y) }).await?;
            }
            self.hold_button(end, false).await
        };
        let result = dragged.await;
        self.tab.input.hold_left_button(false);
        self.tab.session.tell("Input.setInterceptDrags", json!({ "enabled": false }));
        result
    }
}
