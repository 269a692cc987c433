//! A workspace's modules.

use backlot_sdk::prelude::*;

use super::api::{Workspace, id_text, in_path};
use crate::course::{Chapter, Course};

/// A module as the workspace tells it.
pub struct Module(Value);

impl Module {
    pub fn field(&self, name: &str) -> &Value {
        &self.0[name]
    }

    pub fn chapters(&self) -> impl Iterator<Item = &Value> {
        self.0["chapters"].as_array().into_iter().flatten()
    }

    /// The service calls a chapter's objective its description.
    pub fn objective(chapter: &Value) -> &Value {
        chapter.get("objective").unwrap_or(&chapter["description"])
    }

    pub fn chapter_id(chapter: &Value) -> &Value {
        chapter.get("chapterId").unwrap_or(&chapter["id"])
    }

    /// Gives a local course its chapters, or makes one that has them.
    pub fn mirrored(&self, id: &str, tool_id: &str, known: Option<Course>) -> Result<Course> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let chapter = |theirs: &Value| {
            let id = id_text(Self::chapter_id(theirs)).unwrap_or_default();
            let ours = known.iter().flat_map(|course| &course.chapters).find(|chapter| chapter.id == id);
            let recordings = ours.map(|chapter| chapter.recordings.clone()).unwrap_or_default();
            Chapter { id, title: text(&theirs["title"]), objective: text(Self::objective(theirs)), recordings }
        };
        let chapters: Vec<_> = self.chapters().map(chapter).collect();
        let mut course = match known {
            Some(course) => course,
            None => Course::new(tool_id, &text(&self.0["name"]), &text(&self.0["description"]), chapters.clone())?,
        };
        (course.workspace_id, course.chapters) = (Some(id.trim().into()), chapters);
        Ok(course)
    }
}

impl Workspace {
    pub fn module(&self, id: &str) -> Result<Module> {
        self.request("GET", &format!("/api/modules/{}/chapters", in_path(id)), None).map(Module)
    }

    /// Makes a course there, and gives it and its chapters the workspace's ids.
    pub fn create_module(&self, course: &mut Course) -> Result<()> {
        let path = format!("/api/tools/{}/modules", in_path(&course.tool_id));
        let id = self.id_of(&self.request("POST", &path, Some(json!({ "name": course.name })))?)?;
        let (path, mut order) = (format!("/api/modules/{}", in_path(&id)), json!(0));
        let partly =
            |error: Error| error.during(format_args!("The module {id} was made in the workspace, but not all of it"));
        if !course.description.is_empty() {
            self.request("PATCH", &path, Some(json!({ "description": course.description }))).map_err(partly)?;
        }
        for chapter in &mut course.chapters {
            let body = json!({ "title": chapter.title, "type": "demo", "description": chapter.objective, "insertAfterOrder": order });
            let mut made = self.request("POST", &format!("{path}/chapters"), Some(body)).map_err(partly)?;
            (chapter.id, order) = (self.id_of(&made)?, made["order"].take());
        }
        course.workspace_id = Some(id);
        Ok(())
    }
}
