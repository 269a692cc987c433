#!/bin/sh
# Installs a browser unless the given Backlot finds one, and fails with Backlot's diagnosis unless that loads a page.
set -eu
. "$(dirname "$0")/install.sh"
report=$("$1" --headless=true doctor) || true
if echo "$report" | grep -q '^missing  *browser'; then
  install "chromium fonts-liberation" "--cask google-chrome"
  report=$("$1" --headless=true doctor) || true
fi
echo "$report" | grep -q '^ok  *browser' || { echo "$report" >&2 && exit 1; }
