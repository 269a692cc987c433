//! Replays on a page that is a list of elements, with a clock that only waiting moves.

mod cursor;
mod heals;
mod replacing;
mod rewinding;
mod site;
mod steps;
mod tabs;
mod targets;
mod views;
mod writes;

use std::rc::Rc;

use backlot_flow::{Flow, Step, StepAction, Values};
use backlot_sdk::browser::{Element, Page, State};

use self::site::{FakeHost, Site};
use crate::{Heal, Obstacle, Options, Progress, Replay};

const HOME: &str = "https://shop.example/";

fn button(name: &str) -> Element {
    let (role, tag, selector) = ("button".into(), "button".into(), vec![format!("#{name}")]);
    Element { reference: name.into(), name: name.into(), role, tag, selector, ..Element::default() }
}

fn field(label: &str) -> Element {
    let state = State { editable: true, value: Some(String::new()), ..State::default() };
    Element { role: "textbox".into(), tag: "input".into(), state, ..button(label) }
}

fn click(name: &str) -> Step {
    Step::new(StepAction::CLICK, Some((&button(name)).into()))
}

fn fill(label: &str, text: &str) -> Step {
    Step::new(StepAction::Type { value: Some(text.into()) }, Some((&field(label)).into()))
}

/// A flow that goes to [`HOME`], and then does these steps.
fn flow(steps: impl IntoIterator<Item = Step>) -> Flow {
    let start = Step::new(StepAction::Navigate { url: HOME.into() }, None);
    Flow::from_steps("Task", [start].into_iter().chain(steps).collect())
}

struct Run {
    replay: Replay,
    host: Rc<FakeHost>,
    /// The number of each step that was done, or its negative if it was left out.
    numbers: Vec<isize>,
    heals: Vec<Heal>,
}

impl Run {
    /// `react` is what the site does after each input, given as it is logged.
    fn new(flow: Flow, elements: impl Into<Vec<Element>>, react: impl Fn(&mut Site, &str) + 'static) -> Self {
        let values = Values::with_examples(&flow, &Default::default()).unwrap();
        Self::with_values(flow, values, FakeHost::new(elements.into(), react))
    }

    fn with_values(flow: Flow, values: Values, host: FakeHost) -> Self {
        let host = Rc::new(host);
        let replay = Replay::with_host(host.clone(), Page::from_id("tab"), flow, values, Options::default()).unwrap();
        Self { replay, host, numbers: Vec::new(), heals: Vec::new() }
    }

    /// Goes on to the end, or to what is in the way.
    fn go_on(&mut self) -> Result<Option<Obstacle>, String> {
        loop {
            match self.replay.advance().map_err(|error| error.message)? {
                Progress::Done(done) => {
                    self.numbers.push(done.step.number as isize);
                    self.heals.extend(done.heal);
                }
                Progress::Moved => {}
                Progress::Skipped { step, .. } => self.numbers.push(-(step.number as isize)),
                Progress::Blocked(obstacle) => return Ok(Some(obstacle)),
                Progress::Finished(_) | Progress::Rehearsed(_) => return Ok(None),
            }
        }
    }

    #[track_caller]
    fn finish(&mut self) {
        assert_eq!(self.go_on().map(|obstacle| obstacle.map(|it| it.message)), Ok(None), "{:?}", self.inputs());
    }

    #[track_caller]
    fn obstacle(&mut self) -> Obstacle {
        self.go_on().unwrap().expect("something is in the way")
    }

    /// What the site was given after the first step.
    fn inputs(&self) -> Vec<String> {
        self.host.site().log[1..].into()
    }

    fn summaries(&self) -> Vec<String> {
        self.replay.learned().steps[1..].iter().map(Step::summary).collect()
    }
}
