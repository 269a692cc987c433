#!/bin/sh
# dist.sh BINARY FOLDER: packs a binary as an archive and as an MCP Bundle, and writes the registry's server.json.
# REPOSITORY is the GitHub owner/name under whose releases the bundle is to be published.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
binary=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
version=$("$binary" --version | cut -d ' ' -f 2)
platform=$(uname -s | tr '[:upper:]' '[:lower:]')
name=backlot-$version-$platform-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fill() {
  sed -e "s|@VERSION@|$version|g" -e "s|@PLATFORM@|$platform|" -e "s|@NAME@|$name|" -e "s|@SHA256@|${sha256:-}|" \
    -e "s|@REPOSITORY@|${REPOSITORY:-example/backlot}|" "$here/$1"
}

mkdir "$stage/$name"
cp "$binary" "$root/README.md" "$root/LICENSE-APACHE" "$root/LICENSE-MIT" "$stage/$name"
tar -czf "$out/$name.tar.gz" -C "$stage" "$name"

fill manifest.json >"$stage/$name/manifest.json"
"$root/tests/node_modules/.bin/mcpb" pack "$stage/$name" "$out/$name.mcpb" >&2
sha256=$(shasum -a 256 "$out/$name.mcpb" | cut -d ' ' -f 1)
fill server.json >"$out/server.json"

npm pack --silent --pack-destination "$out" "$root/plugins/instruckt/adapters" >/dev/null
ls "$out"
