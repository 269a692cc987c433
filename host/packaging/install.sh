#!/bin/sh
# Installs Backlot @VERSION@ on Linux or macOS, into BACKLOT_INSTALL_DIR or else ~/.local/bin.
# BACKLOT_DOWNLOADS is the address of a copy of the release's files.
set -eu

fail() {
  echo "$1 Nothing was installed." >&2
  exit 1
}

# All of it is a function, so that a download that broke off runs nothing.
main() {
  from=${BACKLOT_DOWNLOADS:-https://github.com/@REPOSITORY@/releases/download/v@VERSION@}
  folder=${BACKLOT_INSTALL_DIR:-$HOME/.local/bin}
  name=backlot-@VERSION@-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  fetch() { curl -fsSL -o "$scratch/$1" "$from/$1" || fail "$from/$1 could not be downloaded."; }

  fetch SHA256SUMS
  wanted=$(grep -F "  $name.tar.gz" "$scratch/SHA256SUMS") ||
    fail "This release has no $name. Build Backlot with cargo instead."
  fetch "$name.tar.gz"
  found=$(cd "$scratch" && { sha256sum "$name.tar.gz" 2>/dev/null || shasum -a 256 "$name.tar.gz"; })
  [ "$found" = "$wanted" ] || fail "$name.tar.gz does not match its checksum."
  tar -xzf "$scratch/$name.tar.gz" -C "$scratch"

  # A running Backlot cannot be written over, but it can be replaced.
  mkdir -p "$folder"
  cp "$scratch/$name/backlot" "$folder/.backlot-new"
  "$folder/.backlot-new" --version || { rm "$folder/.backlot-new" && fail "The binary does not run on this system."; }
  mv -f "$folder/.backlot-new" "$folder/backlot"
  echo "Installed $folder/backlot. Next, run: backlot doctor"
  case :$PATH: in *:"$folder":*) ;; *) echo "First add $folder to your PATH." ;; esac
}

main
