//! Names and types as WIT writes them.

use wasmtime::component::Type;
use wasmtime::component::types::ComponentFunc;

/// `shapes` of `acme:math/shapes@1.0.0`.
pub fn short_name(interface: &str) -> &str {
    let name = interface.split_once('@').map_or(interface, |(name, _)| name);
    name.rsplit_once('/').map_or(name, |(_, name)| name)
}

pub fn signature(function: &ComponentFunc) -> String {
    let parameters = list(function.params().map(|(name, kind)| format!("{name}: {}", written(&kind))));
    let result: String = function.results().map(|kind| format!(" -> {}", written(&kind))).collect();
    format!("func({parameters}){result}")
}

/// A compiled type has no name, so it is written out.
pub fn written(kind: &Type) -> String {
    let or_blank = |kind: Option<Type>| kind.as_ref().map_or("_".into(), written);
    let text = match kind {
        Type::Float32 => "f32".into(),
        Type::Float64 => "f64".into(),
        Type::List(items) => format!("list<{}>", written(&items.ty())),
        Type::Option(option) => format!("option<{}>", written(&option.ty())),
        Type::Result(result) => format!("result<{}, {}>", or_blank(result.ok()), or_blank(result.err())),
        Type::Tuple(tuple) => format!("tuple<{}>", list(tuple.types().map(|kind| written(&kind)))),
        Type::Record(record) => {
            format!("record {{ {} }}", list(record.fields().map(|it| format!("{}: {}", it.name, written(&it.ty)))))
        }
        Type::Variant(variant) => {
            let payload = |kind: Option<Type>| kind.map(|kind| format!("({})", written(&kind))).unwrap_or_default();
            format!("variant {{ {} }}", list(variant.cases().map(|it| format!("{}{}", it.name, payload(it.ty)))))
        }
        Type::Enum(choices) => format!("enum {{ {} }}", list(choices.names().map(Into::into))),
        Type::Flags(flags) => format!("flags {{ {} }}", list(flags.names().map(Into::into))),
        primitive => format!("{primitive:?}").to_lowercase(),
    };
    format!("{text:.300}")
}

fn list(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
