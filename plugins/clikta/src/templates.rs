//! The HTML templates. Every value that they are given is escaped.

use backlot_sdk::prelude::*;
use minijinja::{AutoEscape, Environment};

macro_rules! files {
    ($folder:literal: $($name:literal),*) => { [$(($name, include_str!(concat!("../", $folder, "/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 15] = files!("templates": "course.html", "courses.html", "demo.html", "editor.html",
    "frame.html", "gallery.html", "guide.html", "index.html", "notice.html", "parts.html", "products.html", "screenshot.html",
    "screenshots.html", "status.html", "watch.html");
const ASSETS: [(&str, &str); 12] = files!("assets": "blurs.js", "course.css", "course.js", "dashboard.css", "dashboard.js",
    "demo.css", "demo.js", "editor.css", "editor.js", "guide.css", "video.js", "watch.js");

/// Attributes are always in double quotes, so apostrophes and slashes can stay readable in the source.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn render(name: &str, values: &Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_formatter(|output, _, value| {
        let text = if value.is_none() { String::new() } else { value.to_string() };
        Ok(output.write_str(&if value.is_safe() { text } else { escape(&text) })?)
    });
    environment.add_function("asset", |name: &str| {
        ASSETS.iter().find(|asset| asset.0 == name).map(|asset| minijinja::Value::from_safe_string(asset.1.into()))
    });
    environment.set_loader(|name| Ok(TEMPLATES.iter().find(|template| template.0 == name).map(|it| it.1.into())));
    environment.get_template(name).and_then(|template| template.render(values)).or_failed("Writing a page")
}
