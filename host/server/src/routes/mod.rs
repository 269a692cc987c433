//! Serves a plugin's routes, and keeps its pages apart from everything else on the port.

mod files;

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Redirect, Response};
use backlot_policy::{Need, Size, origin_of, split_ticket};
use backlot_runtime::{Call, Plugin, routes};
use backlot_shapes::{Caller, Context, Error, OrError, Result};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use url::Url;

use crate::app::App;
use crate::web::{Site, failure, refusal};

const BODY_LIMIT: Size = Size::mebibytes(10);
/// A page gets no origin, so it has none of the dashboard's cookies or storage, and it loads only from this port.
const SANDBOX: &str = "sandbox allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox allow-modals \
    allow-downloads; default-src 'self' data: blob: 'unsafe-inline'; form-action 'self'; base-uri 'self'";
/// Browsers will not show these in a sandbox, and they run no script of the page's.
const UNSANDBOXED: [&str; 3] = ["application/pdf", "video/mp4", "audio/wav"];
const PASSED_ON: [&str; 8] = [
    "content-type",
    "content-disposition",
    "content-language",
    "cache-control",
    "etag",
    "last-modified",
    "retry-after",
    "allow",
];

pub async fn serve(State(app): State<Arc<App>>, Extension(site): Extension<Site>, request: Request) -> Response {
    let (lineup, uri) = (app.runtime.lineup().await, request.uri().clone());
    let (ticket, path) = split_ticket(uri.path());
    let Some((plugin, mount, rest)) = lineup.route(path) else {
        return refusal(StatusCode::NOT_FOUND, "Nothing is served at this path.");
    };
    let tickets = &app.access.tickets;
    let owner = match ticket.map_or(Ok(false), |ticket| tickets.is_owners(&app.access.owner, &plugin.name, ticket)) {
        Ok(owner) => owner,
        Err(error) => return lapsed(&request, error),
    };
    // Such an address was copied out of the dashboard, perhaps for somebody else. The dashboard asks who that is.
    if owner
        && request.method() == Method::GET
        && request.headers().get("sec-fetch-dest").is_some_and(|it| it == "document")
    {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let rest = rest.trim_start_matches('/');
        return Redirect::to(&format!("/dashboard/plugins/{}/{rest}{query}", plugin.name)).into_response();
    }
    if site.is_public && !owner && !plugin.gate().grants().routes.public {
        let what = "be called through the public URL without a sign-in";
        // The denial's own words quote the policy, which is no stranger's business.
        plugin.gate().deny_for(what, Need::Public);
        let advice = "Its owner can allow that on the dashboard, or with `backlot policy allow`.";
        return failure(Error::denied(format!("Denied: {} may not {what}. {advice}", plugin.name)));
    }
    let caller = request.headers().get(header::ORIGIN).cloned();
    if let Err(error) = caller.iter().try_for_each(|origin| check_origin(plugin, origin, &site, ticket.is_some())) {
        return failure(error);
    }
    let mut response = if request.method() == Method::OPTIONS {
        preflight(request.headers())
    } else {
        let ticket = ticket.map_or_else(|| tickets.visitor(&plugin.name), str::to_owned);
        let (base, origin) = (format!("/~{ticket}{}", mount.as_str()), app.origin_for_others(&site));
        let context =
            Context { caller: Caller::Web, owner, mount: mount.as_str().into(), base, origin, ..Context::default() };
        forward(&app, plugin, rest, context, request).await.unwrap_or_else(failure)
    };
    let headers = response.headers_mut();
    headers.extend(caller.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("etag, retry-after"));
    headers.insert(header::VARY, HeaderValue::from_static("origin"));
    // A page's address may hold its ticket.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
    if !headers.get(header::CONTENT_TYPE).is_some_and(|kind| UNSANDBOXED.iter().any(|safe| kind == safe)) {
        headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(SANDBOX));
    }
    response
}

/// The answer to a ticket that opens nothing. Its page has no origin, and has to be let read why.
fn lapsed(request: &Request, error: Error) -> Response {
    let answer = if request.method() == Method::OPTIONS { preflight(request.headers()) } else { failure(error) };
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "null")], answer).into_response()
}

fn check_origin(plugin: &Plugin, origin: &HeaderValue, site: &Site, has_ticket: bool) -> Result<()> {
    let gate = plugin.gate();
    match origin.to_str().ok().and_then(|origin| Url::parse(origin).ok()) {
        None if has_ticket => Ok(()),
        None => Err(gate.deny("be called from a page that has no origin")),
        Some(url) if gate.grants().routes.origins.allows(&url) => Ok(()),
        Some(url) if site.holds(&url) => Ok(()),
        Some(url) => {
            let origin = origin_of(&url);
            Err(gate.deny_for(format!("be called from pages on {origin}"), Need::Caller { origin }))
        }
    }
}

fn preflight(asked: &HeaderMap) -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    let headers =
        asked.get(header::ACCESS_CONTROL_REQUEST_HEADERS).map(|names| [(header::ACCESS_CONTROL_ALLOW_HEADERS, names)]);
    (StatusCode::NO_CONTENT, allowed, headers, ()).into_response()
}

async fn forward(app: &App, plugin: &Arc<Plugin>, path: &str, context: Context, request: Request) -> Result<Response> {
    let (head, body) = request.into_parts();
    let body = axum::body::to_bytes(body, BODY_LIMIT.0 as usize).await;
    let shown = head.headers.iter().filter(|(name, _)| ![header::COOKIE, header::AUTHORIZATION].contains(name));
    let request = routes::Request {
        method: if head.method == Method::HEAD { "GET".into() } else { head.method.to_string() },
        path: if path.is_empty() { "/".into() } else { path.into() },
        query: head.uri.query().unwrap_or_default().into(),
        headers: shown.filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into()))).collect(),
        body: body.map_err(|_| Error::limit(format!("The body is over {BODY_LIMIT}, or was cut off.")))?.into(),
    };
    // A task of its own sees the work through when the caller hangs up. Only its waits are cancelled.
    let call = Call { context, ..Call::default() };
    let (_cancel_on_hang_up, runtime, called) = (call.cancel.clone().drop_guard(), app.runtime.clone(), plugin.clone());
    let answer = tokio::spawn(async move { runtime.handle_route(&called, request, call).await }).await;
    let answer = answer.or_failed("Handling the request")??;

    let status = StatusCode::from_u16(answer.status).ok().filter(|status| !status.is_informational());
    let status =
        status.ok_or_else(|| Error::failed(format!("{} answered with the status {}.", plugin.name, answer.status)))?;
    let mut response = match answer.body {
        routes::Body::Bytes(bytes) => (status, bytes).into_response(),
        routes::Body::File(at) => {
            files::stream(&plugin.gate().readable(at.folder.as_deref(), &at.path)?, status, &head.headers).await?
        }
    };
    for (name, value) in &answer.headers {
        let is_local_path =
            value.starts_with('/') && !value[1..].starts_with(['/', '\\']) && !value.contains(char::is_control);
        if (PASSED_ON.contains(&name.as_str()) || (name == "location" && is_local_path))
            && let (Ok(name), Ok(value)) = (name.parse::<HeaderName>(), value.parse())
        {
            response.headers_mut().insert(name, value);
        }
    }
    Ok(response)
}
