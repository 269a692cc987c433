#!/bin/sh
# Installs a browser unless the given Backlot finds one.
set -eu
. "$(dirname "$0")/install.sh"
"$1" doctor | grep '^ok  *browser' >/dev/null || install "chromium fonts-liberation" "--cask google-chrome"
