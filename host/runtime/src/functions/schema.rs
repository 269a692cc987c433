//! The JSON Schema of WIT types, in the subset that every client takes. What that cannot say, such as the order of a
//! tuple, is said in words, and checked when the values are read.

use serde_json::{Map, Value, json};
use wasmtime::component::Type;
use wasmtime::component::types::ComponentFunc;

use super::docs::Docs;
use super::values::{cases, range};
use super::wit::written;

/// Types that use each other twice can multiply without end.
const PART_LIMIT: usize = 1000;
const DEPTH_LIMIT: usize = 12;
const PROPERTY_NAME_LIMIT: usize = 64;

/// The schema of a function's arguments, or why it has none.
pub fn of_parameters(function: &ComponentFunc, docs: &Docs) -> Result<Map<String, Value>, String> {
    let fields = function.params().map(|(name, kind)| (name, kind, None));
    Ok(Writer { docs, parts: 0 }.object(fields, 0)?.as_object().cloned().unwrap_or_default())
}

/// Says why what a function returns cannot be JSON.
pub fn check_result(function: &ComponentFunc) -> Result<(), String> {
    function.results().try_for_each(|kind| Writer { docs: &Docs::default(), parts: 0 }.schema(&kind, 0).map(drop))
}

/// Puts words before a schema's description.
fn described(mut schema: Value, words: Option<String>) -> Value {
    match (words, schema["description"].as_str()) {
        (Some(words), Some(more)) => schema["description"] = format!("{words} {more}").into(),
        (Some(words), None) => schema["description"] = words.into(),
        (None, _) => {}
    }
    schema
}

fn any_of(schemas: Vec<Value>) -> Value {
    let mut distinct = Vec::new();
    for schema in schemas {
        if !distinct.contains(&schema) {
            distinct.push(schema);
        }
    }
    if distinct.len() == 1 { distinct.remove(0) } else { json!({ "anyOf": distinct }) }
}

struct Writer<'a> {
    docs: &'a Docs,
    parts: usize,
}

impl Writer<'_> {
    fn schema(&mut self, kind: &Type, depth: usize) -> Result<Value, String> {
        self.parts += 1;
        if self.parts > PART_LIMIT || depth > DEPTH_LIMIT {
            return Err(format!("its types have over {PART_LIMIT} parts or {DEPTH_LIMIT} levels"));
        }
        let (docs, deeper) = (self.docs, depth + 1);
        let schema = match kind {
            Type::Bool => json!({ "type": "boolean" }),
            // A client's numbers cannot hold the ends of these.
            Type::S64 => json!({ "type": "integer" }),
            Type::U64 => json!({ "type": "integer", "minimum": 0 }),
            _ if let Some(range) = range(kind) => {
                json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
            }
            Type::Float32 | Type::Float64 => json!({ "type": "number" }),
            Type::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
            Type::String => json!({ "type": "string" }),
            Type::List(list) => json!({ "type": "array", "items": self.schema(&list.ty(), deeper)? }),
            Type::Tuple(tuple) => {
                let items = tuple.types().map(|kind| self.schema(&kind, deeper)).collect::<Result<Vec<_>, _>>()?;
                let (count, words) = (items.len(), format!("A {}.", written(kind)));
                json!({ "type": "array", "items": any_of(items), "minItems": count, "maxItems": count, "description": words })
            }
            Type::Record(record) => self
                .object(record.fields().map(|field| (field.name, field.ty, docs.of_item(kind, field.name))), deeper)?,
            Type::Enum(choices) => self.choice(kind, choices.names()),
            Type::Flags(flags) => {
                json!({ "type": "array", "items": self.choice(kind, flags.names()), "uniqueItems": true })
            }
            Type::Variant(_) | Type::Result(_) => self.tagged(kind, deeper)?,
            Type::Option(option) => {
                // Null is no type of the subset, and it passes a schema that has only the keywords of one type.
                let mut schema = self.some(&option.ty(), deeper)?;
                for key in ["type", "enum"] {
                    schema.as_object_mut().and_then(|schema| schema.shift_remove(key));
                }
                described(schema, Some(format!("An {}, with null for none.", written(kind))))
            }
            Type::Own(_) | Type::Borrow(_) => return Err("it takes or gives a resource, which no call outlasts".into()),
            _ => return Err("it takes or gives a stream, or another type that has no form in JSON".into()),
        };
        Ok(described(schema, docs.of_type(kind)))
    }

    /// What an option holds. One inside it is wrapped, so that the two kinds of none differ.
    fn some(&mut self, kind: &Type, depth: usize) -> Result<Value, String> {
        match kind {
            Type::Option(_) => self.object([("some", kind.clone(), None)].into_iter(), depth + 1),
            _ => self.schema(kind, depth),
        }
    }

    /// An object of named values with their docs, in which an option may be left out.
    fn object<'a>(
        &mut self,
        fields: impl Iterator<Item = (&'a str, Type, Option<String>)>,
        depth: usize,
    ) -> Result<Value, String> {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (name, kind, docs) in fields {
            if name.len() > PROPERTY_NAME_LIMIT {
                return Err(format!("a field or a parameter has a name of over {PROPERTY_NAME_LIMIT} characters"));
            }
            let schema = match &kind {
                Type::Option(option) => self.some(&option.ty(), depth)?,
                _ => self.schema(&kind, depth).inspect(|_| required.push(name))?,
            };
            properties.insert(name.into(), described(schema, docs));
        }
        Ok(json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false }))
    }

    fn choice<'a>(&self, kind: &Type, names: impl Iterator<Item = &'a str>) -> Value {
        let names: Vec<_> = names.collect();
        let meanings = names.iter().filter_map(|name| Some(format!("{name}: {}", self.docs.of_item(kind, name)?)));
        let meanings = meanings.collect::<Vec<_>>().join(" ");
        described(json!({ "type": "string", "enum": names }), Some(meanings).filter(|words| !words.is_empty()))
    }

    /// A case's name as `tag`, and what it carries as `val`.
    fn tagged(&mut self, kind: &Type, depth: usize) -> Result<Value, String> {
        let (cases, mut payloads) = (cases(kind), Vec::new());
        for (name, payload) in &cases {
            let Some(payload) = payload else { continue };
            payloads.push(described(self.schema(payload, depth)?, Some(format!("With the tag {name}."))));
        }
        let mut properties = json!({ "tag": self.choice(kind, cases.iter().map(|(name, _)| *name)) });
        if !payloads.is_empty() {
            properties["val"] = any_of(payloads);
        }
        Ok(json!({ "type": "object", "properties": properties, "required": ["tag"], "additionalProperties": false }))
    }
}
