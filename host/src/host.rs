//! What lasts as long as the process.

use std::path::PathBuf;
use std::sync::Arc;

use backlot_shapes::{Error, Result};

use crate::access::Access;
use crate::audit::Audit;
use crate::browser::Browsers;
use crate::config::Config;
use crate::jobs::Jobs;
use crate::net::Gate;
use crate::policy::{FolderGrant, FolderPath, Grants};
use crate::registry::Registry;
use crate::runtime::bindings::imports::store::Location;
use crate::runtime::{Engine, Plugin};
use crate::secrets::Secrets;
use crate::store::{Place, Root};
use crate::web::Web;

/// One running Backlot. Each part starts its costly work on first use.
pub struct Host {
    pub config: Config,
    pub audit: Arc<Audit>,
    pub secrets: Arc<Secrets>,
    pub engine: Engine,
    pub registry: Registry,
    pub jobs: Jobs,
    pub browsers: Browsers,
    pub web: Web,
    pub access: Access,
}

impl Host {
    /// Fails if the policy is broken.
    pub fn new(config: Config) -> anyhow::Result<Arc<Self>> {
        let surveyed = config.clone();
        crate::net::survey_ports_with(move || crate::browser::reserve_ports(&surveyed));
        Ok(Arc::new(Self {
            audit: Arc::new(Audit::new(&config.home)),
            secrets: Arc::new(Secrets::new(&config.home)),
            engine: Engine::new(&config.cache),
            registry: Registry::new(&config)?,
            jobs: Jobs::new(&config.home),
            browsers: Browsers::new(&config),
            web: Web::default(),
            access: Access::new(&config.home),
            config,
        }))
    }

    pub fn gate(&self, plugin: &str, grants: Grants) -> Gate {
        Gate::new(plugin, grants, self.audit.clone(), self.secrets.clone())
    }

    /// The folder of a plugin's private store.
    pub fn store_folder(&self, plugin: &str) -> PathBuf {
        self.config.home.join("stores").join(plugin)
    }

    /// Where a granted folder is. One that holds the home or the cache is denied: whoever has those has every grant.
    pub fn folder(&self, gate: &Gate, grant: &FolderGrant) -> Result<PathBuf> {
        let path = match &grant.path {
            FolderPath::Absolute(path) => path.clone(),
            FolderPath::Project(path) => self.project()?.join(path),
        };
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        if [&self.config.home, &self.config.cache].iter().any(|own| real(own).starts_with(real(&path))) {
            let what = format!("use {}, which holds Backlot's own files; grant a folder within it", path.display());
            return Err(gate.deny(what, ""));
        }
        Ok(path)
    }

    /// The project's folder. Some clients start their servers at the root of the disk, which is no project.
    pub fn project(&self) -> Result<&PathBuf> {
        let project = &self.config.project;
        if project.parent().is_some() && project.is_dir() {
            return Ok(project);
        }
        Err(Error::unavailable(format!(
            "{} is not a project's folder. Set BACKLOT_PROJECT to yours, in the `env` of this server's entry in the MCP client.",
            project.display()
        )))
    }

    /// Judges a location that a plugin would read, or change.
    pub fn place(&self, plugin: &Plugin, at: &Location, write: bool) -> Result<Place> {
        let gate = plugin.gate();
        let root = match at.folder.as_ref().map(|name| (name, gate.grants().folders.get(name))) {
            None => {
                Root::new(self.store_folder(&plugin.name)).with_quota(plugin.quota.clone(), gate.grants().limits.store)
            }
            Some((_, Some(grant))) if grant.write || !write => Root::new(self.folder(&gate, grant)?),
            Some((name, Some(_))) => {
                return Err(
                    gate.deny(format_args!("change the folder {name:?}"), format_args!("folders.{name}.write = true"))
                );
            }
            Some((name, None)) => {
                let line = format!("folders.{name} = {{ path = \"~/{name}\", write = {write} }}");
                return Err(gate.deny(format_args!("use the folder {name:?}"), line));
            }
        };
        root.at(&at.path).map_err(|why| gate.deny(format_args!("use the path {:.200?}: {why}", at.path), ""))
    }
}
