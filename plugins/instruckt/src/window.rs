//! `annotate`: a browser window with the widget injected, and the job that answers that widget.

use std::time::Duration;

use backlot_sdk::browser::{self, Action, Format, Open, Page, PageInfo, PictureOptions, Rect, ScriptMessage, Target};
use backlot_sdk::prelude::*;
use backlot_sdk::web::Request;
use backlot_sdk::{ErrorKind, json};

use crate::{api, notebook, scripts};

pub const JOB: &str = "window";
/// The browser profile, which keeps the person signed in to their app.
pub const PROFILE: &str = "instruckt";
const LABEL: &str = "annotate";

/// The tabs that `annotate` opened in this host, oldest first.
pub fn tabs() -> Result<Vec<PageInfo>> {
    Ok(browser::pages()?.into_iter().filter(|tab| tab.label == LABEL).collect())
}

/// Reads an address as people type it: `localhost:3000` is http.
pub fn address(text: &str) -> Result<url::Url> {
    let text = text.trim();
    if text.starts_with('/') {
        return Err(Error::invalid(format!("`url` needs the app's address too, as in http://localhost:3000{text}")));
    }
    let whole = if text.contains("://") { text.into() } else { format!("http://{text}") };
    whole.parse().or_invalid(format_args!("`url` {text:?} is not an address"))
}

#[derive(Deserialize, JsonSchema)]
pub struct Annotate {
    /// Such as http://localhost:3000/cart.
    url: String,
}

pub fn annotate(args: Annotate) -> Result<Reply> {
    let url = address(&args.url)?;
    // Fails now, and not at the person's first note, if the project has no place for notes.
    notebook::location()?;
    let page = match tabs()?.into_iter().find(|tab| tab.url == url.as_str()) {
        Some(tab) => Page::from_id(tab.id),
        None => open(url.as_str())?,
    };
    page.perform(Action::Show)?;
    let visible = page.info()?.is_some_and(|tab| tab.visible);
    let message = if visible {
        "The page is open. Press Alt+A or Annotate there to pin notes; the agent gets them from wait_for_annotations."
    } else {
        "The page is open, but the browser is headless, so nobody can see it. Use a machine with a display and \
         BACKLOT_HEADLESS=false, or add the widget to the app with a script tag."
    };
    Reply::json(&json!({ "url": url, "visible": visible, "message": message }))
}

fn open(url: &str) -> Result<Page> {
    let options = Open { keep: true, headless: Some(false), label: LABEL.into(), ..Open::default() };
    let page = Page::open_in(PROFILE, &options)?;
    let started = page.inject(&scripts::injected_widget()).and_then(|()| page.goto(url));
    match started.and_then(|_| jobs::start(JOB, &page)) {
        Ok(_) => Ok(page),
        Err(error) => page.close().and(Err(error)),
    }
}

/// Answers the widget until the person closes the tab.
pub fn serve(page: Page) -> Result<()> {
    loop {
        let received = page.receive(Duration::from_secs(60))?;
        received.messages.into_iter().for_each(respond);
        if received.ended {
            return Ok(());
        }
    }
}

/// A message from the widget.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Question {
    /// What a script tag's widget would send by HTTP. `path` follows the route.
    Request { method: String, path: String, query: String, body: String, etag: Option<String> },
    /// A picture of part of the viewport or, from a frame that cannot know its place in that, of an element.
    Picture { area: Option<Rect>, selector: Vec<String> },
}

fn respond(message: ScriptMessage) {
    let page = Page::from_id(message.page);
    let ticket = message.value["ticket"].clone();
    let mut answer =
        json::from_value(message.value).and_then(|question| answer(&page, question)).unwrap_or_else(|error| {
            let status = match error.kind {
                kind if kind == ErrorKind::NOT_FOUND => 404,
                kind if kind == ErrorKind::INVALID || kind == ErrorKind::LIMIT => 400,
                _ => 500,
            };
            json!({ "status": status, "body": json!({ "error": error.message }).to_string() })
        });
    answer["ticket"] = ticket;
    if let Err(error) = page.send(&answer) {
        log::debug(format_args!("The widget left before its answer: {error}"));
    }
}

fn answer(page: &Page, question: Question) -> Result<Value> {
    match question {
        Question::Request { method, path, query, body, etag } => {
            let headers = etag.map(|etag| ("if-none-match".into(), etag)).into_iter().collect();
            let request = Request { method, path, query, headers, body: body.into() };
            let segments = request.segments();
            let answer = api::answer(&request, &segments.iter().map(String::as_str).collect::<Vec<_>>())?;
            Ok(json!({ "status": answer.status, "body": answer.json, "etag": answer.etag }))
        }
        Question::Picture { area, selector } => {
            let target = area.is_none().then(|| Target { alternatives: vec![selector], ..Target::default() });
            let picture = page.picture(&PictureOptions { format: Format::Png, area, target, ..Default::default() })?;
            Ok(json!({ "status": 200, "body": format!("data:image/png;base64,{}", picture.data) }))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn an_address_may_lack_its_scheme_but_not_its_host() {
        assert_eq!(address(" localhost:3000/cart ").unwrap().as_str(), "http://localhost:3000/cart");
        assert!(address("/cart").unwrap_err().message.contains("http://localhost:3000/cart"));
    }
}
