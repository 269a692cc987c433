//! A tool's arguments as a command line, made from its schema.

use anyhow::{Context, Result};
use backlot_shapes::{CommandInfo, ToolInfo};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};

/// The id of `backlot call`'s one positional argument. No property can have this name.
const WHOLE: &str = "JSON OBJECT";

fn properties(tool: &ToolInfo) -> impl Iterator<Item = (&String, &Value)> {
    tool.input_schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// `start_url` and `startUrl` are both `start-url`.
fn kebab(name: &str) -> String {
    let mut flag = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && flag.ends_with(|before: char| before != '-') {
            flag.push('-');
        }
        flag.push(if letter == '_' { '-' } else { letter.to_ascii_lowercase() });
    }
    flag.trim_start_matches('-').into()
}

/// The command line of `backlot call TOOL`, or of the command that a plugin has `declared` for the tool.
pub fn command(tool: &ToolInfo, declared: Option<&CommandInfo>) -> Command {
    let mut command = match declared {
        Some(info) => Command::new(&info.name).bin_name(format!("backlot {}", info.name)).about(&info.about),
        None => Command::new(&tool.name)
            .bin_name(format!("backlot call {}", tool.name))
            .about(&tool.description)
            .arg(Arg::new(WHOLE).help("All the arguments at once. Flags add to them")),
    };
    let positional = declared.iter().flat_map(|info| info.positional.iter().chain(&info.pairs)).collect::<Vec<_>>();
    let pairs = declared.and_then(|info| info.pairs.as_ref());
    let mut ordered: Vec<_> = properties(tool).collect();
    ordered.sort_by_key(|(name, _)| positional.iter().position(|other| other == name));
    let mut taken = vec!["help".to_owned()];
    let is_filled_in = |name: &str| name == CommandInfo::FILES && declared.is_some_and(CommandInfo::takes_files);
    for (name, property) in ordered.into_iter().filter(|(name, _)| *name != "help" && !is_filled_in(name)) {
        let argument = Arg::new(name).help(property["description"].as_str().unwrap_or_default().to_owned());
        let argument = argument.value_name(kebab(name).to_uppercase());
        let argument = if pairs == Some(name) {
            argument.value_name("NAME=VALUE").action(ArgAction::Append)
        } else if positional.contains(&name) {
            argument
        } else {
            let mut spellings = vec![kebab(name), name.trim_start_matches('-').to_owned()];
            spellings.dedup();
            spellings.retain(|spelling| !spelling.is_empty() && !taken.contains(spelling));
            let Some((long, aliases)) = spellings.split_first() else { continue };
            let flag = argument.long(long).aliases(aliases.to_vec());
            taken.extend(spellings);
            match property["type"].as_str() {
                // Under a declared command, the word after a switch is one of the positional ones.
                Some("boolean") => flag
                    .value_name("BOOL")
                    .num_args(0..=1)
                    .default_missing_value("true")
                    .require_equals(declared.is_some()),
                Some("array") => flag.action(ArgAction::Append).allow_hyphen_values(true),
                _ => flag.allow_hyphen_values(true),
            }
        };
        command = command.arg(argument);
    }
    command
}

/// The arguments that were given. They are strings, which the check of every call reads as the schema wants.
pub fn arguments(tool: &ToolInfo, declared: Option<&CommandInfo>, matches: &ArgMatches) -> Result<Map<String, Value>> {
    let given = |name: &str| matches.try_get_many::<String>(name).ok().flatten().map(Iterator::collect::<Vec<_>>);
    let whole = given(WHOLE).map(|words| serde_json::from_str(words[0]).context("The arguments are not a JSON object"));
    let mut arguments: Map<_, _> = whole.transpose()?.unwrap_or_default();
    for (name, property) in properties(tool) {
        let Some(words) = given(name) else { continue };
        let value = if declared.is_some_and(|info| info.pairs.as_ref() == Some(name)) {
            let pair = |word: &&String| word.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
            words.iter().map(pair).collect::<Option<Value>>().context("Give each value as name=value")?
        } else if property["type"] == "array" && !matches!(serde_json::from_str(words[0]), Ok(Value::Array(_))) {
            words.into_iter().cloned().collect()
        } else {
            words[0].as_str().into()
        };
        arguments.insert(name.clone(), value);
    }
    Ok(arguments)
}
