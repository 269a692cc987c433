//! What a token is for.

use url::Url;

use super::refusal::Refusal;
use crate::access::Endpoint;
use crate::web::Site;

/// The only scope. What a token can do is decided by its endpoint.
pub const SCOPE: &str = "mcp";

/// Reads a `resource` parameter (RFC 8707).
pub fn endpoint_of(resource: &str, site: &Site) -> Result<Endpoint, Refusal> {
    let url = Url::parse(resource).ok().filter(|url| site.holds(url) && url.query().or(url.fragment()).is_none());
    url.and_then(|url| url.path().parse().ok()).ok_or_else(|| {
        Refusal::new(
            "invalid_target",
            format!("The resource must be an MCP endpoint here, such as {}/mcp.", site.origin()),
        )
    })
}
