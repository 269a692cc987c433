//! WIT values to and from JSON.

use std::ops::RangeInclusive;

use serde_json::{Value, json};
use wasmtime::component::{Type, Val};

use super::wit::written;

/// The values of an integer type.
pub fn range(kind: &Type) -> Option<RangeInclusive<i128>> {
    let (signed, unsigned) = (|bits: u32| -(1 << (bits - 1))..=(1 << (bits - 1)) - 1, |bits: u32| 0..=(1 << bits) - 1);
    Some(match kind {
        Type::S8 => signed(8),
        Type::S16 => signed(16),
        Type::S32 => signed(32),
        Type::S64 => signed(64),
        Type::U8 => unsigned(8),
        Type::U16 => unsigned(16),
        Type::U32 => unsigned(32),
        Type::U64 => unsigned(64),
        _ => return None,
    })
}

/// The cases of a variant or a result, with what each carries.
pub fn cases(kind: &Type) -> Vec<(&str, Option<Type>)> {
    match kind {
        Type::Variant(variant) => variant.cases().map(|case| (case.name, case.ty)).collect(),
        Type::Result(result) => vec![("ok", result.ok()), ("err", result.err())],
        _ => Vec::new(),
    }
}

/// Reads the value at `path`, where null also stands for one that is missing. A fault names the place and not the
/// value, which may be a password.
pub fn from_json(kind: &Type, value: &Value, path: &str) -> Result<Val, String> {
    let wrong = || format!("{path} must be of the type {}", written(kind));
    let field = |kind: &Type, name: &str| from_json(kind, &value[name], &format!("{path}.{name}"));
    let item = |(index, (item, kind)): (usize, (&Value, Type))| from_json(&kind, item, &format!("{path}.{index}"));
    Ok(match (kind, value) {
        (Type::Bool, Value::Bool(value)) => Val::Bool(*value),
        (_, Value::Number(_)) if !matches!(kind, Type::Option(_)) => number(kind, value).ok_or_else(wrong)?,
        (Type::Char, Value::String(text)) => Val::Char(text.parse().map_err(|_| wrong())?),
        (Type::String, Value::String(text)) => Val::String(text.clone()),
        (Type::Enum(choices), Value::String(name)) if choices.names().any(|known| known == name) => {
            Val::Enum(name.clone())
        }
        (Type::Flags(flags), Value::Array(names)) => {
            let flag = |name: &Value| flags.names().find(|known| name == known).map(Into::into);
            Val::Flags(names.iter().map(flag).collect::<Option<_>>().ok_or_else(wrong)?)
        }
        (Type::List(list), Value::Array(items)) => {
            Val::List(items.iter().map(|it| (it, list.ty())).enumerate().map(item).collect::<Result<_, _>>()?)
        }
        (Type::Tuple(tuple), Value::Array(items)) if items.len() == tuple.types().len() => {
            Val::Tuple(items.iter().zip(tuple.types()).enumerate().map(item).collect::<Result<_, _>>()?)
        }
        (Type::Record(record), Value::Object(given))
            if given.keys().all(|name| record.fields().any(|field| field.name == name)) =>
        {
            let fields = record.fields().map(|it| Ok((it.name.to_owned(), field(&it.ty, it.name)?)));
            Val::Record(fields.collect::<Result<_, String>>()?)
        }
        (Type::Option(_), Value::Null) => Val::Option(None),
        (Type::Option(option), _) => Val::Option(Some(Box::new(match option.ty() {
            inner @ Type::Option(_) if value.is_object() => field(&inner, "some")?,
            Type::Option(_) => return Err(wrong()),
            inner => from_json(&inner, value, path)?,
        }))),
        (Type::Variant(_) | Type::Result(_), Value::Object(_)) => {
            let (tag, payload) = cases(kind).into_iter().find(|(tag, _)| value["tag"] == *tag).ok_or_else(wrong)?;
            if payload.is_none() && !value["val"].is_null() {
                return Err(format!("{path} has no val with the tag {tag}"));
            }
            let payload = payload.map(|kind| field(&kind, "val").map(Box::new)).transpose()?;
            match kind {
                Type::Result(_) => Val::Result(if tag == "ok" { Ok(payload) } else { Err(payload) }),
                _ => Val::Variant(tag.into(), payload),
            }
        }
        _ => return Err(wrong()),
    })
}

/// None where the type is no number's, or cannot hold this one.
fn number(kind: &Type, value: &Value) -> Option<Val> {
    let float = value.as_f64()?;
    // Beyond this a float has already lost digits.
    let exact = (float.fract() == 0.0 && float.abs() < 9e15).then_some(float as i128);
    let whole = value.as_number()?.as_i128().or(exact);
    Some(match kind {
        Type::Float32 => Val::Float32(Some(float as f32).filter(|float| float.is_finite())?),
        Type::Float64 => Val::Float64(float),
        Type::S8 => Val::S8(whole?.try_into().ok()?),
        Type::S16 => Val::S16(whole?.try_into().ok()?),
        Type::S32 => Val::S32(whole?.try_into().ok()?),
        Type::S64 => Val::S64(whole?.try_into().ok()?),
        Type::U8 => Val::U8(whole?.try_into().ok()?),
        Type::U16 => Val::U16(whole?.try_into().ok()?),
        Type::U32 => Val::U32(whole?.try_into().ok()?),
        Type::U64 => Val::U64(whole?.try_into().ok()?),
        _ => return None,
    })
}

/// Writes a value as [`from_json`] reads it. A float that JSON lacks is a string, such as `NaN`.
pub fn to_json(value: Val) -> Value {
    let float = |text: String| text.parse().ok().filter(|it: &f64| it.is_finite()).map_or(text.into(), Value::from);
    let tagged = |tag: &str, payload: Option<Box<Val>>| match payload {
        Some(payload) => Value::from_iter([("tag", tag.into()), ("val", to_json(*payload))]),
        None => json!({ "tag": tag }),
    };
    match value {
        Val::Bool(value) => value.into(),
        Val::S8(number) => number.into(),
        Val::S16(number) => number.into(),
        Val::S32(number) => number.into(),
        Val::S64(number) => number.into(),
        Val::U8(number) => number.into(),
        Val::U16(number) => number.into(),
        Val::U32(number) => number.into(),
        Val::U64(number) => number.into(),
        // By way of its digits, so that 0.1 does not become 0.10000000149.
        Val::Float32(number) => float(number.to_string()),
        Val::Float64(number) => float(number.to_string()),
        Val::Char(letter) => letter.to_string().into(),
        Val::String(text) | Val::Enum(text) => text.into(),
        Val::Flags(names) => names.into(),
        Val::List(items) | Val::Tuple(items) => items.into_iter().map(to_json).collect(),
        Val::Record(fields) => {
            let given = fields.into_iter().filter(|(_, value)| !matches!(value, Val::Option(None)));
            given.map(|(name, value)| (name, to_json(value))).collect()
        }
        Val::Option(Some(inner)) if matches!(*inner, Val::Option(_)) => {
            to_json(Val::Record(vec![("some".into(), *inner)]))
        }
        Val::Option(Some(inner)) => to_json(*inner),
        Val::Variant(tag, payload) => tagged(&tag, payload),
        Val::Result(Ok(payload)) => tagged("ok", payload),
        Val::Result(Err(payload)) => tagged("err", payload),
        // Beside none, these are the types whose functions are left out.
        _ => Value::Null,
    }
}
