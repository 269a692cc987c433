//! The paths at which MCP is served. A token opens one of them.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use backlot_runtime::Runtime;
use backlot_runtime::tools::{Offer, check_name};
use backlot_shapes::Error;
use serde::{Deserialize, Serialize};

/// `/mcp`, or `/mcp/PLUGIN/KEY` for one entry of a plugin's catalog.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Endpoint(Option<(String, String)>);

impl Endpoint {
    /// Whether it is `/mcp`, which offers every tool, prompt and resource.
    pub fn is_whole(&self) -> bool {
        self.0.is_none()
    }

    /// Fails unless it is being served now.
    pub async fn check(&self, runtime: &Runtime) -> Result<(), Error> {
        let Some((plugin, key)) = &self.0 else { return Ok(()) };
        let tools = runtime.lineup().await.endpoint_tools(plugin, key);
        tools.map(drop).ok_or_else(|| Error::not_found(format!("There is no MCP endpoint at {self}.")))
    }

    /// The tools that it lists, and that a token for it can call.
    pub async fn tools(&self, runtime: &Runtime) -> Vec<Arc<Offer>> {
        let lineup = runtime.lineup().await;
        let mut tools = match &self.0 {
            None => lineup.all_tools(),
            Some((plugin, key)) => lineup.endpoint_tools(plugin, key).unwrap_or_default(),
        };
        tools.retain(|tool| !tool.info.hidden);
        tools
    }
}

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(path: &str) -> Result<Self, Error> {
        let is_name = |part: &str| check_name("part", part, 64).is_ok();
        match path.strip_suffix('/').unwrap_or(path).split('/').collect::<Vec<_>>()[..] {
            ["", "mcp"] => Ok(Self(None)),
            ["", "mcp", plugin, key] if is_name(plugin) && is_name(key) => Ok(Self(Some((plugin.into(), key.into())))),
            _ => Err(Error::not_found(format!("{path:.200?} is neither /mcp nor a path like /mcp/PLUGIN/KEY."))),
        }
    }
}

impl Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            None => formatter.write_str("/mcp"),
            Some((plugin, key)) => write!(formatter, "/mcp/{plugin}/{key}"),
        }
    }
}

impl TryFrom<String> for Endpoint {
    type Error = Error;

    fn try_from(path: String) -> Result<Self, Error> {
        path.parse()
    }
}

impl From<Endpoint> for String {
    fn from(endpoint: Endpoint) -> Self {
        endpoint.to_string()
    }
}
