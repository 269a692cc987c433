//! The kinds of value that `policy.toml` holds. Each checks itself as it is read, so that an error has a line.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// One value, or a list of them.
#[derive(Clone, Debug)]
pub struct Many<T>(pub Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ManyVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for ManyVisitor<T> {
            type Value = Vec<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string or a list")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(StrDeserializer::new(text))?])
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        deserializer.deserialize_any(ManyVisitor(PhantomData)).map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for Many<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()] })
    }
}

/// Where to find a value: the first of these that is set.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    /// Environment variables.
    #[serde(default)]
    pub env: Many<String>,
    /// A key of the plugin's `settings`.
    pub setting: Option<String>,
    /// The value otherwise.
    pub default: Option<String>,
}

/// A string that reads as a `T`, or a [`Lookup`] of one.
#[derive(Clone, Debug)]
pub enum Text<T> {
    Given(T),
    Lookup(Lookup),
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextVisitor<T>(PhantomData<T>);

        impl<'de, T: FromStr<Err: Display>> Visitor<'de> for TextVisitor<T> {
            type Value = Text<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string, or { env, default }")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Text<T>, E> {
                text.parse().map(Text::Given).map_err(E::custom)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Text<T>, A::Error> {
                let lookup = Lookup::deserialize(MapAccessDeserializer::new(map))?;
                lookup.default.as_deref().map(T::from_str).transpose().map_err(A::Error::custom)?;
                Ok(Text::Lookup(lookup))
            }
        }

        deserializer.deserialize_any(TextVisitor(PhantomData))
    }
}

impl<T> JsonSchema for Text<T> {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<Lookup>()] })
    }
}

/// Reads a number above zero and one of `units`, in any letter case.
fn quantity(text: &str, units: &[(&str, f64)], example: &str) -> Result<f64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()));
    let amount = number.trim().parse::<f64>().ok().zip(factor).map(|(number, (_, factor))| number * factor);
    amount.filter(|amount| (1.0..1e15).contains(amount)).ok_or_else(|| format!("{text:?} is not {example}"))
}

/// A number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Size(pub u64);

impl Size {
    pub const fn mebibytes(count: u64) -> Self {
        Self(count << 20)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let binary = [("KiB", 1024.0), ("MiB", 1_048_576.0), ("GiB", 1_073_741_824.0)];
        let units = [[("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9)].as_slice(), &binary].concat();
        Ok(Self(quantity(text, &units, "a size like \"128MiB\"")? as u64))
    }
}

impl Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10), ("MB", 1_000_000)];
        let (unit, factor) = units.into_iter().find(|(_, factor)| self.0.is_multiple_of(*factor)).unwrap_or(("B", 1));
        write!(formatter, "{}{unit}", self.0 / factor)
    }
}

/// A length of time.
#[derive(Clone, Copy, Debug)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let units = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("min", 6e4), ("h", 3.6e6)];
        Ok(Self(Duration::from_millis(quantity(text, &units, "a time like \"30s\"")? as u64)))
    }
}

/// A SHA-256 digest in lower-case hex.
#[derive(Clone, Debug)]
pub struct Digest(pub String);

impl FromStr for Digest {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let digits = lower.trim_start_matches("sha256:");
        match hex::decode(digits) {
            Ok(bytes) if bytes.len() == 32 => Ok(Self(digits.into())),
            _ => Err(format!("{text:?} is not a SHA-256 digest of 64 hex digits")),
        }
    }
}

/// The path under which a plugin's routes are served: it starts with a slash and does not end in one.
#[derive(Clone, Debug, PartialEq)]
pub struct Mount(String);

impl Mount {
    /// First parts that the host's own pages use.
    const RESERVED: [&str; 5] = ["mcp", "assets", "oauth", "dashboard", "backlot"];

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The rest of a path that is under this mount.
    pub fn strip<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.0).filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether some path is under both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.strip(&other.0).or(other.strip(&self.0)).is_some()
    }
}

impl FromStr for Mount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Vec<_> = text.trim().trim_matches('/').split('/').collect();
        let plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        if parts.iter().any(|part| part.is_empty() || part.starts_with('.') || !part.chars().all(plain)) {
            return Err(format!("{text:?} is not a path like \"/weather\""));
        }
        if Self::RESERVED.contains(&parts[0]) {
            return Err(format!("/{} belongs to Backlot itself; choose another path", parts[0]));
        }
        Ok(Self(format!("/{}", parts.join("/"))))
    }
}
