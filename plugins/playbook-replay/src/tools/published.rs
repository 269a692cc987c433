//! What each playbook offers through the host's catalog: a typed tool, and an MCP endpoint that reaches only it.

use backlot_flow::{Flow, Parameter, ParameterType};
use backlot_sdk::catalog::{Entry, ToolInfo};
use backlot_sdk::json::{from_value, without_nulls};
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::{longest_wait, reply, runs};
use crate::library::{Playbook, names};
use crate::run::{Order, Run};

pub fn entry(flow: &Flow, has_tool: bool) -> Entry {
    let purpose = format!("{:.500}", format!("Replays \"{}\" in the user's browser. {}", flow.name, flow.description));
    let task = |name: String, then: &str| ToolInfo {
        name,
        description: format!("{} {then}", purpose.trim_end()),
        input_schema: input_schema(flow),
        ..ToolInfo::default()
    };
    let own = task(names::tool(&flow.name), "Answers as get_run_result does.");
    let result = format!("{} The user answers a paused run on the Runs page of Backlot's dashboard.", runs::RESULT);
    let endpoint_tools = vec![
        task("run_task".into(), "Returns a run_id at once: follow it with get_run_result."),
        ToolInfo { read_only: true, ..shared::<runs::Follow>("get_run_result", &result) },
    ];
    Entry { tools: has_tool.then_some(own).into_iter().collect(), endpoint_tools, ..Entry::default() }
}

fn shared<A: JsonSchema>(name: &str, description: &str) -> ToolInfo {
    let input_schema = std::mem::take(schemars::schema_for!(A).ensure_object());
    ToolInfo { name: name.into(), description: description.into(), input_schema, ..ToolInfo::default() }
}

/// `confirm`, unless a parameter has that name.
fn consent(flow: &Flow) -> String {
    let mut name = String::from("confirm");
    while flow.all_parameters().any(|parameter| parameter.name == name) {
        name.insert(0, '_');
    }
    name
}

fn input_schema(flow: &Flow) -> Map<String, Value> {
    let mut properties: Map<_, _> = flow.all_parameters().map(|it| (it.name.clone(), property(it))).collect();
    properties.insert(
        consent(flow),
        json!({ "type": "boolean", "description": "The user agrees to its destructive steps." }),
    );
    let required: Vec<_> = flow.parameters.iter().filter(|it| it.default.is_none()).map(|it| &it.name).collect();
    let fields = [("type", "object".into()), ("properties", properties.into()), ("required", json!(required))];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn property(parameter: &Parameter) -> Value {
    let (kind, hint) = match parameter.kind {
        ParameterType::Number => ("number", ""),
        ParameterType::Integer => ("integer", ""),
        ParameterType::Boolean => ("boolean", ""),
        ParameterType::Secret => ("string", "a value, which is never stored, or the name of a host secret"),
        ParameterType::File => ("string", "a file in a folder that the policy grants"),
        ParameterType::String | ParameterType::Enum | ParameterType::Date => ("string", ""),
    };
    let usual = match (&parameter.default, &parameter.example) {
        (Some(default), _) => format!("{:.80} unless given", default.to_string()),
        (_, Some(example)) if parameter.kind != ParameterType::Enum => format!("as in {:.80}", example.to_string()),
        _ => String::new(),
    };
    let said = [format!("{:.200}", parameter.description), hint.into(), usual];
    without_nulls(json!({
        "type": kind,
        "description": said.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "),
        "enum": (parameter.kind == ParameterType::Enum).then_some(&parameter.options),
        "format": (parameter.kind == ParameterType::Date).then_some("date"),
    }))
}

pub fn call(key: &str, tool: &str, arguments: Value) -> Result<Reply> {
    match tool {
        "get_run_result" => result(key, arguments),
        "run_task" => reply(json!({ "run_id": start(key, arguments)? })),
        _ => runs::describe(&runs::settled(&start(key, arguments)?, longest_wait())?, 0),
    }
}

/// Whoever may use one playbook's endpoint learns nothing of another's runs.
fn result(key: &str, arguments: Value) -> Result<Reply> {
    let id = arguments["run_id"].as_str().unwrap_or_default();
    match Run::read(id) {
        Ok(run) if run.key == key => runs::result(from_value(arguments)?),
        _ => Err(Error::not_found(format!("This playbook has no run \"{id:.64}\"."))),
    }
}

fn start(key: &str, arguments: Value) -> Result<String> {
    let (playbook, mut parameters) = (Playbook::load(key)?, from_value::<Map<_, _>>(arguments)?);
    let confirm = parameters.shift_remove(&consent(&playbook.flow)) == Some(true.into());
    Order { confirm, ..Order::new(playbook, parameters) }.start()
}
