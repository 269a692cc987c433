//! The fixtures of the official MCP conformance suite, under the names and with the texts that it expects.

mod questions;

use std::time::Duration;

use backlot_sdk::prelude::*;
use backlot_sdk::shapes::PromptInfo;
use backlot_sdk::{Message, Resource, catalog};
use base64::prelude::*;

const PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
/// A WAV file with no samples.
const SILENCE: &[u8] = b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";

fn pixel() -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(PIXEL).or_failed("Decoding the picture")
}

fn picture() -> Result<Reply> {
    Ok(Reply::image(&pixel()?, "image/png"))
}

fn embedded(uri: &str, text: &str) -> Reply {
    Reply::resource(uri, Resource::text(text, "text/plain"))
}

fn mixed() -> Result<Reply> {
    let data = Resource::text(r#"{"test":"data","value":123}"#, "application/json");
    Ok(Reply::text("Multiple content types test:")
        .and(picture()?)
        .and(Reply::resource("test://mixed-content-resource", data)))
}

fn progress() -> Result<Reply> {
    for done in [0, 50, 100] {
        log::progress(done, Some(100), "");
        // The host sends only the last of the reports that come close together, and a test machine may be busy.
        system::sleep(Duration::from_millis(300))?;
    }
    Ok(Reply::text("Done."))
}

/// Publishes something new, which is what makes a host say that its lists have changed.
fn change(key: &str, entry: impl Fn(String, String) -> catalog::Entry) -> Result<Reply> {
    catalog::put(key, &entry(format!("test_added_{key}"), format!("Added as {}.", system::uuid())))?;
    Ok(Reply::text("Changed."))
}

fn change_tools() -> Result<Reply> {
    change("tool", |name, description| catalog::Entry {
        tools: vec![catalog::ToolInfo { name, description, ..Default::default() }],
        ..Default::default()
    })
}

fn change_prompts() -> Result<Reply> {
    change("prompt", |name, description| catalog::Entry {
        prompts: vec![PromptInfo { name, description, ..Default::default() }],
        ..Default::default()
    })
}

type Fixture = fn() -> Result<Reply>;

const TOOLS: [(&str, &str, Fixture); 11] = [
    ("test_simple_text", "Returns text.", || Ok(Reply::text("This is a simple text response for testing."))),
    ("test_image_content", "Returns a picture.", picture),
    ("test_audio_content", "Returns a sound.", || Ok(Reply::audio(SILENCE, "audio/wav"))),
    ("test_embedded_resource", "Returns a resource.", || {
        Ok(embedded("test://embedded-resource", "This is an embedded resource content."))
    }),
    ("test_multiple_content_types", "Returns three kinds of block.", mixed),
    ("test_error_handling", "Fails.", || Err(Error::failed("This tool intentionally returns an error for testing"))),
    ("test_tool_with_progress", "Reports progress.", progress),
    ("test_streaming_elicitation", "Answers on a stream that must carry no request.", || Ok(Reply::text("Done."))),
    ("test_logging_tool", "Writes to the log, which no client must be sent unasked.", || {
        log::info("A line for the host's standard error.");
        Ok(Reply::text("Logged."))
    }),
    ("test_trigger_tool_change", "Changes the list of tools.", change_tools),
    ("test_trigger_prompt_change", "Changes the list of prompts.", change_prompts),
];

#[derive(Deserialize, JsonSchema)]
struct Pair {
    /// The first value.
    arg1: String,
    /// The second value.
    arg2: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Embed {
    /// The resource's address.
    resource_uri: String,
}

fn plugin() -> Plugin {
    let add = |plugin: Plugin, (name, about, run): (&str, &str, Fixture)| {
        plugin.tool(name, about, move |_: NoArguments| run())
    };
    TOOLS
        .into_iter()
        .chain(questions::TOOLS)
        .fold(Plugin::new("conformance"), add)
        .tool("test_elicitation", "Asks who the user is.", questions::who)
        .prompt("test_input_required_result_prompt", "Asks for its context.", |_: NoArguments| {
            Ok(Message::user(questions::one("user_context", "context", "string")?))
        })
        .resource("test://static-text", "text", "Some text.", |_| {
            Ok(Resource::text("This is the content of the static text resource.", "text/plain"))
        })
        .resource("test://static-binary", "binary", "A picture.", |_| Ok(Resource::bytes(&pixel()?, "image/png")))
        .resource("test://watched-resource", "watched", "Text to subscribe to.", |_| {
            Ok(Resource::text("Watched.", "text/plain"))
        })
        .resource("test://template/{id}/data", "template", "Data by id.", |parts| {
            let data = json!({ "id": parts[0], "templateTest": true, "data": format!("Data for ID: {}", parts[0]) });
            Ok(Resource::text(data.to_string(), "application/json"))
        })
        .prompt("test_simple_prompt", "Has no arguments.", |_: NoArguments| {
            Ok(Message::user(Reply::text("This is a simple prompt for testing.")))
        })
        .prompt("test_prompt_with_arguments", "Repeats its arguments.", |Pair { arg1, arg2 }| {
            Ok(Message::user(Reply::text(format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'"))))
        })
        .prompt("test_prompt_with_embedded_resource", "Holds a resource.", |Embed { resource_uri }| {
            let resource = embedded(&resource_uri, "Embedded resource content for testing.");
            Ok(Message::user(resource.and(Reply::text("Please process the embedded resource above."))))
        })
        .prompt("test_prompt_with_image", "Holds a picture.", |_: NoArguments| {
            Ok(Message::user(picture()?.and(Reply::text("Please analyze the image above."))))
        })
}

backlot_sdk::plugin!(plugin());
