//! A test plugin. It asks for everything, so the policy alone decides what it can do.

mod browse;
mod imports;
mod misbehave;

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use backlot_sdk::web::{Request, Response};
use backlot_sdk::{Command, Message, Resource, context};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Typed {
    /// Any text.
    text: String,
    item_count: Option<u32>,
    #[serde(default)]
    loud: bool,
    #[serde(default)]
    tags: Vec<String>,
    values: Option<serde_json::Map<String, Value>>,
}

#[derive(Deserialize, JsonSchema)]
struct Topic {
    /// What to ask about.
    topic: String,
}

fn route(request: Request) -> Result<Response> {
    let parameter = |name| request.parameter(name).unwrap_or_default();
    Ok(match request.path.as_str() {
        "/file" => Response::file(Path::private(parameter("path"))),
        "/page" => Response::html(parameter("html").replace("BASE", &context().base)),
        "/header" => Response::empty(200).header(&parameter("name"), &parameter("value")),
        "/redirect" => Response::redirect(&parameter("to")),
        "/missing" => return Err(Error::not_found("No such thing.")),
        path => Response::json(&json!({
            "method": request.method,
            "path": path,
            "headers": request.headers,
            "size": request.body.len(),
            "context": context(),
        })),
    })
}

backlot_sdk::plugin!(
    Plugin::new("probe")
        .about("Does what it is told.")
        .with(
            Tool::new("nothing", "Does nothing.", |_: NoArguments| Ok(Reply::default()))
                .destructive(false)
                .open_world(false)
                .idempotent()
        )
        .tool("typed", "Returns its arguments.", |arguments: Typed| Reply::json(&arguments))
        .tool("do", "Calls one import, or misbehaves.", |order| Reply::json(&imports::obey(order)?))
        .tool("reply", "Returns what it is told to.", misbehave::reply)
        .with(Tool::new("unlisted", "Serves a command.", |_: NoArguments| Ok(Reply::text("unlisted"))).hidden())
        .published(|key, name, arguments| Reply::json(&json!({ "key": key, "name": name, "arguments": arguments })))
        .command(Command::new("echo", "Prints its arguments.", "typed").positional("text").pairs("values"))
        .job("obey", imports::obey_all)
        .routes("/probe", route)
        .page("Probe", "/")
        .resource("probe://things/{id}", "thing", "A thing.", |parts| Ok(Resource::text(parts[0], "text/plain")))
        .prompt("ask", "Asks.", |Topic { topic }| Ok(Message::user(Reply::text(format!("About {topic}?")))))
        .http("any")
        .writable_folder("*")
        .typed_secret("*")
        .visit("any")
        .profile("*")
        .script()
        .media()
);
