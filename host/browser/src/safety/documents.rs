//! Which documents a tab may load.

use backlot_gate::Gate;
use backlot_policy::address;
use url::Url;

/// Puts one hop of a navigation to the gate.
///
/// A frame that merely embeds another site, such as a video, is something that its page loads: it is shown, and stays
/// closed to the plugin.
pub fn may_load(gate: &Gate, method: &str, address: &str, is_top: bool) -> bool {
    let is_loadable = |url: Url| {
        let is_internal = address::is_local_url(&url) && gate.check_local_port(&url).is_err();
        !is_internal && gate.browser().is_ok_and(|grant| grant.load.allows(&url))
    };
    let is_embed = !is_top && method == "GET" && Url::parse(address).is_ok_and(is_loadable);
    is_embed || gate.visit(address).is_ok()
}
