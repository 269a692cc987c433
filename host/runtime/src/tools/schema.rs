//! Rewrites a JSON Schema into the subset that every MCP client takes: no references, no type arrays, no choice at
//! the top, no unknown formats, and `items` in every array.

use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

/// References can multiply a small schema without end.
const NODE_LIMIT: usize = 5000;
const DEPTH_LIMIT: usize = 32;
const FORMATS: &str = "date-time date time duration email idn-email hostname idn-hostname ipv4 ipv6 uri uri-reference \
    iri iri-reference uuid uri-template json-pointer relative-json-pointer regex";
const TYPES: &str = "object array string number integer boolean null";
const COUNTS: &str = "minLength maxLength minItems maxItems minProperties maxProperties";
const BOUNDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf";

/// For a keyword that holds no schema and is kept as it is, whether its value is of the right kind.
fn fits_plain(key: &str, value: &Value) -> Option<bool> {
    Some(match key {
        "default" | "const" => true,
        "type" => value.as_str().is_some_and(|kind| is_among(TYPES, kind)),
        "description" | "pattern" => value.is_string(),
        "examples" | "enum" => value.is_array(),
        "required" => value.as_array().is_some_and(|names| names.iter().all(Value::is_string)),
        "uniqueItems" | "additionalProperties" => value.is_boolean(),
        _ if is_among(COUNTS, key) => value.is_u64(),
        _ if is_among(BOUNDS, key) => value.is_number(),
        _ => return None,
    })
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// Returns the schema of a tool's arguments. Null is never asked for, because the host drops null arguments.
pub fn simplify(schema: &Object) -> Result<Object, String> {
    let root = Value::Object(schema.clone());
    let mut top = Rewriter { root: &root, following: Vec::new(), nodes: 0 }.rewrite(&root, 0)?;
    if top.get("type").is_some_and(|kind| kind != "object") {
        return Err("it must describe an object".into());
    }
    // Each branch's properties are offered, and the plugin judges which go together.
    for branch in take_list(&mut top, "anyOf") {
        let properties = branch.get("properties").cloned();
        merge(&mut top, Object::from_iter(properties.map(|properties| ("properties".into(), properties))));
    }
    top.insert("type".into(), "object".into());
    top.entry("properties").or_insert(json!({}));
    Ok(top)
}

fn take_list(object: &mut Object, key: &str) -> Vec<Value> {
    match object.shift_remove(key) {
        Some(Value::Array(list)) => list,
        _ => Vec::new(),
    }
}

/// Adds what `more` says to what `schema` does not.
fn merge(schema: &mut Object, more: Object) {
    for (key, value) in more {
        match (key.as_str(), schema.get_mut(&key), value) {
            ("required", Some(Value::Array(names)), Value::Array(more)) => {
                let new: Vec<_> = more.into_iter().filter(|name| !names.contains(name)).collect();
                names.extend(new);
            }
            ("properties", Some(Value::Object(properties)), Value::Object(more)) => {
                for (name, added) in more {
                    let property = properties.entry(name).or_insert(added.clone());
                    if *property != added {
                        *property = Value::Object(either(vec![property.take(), added]));
                    }
                }
            }
            (_, Some(_), _) => {}
            (_, None, value) => drop(schema.insert(key, value)),
        }
    }
}

/// The simplest schema that takes what any of the branches does.
fn either(branches: Vec<Value>) -> Object {
    let mut branches: Vec<_> = branches.into_iter().filter(|branch| branch["type"] != "null").collect();
    let choices = |branch: &Value| branch.get("enum")?.as_array().filter(|_| branch["type"] == "string").cloned();
    let schema = match branches.iter().map(choices).collect::<Option<Vec<_>>>() {
        _ if branches.len() <= 1 => branches.pop().unwrap_or(json!({})),
        Some(lists) => json!({ "type": "string", "enum": lists.concat() }),
        None => json!({ "anyOf": branches }),
    };
    schema.as_object().cloned().unwrap_or_default()
}

struct Rewriter<'a> {
    root: &'a Value,
    following: Vec<&'a str>,
    nodes: usize,
}

impl<'a> Rewriter<'a> {
    fn rewrite(&mut self, schema: &'a Value, depth: usize) -> Result<Object, String> {
        self.nodes += 1;
        if self.nodes > NODE_LIMIT || depth > DEPTH_LIMIT {
            return Err(format!("it has over {NODE_LIMIT} parts or {DEPTH_LIMIT} levels"));
        }
        let (mut simple, mut parts) = (Object::new(), Vec::new());
        for (key, value) in schema.as_object().into_iter().flatten() {
            let kept = match (key.as_str(), value) {
                ("$ref", Value::String(reference)) => {
                    parts.push(self.follow(reference, depth)?);
                    continue;
                }
                ("allOf", Value::Array(all)) => {
                    parts.extend(
                        self.rewrite_each(all, depth)?.into_iter().filter_map(|part| part.as_object().cloned()),
                    );
                    continue;
                }
                ("anyOf" | "oneOf", Value::Array(any)) => {
                    parts.push(either(self.rewrite_each(any, depth)?));
                    continue;
                }
                ("type", Value::Array(kinds)) => {
                    let kinds = kinds.iter().filter_map(Value::as_str).filter(|kind| is_among(TYPES, kind));
                    parts.push(either(kinds.map(|kind| Value::Object(with_items(json!({ "type": kind })))).collect()));
                    continue;
                }
                ("const", Value::String(_)) => {
                    parts.push(Object::from_iter([("type".into(), "string".into()), ("enum".into(), json!([value]))]));
                    continue;
                }
                ("properties", Value::Object(properties)) => self.rewrite_properties(properties, depth)?,
                ("items" | "additionalProperties", Value::Object(_)) => self.rewrite(value, depth + 1)?.into(),
                ("enum", Value::Array(choices)) => choices.iter().filter(|choice| !choice.is_null()).cloned().collect(),
                ("format", Value::String(format)) if is_among(FORMATS, format) => value.clone(),
                (key, value) => match fits_plain(key, value).filter(|_| !value.is_null()) {
                    Some(true) => value.clone(),
                    // A client would refuse the whole tool list for it.
                    Some(false) => return Err(format!("{:.80} is no value for {key}", value.to_string())),
                    None => continue,
                },
            };
            simple.insert(key.clone(), kept);
        }
        parts.into_iter().for_each(|part| merge(&mut simple, part));
        Ok(with_items(simple.into()))
    }

