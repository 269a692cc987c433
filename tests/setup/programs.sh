#!/bin/sh
# Installs the programs that the tests run beside Backlot.
set -eu
. "$(dirname "$0")/install.sh"
PATH=$PATH:/usr/sbin
for program in ffmpeg espeak-ng pdftotext docker-registry ps git openssl nginx Xvfb openbox xdotool dbus-daemon \
  gnome-keyring-daemon tesseract; do
  command -v "$program" >/dev/null || missing=yes
done
[ "$(uname)" != Linux ] || command -v ip >/dev/null || missing=yes
command -v firefox-esr >/dev/null || command -v firefox >/dev/null || missing=yes
[ -z "${missing:-}" ] || install "ffmpeg espeak-ng poppler-utils docker-registry procps git openssl nginx-light xvfb \
openbox xdotool dbus gnome-keyring tesseract-ocr firefox-esr iproute2" "ffmpeg-full espeak-ng poppler distribution git nginx \
tesseract firefox"
