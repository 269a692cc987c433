//! Shapes as dataclasses, whose defaults are serde's.

use heck::ToSnakeCase;

use crate::shapes::{Body, Field, Shape, Type, Variant};

const HEADING: &str = "\"\"\"Made from wit/shapes. Do not edit.\"\"\"\n\n\
    from __future__ import annotations\n\nimport dataclasses\nimport typing\n";
const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from global \
    if import in is lambda nonlocal not or pass raise return try while with yield";

pub fn module(shapes: &[Shape]) -> String {
    let definitions = shapes.iter().map(|Shape { name, doc, body }| {
        let alias = |of: String| format!("{name}: typing.TypeAlias = {of}\n{}", docstring(doc, ""));
        match body {
            Body::Record(fields) => class(name, doc, String::new(), fields, shapes),
            Body::Alias(kind) => alias(hint(kind)),
            Body::Choice(variants) => {
                let values: Vec<_> = variants.iter().map(|variant| format!("{:?}", variant.value)).collect();
                alias(format!("typing.Literal[{}]", values.join(", ")))
            }
            Body::Tagged(tag, variants) => {
                let classes = variants.iter().map(|Variant { name: own, value, doc, fields, .. }| {
                    let tag = format!("    {tag}: typing.Literal[{value:?}] = {value:?}\n");
                    class(&format!("{name}{own}"), doc, tag, fields, shapes) + "\n\n"
                });
                let names: Vec<_> = variants.iter().map(|variant| format!("{name}{}", variant.name)).collect();
                classes.collect::<String>() + &alias(format!("(\n    {}\n)", names.join("\n    | ")))
            }
        }
    });
    [HEADING.into()].into_iter().chain(definitions).collect::<Vec<_>>().join("\n\n")
}

fn class(name: &str, doc: &str, tag: String, fields: &[Field], shapes: &[Shape]) -> String {
    let fields: String = fields.iter().map(|field| attribute(field, shapes)).collect();
    format!("@dataclasses.dataclass(kw_only=True)\nclass {name}:\n{}\n{tag}{fields}", docstring(doc, "    "))
}

/// Where Python's name is not JSON's, the field's metadata has JSON's.
fn attribute(field: &Field, shapes: &[Shape]) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == field.name);
    let name = field.name.to_snake_case() + if is_keyword { "_" } else { "" };
    let mut options = Vec::from_iter(field.has_default.then(|| default(&field.kind, shapes)));
    options.extend((name != field.name).then(|| format!("metadata={{\"json\": {:?}}}", field.name)));
    let value = match options.as_slice() {
        [] => String::new(),
        [only] if let Some(plain) = only.strip_prefix("default=") => format!(" = {plain}"),
        _ => format!(" = dataclasses.field({})", options.join(", ")),
    };
    format!("    {name}: {}{value}\n{}", hint(&field.kind), docstring(&field.doc, "    "))
}

fn hint(kind: &Type) -> String {
    match kind {
        Type::Text => "str".into(),
        Type::Integer => "int".into(),
        Type::Number => "float".into(),
        Type::Boolean => "bool".into(),
        Type::Any => "typing.Any".into(),
        Type::Optional(inner) => format!("{} | None", hint(inner)),
        Type::List(inner) => format!("list[{}]", hint(inner)),
        Type::Map(inner) => format!("dict[str, {}]", hint(inner)),
        Type::Named(name) => name.clone(),
    }
}

/// The argument of `dataclasses.field` that gives what `Default` does.
fn default(kind: &Type, shapes: &[Shape]) -> String {
    match kind {
        Type::Text => "default=\"\"".into(),
        Type::Integer => "default=0".into(),
        Type::Number => "default=0.0".into(),
        Type::Boolean => "default=False".into(),
        Type::Any | Type::Optional(_) => "default=None".into(),
        Type::List(_) => "default_factory=list".into(),
        Type::Map(_) => "default_factory=dict".into(),
        Type::Named(name) => {
            let marked = |variants: &[Variant]| {
                let found = variants.iter().position(|variant| variant.is_default);
                found.unwrap_or_else(|| panic!("{name} has a default, and no variant is marked #[default]"))
            };
            match &shapes.iter().find(|shape| shape.name == *name).expect("every name was checked").body {
                Body::Record(_) => format!("default_factory=lambda: {name}()"),
                Body::Alias(inner) => default(inner, shapes),
                Body::Choice(variants) => format!("default={:?}", variants[marked(variants)].value),
                Body::Tagged(_, variants) => {
                    format!("default_factory=lambda: {name}{}()", variants[marked(variants)].name)
                }
            }
        }
    }
}

fn docstring(doc: &str, indent: &str) -> String {
    if doc.is_empty() {
        return String::new();
    }
    let text = doc.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', &format!("\n{indent}"));
    format!("{indent}\"\"\"{text}\"\"\"\n")
}
