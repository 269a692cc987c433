//! Checks what a plugin says of itself, and rewrites its schemas for clients.

use std::collections::HashSet;

use backlot_policy::OriginList;
use backlot_shapes::{CatalogEntry, Descriptor, Error, OrError, PromptInfo, Result, ToolInfo};

use super::names::{NAME_LIMIT, check_name};
use super::schema;

const OFFER_LIMIT: usize = 200;
const DESCRIPTION_LIMIT: usize = 4000;

fn check_names<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        check_name(what, name, NAME_LIMIT)?;
        if !seen.insert(name) {
            return Err(Error::invalid(format!("It has the {what} {name} twice.")));
        }
        if seen.len() > OFFER_LIMIT {
            return Err(Error::invalid(format!("It has more than {OFFER_LIMIT} {what}s.")));
        }
    }
    Ok(())
}

fn conform_offer(
    name: &str,
    description: &str,
    input_schema: &mut serde_json::Map<String, serde_json::Value>,
) -> Result<()> {
    if description.len() > DESCRIPTION_LIMIT {
        return Err(Error::invalid(format!("The description of {name} is over {DESCRIPTION_LIMIT} bytes.")));
    }
    *input_schema = schema::simplify(input_schema).or_invalid(format_args!("The schema of {name}"))?;
    Ok(())
}

fn conform_offers(tools: &mut [ToolInfo], prompts: &mut [PromptInfo]) -> Result<()> {
    check_names("tool", tools.iter().map(|tool| &tool.name))?;
    check_names("prompt", prompts.iter().map(|prompt| &prompt.name))?;
    tools.iter_mut().try_for_each(|tool| conform_offer(&tool.name, &tool.description, &mut tool.input_schema))?;
    prompts.iter_mut().try_for_each(|prompt| conform_offer(&prompt.name, &prompt.description, &mut prompt.input_schema))
}

/// Returns the descriptor with schemas that every client takes, or why the plugin cannot be offered.
pub fn conform(mut descriptor: Descriptor) -> Result<Descriptor> {
    conform_offers(&mut descriptor.tools, &mut descriptor.prompts)?;
    check_names("command", descriptor.commands.iter().map(|command| &command.name))?;
    for command in &descriptor.commands {
        let mut called = [&command.tool].into_iter().chain(&command.ending).chain(command.needs.values());
        if !called.all(|name| descriptor.tools.iter().any(|tool| tool.name == *name)) {
            return Err(Error::invalid(format!("Its command {} calls a tool that it does not have.", command.name)));
        }
    }
    let asks = &descriptor.asks;
    for origins in asks.browser.iter().flat_map(|browser| [&browser.visit, &browser.load]).chain([&asks.http]) {
        OriginList::parse(origins).or_invalid("It asks for a wrong origin")?;
    }
    let names = asks.folders.keys().chain(asks.secrets.keys()).chain(asks.browser.iter().flat_map(|ask| &ask.profiles));
    names.filter(|name| *name != "*").try_for_each(|name| check_name("folder, secret or profile", name, NAME_LIMIT))?;
    Ok(descriptor)
}

/// As [`conform`], for an entry of the catalog.
pub fn conform_entry(mut entry: CatalogEntry) -> Result<CatalogEntry> {
    conform_offers(&mut entry.tools, &mut entry.prompts)?;
    conform_offers(&mut entry.endpoint_tools, &mut [])?;
    Ok(entry)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    /// JSON made of the words of schemas, in any arrangement.
    fn any_schema() -> impl Strategy<Value = Value> {
        let word = r"type|properties|items|required|anyOf|oneOf|allOf|enum|const|format|default|\$ref|\$defs|a";
        let text = r"object|array|string|null|uint8|#|#/\$defs/a|#/properties/a|a";
        let leaf = prop_oneof![text.prop_map(Value::from), any::<bool>().prop_map(Value::from), Just(Value::Null)];
        leaf.prop_recursive(5, 60, 4, move |inner| {
            let object = prop::collection::vec((word, inner.clone()), 0..4).prop_map(Value::from_iter);
            prop_oneof![3 => object, 1 => prop::collection::vec(inner, 0..3).prop_map(Value::from)]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..backlot_base::seeded!() })]

        #[test]
        fn any_descriptor_is_refused_or_has_an_object_schema(schema in any_schema()) {
            let descriptor = serde_json::from_value(json!({ "tools": [{ "name": "a", "input_schema": schema }] }));
            if let Ok(Ok(descriptor)) = descriptor.map(conform) {
                let schema = &descriptor.tools[0].input_schema;
                prop_assert!(schema["type"] == "object" && schema["properties"].is_object());
                prop_assert!(["$ref", "$defs", "oneOf", "anyOf", "allOf"].iter().all(|key| !schema.contains_key(*key)));
            }
        }
    }

    #[test]
    fn names_that_clients_refuse_are_refused() {
        let with = |names: &[&str]| {
            let tools = names.iter().map(|name| ToolInfo { name: (*name).into(), ..ToolInfo::default() }).collect();
            conform(Descriptor { tools, ..Descriptor::default() }).is_ok()
        };
        assert!(with(&["a-B_9", &"x".repeat(48)]));
        assert!(!with(&["a.b"]) && !with(&[""]) && !with(&[&"x".repeat(49)]) && !with(&["a", "a"]));
    }
}
