//! What a model is told of the server before it sees any tool. Some clients show it nothing else until it searches.

use std::sync::Arc;

use backlot_runtime::Plugin;

/// What Claude Code shows.
const LIMIT: usize = 2048;
const LIMIT_FOR_ONE: usize = 600;

/// First a line on what each plugin is for, which is all that Codex shows, and then each one's own, as far as they fit.
pub fn of(plugins: &[Arc<Plugin>]) -> Option<String> {
    let purposes = plugins.iter().filter_map(|plugin| said_by(plugin, &plugin.descriptor.description));
    let summary = fitting(purposes, LIMIT / 2).join(" ");
    let own = plugins.iter().filter_map(|plugin| said_by(plugin, &plugin.descriptor.instructions));
    let lines = fitting([summary].into_iter().filter(|line| !line.is_empty()).chain(own), LIMIT);
    Some(lines.join("\n")).filter(|text| !text.is_empty())
}

/// A plugin's text after its name, on one line.
fn said_by(plugin: &Plugin, text: &str) -> Option<String> {
    let (text, prefix) = (text.split_whitespace().collect::<Vec<_>>().join(" "), plugin.gate().grants().prefix.clone());
    let named = if prefix.is_empty() { String::new() } else { format!(" (its tools' names begin with {prefix})") };
    (!text.is_empty()).then(|| format!("{}{named}: {text:.LIMIT_FOR_ONE$}", plugin.name))
}

/// Those of the texts that there is room for, with a character after each.
fn fitting(texts: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    texts.filter(|text| room.checked_sub(text.encode_utf16().count() + 1).map(|left| room = left).is_some()).collect()
}
