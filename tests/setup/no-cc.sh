#!/bin/sh
# Stands in for a C compiler and an archiver in `cargo check`, which links nothing: each file that is asked for is empty.
for word; do
  case $word in
    -out:*) touch "${word#-out:}" ;;
    *.a) touch "$word" ;;
  esac
done
