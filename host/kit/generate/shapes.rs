//! Reads Rust types as the JSON that serde makes of them. What it does not know is an error, never a guess.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase};
use syn::{Attribute, Expr, Fields, GenericArgument, Item, ItemEnum, Lit, LitStr, Meta, PathArguments, Visibility};

const SERDE_KEYS: [&str; 7] =
    ["default", "other", "rename", "rename_all", "rename_all_fields", "skip_serializing_if", "tag"];

#[derive(Clone)]
pub enum Type {
    Text,
    Integer,
    Number,
    Boolean,
    Any,
    Optional(Box<Type>),
    List(Box<Type>),
    /// Its keys are strings.
    Map(Box<Type>),
    Named(String),
}

#[derive(Clone)]
pub struct Field {
    /// As JSON has it.
    pub name: String,
    pub doc: String,
    pub kind: Type,
    /// A reader fills it in.
    pub has_default: bool,
    /// A writer may leave it out.
    pub is_skipped: bool,
}

pub struct Variant {
    /// As Rust has it.
    pub name: String,
    /// As JSON has it.
    pub value: String,
    pub doc: String,
    pub is_default: bool,
    pub fields: Vec<Field>,
    /// The struct whose fields it has.
    wraps: Option<String>,
}

pub enum Body {
    Record(Vec<Field>),
    /// One of some strings.
    Choice(Vec<Variant>),
    /// An object, in which this field says which variant it is.
    Tagged(String, Vec<Variant>),
    Alias(Type),
}

pub struct Shape {
    pub name: String,
    pub doc: String,
    pub body: Body,
}

/// The public types that these files serialize, in order. They may refer only to each other.
pub fn read(files: &[PathBuf]) -> Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    for file in files {
        let place = || file.display().to_string();
        for item in syn::parse_file(&fs::read_to_string(file).with_context(place)?).with_context(place)?.items {
            let (name, attributes, body) = match &item {
                Item::Struct(it) if is_shape(&it.vis, &it.attrs) => {
                    (&it.ident, &it.attrs, record(&it.attrs, &it.fields))
                }
                Item::Enum(it) if is_shape(&it.vis, &it.attrs) => (&it.ident, &it.attrs, enumeration(it)),
                _ => continue,
            };
            let body = body.with_context(|| format!("{name}, in {}", place()))?;
            shapes.push(Shape { name: name.to_string(), doc: doc(attributes), body });
        }
    }
    unwrap_variants(&mut shapes)?;
    for shape in &shapes {
        let fields: Vec<_> = match &shape.body {
            Body::Record(fields) => fields.iter().collect(),
            Body::Tagged(_, variants) => variants.iter().flat_map(|variant| &variant.fields).collect(),
            Body::Choice(_) | Body::Alias(_) => Vec::new(),
        };
        for name in fields.into_iter().filter_map(|field| field.kind.named()) {
            ensure!(shapes.iter().any(|other| other.name == name), "{} has a {name}, which is not read", shape.name);
        }
    }
    Ok(shapes)
}

impl Type {
    fn named(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Optional(inner) | Self::List(inner) | Self::Map(inner) => inner.named(),
            _ => None,
        }
    }
}

fn unwrap_variants(shapes: &mut [Shape]) -> Result<()> {
    let records = shapes.iter().filter_map(|shape| match &shape.body {
        Body::Record(fields) => Some((shape.name.clone(), fields.clone())),
        _ => None,
    });
    let records: BTreeMap<_, _> = records.collect();
    for shape in shapes {
        let Body::Tagged(_, variants) = &mut shape.body else { continue };
        for variant in variants {
            if let Some(name) = &variant.wraps {
                variant.fields = records.get(name).with_context(|| format!("{name} is no struct"))?.clone();
            }
        }
    }
    Ok(())
}

fn is_shape(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && derives(attributes, "Serialize")
}

fn derives(attributes: &[Attribute], name: &str) -> bool {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let mut lists = derives.filter_map(|attribute| Some(attribute.meta.require_list().ok()?.tokens.to_string()));
    lists.any(|list| list.split([',', ' ']).any(|word| word == name))
}

/// The doc comment, without the links that only rustdoc follows.
fn doc(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    let text = lines.collect::<Vec<_>>().join("\n").replace("[`", "`");
    let mut parts = text.split("`]");
    let first = parts.next().unwrap_or_default();
    let after_link = |part| str::strip_prefix(part, '(').and_then(|it| it.split_once(')')).map_or(part, |it| it.1);
    [first].into_iter().chain(parts.map(after_link)).collect::<Vec<_>>().join("`")
}