    fn rewrite_each(&mut self, schemas: &'a [Value], depth: usize) -> Result<Vec<Value>, String> {
        schemas.iter().map(|schema| Ok(self.rewrite(schema, depth + 1)?.into())).collect()
    }

    fn rewrite_properties(&mut self, properties: &'a Object, depth: usize) -> Result<Value, String> {
        let rewrite = |(name, property): (&String, &'a Value)| {
            let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
            if !plain || !(1..=64).contains(&name.len()) {
                return Err(format!(
                    "the property {name:.80?} must be named with 1 to 64 of A-Z, a-z, 0-9, _, . and -"
                ));
            }
            Ok((name.clone(), self.rewrite(property, depth + 1)?))
        };
        properties.iter().map(rewrite).collect()
    }

    /// Writes a reference out. Where a schema refers to itself, anything is taken.
    fn follow(&mut self, reference: &'a str, depth: usize) -> Result<Object, String> {
        if self.following.contains(&reference) {
            return Ok(Object::new());
        }
        let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
        let target = target.ok_or_else(|| format!("{reference:.80?} is not a part of it"))?;
        self.following.push(reference);
        self.rewrite(target, depth + 1).inspect(|_| self.following.truncate(self.following.len() - 1))
    }
}

fn with_items(schema: Value) -> Object {
    let Value::Object(mut schema) = schema else { return Object::new() };
    if schema.get("type").is_some_and(|kind| kind == "array") {
        schema.entry("items").or_insert(json!({}));
    }
    schema
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(schema: Value) -> Result<Value, String> {
        simplify(schema.as_object().unwrap()).map(Value::Object)
    }

    #[test]
    fn what_schemars_writes_becomes_plain() {
        let schema = json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "properties": {
                "count": { "type": ["integer", "null"], "format": "uint32", "minimum": 0, "default": null },
                "mode": { "description": "How.", "anyOf": [{ "$ref": "#/$defs/Mode" }, { "type": "null" }] },
                "list": { "type": "array", "items": true },
                "tree": { "$ref": "#/$defs/Tree" },
                "format": { "type": ["string", "number"] },
            },
            "$defs": {
                "Mode": { "oneOf": [{ "type": "string", "const": "a" }, { "type": "string", "enum": ["b"] }] },
                "Tree": { "type": "object", "properties": { "next": { "$ref": "#/$defs/Tree" } } },
            },
        });
        let properties = json!({
            "count": { "type": "integer", "minimum": 0 },
            "mode": { "description": "How.", "type": "string", "enum": ["a", "b"] },
            "list": { "type": "array", "items": {} },
            "tree": { "type": "object", "properties": { "next": {} } },
            "format": { "anyOf": [{ "type": "string" }, { "type": "number" }] },
        });
        assert_eq!(simplified(schema), Ok(json!({ "type": "object", "properties": properties })));
    }

    #[test]
    fn a_choice_at_the_top_offers_the_properties_of_each_branch() {
        let branch =
            |kind, own: &str| json!({ "properties": { "kind": { "const": kind }, own: {} }, "required": [own] });
        let properties = json!({ "kind": { "type": "string", "enum": ["a", "b"] }, "x": {}, "y": {} });
        let schema = simplified(json!({ "oneOf": [branch("a", "x"), branch("b", "y")] }));
        assert_eq!(schema, Ok(json!({ "type": "object", "properties": properties })));
    }

    #[test]
    fn what_cannot_be_made_plain_is_refused() {
        let doubling = |n: usize| json!({ "properties": { "a": { "$ref": format!("#/$defs/{}", n + 1) }, "b": { "$ref": format!("#/$defs/{}", n + 1) } } });
        let definitions: Value =
            (0..14).map(|n| (n.to_string(), doubling(n))).chain([("14".into(), json!({}))]).collect();
        assert!(simplified(json!({ "$ref": "#/$defs/0", "$defs": definitions })).unwrap_err().contains("5000"));
        assert!(simplified(json!({ "properties": { "a b": {} } })).unwrap_err().contains("a b"));
        assert!(simplified(json!({ "$ref": "https://example.com/schema" })).is_err());
        assert!(simplified(json!({ "type": "string" })).is_err());
        assert!(simplified(json!({ "required": "name" })).unwrap_err().contains("no value for required"));
        assert!(simplified(json!({ "properties": { "a": { "type": "text" } } })).is_err());
    }
}
