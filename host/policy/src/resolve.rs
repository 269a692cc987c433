//! From the text of a policy to each plugin's [`Grants`].

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::environment::Environment;
use super::file::{self, Entry, OriginTexts, PolicyFile, SecretKind};
use super::signatures::Signatures;
use super::values::{Lookup, Size, Text, Time};
use super::{BrowserGrant, FolderGrant, FolderPath, Grants, Limits, OriginList, Origins, RoutesGrant, SecretGrant};

/// The grants of every plugin that has an entry.
#[derive(Debug, Default)]
pub struct Policy {
    grants: BTreeMap<String, Grants>,
    pub signatures: Signatures,
    /// The variables that the entries of enabled plugins refer to, set or not.
    pub variables: BTreeSet<String>,
}

impl Policy {
    /// Reads the user's text over the `defaults`, which are in the same format.
    pub fn parse<'a>(text: &str, defaults: impl Iterator<Item = &'a str>, environment: &Environment) -> Result<Self> {
        let (mut entries, mut written) = (BTreeMap::new(), BTreeMap::new());
        for default in defaults {
            written.append(&mut written_entries(default)?);
            entries.append(&mut by_name(toml::from_str::<PolicyFile>(default)?.plugins)?);
        }
        let file: PolicyFile = toml::from_str(text)?;
        for (name, entry) in by_name(file.plugins)? {
            let default = entries.remove(&name).unwrap_or_default();
            entries.insert(name, entry.over(default));
        }
        for (name, keys) in written_entries(text)? {
            written.entry(name).or_default().extend(keys);
        }
        let (mut grants, mut variables) = (BTreeMap::new(), BTreeSet::new());
        for (name, entry) in entries {
            let (written, named) = (written.remove(&name).unwrap_or_default(), RefCell::default());
            let resolved = Resolver { environment, settings: Map::new(), variables: &named }.grants(entry, written);
            let resolved = resolved.with_context(|| format!("In [plugins.{name}]"))?;
            if !resolved.disabled {
                variables.extend(named.take());
            }
            grants.insert(name, resolved);
        }
        let signatures = file.signatures.resolve(environment).context("In [signatures]")?;
        Ok(Self { grants, signatures, variables })
    }

    /// What a plugin is granted, whether or not it asks.
    pub fn grants(&self, plugin: &str) -> Grants {
        self.grants.get(plugin).cloned().unwrap_or_default()
    }

    /// The plugins that have an entry.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.grants.keys().map(String::as_str)
    }
}

/// Plugins' names have no letter case, so that an entry meant to restrict one cannot miss it.
fn by_name(written: BTreeMap<String, Entry>) -> Result<BTreeMap<String, Entry>> {
    let mut entries = BTreeMap::new();
    for (name, entry) in written {
        if entries.insert(name.to_lowercase(), entry).is_some() {
            bail!("[plugins.{name}] is there twice, in different letter case");
        }
    }
    Ok(entries)
}

/// Each plugin's keys as plain TOML, by its name in lower case.
pub(super) fn written_entries(text: &str) -> Result<BTreeMap<String, toml::Table>> {
    let plugins = text.parse::<toml::Table>()?.remove("plugins").map(toml::Value::try_into).transpose()?;
    let plugins: BTreeMap<String, _> = plugins.unwrap_or_default();
    Ok(plugins.into_iter().map(|(name, keys)| (name.to_lowercase(), keys)).collect())
}

struct Resolver<'a> {
    environment: &'a Environment<'a>,
    settings: Map<String, Value>,
    /// Those that the entry has referred to so far.
    variables: &'a RefCell<Vec<String>>,
}

