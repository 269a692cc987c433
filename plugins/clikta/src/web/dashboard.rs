//! The owner's pages: the gallery, the editor, the screenshot library and the products.

use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};

use super::{no_page, page};
use crate::library::{self, Product, Screenshot};
use crate::recording::{Recording, Scene, checked_name};
use crate::story::{Story, hex};
use crate::wording::Phrases;
use crate::{edit, publish, shoot};

pub fn handle(request: &Request, method: &str, path: &[&str]) -> Result<Response> {
    let done = || Response::json(&json!({ "ok": true }));
    match (method, path) {
        ("GET", []) => gallery(request.parameter("product")),
        ("GET", ["recordings", id]) => editor(&Recording::load(id)?),
        ("GET", ["recordings", id, "guide.pdf"]) => {
            Ok(download(Response::file(publish::export::print(&Recording::load(id)?)?)))
        }
        ("GET", ["recordings", id, "playbook.json"]) => {
            Ok(download(Response::bytes("application/json", shoot::flow(&Recording::load(id)?).to_json())))
        }
        ("POST", ["edit"]) => Ok(Response::json(&edit::apply(request.json()?)?)),
        ("POST", ["recordings", id, "reshoot"]) => {
            shoot::begin(Recording::load(id)?, None, request.json()?, false).map(|_| done())
        }
        ("POST", ["recordings", id, "delete"]) => edit::delete(id).map(|_| done()),
        ("GET", ["screenshots"]) => page("screenshots.html", json!({ "screenshots": Screenshot::all()? })),
        ("POST", ["screenshots", id, "delete"]) => Screenshot::remove(id).map(|()| done()),
        ("GET", ["products"]) => products(),
        ("POST", ["products"]) => save_product(request.json()?).map(|()| done()),
        ("POST", ["products", "delete"]) => {
            let Product { id, .. } = request.json()?;
            library::change_products(|products| products.retain(|product| product.id != id)).map(|()| done())
        }
        _ => Err(no_page()),
    }
}

fn download(response: Response) -> Response {
    response.header("content-disposition", "attachment")
}

fn card(recording: &Recording) -> Value {
    let story = Story::of(recording);
    json!({
        "id": recording.id,
        "share_id": recording.is_published().then_some(&recording.share_id),
        "name": recording.name,
        "status": recording.status,
        "created_at": recording.created_at,
        "steps": story.steps.len(),
        "cover": story.steps_and_ending().filter_map(|step| step.view.still()).last(),
        "video": publish::video_status(recording),
        "reshoot": shoot::status(recording),
    })
}

fn gallery(product: Option<String>) -> Result<Response> {
    let (mut recordings, unreadable) = Recording::all_and_unreadable()?;
    recordings.retain(|recording| product.is_none() || recording.tool_id == product);
    let cards: Vec<_> = recordings.iter().map(card).collect();
    let product = library::products()?.into_iter().find(|it| Some(&it.id) == product.as_ref());
    page("gallery.html", json!({ "cards": cards, "product": product, "unreadable": unreadable }))
}

fn editor(recording: &Recording) -> Result<Response> {
    let phrases = Phrases::of(&recording.look.language);
    let row = |number: usize, text: String, scene: &Scene| json!({ "number": number, "text": text, "note": scene.note, "hidden": scene.hidden, "view": scene.view, "still": scene.view.still() });
    let steps: Vec<_> =
        recording.ordered().map(|(number, entry)| row(number, phrases.sentence(entry), &entry.scene)).collect();
    let flow = shoot::flow(recording);
    let values = json!({
        "card": card(recording),
        "objective": recording.objective,
        "look": recording.look,
        "color": hex(recording.look.color),
        "steps": steps,
        "ending": row(recording.steps.len() + 1, phrases.ending_sentence(&recording.ending), &recording.ending),
        "parameters": flow.login_parameters.iter().chain(&flow.parameters).collect::<Vec<_>>(),
    });
    page("editor.html", values)
}

fn products() -> Result<Response> {
    let recordings = Recording::all()?;
    let row = |product: Product| {
        let demos = recordings.iter().filter(|it| it.tool_id.as_ref() == Some(&product.id)).count();
        let query: String = url::form_urlencoded::byte_serialize(product.id.as_bytes()).collect();
        json!({ "demos": demos, "query": query, "product": product })
    };
    page("products.html", json!({ "rows": library::products()?.into_iter().map(row).collect::<Vec<_>>() }))
}

/// Changes the product of this id, or adds one.
fn save_product(Product { id, name, url }: Product) -> Result<()> {
    let id = if id.is_empty() { system::uuid() } else { id };
    let product = Product { id, name: checked_name(&name)?, url: url.trim().into() };
    library::change_products(|products| match products.iter_mut().find(|known| known.id == product.id) {
        Some(known) => *known = product,
        None => products.push(product),
    })
}
