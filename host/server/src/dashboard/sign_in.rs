//! The one-time link, and the cookie that it is traded for.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Query, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect};
use backlot_shapes::{Error, Result};
use cookie::{Cookie, SameSite};
use http::{HeaderMap, StatusCode, header};
use serde::Deserialize;

use crate::access::{Access, Attempts, SESSION_LIFE, Session};
use crate::app::App;
use crate::web::Site;
use crate::web::page::{Page, notice};

/// Makes a link that signs one browser in at this origin.
pub fn sign_in_link(access: &Access, origin: &str) -> Result<String> {
    Ok(format!("{origin}/dashboard/sign-in?code={}", access.owner.invite()?))
}

/// Browsers share a host's cookies among its ports, so each home has a name of its own.
fn cookie_name(app: &App) -> String {
    format!("backlot-{:08x}", crc32fast::hash(app.runtime.config().home.as_os_str().as_encoded_bytes()))
}

fn set_cookie(app: &App, site: &Site, value: String, seconds: i64) -> [(header::HeaderName, String); 1] {
    // Lax, since a client sends the owner to the consent page from another site.
    let cookie = Cookie::build((cookie_name(app), value)).path("/dashboard").http_only(true).same_site(SameSite::Lax);
    [(
        header::SET_COOKIE,
        cookie.secure(site.is_secure()).max_age(cookie::time::Duration::seconds(seconds)).to_string(),
    )]
}

fn session(app: &App, headers: &HeaderMap) -> Result<Option<Session>> {
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let name = cookie_name(app);
    let ours = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name);
    ours.map_or(Ok(None), |cookie| app.access.owner.session(cookie.value()))
}

/// Lets only the owner through, and gives the handler the [`Session`].
pub(super) async fn require(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Page {
    let Some(session) = session(&app, request.headers())? else {
        let text = "Open the link that `backlot up` printed, in this browser. This page then goes on by itself. \
                    For a new link, run `backlot up` again.";
        return Ok(notice(StatusCode::UNAUTHORIZED, "Sign in to Backlot", text));
    };
    // The guard has refused every origin but ours, and browsers name one on each request that changes something.
    if !request.method().is_safe() && !request.headers().contains_key(header::ORIGIN) {
        return Err(Error::denied("Only the dashboard's own pages may ask for this.").into());
    }
    request.extensions_mut().insert(session);
    Ok(next.run(request).await)
}

#[derive(Deserialize)]
pub(super) struct Link {
    #[serde(default)]
    code: String,
}

pub(super) async fn sign_in(
    State(app): State<Arc<App>>,
    Extension(site): Extension<Site>,
    Query(Link { code }): Query<Link>,
    headers: HeaderMap,
) -> Page {
    // Strangers at the public URL cannot use up the attempts of the owner at the machine.
    let door = if site.is_public { "public sign-in" } else { "sign-in" };
    if app.access.attempts.are_used_up(door) {
        return Ok(notice(StatusCode::TOO_MANY_REQUESTS, "Too many attempts", Attempts::REFUSAL));
    }
    let onward = Redirect::to("/dashboard");
    if let Some(secret) = app.with_access(move |access| access.owner.sign_in(&code)).await? {
        return Ok((set_cookie(&app, &site, secret, SESSION_LIFE.num_seconds()), onward).into_response());
    }
    app.access.attempts.fail(door);
    if session(&app, &headers)?.is_some() {
        return Ok(onward.into_response());
    }
    let text = "A link works once, and for an hour. Run `backlot up` again for a new one.";
    Ok(notice(StatusCode::FORBIDDEN, "This link is used up", text))
}

pub(super) async fn sign_out(
    State(app): State<Arc<App>>,
    Extension(site): Extension<Site>,
    Extension(session): Extension<Session>,
) -> Page {
    app.with_access(move |access| access.owner.sign_out(&session)).await?;
    Ok((set_cookie(&app, &site, String::new(), 0), Redirect::to("/dashboard")).into_response())
}
