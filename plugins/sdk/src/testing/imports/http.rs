//! Requests, answered from the test's script.

use crate::Error;
pub use crate::bindings::backlot::plugin::http::{Request, Response};
use crate::testing::state::{self, State, Wire, denied, with};

pub fn send(request: &Request, _options: &str) -> Wire<Response> {
    with(|state| {
        check(state, request)?;
        let Request { method, url, headers, body, secrets } = request.clone();
        let method = method.to_uppercase();
        state.requests.push(state::Request { method: method.clone(), url: url.clone(), headers, body, secrets });

        let addresses = [url.as_str(), url.split('?').next().unwrap_or_default()];
        let scripted = |address: &str| -> Vec<usize> {
            let fits = |(index, ((its_method, its_url), _)): (usize, &((String, String), _))| {
                (*its_method == method && its_url == address).then_some(index)
            };
            state.responses.iter().enumerate().filter_map(fits).collect()
        };
        let outcome = match addresses.map(scripted).iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            Some(&[last]) => state.responses[last].1.clone(),
            Some(&[first, ..]) => state.responses.remove(first).1,
            _ => Err(Error::unavailable(format!("The test has scripted no answer to {method} {url}."))),
        };
        let crate::http::Response { status, url: answered, headers, body } = outcome?;
        Ok(Response { status, url: if answered.is_empty() { url } else { answered }, headers, body })
    })
}

fn check(state: &State, Request { url, secrets, .. }: &Request) -> Wire<()> {
    let origin = Origin::of(url).ok_or_else(|| Error::invalid(format!("{url:?} is no http or https address.")))?;
    let covers = |asked: &String| asked == "any" || Origin::of(asked).is_some_and(|asked| asked.covers(&origin));
    if !state.descriptor.asks.http.iter().any(covers) {
        return Err(denied(format!("send requests to {url}"), "http"));
    }
    for name in secrets {
        if !state.asks_for_secret(name) {
            return Err(denied(format!("use the secret {name:?}"), "secret"));
        }
        if !state.secrets.contains(name) {
            return Err(
                Error::unavailable(format!("The secret {name:?} has no value. `Host::secret` gives it one.")).into()
            );
        }
    }
    Ok(())
}

/// An address's origin, or a pattern as the policy writes one.
struct Origin {
    scheme: String,
    host: String,
    port: String,
}

impl Origin {
    fn of(url: &str) -> Option<Self> {
        let url = url.to_lowercase();
        let (scheme, rest) = url.split_once("://")?;
        let usual_port = [("http", "80"), ("https", "443")].into_iter().find(|(known, _)| *known == scheme)?.1;
        let authority = rest.split(['/', '?', '#']).next()?.rsplit('@').next()?;
        let with_port = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        let (host, port) = with_port.unwrap_or((authority, usual_port));
        Some(Self { scheme: scheme.into(), host: host.into(), port: port.into() })
    }

    fn covers(&self, other: &Self) -> bool {
        let has_host = self.host.strip_prefix('*').map_or(self.host == other.host, |end| other.host.ends_with(end));
        self.scheme == other.scheme && has_host && (self.port == "*" || self.port == other.port)
    }
}
