//! A home for tests, and the policy in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use backlot_base::{Config, Project};
use backlot_policy::edit::{self, Proposal};
use backlot_runtime::Plugin;
use serde::Deserialize;
use serde_json::{Map, Value};
use tempfile::TempDir;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

/// With a secret's name after it, the variable in which the SDKs' `Host` hands over its value.
const SECRET_VARIABLE: &str = "BACKLOT_TEST_SECRET_";

/// What a test wants of its home.
#[derive(Default, PartialEq, Deserialize)]
pub struct Setup {
    /// The text of policy.toml. Without one, the plugin is granted what it asks for.
    policy: Option<String>,
    settings: Map<String, Value>,
    /// The names of those that have a value.
    secrets: Vec<String>,
}

/// An empty home and project, which are removed when this is dropped.
pub struct Scratch {
    pub config: Config,
    root: TempDir,
}

impl Scratch {
    /// Of the person's settings it keeps the cache, the browser's program, and a wish for a window. A browser that
    /// runs already is theirs, with their logins, so it is not used.
    pub fn new(own: &Config) -> Result<Self> {
        let root = tempfile::Builder::new().prefix("backlot-test-").tempdir()?;
        let config = Config {
            home: root.path().join("home"),
            project: Project::given(root.path().join("project")),
            port: Some(0),
            headless: own.headless.or(Some(true)),
            browser: own.browser.clone(),
            cache: own.cache.clone(),
            ..Config::default()
        };
        [&config.home, &config.project.folder()].into_iter().try_for_each(fs::create_dir)?;
        Ok(Self { config, root })
    }

    /// The text of the policy for a test.
    pub fn policy(&self, plugin: &Plugin, setup: &Setup) -> Result<String> {
        let text = setup.policy.clone().map_or_else(|| self.all_asked(plugin), Ok)?;
        let mut document: DocumentMut = text.parse().context("The test's policy is not TOML")?;
        let entry = child(child(document.as_table_mut(), "plugins")?, &plugin.name)?;
        for (name, value) in &setup.settings {
            let value =
                toml_value(value).with_context(|| format!("The setting {name} has a null, which TOML lacks."))?;
            child(entry, "settings")?.insert(name, Item::Value(value));
        }
        for name in &setup.secrets {
            let granted = entry.get_mut("secrets").and_then(|secrets| secrets.as_table_like_mut()?.get_mut(name));
            let secret = granted.and_then(Item::as_table_like_mut);
            let secret = secret.with_context(|| {
                format!("{} does not ask for the secret {name:?}, or is not granted it.", plugin.name)
            })?;
            secret.insert("env", toml_edit::value(format!("{SECRET_VARIABLE}{name}")));
            // The value is the test's own, so it may go wherever the plugin may.
            if setup.policy.is_none() {
                secret.entry("origins").or_insert(toml_edit::value("any"));
            }
        }
        Ok(document.to_string())
    }

    /// What `plugin add` would write, with an empty folder for each that is asked for by name.
    fn all_asked(&self, plugin: &Plugin) -> Result<String> {
        let asks = &plugin.descriptor.asks;
        let mut folders = BTreeMap::new();
        for (index, name) in asks.folders.keys().filter(|name| *name != "*").enumerate() {
            let path: PathBuf = self.root.path().join(format!("folder-{index}"));
            fs::create_dir(&path)?;
            folders.insert(name.clone(), path.display().to_string());
        }
        let (name, sha256) = (&plugin.name, &plugin.binary.sha256);
        edit::grant("", &Proposal { name, sha256, asks, prefix: None, http: &[], folders: &folders })
    }
}

fn child<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    let item = parent.entry(key).or_insert(toml_edit::value(InlineTable::new()));
    item.as_table_like_mut().with_context(|| format!("In the test's policy, `{key}` is not a table."))
}

fn toml_value(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(truth) => (*truth).into(),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into))?,
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(toml_value).collect::<Option<_>>()?,
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| Some((key, toml_value(value)?))).collect::<Option<_>>()?
        }
    })
}
