//! Taking up the rows of an earlier batch: those that are left, or all of them after a dry run.

use backlot_flow::Flow;
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::input::{Given, Input};
use super::plan::{Plan, Source};
use super::record::{self, Batch};
use super::report::place;
use crate::config;
use crate::library::Playbook;
use crate::rows::{Row, Rows};
use crate::run::{Order, Status, journal};

/// What may be given again. All else is as it was, and only secrets have to be.
#[derive(Default)]
pub struct Again {
    pub playbook: Option<Playbook>,
    pub called: Vec<Flow>,
    pub source: Option<Source>,
    pub parameters: Map<String, Value>,
    pub confirm: bool,
    pub dry_run: bool,
    pub base_url: Option<String>,
    pub profile: Option<String>,
}

/// Runs the rows that have not been run, and those that failed with no effect.
pub fn resume(id: &str, again: Again) -> Result<Batch> {
    let _guard = record::lock()?;
    let batch = Batch::read(id)?;
    let entries = journal::read(id)?;
    if !batch.status.has_ended() || entries.values().any(|entry| !entry.status.has_ended()) {
        return Err(Error::conflict(format!("The batch {id} is still running.")));
    }
    if again.dry_run && !batch.dry_run {
        return Err(Error::invalid("The batch is no dry run, and a resume cannot make it one."));
    }
    let mut left: Vec<_> =
        (1..=batch.total).filter(|row| entries.get(row).is_none_or(|it| it.may_be_repeated())).collect();
    let plan = restore(&batch, again, &left)?;
    // Or the rows whose failures stopped the batch would stop it again, before it came to any other.
    left.sort_by_key(|row| entries.get(row).is_some_and(|entry| entry.status == Status::Failed));
    plan.check_ready(left.len())?;
    journal::rewrite(id, &entries)?;
    plan.hand_over(batch, left)
}

/// Starts a real batch with the rows of a dry run.
pub fn repeat(id: &str, again: Again) -> Result<Batch> {
    let batch = Batch::read(id)?;
    if !batch.dry_run {
        return Err(Error::conflict("Those rows have been run already."));
    }
    let mut plan = restore(&batch, again, &Vec::from_iter(1..=batch.total))?;
    plan.order.dry_run = false;
    plan.start()
}

/// The secrets that all of a batch's rows shared, and whether any row had its own.
pub fn secrets_of(batch: &Batch) -> Result<(Vec<String>, bool)> {
    let input = Input::read(&batch.id)?;
    Ok((input.shared.secrets, input.rows.iter().any(|row| !row.secrets.is_empty())))
}

/// The batch's plan, in which the `wanted` rows are checked. Their numbers are in order.
fn restore(batch: &Batch, mut again: Again, wanted: &[usize]) -> Result<Plan> {
    let (input, source) = (Input::read(&batch.id)?, again.source.take());
    let order = order_of(batch, &input, again)?;
    let flow = &order.playbook.flow;
    // The browser may be signed in by now.
    let is_needed = |name: &&String| flow.login_parameters.iter().all(|it| it.name != **name);
    let lacking = input.shared.secrets.iter().filter(is_needed).find(|name| !order.parameters.contains_key(*name));
    if let Some(name) = lacking.filter(|_| !wanted.is_empty()) {
        return Err(Error::invalid(format!("Secrets are never stored, so give \"{name}\" again.")));
    }
    if let Some(source) = source {
        let plan = Plan::new(order, source)?;
        return check_same(&plan, &input).map(|()| plan);
    }
    let mut own = wanted.iter().filter_map(|number| input.rows.get(number - 1)).flat_map(|row| &row.secrets);
    if let Some(name) = own.find(is_needed) {
        let what = batch.source.as_deref().unwrap_or("the rows");
        return Err(Error::invalid(format!("Secrets are never stored, so give {what} again, for \"{name}\".")));
    }
    let rows: Vec<_> =
        input.rows.into_iter().map(|it| Row { line: it.line, values: it.values, ..Row::default() }).collect();
    if rows.len() != batch.total {
        return Err(Error::failed("The batch's input.json is damaged: it has another number of rows."));
    }
    let rows = Rows { rows, notes: batch.notes.clone(), ..Rows::default() };
    let mut plan = Plan { order, source: batch.source.clone(), rows };
    plan.check(|number| wanted.binary_search(&number).is_ok());
    Ok(plan)
}

/// The playbook is taken as it is now, since mending that is a reason to resume.
fn order_of(batch: &Batch, input: &Input, again: Again) -> Result<Order> {
    let parsed = |document: &Value| Flow::parse(&document.to_string());
    let playbook = match (again.playbook, &input.playbook) {
        (Some(given), _) if given.flow.name == batch.playbook || !given.key.is_empty() && given.key == batch.key => {
            given
        }
        (Some(_), _) => {
            return Err(Error::invalid(format!("The batch is of another playbook: \"{}\".", batch.playbook)));
        }
        (None, Some(document)) => Playbook { key: String::new(), flow: parsed(document)? },
        (None, None) => Playbook::load(&batch.key)?,
    };
    let base_url = again.base_url.map(|url| config::base_url(&url)).transpose()?;
    if base_url.is_some() && base_url != batch.base_url {
        return Err(Error::invalid("A batch cannot go on at another site. Leave base_url out."));
    }
    if again.profile.is_some() && again.profile != batch.profile {
        return Err(Error::invalid("A batch cannot go on in another profile. Leave profile out."));
    }
    let is_login = |name: &String| playbook.flow.login_parameters.iter().any(|it| it.name == *name);
    let open = Given::new(&playbook.flow, None, &again.parameters).values;
    let is_changed = |(name, value): &(&String, &Value)| {
        !is_login(name) && !input.shared.secrets.contains(name) && input.shared.values.get(*name) != Some(value)
    };
    if let Some((name, _)) = open.iter().find(is_changed) {
        return Err(Error::invalid(format!("\"{name:.64}\" is not what the batch began with. Leave it out.")));
    }
    let parameters = input.shared.values.clone().into_iter().chain(again.parameters).collect();
    Ok(Order {
        confirm: again.confirm || batch.confirm,
        dry_run: batch.dry_run,
        base_url: batch.base_url.clone(),
        profile: batch.profile.clone(),
        called: match again.called.is_empty() {
            true => input.called.iter().map(parsed).collect::<Result<_>>()?,
            false => again.called,
        },
        ..Order::new(playbook, parameters)
    })
}

/// A row is known by its number, so one that had moved would be run twice, or not at all.
fn check_same(plan: &Plan, input: &Input) -> Result<()> {
    let (rows, advice) = (&plan.rows.rows, "Give the same rows, or start a new batch with those that are left.");
    if rows.len() != input.rows.len() {
        return Err(Error::invalid(format!(
            "The batch has {} rows, and not {}. {advice}",
            input.rows.len(),
            rows.len()
        )));
    }
    for ((now, then), number) in rows.iter().zip(&input.rows).zip(1..) {
        let given = Given::new(&plan.order.playbook.flow, now.line, &now.values);
        if given.values != then.values || given.secrets != then.secrets {
            return Err(Error::invalid(format!("{} is not as it was. {advice}", place(number, now.line))));
        }
    }
    Ok(())
}
