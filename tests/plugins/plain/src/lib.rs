//! A component that knows nothing of Backlot. It has each kind of value, and reaches outside through WASI.

#![cfg(target_family = "wasm")]

mod outside;

use exports::acme::toolbox::values::{self, Counter, Everything, Point};

wit_bindgen::generate!();

struct Toolbox;

export!(Toolbox);

impl Guest for Toolbox {
    fn divide(dividend: i32, divisor: i32) -> Result<i32, String> {
        dividend.checked_div(divisor).ok_or("That has no answer.".into())
    }
}

impl values::Guest for Toolbox {
    type Counter = Self;

    fn echo(value: Everything) -> Everything {
        value
    }

    fn shift(point: Point, by: Option<f64>) -> Point {
        Point { x: point.x + by.unwrap_or(1.0), ..point }
    }

    fn new_counter() -> Counter {
        Counter::new(Self)
    }

    fn name() -> String {
        "values".into()
    }
}

impl values::GuestCounter for Toolbox {
    fn new() -> Self {
        Self
    }
}
