#!/bin/sh
# dist.sh BINARY FOLDER: packs this system's binary as an archive and as an MCP Bundle, and the adapters as a package.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
binary=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
version=$("$binary" --version | cut -d ' ' -f 2)
# A bundle names systems as Node does.
case $(uname -s) in
  MINGW* | MSYS* | CYGWIN*) platform=win32 exe=.exe ;;
  *) platform=$(uname -s | tr '[:upper:]' '[:lower:]') exe= ;;
esac
name=backlot-$version-$platform-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir "$stage/$name"
cp "$binary" "$stage/$name/backlot$exe"
cp "$root/README.md" "$root/LICENSE-APACHE" "$root/LICENSE-MIT" "$stage/$name"
tar -czf "$out/$name.tar.gz" -C "$stage" "$name"

sed -e "s|@VERSION@|$version|" -e "s|@PLATFORM@|$platform|" -e "s|@EXE@|$exe|" "$here/manifest.json" \
  >"$stage/$name/manifest.json"
"$root/tests/node_modules/.bin/mcpb" pack "$stage/$name" "$out/$name.mcpb" >&2

npm pack --silent --pack-destination "$out" "$root/plugins/instruckt/adapters" >/dev/null
node "$here/index.mjs" "$out" "$version"
ls "$out"
