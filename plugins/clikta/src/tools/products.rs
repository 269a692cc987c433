//! The tools for products, which Clikta calls tools, and for planning what to record of one.

use backlot_sdk::json::fitting;
use backlot_sdk::prelude::*;

use super::courses::{self, OfProduct, required};
use super::start::given;
use crate::products::{self, Product};
use crate::recording::{MAX_NOTE, Recording, checked_name, checked_text, checked_url};
use crate::screen::Screen;
use crate::workspace::{Workspace, in_path};
use crate::{session, shoot, wording};

/// What each list in a description may take of a reply.
const LIST_BYTES: usize = 10_000;

pub fn list(_: NoArguments) -> Result<Reply> {
    let Some(workspace) = Workspace::configured()? else { return Reply::json(&products::products()?) };
    let brief = |tool: &Value| json!({ "id": tool["id"], "name": tool["name"], "url": tool["url"] });
    Reply::json(&workspace.list("/api/tools")?.iter().map(brief).collect::<Vec<_>>())
}

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    name: String,
    url: Option<String>,
}

pub fn create(args: Create) -> Result<Reply> {
    let (name, url) = (checked_name(&args.name)?, given(&args.url).map(checked_url).transpose()?);
    let id = match Workspace::configured()? {
        Some(workspace) => {
            workspace.id_of(&workspace.request("POST", "/api/tools", Some(json!({ "name": name, "url": url })))?)?
        }
        None => String::new(),
    };
    let product = products::save(Product { id, name, url: url.clone().unwrap_or_default() })?;
    let message = "Give this toolId to clikta_start_recording or clikta_create_module.";
    Reply::json(&json!({ "toolId": product.id, "name": product.name, "url": url, "message": message }))
}

pub fn describe(args: OfProduct) -> Result<Reply> {
    let id = required("toolId", &args.tool_id)?;
    Reply::json(&match Workspace::configured()? {
        Some(workspace) => workspace.request("GET", &format!("/api/tools/{}/intelligence", in_path(id)), None)?,
        None => known(&products::find(id)?)?,
    })
}

/// What the recordings of a product have shown of it.
fn known(product: &Product) -> Result<Value> {
    let mut recordings = Recording::all()?;
    recordings.retain(|recording| recording.tool_id.as_ref() == Some(&product.id));
    let mut pages: Vec<(String, &str, Vec<String>)> = Vec::new();
    for recording in &recordings {
        let used = recording.steps.iter().map(|entry| entry.step.target.as_ref().map(|it| wording::label(&it.element)));
        for (scene, control) in
            recording.scenes().zip(used.chain([None])).filter(|(scene, _)| !scene.view.url.is_empty())
        {
            let url = scene.view.url.split('?').next().unwrap_or_default();
            let at = pages.iter().position(|page| page.0 == url).unwrap_or(pages.len());
            pages.extend((at == pages.len()).then(|| (url.into(), scene.view.title.as_str(), Vec::new())));
            let control = control.filter(|it| !it.is_empty() && !pages[at].2.contains(it));
            pages[at].2.extend(control);
        }
    }
    let page = |(url, title, controls)| json!({ "url": url, "title": title, "controls": controls });
    let told = |it: &Recording| json!({ "id": it.public_id(), "name": it.name, "objective": it.objective, "status": it.status, "stepsCount": it.told_count() });
    Ok(json!({
        "tool": product,
        "hasLoginSession": recordings.iter().any(|it| !shoot::flow(it).login_parameters.is_empty()),
        "modules": fitting(courses::of_product(&product.id)?, LIST_BYTES),
        "recordings": fitting(recordings.iter().map(told), LIST_BYTES),
        "knownPages": fitting(pages.into_iter().map(page), LIST_BYTES),
    }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    objective: String,
    tool_id: Option<String>,
    tool_url: Option<String>,
}

impl Plan {
    /// The workspace's plan, if there is a workspace. Otherwise `empty`, with what the caller needs to make one.
    fn answer(&self, path: &str, mut empty: Value) -> Result<Value> {
        let objective = checked_text("The objective", required("objective", &self.objective)?, MAX_NOTE)?;
        let (id, url) = (given(&self.tool_id), given(&self.tool_url).map(checked_url).transpose()?);
        if let Some(workspace) = Workspace::configured()? {
            return workspace.charged(path, Some(json!({ "objective": objective, "toolId": id, "toolUrl": url })));
        }
        let product = match id {
            Some(id) => Some(products::find(id)?),
            None => products::at(url.as_deref().unwrap_or_default())?,
        };
        empty["known"] = json!(product.as_ref().map(known).transpose()?);
        empty["page"] = json!(
            url.map(|url| front_page(&url).unwrap_or_else(|error| json!({ "url": url, "error": error.message })))
        );
        Ok(empty)
    }
}

fn front_page(url: &str) -> Result<Value> {
    let page = session::open_signed_in(&Screen::default().tab()?)?;
    let snapshot = page.goto(url).and_then(|_| page.snapshot())?;
    let outline = &snapshot.outline[..snapshot.outline.floor_char_boundary(LIST_BYTES)];
    Ok(
        json!({ "url": snapshot.url, "title": snapshot.title, "outline": outline, "isCut": outline.len() < snapshot.outline.len() }),
    )
}

pub fn plan_demo(args: Plan) -> Result<Reply> {
    let message = "No model plans here, so you do. From the objective and what is known, write 3 to 12 steps, each with what to \
                   do and why. Then call clikta_start_recording, and give each why as its action's note.";
    Reply::json(
        &args.answer("/api/demo-plan", json!({ "title": args.objective.trim(), "steps": [], "message": message }))?,
    )
}

pub fn plan_module(args: Plan) -> Result<Reply> {
    let message = "No model plans here, so you do. From the objective and what is known, write 2 to 8 chapters in the order of \
                   learning, each with a title and one task as its objective. Agree them with the user, and call clikta_create_module.";
    let empty =
        json!({ "moduleName": args.objective.trim(), "moduleDescription": "", "chapters": [], "message": message });
    let mut plan = args.answer("/api/module-plan", empty)?;
    if let Some(fields) = plan.as_object_mut() {
        fields.entry("message").or_insert("Agree the chapters with the user, and call clikta_create_module.".into());
    }
    Reply::json(&plan)
}
