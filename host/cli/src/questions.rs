//! Questions for the person at the terminal.

use std::io::{IsTerminal, Write, stdin, stdout};
use std::sync::{Arc, LazyLock};

use backlot_policy::words::printable;
use backlot_runtime::Person;
use backlot_runtime::asking::CONFIRM;
use backlot_shapes::person::{Answer, Decision, Question};
use futures::FutureExt;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin};
use tokio::sync::Mutex;

use crate::output::{errln, note, to_stderr, to_stdout};

/// The next line of standard input. All who read it share one buffer, so that none loses another's line.
pub async fn next_line() -> Option<String> {
    static LINES: LazyLock<Mutex<Lines<BufReader<Stdin>>>> =
        LazyLock::new(|| Mutex::new(BufReader::new(tokio::io::stdin()).lines()));
    LINES.lock().await.next_line().await.ok()?
}

/// Standard output is for the result of the call that asks.
async fn reply_to(prompt: &str) -> Option<String> {
    to_stderr(format_args!("{} ", printable(prompt)));
    Some(next_line().await?.trim().into())
}

fn truth(reply: &str) -> Option<bool> {
    match reply.to_lowercase().as_str() {
        "y" | "yes" | "true" => Some(true),
        "n" | "no" | "false" => Some(false),
        _ => None,
    }
}

/// A command's own question. Anything but a yes is a no.
pub async fn agrees(question: &str) -> bool {
    to_stdout(format_args!("{} [y/N] ", printable(question)));
    note(stdout().flush());
    is_yes(next_line().await)
}

fn is_yes(reply: Option<String>) -> bool {
    reply.is_some_and(|reply| truth(reply.trim()) == Some(true))
}

/// Whoever is at the terminal, if standard input is one. `hush` clears what would draw over a question.
pub fn person(hush: impl Fn() + Send + Sync + 'static) -> Option<Person> {
    let ask = move |question| {
        hush();
        answer(question).map(Ok).boxed()
    };
    stdin().is_terminal().then(|| Arc::new(ask) as Person)
}

async fn answer(Question { message, schema, .. }: Question) -> Answer {
    let fields = schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    if fields.iter().all(|(name, field)| name == CONFIRM && field["type"] == "boolean") {
        let action =
            if is_yes(reply_to(&format!("{message} [y/N]")).await) { Decision::Accept } else { Decision::Decline };
        return Answer { action, content: fields.keys().map(|name| (name.clone(), true.into())).collect() };
    }
    errln!("{message}");
    let mut content = Map::new();
    for (name, field) in &fields {
        let is_required =
            schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&json!(name)));
        let Some(value) = fill(name, field, is_required).await else { return Answer::default() };
        content.extend((!value.is_null()).then(|| (name.clone(), value)));
    }
    Answer { action: Decision::Accept, content }
}

/// Asks until the reply fits the field. It is null if that is left empty, and none if the input ends.
async fn fill(name: &str, field: &Value, is_required: bool) -> Option<Value> {
    let label = field["title"].as_str().or(field["description"].as_str()).unwrap_or(name);
    let choices = choices(field);
    let hint = match field["type"].as_str() {
        Some("boolean") => " (y/n)".into(),
        Some("array") => format!(" (any of {}, with commas)", choices.join(", ")),
        _ if !choices.is_empty() => format!(" ({})", choices.join(", ")),
        _ => String::new(),
    };
    let default = field.get("default").map(|value| format!(" [{value}]")).unwrap_or_default();
    loop {
        let reply = reply_to(&format!("  {label:.200}{hint}{default}:")).await?;
        let chosen = |reply: &str| choices.iter().find(|it| it.eq_ignore_ascii_case(reply.trim())).map(|it| json!(it));
        let value = match field["type"].as_str() {
            _ if reply.is_empty() => field.get("default").cloned().or((!is_required).then_some(Value::Null)),
            Some("boolean") => truth(&reply).map(Value::from),
            Some("integer") => reply.parse::<i64>().ok().map(Value::from),
            Some("number") => reply.parse().ok().map(Value::Number),
            Some("array") => reply.split(',').map(chosen).collect(),
            _ if !choices.is_empty() => chosen(&reply),
            _ => Some(reply.into()),
        };
        if value.is_some() {
            return value;
        }
    }
}

fn choices(field: &Value) -> Vec<&str> {
    let one = field.get("items").unwrap_or(field);
    let listed = ["enum", "oneOf", "anyOf"].into_iter().filter_map(|key| one[key].as_array()).flatten();
    listed.filter_map(|choice| choice.as_str().or(choice["const"].as_str())).collect()
}
