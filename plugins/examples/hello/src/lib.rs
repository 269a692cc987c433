use backlot_sdk::prelude::*;

#[derive(Deserialize, JsonSchema)]
struct Greeting {
    /// Whom to greet.
    name: String,
}

fn greet(args: Greeting) -> Result<Reply> {
    Ok(Reply::text(format!("Hello, {}.", args.name)))
}

backlot_sdk::plugin!(Plugin::new("hello").tool("hello_greet", "Greets someone by name.", greet));

#[test]
fn it_greets_by_name() {
    let host = backlot_sdk::testing::Host::new(BacklotPlugin);
    assert_eq!(host.call("hello_greet", json!({ "name": "world" })), Ok(json!("Hello, world.")));
}
