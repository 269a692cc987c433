//! Taking the pictures of a step.

use backlot_flow::{Step, StepAction};
use backlot_sdk::browser::{Outcome, Page, Picture, PictureOptions, Size};
use backlot_sdk::prelude::*;

use super::store_taken;
use crate::recording::{Recording, View};

pub fn options() -> PictureOptions {
    PictureOptions { quality: Some(80), contents: true, ..PictureOptions::default() }
}

/// A [`View`] whose pictures are not stored yet.
pub struct UnstoredView {
    view: View,
    picture: Option<Picture>,
    result: Option<Picture>,
}

impl UnstoredView {
    /// The page as it is now. A page that a dialog blocks, or that is gone, gives no picture.
    pub fn of_page(page: &Page) -> Self {
        let (url, title) = page.facts().map(|facts| (facts.url, facts.title)).unwrap_or_default();
        Self { view: View { url, title, ..View::default() }, picture: page.picture(&options()).ok(), result: None }
    }

    /// What a step that was just done looked like.
    pub fn of_step(page: &Page, step: &Step, outcome: &Outcome) -> Self {
        let in_place = matches!(
            step.action,
            StepAction::Type { .. }
                | StepAction::Choose { .. }
                | StepAction::Check { .. }
                | StepAction::Upload { .. }
                | StepAction::Drag { .. }
                | StepAction::Hover {}
        );
        let arrives = matches!(
            step.action,
            StepAction::Navigate { .. } | StepAction::Back {} | StepAction::Forward {} | StepAction::Reload {}
        );
        let is_control = |element: &&backlot_sdk::browser::Element| !matches!(element.tag.as_str(), "body" | "html");
        let view = View {
            url: if arrives || step.page.is_empty() { outcome.url.clone() } else { step.page.clone() },
            title: outcome.title.clone(),
            target: outcome.element.as_ref().filter(is_control).map(|element| element.bounds),
            drop: outcome.destination.as_ref().map(|element| element.bounds),
            ..View::default()
        };
        let result = (in_place && !outcome.effects.navigated).then(|| page.picture(&options()).ok()).flatten();
        Self { view, picture: outcome.picture.clone(), result }
    }

    /// Names the page that the picture shows, where the step has left it.
    pub fn titled(mut self, title: &str) -> Self {
        self.view.title = title.into();
        self
    }

    pub fn store(self, recording: &Recording) -> Result<View> {
        let Self { mut view, picture, result } = self;
        if let Some(Picture { area, .. }) = picture.as_ref().or(result.as_ref()) {
            view.size = Size { width: area.width.round() as u32, height: area.height.round() as u32 };
        }
        let mut stored = picture.into_iter().chain(result).map(|picture| store_taken(recording, picture));
        (view.picture, view.result) = (stored.next().transpose()?, stored.next().transpose()?);
        Ok(view)
    }
}
