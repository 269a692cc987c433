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
    assert_eq!(greet(Greeting { name: "world".into() }), Ok(Reply::text("Hello, world.")));
}