/// The keys of `#[serde(…)]`, each with its value or an empty one.
fn serde(attributes: &[Attribute]) -> Result<BTreeMap<String, String>> {
    let mut keys = BTreeMap::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
        attribute.parse_nested_meta(|meta| {
            let value = meta.value().ok().map(|value| value.parse::<LitStr>()).transpose()?;
            keys.insert(meta.path.require_ident()?.to_string(), value.map(|it| it.value()).unwrap_or_default());
            Ok(())
        })?;
    }
    for (key, value) in &keys {
        let is_known = SERDE_KEYS.contains(&key.as_str()) && (key != "default" || value.is_empty());
        ensure!(is_known, "serde's {key} {value:?} is not known");
    }
    Ok(keys)
}

fn renamed(name: &syn::Ident, own: Option<&String>, rule: Option<&String>) -> Result<String> {
    let name = syn::ext::IdentExt::unraw(name).to_string();
    Ok(match (own, rule.map(String::as_str)) {
        (Some(own), _) => own.clone(),
        (_, None) => name,
        (_, Some("snake_case")) => name.to_snake_case(),
        (_, Some("kebab-case")) => name.to_kebab_case(),
        (_, Some("camelCase")) => name.to_lower_camel_case(),
        (_, Some(rule)) => bail!("the renaming {rule:?} is not known"),
    })
}

fn record(attributes: &[Attribute], members: &Fields) -> Result<Body> {
    if let Some(inner) = only_member(members) {
        return Ok(Body::Alias(kind(inner)?));
    }
    let keys = serde(attributes)?;
    let has_default = keys.contains_key("default");
    ensure!(!has_default || derives(attributes, "Default"), "its defaults are known only if it derives them");
    Ok(Body::Record(fields(members, keys.get("rename_all"), has_default)?))
}

fn only_member(members: &Fields) -> Option<&syn::Type> {
    members.iter().next().filter(|member| member.ident.is_none() && members.len() == 1).map(|member| &member.ty)
}

fn fields(members: &Fields, rule: Option<&String>, has_default: bool) -> Result<Vec<Field>> {
    let field = |member: &syn::Field| {
        let (keys, kind) = (serde(&member.attrs)?, kind(&member.ty)?);
        Ok(Field {
            name: renamed(member.ident.as_ref().context("a field has no name")?, keys.get("rename"), rule)?,
            doc: doc(&member.attrs),
            has_default: has_default || keys.contains_key("default") || matches!(kind, Type::Optional(_)),
            is_skipped: keys.contains_key("skip_serializing_if"),
            kind,
        })
    };
    members.iter().map(field).collect()
}

fn enumeration(item: &ItemEnum) -> Result<Body> {
    let keys = serde(&item.attrs)?;
    let variant = |variant: &syn::Variant| {
        let wraps = only_member(&variant.fields).map(|inner| anyhow::Ok(kind(inner)?.named().map(String::from)));
        let wraps = wraps.transpose()?.flatten();
        Ok(Variant {
            name: variant.ident.to_string(),
            value: renamed(&variant.ident, serde(&variant.attrs)?.get("rename"), keys.get("rename_all"))?,
            doc: doc(&variant.attrs),
            is_default: variant.attrs.iter().any(|attribute| attribute.path().is_ident("default")),
            fields: if wraps.is_some() {
                vec![]
            } else {
                fields(&variant.fields, keys.get("rename_all_fields"), false)?
            },
            wraps,
        })
    };
    let variants = item.variants.iter().map(variant).collect::<Result<Vec<_>>>()?;
    match keys.get("tag") {
        Some(tag) => Ok(Body::Tagged(tag.clone(), variants)),
        None if item.variants.iter().all(|variant| variant.fields.is_empty()) => Ok(Body::Choice(variants)),
        None => bail!("an enum with data needs a `tag`"),
    }
}

fn kind(written: &syn::Type) -> Result<Type> {
    let last = match written {
        syn::Type::Array(array) => return Ok(Type::List(kind(&array.elem)?.into())),
        syn::Type::Path(path) => path.path.segments.last().context("a type has no name")?,
        _ => bail!("a type is neither a name nor an array"),
    };
    let inner = || match &last.arguments {
        PathArguments::AngleBracketed(list) if let Some(GenericArgument::Type(inner)) = list.args.last() => kind(inner),
        _ => bail!("{} has no type in it", last.ident),
    };
    Ok(match last.ident.to_string().as_str() {
        "String" | "str" => Type::Text,
        "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" => Type::Integer,
        "f32" | "f64" => Type::Number,
        "bool" => Type::Boolean,
        "Value" => Type::Any,
        "Box" | "Cow" => inner()?,
        "Option" => Type::Optional(inner()?.into()),
        "Vec" | "BTreeSet" => Type::List(inner()?.into()),
        "Map" | "BTreeMap" => Type::Map(inner()?.into()),
        name => Type::Named(name.into()),
    })
}