impl Resolver<'_> {
    fn grants(mut self, entry: Entry, written: toml::Table) -> Result<Grants> {
        self.settings =
            entry.settings.into_iter().filter_map(|(key, value)| Some((key, self.setting(value)?))).collect();
        let http = self.origins(&entry.http.unwrap_or_default())?;
        let mut folders = BTreeMap::new();
        for (name, folder) in entry.folders.unwrap_or_default() {
            folders.extend(self.folder(&folder)?.map(|folder| (name, folder)));
        }
        let mut secrets = BTreeMap::new();
        for (name, secret) in entry.secrets.unwrap_or_default() {
            secrets.insert(name.clone(), self.secret(name, secret, &http)?);
        }
        let routes = entry.routes.unwrap_or_default();
        let mounts = routes.mount.0.iter().filter_map(|mount| self.text(mount).transpose()).collect::<Result<_>>()?;
        let mut prefix = self.optional(&entry.prefix)?.unwrap_or_default();
        if !prefix.is_empty() && !prefix.ends_with(['_', '-']) {
            prefix.push('_');
        }
        Ok(Grants {
            sha256: self.optional(&entry.sha256)?.map(|digest| digest.0),
            disabled: entry.enabled == Some(false),
            prefix,
            disabled_tools: entry.disabled_tools.unwrap_or_default().0,
            http,
            folders,
            secrets,
            browser: entry.browser.map(|browser| self.browser(browser)).transpose()?,
            routes: RoutesGrant { mounts, origins: self.origins(&routes.origins)?, public: routes.public },
            media: entry.media.unwrap_or_default(),
            limits: self.limits(&entry.limits)?,
            settings: self.settings,
            asks: Default::default(),
            written,
        })
    }

    /// Returns the value, and where it came from.
    fn find(&self, lookup: &Lookup) -> Option<(String, String)> {
        self.variables.borrow_mut().extend_from_slice(&lookup.env.0);
        let variable = lookup.env.0.iter().find_map(|name| {
            (self.environment.variable)(name).filter(|value| !value.is_empty()).map(|value| (value, name.clone()))
        });
        let setting = lookup.setting.as_ref().and_then(|key| {
            let value = self.settings.get(key)?;
            Some((value.as_str().map_or_else(|| value.to_string(), str::to_owned), format!("settings.{key}")))
        });
        variable.or(setting).or_else(|| Some((lookup.default.clone()?, "the default".into())))
    }

    fn setting(&self, value: Value) -> Option<Value> {
        match Lookup::deserialize(&value) {
            Ok(lookup) if value.get("env").is_some() => Some(self.find(&lookup)?.0.into()),
            _ => Some(value),
        }
    }

    fn text_with<T: Clone, E: Display>(&self, text: &Text<T>, parse: fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        match text {
            Text::Given(value) => Ok(Some(value.clone())),
            Text::Lookup(lookup) => {
                let parsed =
                    |(value, source): (String, String)| parse(&value).map_err(|why| anyhow!("{source}: {why}"));
                self.find(lookup).map(parsed).transpose()
            }
        }
    }

    fn text<T: Clone + FromStr<Err: Display>>(&self, text: &Text<T>) -> Result<Option<T>> {
        self.text_with(text, T::from_str)
    }

    fn optional<T: Clone + FromStr<Err: Display>>(&self, text: &Option<Text<T>>) -> Result<Option<T>> {
        text.as_ref().map_or(Ok(None), |text| self.text(text))
    }

    /// A variable often holds a service's base URL, with a path. That grants its origin.
    fn origins(&self, texts: &OriginTexts) -> Result<Origins> {
        let parse = |value: &str| value.splitn(4, '/').take(3).collect::<Vec<_>>().join("/").parse::<OriginList>();
        let lists = texts.0.iter().filter_map(|text| self.text_with(text, parse).transpose());
        Ok(lists.collect::<Result<OriginList>>()?.into())
    }

    fn folder(&self, folder: &file::Folder) -> Result<Option<FolderGrant>> {
        let Some(written) = self.text(&folder.path)? else { return Ok(None) };
        let path = match Path::new(&written) {
            path if folder.in_project && path.is_relative() && !path.starts_with("~") => {
                FolderPath::Project(path.into())
            }
            _ => FolderPath::Absolute(self.environment.path(&written)),
        };
        Ok(Some(FolderGrant { path, write: folder.write }))
    }

    fn secret(&self, name: String, secret: file::Secret, http: &Origins) -> Result<SecretGrant> {
        self.variables.borrow_mut().extend_from_slice(&secret.env.0);
        let header = self.optional(&secret.header)?;
        let kind = secret.kind;
        if header.is_some() && kind != SecretKind::Plain {
            bail!("the secret {name:?} has a `kind`, which is for the browser, and so can have no `header`");
        }
        let origins = match &secret.origins {
            Some(origins) => self.origins(origins)?,
            // A secret goes everywhere only if the policy says so of that secret.
            None if header.is_some() && !http.is_any() => http.clone(),
            None => Origins::default(),
        };
        let format = self.optional(&secret.format)?.map_or("{}".into(), |format| format.0);
        Ok(SecretGrant { env: secret.env.0, stored: secret.stored.unwrap_or(name), kind, header, format, origins })
    }

    fn browser(&self, browser: file::Browser) -> Result<BrowserGrant> {
        let untrusted_certificates = self.origins(&browser.untrusted_certificates)?;
        let is_wide = |entry: &String| entry == "any" || entry.ends_with("://*") || entry.contains("://*:");
        if untrusted_certificates.granted().entries().iter().any(is_wide) {
            bail!("untrusted_certificates must name its sites, as in \"https://localhost:8443\"");
        }
        Ok(BrowserGrant {
            untrusted_certificates,
            permissions: browser.permissions.0,
            visit: self.origins(&browser.visit)?,
            load: self.origins(browser.load.as_ref().unwrap_or(&browser.visit))?,
            profiles: browser.profiles.0,
            script: browser.script,
            destructive: browser.destructive,
            writes: browser.writes,
        })
    }

    fn limits(&self, limits: &file::Limits) -> Result<Limits> {
        let size = |text: &Option<Text<Size>>, default| anyhow::Ok(self.optional(text)?.unwrap_or(default));
        let time = |text: &Option<Text<Time>>, default| anyhow::Ok(self.optional(text)?.map_or(default, |time| time.0));
        let default = Limits::default();
        Ok(Limits {
            memory: size(&limits.memory, default.memory)?,
            call: time(&limits.call, default.call)?,
            cpu: time(&limits.cpu, default.cpu)?,
            job_cpu: time(&limits.job_cpu, default.job_cpu)?,
            output: size(&limits.output, default.output)?,
            store: size(&limits.store, default.store)?,
        })
    }
}

#[cfg(test)]
#[path = "resolve_tests.rs"]
mod tests;
