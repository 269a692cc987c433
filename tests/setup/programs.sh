#!/bin/sh
# Installs the programs that the tests run beside Backlot.
set -eu
. "$(dirname "$0")/install.sh"
for program in ffmpeg espeak-ng pdftotext docker-registry ps git; do
  command -v "$program" >/dev/null || missing=yes
done
[ -z "${missing:-}" ] || install "ffmpeg espeak-ng poppler-utils docker-registry procps git" "ffmpeg-full espeak-ng poppler distribution git"
