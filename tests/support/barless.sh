#!/bin/sh
# Runs $PROGRAM with $BARS among its disabled features. A second --disable-features would replace Playwright's own.
for argument; do
  shift
  case $argument in --disable-features=*) argument=$argument,$BARS ;; esac
  set -- "$@" "$argument"
done
exec "$PROGRAM" "$@"
