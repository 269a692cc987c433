//! The comments of a component's WIT, from its `package-docs` section: a version byte, then JSON.
//!
//! wit-parser reads that section only into the package that it was written from, which a component no longer has.

use serde_json::Value;
use wasmparser::{Parser, Payload};
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, Type};

use super::wit::short_name;

/// Each type of a schema is compared with these, and copies what it finds.
const TYPE_LIMIT: usize = 500;
const TEXT_LIMIT: usize = 500;

#[derive(Default)]
pub struct Docs {
    package: Value,
    /// Compiled types have no names, so they are known by their shape.
    types: Vec<(Type, Value)>,
}

impl Docs {
    /// A component without the section, or with one that cannot be read, has no docs.
    pub fn read(component: &Component, bytes: &[u8]) -> Self {
        let sections = Parser::new(0).parse_all(bytes).map_while(Result::ok).filter_map(|payload| match payload {
            Payload::CustomSection(section) if section.name() == "package-docs" => section.data().get(1..),
            _ => None,
        });
        let package = sections.last().and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default();
        let docs = Self { package, types: Vec::new() };
        Self { types: docs.documented_types(component), ..docs }
    }

    fn documented_types(&self, component: &Component) -> Vec<(Type, Value)> {
        let (engine, shape) = (component.engine(), component.component_type());
        let documented = |interface, name: &str, item| {
            let ComponentItem::Type(kind) = item else { return None };
            Some((kind, self.scopes(interface).find_map(|scope| scope["types"].get(name))?.clone()))
        };
        let mut types = Vec::new();
        for (name, item) in shape.exports(engine).chain(shape.imports(engine)) {
            match item.ty {
                ComponentItem::ComponentInstance(interface) => types.extend(
                    interface.exports(engine).filter_map(|(inner, item)| documented(Some(name), inner, item.ty)),
                ),
                item => types.extend(documented(None, name, item)),
            }
        }
        // An alias of a number or a list has the shape of every other.
        types.retain(|(kind, _)| matches!(kind, Type::Record(_) | Type::Variant(_) | Type::Enum(_) | Type::Flags(_)));
        types.truncate(TYPE_LIMIT);
        types
    }

    fn worlds(&self) -> impl Iterator<Item = &Value> {
        self.package["worlds"].as_object().into_iter().flat_map(|worlds| worlds.values())
    }

    /// Where the docs of an interface's items may be, or those of a world's own.
    fn scopes(&self, interface: Option<&str>) -> impl Iterator<Item = &Value> {
        let Some(name) = interface.map(short_name) else { return Vec::from_iter(self.worlds()).into_iter() };
        let inline = self.worlds().flat_map(|world| [&world["interface_exports"][name], &world["interfaces"][name]]);
        Vec::from_iter([&self.package["interfaces"][name]].into_iter().chain(inline)).into_iter()
    }

    pub fn summary(&self) -> Option<&str> {
        self.worlds().chain([&self.package]).find_map(text)
    }

    pub fn of_function(&self, interface: Option<&str>, name: &str) -> Option<&str> {
        self.scopes(interface).flat_map(|scope| [&scope["func_exports"][name], &scope["funcs"][name]]).find_map(text)
    }

    pub fn of_type(&self, kind: &Type) -> Option<String> {
        Some(format!("{:.TEXT_LIMIT$}", text(self.entry(kind)?)?))
    }

    /// The docs of a field, a case or a flag.
    pub fn of_item(&self, kind: &Type, item: &str) -> Option<String> {
        Some(format!("{:.TEXT_LIMIT$}", text(&self.entry(kind)?["items"][item])?))
    }

    /// Of two types with one shape and different docs, it cannot be known which is meant.
    fn entry(&self, kind: &Type) -> Option<&Value> {
        let mut entries = self.types.iter().filter(|(known, _)| known == kind).map(|(_, entry)| entry);
        entries.next().filter(|first| entries.all(|other| other == *first))
    }
}

/// The section's first version has a function's text by itself, and its second under `docs`.
fn text(entry: &Value) -> Option<&str> {
    entry.as_str().or(entry["docs"].as_str()).map(str::trim).filter(|text| !text.is_empty())
}
