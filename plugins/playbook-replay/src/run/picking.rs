//! Pointing out a lost step's element: finding what was named, and scrolling to what the picture does not show.

use backlot_replay::Obstacle;
use backlot_sdk::ErrorKind;
use backlot_sdk::browser::{ActOptions, Action, Element, Page, Point, Query, Target, failure};
use backlot_sdk::prelude::*;

/// How much of the picture one scroll moves on by.
const STRIDE: f64 = 0.8;

/// A wish to see another part of the page.
#[derive(Serialize, Deserialize)]
pub struct Scroll {
    direction: Direction,
    /// A spot in the pane that is to scroll, if that is not the page.
    at: Option<Point>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// Only the end of the run or of its tab is an error here. Anything else is a reason to ask again.
fn unless_astray<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if [ErrorKind::CANCELLED, failure::CLOSED].contains(&error.kind) => Err(error),
        result => Ok(result.ok()),
    }
}

pub fn element_of(page: &Page, target: Target) -> Result<Option<Element>> {
    let found = page.describe(&Query { target: Some(target), ..Query::default() });
    Ok(unless_astray(found)?.and_then(|mut found| found.elements.pop()))
}

/// Scrolls a viewport of this size, and brings the places of the obstacle's candidates up to date.
pub fn scroll(page: &Page, wish: Scroll, (width, height): (f64, f64), obstacle: &mut Obstacle) -> Result<()> {
    // A pane is mostly smaller than the page.
    let stride = if wish.at.is_some() { STRIDE / 4.0 } else { STRIDE };
    let (x, y) = match wish.direction {
        Direction::Up => (0.0, -height * stride),
        Direction::Down => (0.0, height * stride),
        Direction::Left => (-width * stride, 0.0),
        Direction::Right => (width * stride, 0.0),
    };
    let target = wish.at.map(|Point { x, y }| Target::point(x, y)).unwrap_or_default();
    unless_astray(page.act(Action::Scroll { x, y }, target, &ActOptions::default()))?;
    for candidate in &mut obstacle.candidates {
        candidate.bounds = element_of(page, (&*candidate).into())?.map(|now| now.bounds).unwrap_or_default();
    }
    Ok(())
}
