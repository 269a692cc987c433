//! The menu, and the frame in which a plugin's page is shown.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect};
use backlot_runtime::{Lineup, Plugin};
use backlot_shapes::Error;
use http::Uri;
use serde::Serialize;
use serde_json::{Value, json};

use crate::access::Session;
use crate::app::App;
use crate::web::page::{Page, render};

const PREFIX: &str = "/dashboard/plugins/";
const PAGES_PER_PLUGIN: usize = 8;

/// One plugin's part of the menu. Its name is shown, so that no page can pass for one of the host's.
#[derive(Serialize)]
struct Group {
    name: String,
    links: Vec<Link>,
}

#[derive(Serialize)]
struct Link {
    title: String,
    href: String,
}

fn group(plugin: &Arc<Plugin>) -> Option<Group> {
    plugin.gate().grants().routes.mounts.first()?;
    let is_plain = |path: &str| {
        path.starts_with('/') && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/_-".contains(&byte))
    };
    let pages = plugin.descriptor.pages.iter().filter(|page| is_plain(&page.path)).take(PAGES_PER_PLUGIN);
    let links: Vec<_> = pages
        .map(|page| Link {
            title: format!("{:.40}", page.title),
            href: format!("{PREFIX}{}{}", plugin.name, page.path),
        })
        .collect();
    (!links.is_empty()).then(|| Group { name: plugin.name.clone(), links })
}

/// What `shell.html` needs.
pub(super) fn shell(app: &App, lineup: &Lineup) -> Value {
    json!({
        "menu": lineup.plugins.iter().filter_map(group).collect::<Vec<_>>(),
        "problems": lineup.problems().count(),
        "confirmations": app.runtime.asking().board.waiting().len(),
        "project": app.runtime.config().project.folder().file_name().map(|name| name.to_string_lossy().into_owned()),
        "version": env!("CARGO_PKG_VERSION"),
    })
}

/// Goes to the top of the menu.
pub(super) async fn first(State(app): State<Arc<App>>) -> impl IntoResponse {
    let group = app.runtime.lineup().await.plugins.iter().find_map(group);
    Redirect::to(group.as_ref().map_or("/dashboard/plugins", |group| &group.links[0].href))
}

/// Shows `/dashboard/plugins/NAME/PATH` by framing that path of the plugin's routes, with the owner's ticket.
pub(super) async fn show(State(app): State<Arc<App>>, Extension(session): Extension<Session>, uri: Uri) -> Page {
    let lineup = app.runtime.lineup().await;
    let whole = uri.path_and_query().map_or("", |whole| whole.as_str());
    let (name, rest) = whole.strip_prefix(PREFIX).and_then(|rest| rest.split_once('/')).unwrap_or_default();
    let mount = lineup.plugin(name).and_then(|plugin| plugin.gate().grants().routes.mounts.first().cloned());
    let mount =
        mount.ok_or_else(|| Error::not_found("No plugin of that name has pages now. It may be switched off."))?;
    let base = format!("/~{}{}", app.access.tickets.owner(name, &session), mount.as_str());
    let values = json!({ "shell": shell(&app, &lineup), "name": name, "base": base, "rest": rest, "home": format!("{PREFIX}{name}") });
    Ok(render("frame.html", values))
}
