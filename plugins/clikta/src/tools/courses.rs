//! The tools for modules. In a workspace they are its own; on this machine each is a course.

use backlot_sdk::prelude::*;

use super::reply;
use crate::course::{Chapter, Course};
use crate::recording::{Recording, Status};
use crate::workspace::{Module, Workspace, in_path};
use crate::{products, publish, shoot};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Create {
    tool_id: String,
    name: String,
    description: Option<String>,
    chapters: Vec<Planned>,
}

#[derive(Deserialize, JsonSchema)]
struct Planned {
    title: String,
    objective: String,
}

/// Refuses empty text for what is required.
pub fn required<'a>(name: &str, text: &'a str) -> Result<&'a str> {
    Some(text.trim()).filter(|text| !text.is_empty()).ok_or_else(|| Error::invalid(format!("`{name}` is empty.")))
}

pub fn create(args: Create) -> Result<Reply> {
    let chapter = |it: &Planned| Chapter::new(required("title", &it.title)?, required("objective", &it.objective)?);
    let (tool_id, chapters) =
        (required("toolId", &args.tool_id)?, args.chapters.iter().map(chapter).collect::<Result<_>>()?);
    let mut course = Course::new(tool_id, &args.name, args.description.as_deref().unwrap_or_default(), chapters)?;
    match Workspace::configured()? {
        Some(workspace) => workspace.create_module(&mut course)?,
        None => drop(products::find(tool_id)?),
    }
    course.save()?;
    let told = |it: &Chapter| json!({ "chapterId": it.id, "title": it.title, "objective": it.objective });
    reply(json!({
        "moduleId": course.public_id(),
        "name": course.name,
        "chapters": course.chapters.iter().map(told).collect::<Vec<_>>(),
        "message": "Record each chapter in order, by clikta_start_recording with moduleId and its chapterId. clikta_export, \
                    clikta_reshoot and clikta_edit_recording take the moduleId for the whole course.",
    }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OfProduct {
    pub tool_id: String,
}

/// A product's courses on this machine.
pub fn of_product(tool_id: &str) -> Result<Vec<Value>> {
    let told = |it: &Course| {
        let count = json!({ "chapters": it.chapters.len() });
        json!({ "id": it.public_id(), "name": it.name, "description": it.description, "published": it.is_published(), "_count": count })
    };
    Ok(Course::all()?.iter().filter(|course| course.tool_id == tool_id).map(told).collect())
}

pub fn list(args: OfProduct) -> Result<Reply> {
    let tool_id = required("toolId", &args.tool_id)?;
    let Some(workspace) = Workspace::configured()? else {
        return Reply::json(&of_product(&products::find(tool_id)?.id)?);
    };
    let told = |it: &Value| {
        let count = json!({ "chapters": it["_count"]["chapters"] });
        json!({ "id": it["id"], "name": it["name"], "description": it["description"], "published": it["published"], "_count": count })
    };
    Reply::json(
        &workspace.list(&format!("/api/tools/{}/modules", in_path(tool_id)))?.iter().map(told).collect::<Vec<_>>(),
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    module_id: String,
}

pub fn get(args: Read) -> Result<Reply> {
    let id = required("moduleId", &args.module_id)?;
    let (course, workspace) = (Course::find(id)?, Workspace::configured()?);
    let is_local = course.as_ref().is_some_and(|course| course.workspace_id.is_none());
    let mut result = match workspace.filter(|_| !is_local) {
        Some(workspace) => theirs(&workspace.module(course.as_ref().map_or(id, |course| course.public_id()))?),
        None => ours(&Course::require(id)?),
    };
    if let Some(url) = course.and_then(|course| course.share_url()) {
        result["shareUrl"] = url.into();
    }
    Reply::json(&result)
}

fn theirs(module: &Module) -> Value {
    let chapter = |it: &Value| {
        let recording = it.get("recording").filter(|recording| !recording.is_null()).map(|recording| {
            let steps = recording.get("stepsCount").unwrap_or(&recording["_count"]["steps"]);
            json!({ "id": recording["id"], "name": recording["name"], "stepsCount": steps, "published": recording["published"] })
        });
        json!({
            "chapterId": Module::chapter_id(it), "order": it["order"], "title": it["title"], "objective": Module::objective(it),
            "status": if recording.is_some() { "recorded" } else { "pending" }, "recording": recording,
        })
    };
    let chapters: Vec<_> = module.chapters().map(chapter).collect();
    json!({ "id": module.field("id"), "name": module.field("name"), "description": module.field("description"), "chapters": chapters })
}

fn ours(course: &Course) -> Value {
    let told = |it: &Recording| json!({ "id": it.public_id(), "name": it.name, "stepsCount": it.told_count(), "published": it.is_published() });
    let chapter = |(chapter, order): (&Chapter, usize)| {
        let recording = chapter.recording();
        let is_recorded = recording.as_ref().is_some_and(|it| it.status == Status::Done);
        let mut result = json!({
            "chapterId": chapter.id, "order": order, "title": chapter.title, "objective": chapter.objective,
            "status": if is_recorded { "recorded" } else { "pending" }, "recording": recording.as_ref().map(told),
        });
        let news = recording.iter().flat_map(|it| [("reshoot", shoot::status(it)), ("held", publish::hold(it).into())]);
        news.filter(|(_, value)| !value.is_null()).for_each(|(field, value)| result[field] = value);
        result
    };
    let chapters: Vec<_> = course.chapters.iter().zip(1..).map(chapter).collect();
    json!({ "id": course.public_id(), "name": course.name, "description": course.description, "chapters": chapters })
}
