//! Ways to use too much. Each takes a count, so that a small one is its allowed twin.

use std::hint::black_box;

use backlot_sdk::prelude::*;
use base64::prelude::*;

use crate::imports::Order;

pub fn obey(order: &Order) -> Result<Value> {
    let count = order.count as usize;
    Ok(json!(match order.op.as_str() {
        "spin" => (0..count as u64 * 1_000_000).fold(0, |sum, n| black_box(sum ^ n)).min(1) as usize,
        "eat" => black_box((0..count).map(|_| vec![1_u8; 1 << 20]).collect::<Vec<_>>()).len(),
        "recurse" => recurse(count),
        "panic" => panic!("the probe was told to panic"),
        "locks" => (0..count).map(|n| store::lock(format!("lock-{n}"))).collect::<Result<Vec<_>>>()?.len(),
        "logs" => (0..count).map(|n| log::info(format_args!("line {n}"))).collect::<Vec<()>>().len(),
        "denials" => (0..count).filter(|_| store::read("..").is_err()).count(),
        "jobs" => {
            let sleep = json!([{ "op": "sleep", "ms": 60_000 }]);
            (0..count).map(|_| jobs::start("obey", &sleep)).collect::<Result<Vec<_>>>()?.len()
        }
        "pester" => (0..count).map(|_| backlot_sdk::person::confirm("Now?")).collect::<Result<Vec<_>>>()?.len(),
        "files" =>
            (0..count).map(|n| store::write_quickly(format!("empty/{n}"), "")).collect::<Result<Vec<_>>>()?.len(),
        other => return Err(Error::invalid(format!("There is no order {other:?}."))),
    }))
}

fn recurse(depth: usize) -> usize {
    if depth == 0 { 0 } else { black_box(recurse(black_box(depth - 1))) + 1 }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Content {
    text: String,
    times: usize,
    /// In base64. It is called a PNG, whatever it is.
    image: Option<String>,
}

pub fn reply(content: Content) -> Result<Reply> {
    Ok(match content.image {
        Some(image) => Reply::image(&BASE64_STANDARD.decode(image).or_invalid("The image")?, "image/png"),
        None => Reply::text(content.text.repeat(content.times)),
    })
}
