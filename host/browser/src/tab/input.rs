//! A tab's mouse and keyboard, which one action has at a time.

use std::sync::Mutex;

/// What is held down in a tab, between actions too.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub modifiers: u8,
    pub left_button: bool,
}

#[derive(Default)]
pub struct InputDevices {
    turn: tokio::sync::Mutex<()>,
    held: Mutex<Held>,
}

impl InputDevices {
    /// Waits for the action before, and keeps later ones waiting until the result is dropped.
    pub async fn reserve(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.turn.lock().await
    }

    pub fn held(&self) -> Held {
        *self.held.lock().unwrap()
    }

    pub fn hold_left_button(&self, down: bool) {
        self.held.lock().unwrap().left_button = down;
    }

    /// Holds the keys of these modifiers down or lets them go, and gives all that are held then.
    pub fn hold_modifiers(&self, bits: u8, down: bool) -> u8 {
        let held = &mut self.held.lock().unwrap().modifiers;
        *held = if down { *held | bits } else { *held & !bits };
        *held
    }
}
