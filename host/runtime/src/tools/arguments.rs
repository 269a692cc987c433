//! Checks a call's arguments against a tool's schema, after undoing what clients are known to do to them.

use backlot_shapes::{Error, OrError, Result};
use jsonschema::{PatternOptions, Validator};
use serde_json::{Map, Value};

type Object = Map<String, Value>;

/// Patterns run in linear time, since they come from plugins and run in the host.
pub fn validator(schema: &Object) -> Result<Validator> {
    let options = jsonschema::draft202012::options().with_pattern_options(PatternOptions::regex());
    options.build(&Value::Object(schema.clone())).or_failed("The tool's schema is wrong")
}

pub fn check(schema: &Object, validator: &Validator, arguments: Object) -> Result<Value> {
    let known = schema.get("properties").and_then(Value::as_object);
    // A misspelt option that was ignored would make the call do something else than was meant.
    if let Some(known) =
        known.filter(|known| !known.is_empty() && !schema.get("additionalProperties").is_some_and(|more| more != false))
        && let Some((unknown, _)) =
            arguments.iter().find(|(name, value)| !known.contains_key(*name) && !value.is_null())
    {
        let names = || known.keys().map(String::as_str);
        let hint =
            super::names::nearest(unknown, names()).map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
        return Err(Error::invalid(format!(
            "it has no argument {unknown:.80?}.{hint} It takes: {}.",
            names().collect::<Vec<_>>().join(", ")
        )));
    }
    let mut arguments = Value::Object(arguments);
    coerce(schema, &mut arguments);
    // Messages leave the value out, since it may be a password.
    let faults = validator.iter_errors(&arguments).take(5).map(|fault| match fault.instance_path().as_str() {
        "" => fault.masked().to_string(),
        path => fault.masked_with(path[1..].replace('/', ".")).to_string(),
    });
    match faults.collect::<Vec<_>>().join("; ") {
        faults if faults.is_empty() => Ok(arguments),
        faults => Err(Error::invalid(format!("{faults:.2000}."))),
    }
}

/// Drops nulls that stand for "not given", and reads a string as JSON where the schema takes no string.
fn coerce(schema: &Object, value: &mut Value) {
    let kind = schema.get("type").and_then(Value::as_str);
    if let (Some(kind), Value::String(text)) = (kind, &*value)
        && let Ok(parsed) = serde_json::from_str::<Value>(text)
        && matches!(
            (kind, &parsed),
            ("integer" | "number", Value::Number(_))
                | ("boolean", Value::Bool(_))
                | ("object", Value::Object(_))
                | ("array", Value::Array(_))
        )
    {
        *value = parsed;
    }
    match value {
        Value::Object(fields) => {
            let part = |key: &str| schema.get(key).and_then(Value::as_object);
            fields.retain(|name, field| {
                let named = part("properties").and_then(|properties| properties.get(name)?.as_object());
                named.or(part("additionalProperties")).inspect(|schema| coerce(schema, field));
                !(field.is_null() && (named.is_some() || part("properties").is_some_and(|known| !known.is_empty())))
            });
        }
        Value::Array(items) => {
            if let Some(schema) = schema.get("items").and_then(Value::as_object) {
                items.iter_mut().for_each(|item| coerce(schema, item));
            }
        }
        Value::Number(number) if kind == Some("integer") && number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 9e15);
            *number = whole.map_or(number.clone(), |whole| (whole as i64).into());
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn checked(arguments: Value) -> Result<Value, String> {
        let properties = json!({
            "name": { "type": "string" },
            "count": { "type": "integer" },
            "options": { "type": "object", "properties": { "on": { "type": "boolean" } } },
        });
        let schema = json!({ "type": "object", "properties": properties, "required": ["name"] });
        let schema = schema.as_object().unwrap();
        check(schema, &validator(schema).unwrap(), arguments.as_object().unwrap().clone())
            .map_err(|error| error.message)
    }

    #[test]
    fn json_in_a_string_is_read_only_where_no_string_fits() {
        let given = json!({ "name": "12", "count": "3.0", "options": r#"{"on": "true"}"#, "other": null });
        assert_eq!(checked(given), Ok(json!({ "name": "12", "count": 3, "options": { "on": true } })));
    }

    #[test]
    fn a_fault_names_the_argument_and_not_its_value() {
        assert!(checked(json!({ "name": null })).unwrap_err().contains("\"name\" is a required property"));
        assert!(checked(json!({ "name": "a", "cuont": 1 })).unwrap_err().contains("Did you mean count?"));
        let message = checked(json!({ "name": "a", "options": { "on": "hunter2" } })).unwrap_err();
        assert!(message.contains("options.on") && !message.contains("hunter2"), "{message}");
    }
}
