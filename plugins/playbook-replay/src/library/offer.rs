//! What each playbook offers through the host's catalog: a typed tool, and an MCP endpoint that reaches only it.

use backlot_flow::{Flow, Parameter, ParameterType};
use backlot_sdk::catalog::{Entry, ToolInfo};
use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::names;

/// Describes `get_run_result`, which each endpoint has as the plugin does. [`Follow`] is its input.
pub const RESULT: &str = "A run's status, effect, writes, steps and outputs. It is running, paused (waiting_for_login, \
                          needs_confirmation, needs_help: see `message`) or over (succeeded, rehearsed, failed, \
                          cancelled, interrupted). Retry only if `effect` is none.";

/// In bytes. A longer list of options is left out of every tool list, and a run checks the value all the same.
const LONGEST_ENUM: usize = 4000;

#[derive(Deserialize, JsonSchema)]
pub struct Follow {
    pub run_id: String,
    pub wait_seconds: Option<f64>,
    pub offset: Option<usize>,
    pub data_offset: Option<usize>,
    /// List why each element was taken or refused.
    pub rules: Option<bool>,
}

pub(super) fn entry(flow: &Flow, is_listed: bool) -> Entry {
    let purpose = format!("{:.500}", format!("Replays \"{}\" in the user's browser. {}", flow.name, flow.description));
    let returns: Vec<_> = flow.returns().into_iter().map(|(name, what)| format!("{name} ({what})")).collect();
    let returns = if returns.is_empty() {
        String::new()
    } else {
        format!(" Returns in outputs.data: {:.400}.", returns.join("; "))
    };
    let task = |name: String, then: &str| ToolInfo {
        name,
        description: format!("{}{returns} {then}", purpose.trim_end()),
        input_schema: input_schema(flow),
        read_only: flow.read_only,
        ..ToolInfo::default()
    };
    let own = ToolInfo { unlisted: !is_listed, ..task(names::tool(&flow.name), "Answers as get_run_result does.") };
    let result = format!("{RESULT} The user answers a paused run on the Runs page of Backlot's dashboard.");
    let endpoint_tools = vec![
        task("run_task".into(), "Returns a run_id at once: follow it with get_run_result."),
        ToolInfo { read_only: true, ..shared::<Follow>("get_run_result", &result) },
    ];
    Entry { tools: vec![own], endpoint_tools, ..Entry::default() }
}

fn shared<A: JsonSchema>(name: &str, description: &str) -> ToolInfo {
    let input_schema = std::mem::take(schemars::schema_for!(A).ensure_object());
    ToolInfo { name: name.into(), description: description.into(), input_schema, ..ToolInfo::default() }
}

/// The name of an argument that is no parameter: the usual one, unless a parameter has that.
pub fn own_argument(flow: &Flow, usual: &str) -> String {
    let mut name = String::from(usual);
    while flow.all_parameters().any(|parameter| parameter.name == name) {
        name.insert(0, '_');
    }
    name
}

fn input_schema(flow: &Flow) -> Map<String, Value> {
    let is_asked = |it: &&Parameter| !flow.gives_itself(&it.name);
    let mut properties: Map<_, _> =
        flow.all_parameters().filter(is_asked).map(|it| (it.name.clone(), property(flow, it))).collect();
    let own =
        [("confirm", "The user agrees to its destructive steps."), ("dry_run", "Stop at the first write, unsent.")];
    for (name, description) in own.into_iter().filter(|(name, _)| !flow.read_only || *name != "dry_run") {
        properties.insert(own_argument(flow, name), json!({ "type": "boolean", "description": description }));
    }
    let required: Vec<_> =
        flow.parameters.iter().filter(is_asked).filter(|it| it.default.is_none()).map(|it| &it.name).collect();
    let fields = [("type", "object".into()), ("properties", properties.into()), ("required", json!(required))];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn property(flow: &Flow, parameter: &Parameter) -> Value {
    let is_short = parameter.options.iter().map(|option| option.len() + 3).sum::<usize>() <= LONGEST_ENUM;
    let is_closed = parameter.kind == ParameterType::Enum && !flow.is_open_choice(parameter) && is_short;
    let (kind, hint) = match parameter.kind {
        ParameterType::Number => ("number", ""),
        ParameterType::Integer => ("integer", ""),
        ParameterType::Boolean => ("boolean", ""),
        ParameterType::List => ("array", ""),
        ParameterType::Secret => ("string", "a value, which is never stored, or the name of a host secret"),
        ParameterType::File => ("string", "a file in a folder that the policy grants"),
        ParameterType::String | ParameterType::Enum | ParameterType::Date => ("string", ""),
    };
    let usual = match (&parameter.default, &parameter.example) {
        (Some(default), _) => format!("{:.80} unless given", default.to_string()),
        (_, Some(example)) if parameter.options.is_empty() => format!("as in {:.80}", example.to_string()),
        _ => String::new(),
    };
    let offered = Some(&parameter.options).filter(|options| !is_closed && !options.is_empty());
    let offered = offered.map(|options| format!("as the page lists it, such as {:.500}", json!(options).to_string()));
    let said = [format!("{:.200}", parameter.description), hint.into(), offered.unwrap_or_default(), usual];
    without_nulls(json!({
        "type": kind,
        "description": said.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "),
        "enum": is_closed.then_some(&parameter.options),
        "items": (parameter.kind == ParameterType::List).then(|| json!({ "type": "string" })),
        "format": (parameter.kind == ParameterType::Date).then_some("date"),
    }))
}
