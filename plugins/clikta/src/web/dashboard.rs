//! The owner's pages: the gallery, the courses, the screenshot library and the products.

use backlot_flow::Parameter;
use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};

use super::{download, editor, for_people, no_page, page};
use crate::course::{Course, Subject};
use crate::products::{self, Product};
use crate::recording::Recording;
use crate::screenshots::Screenshot;
use crate::{edit, publish, shoot};

pub fn handle(request: &Request, method: &str, path: &[&str]) -> Result<Response> {
    let done = || Response::json(&json!({ "ok": true }));
    match (method, path) {
        ("GET", []) => gallery(request.parameter("product")),
        ("GET", ["recordings", id]) => editor::editor(&Recording::load(id)?),
        ("GET", ["recordings", id, "guide.pdf"]) => {
            Ok(download(Response::file(publish::export::print(&Recording::load(id)?)?)))
        }
        ("GET", ["recordings", id, "playbook.json"]) => {
            Ok(download(Response::bytes("application/json", shoot::flow(&Recording::load(id)?).to_json())))
        }
        ("POST", ["edit"]) => Ok(Response::json(&edit::apply(request.json()?)?)),
        ("POST", ["preview"]) => editor::preview(request.json()?),
        ("POST", ["recordings" | "courses", id, "reshoot"]) => {
            shoot::begin(Subject::find(id)?, request.json()?, false).map(|_| done())
        }
        ("POST", ["recordings", id, "dismiss"]) => dismiss(id).map(|()| done()),
        ("POST", ["recordings", id, "delete"]) => edit::delete(id).map(|_| done()),
        ("GET", ["courses"]) => courses(),
        ("POST", ["courses", id, "delete"]) => Course::require(id)?.delete().map(|()| done()),
        ("GET", ["screenshots"]) => page("screenshots.html", json!({ "screenshots": Screenshot::all()? })),
        ("POST", ["screenshots", id, "delete"]) => Screenshot::remove(id).map(|()| done()),
        ("GET", ["products"]) => products(),
        ("POST", ["products"]) => products::save(request.json()?).map(|_| done()),
        ("POST", ["products", "delete"]) => {
            let Product { id, .. } = request.json()?;
            products::change_products(|products| products.retain(|product| product.id != id)).map(|()| done())
        }
        _ => Err(no_page()),
    }
}

/// Forgets how the last reshoot ended.
fn dismiss(id: &str) -> Result<()> {
    let (mut recording, _guard) = Recording::lock(id)?;
    shoot::refuse_while_shooting(&recording)?;
    recording.shoot_job = None;
    recording.save()
}

pub fn card(recording: &Recording) -> Value {
    let mut reshoot = shoot::status(recording);
    if let Some(error) = reshoot["error"].as_str() {
        reshoot["error"] = for_people(error).into();
    }
    let told = recording.ordered().map(|(_, entry)| &entry.scene).chain([&recording.ending]).filter(|it| !it.hidden);
    json!({
        "id": recording.id,
        "share_id": recording.is_published().then_some(&recording.share_id),
        "name": recording.name,
        "status": recording.status,
        "created_at": recording.created_at,
        "steps": recording.told_count(),
        "cover": told.filter_map(|scene| scene.view.still()).last(),
        "video": publish::video_status(recording),
        "doubts": recording.doubts,
        "reshoot": reshoot,
    })
}

/// What a reshoot of these can be given, each name once.
pub fn parameters(recordings: &[Recording]) -> Vec<Parameter> {
    let mut all: Vec<Parameter> = Vec::new();
    for flow in recordings.iter().map(shoot::flow) {
        for parameter in flow.login_parameters.into_iter().chain(flow.parameters) {
            all.extend(all.iter().all(|known| known.name != parameter.name).then_some(parameter));
        }
    }
    all
}

fn gallery(product: Option<String>) -> Result<Response> {
    let (mut recordings, unreadable) = Recording::all_and_unreadable()?;
    recordings.retain(|recording| product.is_none() || recording.tool_id == product);
    let cards: Vec<_> = recordings.iter().map(card).collect();
    let product = products::products()?.into_iter().find(|it| Some(&it.id) == product.as_ref());
    page("gallery.html", json!({ "cards": cards, "product": product, "unreadable": unreadable }))
}

fn courses() -> Result<Response> {
    let row = |course: Course| {
        let chapters =
            course.chapters.iter().map(|it| json!({ "title": it.title, "card": it.recording().as_ref().map(card) }));
        json!({
            "chapters": chapters.collect::<Vec<_>>(),
            "is_published": course.is_published(),
            "parameters": parameters(&course.recordings()),
            "course": course,
        })
    };
    page("courses.html", json!({ "rows": Course::all()?.into_iter().map(row).collect::<Vec<_>>() }))
}

fn products() -> Result<Response> {
    let recordings = Recording::all()?;
    let row = |product: Product| {
        let demos = recordings.iter().filter(|it| it.tool_id.as_ref() == Some(&product.id)).count();
        let query: String = url::form_urlencoded::byte_serialize(product.id.as_bytes()).collect();
        json!({ "demos": demos, "query": query, "product": product })
    };
    page("products.html", json!({ "rows": products::products()?.into_iter().map(row).collect::<Vec<_>>() }))
}
