#!/bin/sh
# Checks that the host's crates compile for macOS and for Windows, with neither's SDK. Arguments go to `cargo check`.
# The plugins, and the few lines that embed them, are the same on every system.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mac=aarch64-apple-darwin
windows=x86_64-pc-windows-msvc
rust=$(node "$here/conda.mjs" cross 1.96.0 rust rust-std-$mac rust-std-$windows)

unset RUSTC_WORKSPACE_WRAPPER
export RUSTC="$rust/rustc" RUSTFLAGS=-Dwarnings CARGO_INCREMENTAL=0 TARGET_CC="$here/no-cc.sh" TARGET_AR="$here/no-cc.sh"
# Downloads hold locks that a build beside this one needs, so only the check gives way to other work.
"$rust/cargo" fetch --locked --quiet --target $mac --target $windows
exec nice -n 19 "$rust/cargo" check --locked --keep-going --package backlot-cli --package backlot-browser \
  --target $mac --target $windows --target-dir target/cross --config profile.dev.package.wasmparser.opt-level=0 "$@"
