#!/bin/sh
# GNU ld makes its output executable with chmod, which does nothing in confinement.
# It keeps the mode of an empty file that is already there, so this makes one first.
previous=
for word; do
  if [ "$previous" = -o ]; then
    rm -f -- "$word" && cp -- "$0" "$word" && : > "$word"
  fi
  previous=$word
done
exec "${0##*/}" "$@"
