//! Shapes as TypeScript's declarations. A struct is as the host writes it; a variant is as the host takes it.

use crate::shapes::{Body, Field, Shape, Type, Variant};

pub fn module(shapes: &[Shape]) -> String {
    let definitions = shapes.iter().map(|Shape { name, doc, body }| {
        let definition = match body {
            Body::Record(fields) => {
                let properties: String = fields.iter().map(|field| property(field, field.is_skipped, "  ")).collect();
                format!("interface {name} {{\n{properties}}}")
            }
            Body::Alias(kind) => format!("type {name} = {};", written(kind)),
            Body::Choice(variants) => {
                let values: Vec<_> = variants.iter().map(|variant| format!("{:?}", variant.value)).collect();
                format!("type {name} = {};", values.join(" | "))
            }
            Body::Tagged(tag, variants) => {
                let branches: String = variants.iter().map(|variant| branch(tag, variant)).collect();
                format!("type {name} ={branches};")
            }
        };
        format!("\n{}export {definition}\n", comment(doc, ""))
    });
    "// Made from wit/shapes. Do not edit.\n".to_owned() + &definitions.collect::<String>()
}

fn branch(tag: &str, Variant { value, doc, fields, .. }: &Variant) -> String {
    let indent = "      ";
    let properties: String = fields.iter().map(|field| property(field, field.has_default, indent)).collect();
    format!("\n  | {{\n{}{indent}{tag}: {value:?};\n{properties}    }}", comment(doc, indent))
}

fn property(field: &Field, is_optional: bool, indent: &str) -> String {
    let kind = match &field.kind {
        Type::Optional(inner) if field.is_skipped => inner,
        kind => kind,
    };
    let mark = if is_optional { "?" } else { "" };
    format!("{}{indent}{:?}{mark}: {};\n", comment(&field.doc, indent), field.name, written(kind))
}

fn written(kind: &Type) -> String {
    match kind {
        Type::Text => "string".into(),
        Type::Integer | Type::Number => "number".into(),
        Type::Boolean => "boolean".into(),
        Type::Any => "any".into(),
        Type::Optional(inner) => format!("{} | null", written(inner)),
        Type::List(inner) => format!("Array<{}>", written(inner)),
        Type::Map(inner) => format!("Record<string, {}>", written(inner)),
        Type::Named(name) => name.clone(),
    }
}

fn comment(doc: &str, indent: &str) -> String {
    if doc.is_empty() {
        return String::new();
    }
    format!("{indent}/** {} */\n", doc.replace("*/", "*\\/").replace('\n', &format!("\n{indent} * ")))
}
