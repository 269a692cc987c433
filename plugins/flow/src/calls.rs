//! A step that runs another playbook has that one's steps put within it, for as long as a replay lasts.

use std::collections::BTreeMap;

use backlot_shapes::{Error, Result};

use crate::{Flow, MAX_DEPTH, StepAction, validation};

/// Begins the names of the parameters of a playbook that is run. No name in a file has it.
const MARK: char = ':';

impl Flow {
    /// The flow with the steps of each playbook that it runs. `load` gives those by name.
    pub fn with_calls(&self, load: &mut dyn FnMut(&str) -> Result<Flow>) -> Result<Self> {
        let flow = self.expanded(load, &[])?;
        validation::check_uses_in(&flow, true).map(|()| flow)
    }

    fn expanded(&self, load: &mut dyn FnMut(&str) -> Result<Flow>, callers: &[&str]) -> Result<Self> {
        let mut flow = Self { steps: Vec::new(), ..self.clone() };
        let mut last_id =
            self.steps.iter().flat_map(|step| step.writes.iter().flatten()).map(|it| it.id).max().unwrap_or(0);
        for (step, number) in self.steps.iter().zip(1..) {
            flow.steps.push(step.clone());
            let StepAction::Run { playbook, parameters } = &step.action else { continue };
            let during = |error: Error| error.during(format_args!("Step {number} ({})", step.summary()));
            let callee = load(playbook).map_err(during)?;
            let callers = [callers, &[self.name.as_str()]].concat();
            if callers.contains(&callee.name.as_str()) || callers.len() > MAX_DEPTH {
                let chain = [&callers[..], &[callee.name.as_str()]].concat().join(" → ");
                let why = format!("A playbook may not run itself, nor others more than {MAX_DEPTH} deep: {chain}.");
                return Err(during(Error::limit(why)));
            }
            check_arguments(&callee, parameters.keys()).map_err(during)?;
            let mut callee = callee.expanded(load, &callers).map_err(during)?;
            let own = callee.all_parameters().filter(|it| !callee.gives_itself(&it.name));
            let names: BTreeMap<_, _> =
                own.map(|it| (it.name.clone(), format!("{MARK}{number}.{}", it.name))).collect();
            callee.rename_parameters(&names);
            flow.login_parameters.extend(callee.all_parameters().cloned());
            let (head, first_id) = (flow.steps.len() - 1, last_id);
            for mut inner in callee.steps.iter().cloned() {
                (inner.depth, inner.tab, inner.is_borrowed) =
                    (inner.depth + step.depth + 1, inner.tab + step.tab, true);
                inner.carried.iter_mut().for_each(|place| place.write += first_id);
                inner.writes.iter_mut().flatten().for_each(|write| write.id += first_id);
                last_id = inner.writes.iter().flatten().map(|write| write.id).fold(last_id, u32::max);
                if inner.depth > MAX_DEPTH {
                    return Err(during(Error::limit(format!("Steps may be nested {MAX_DEPTH} deep at most."))));
                }
                flow.steps.push(inner);
            }
            flow.steps[head].callee = Some(Box::new(callee));
            validation::check_length(flow.steps.len()).map_err(during)?;
        }
        Ok(flow)
    }

    /// The flow as it was before [`Flow::with_calls`].
    pub fn without_calls(mut self) -> Self {
        self.steps.retain(|step| !step.is_borrowed);
        self.steps.iter_mut().for_each(|step| step.callee = None);
        self.login_parameters.retain(|parameter| !parameter.name.starts_with(MARK));
        self
    }
}

/// The name that a parameter of a playbook that is run has in its own file.
pub(crate) fn own_name(name: &str) -> &str {
    name.strip_prefix(MARK).and_then(|rest| rest.split_once('.')).map_or(name, |(_, name)| name)
}

fn check_arguments<'a>(callee: &Flow, given: impl Iterator<Item = &'a String> + Clone) -> Result<()> {
    if let Some(name) = given.clone().find(|name| callee.all_parameters().all(|it| it.name != **name)) {
        return Err(Error::invalid(format!("That playbook has no parameter \"{name:.64}\".")));
    }
    let needed = callee.parameters.iter().filter(|it| it.default.is_none() && !callee.gives_itself(&it.name));
    match needed.into_iter().find(|it| !given.clone().any(|name| *name == it.name)) {
        Some(missing) => Err(Error::invalid(format!("That playbook needs the parameter \"{}\".", missing.name))),
        None => Ok(()),
    }
}
