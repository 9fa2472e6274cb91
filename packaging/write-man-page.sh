#!/bin/sh
# Usage: write-man-page.sh PROGRAM PAGE. The text is the program's own, so the two cannot disagree.
set -eu
program=$1 page=$2
export ASAN_OPTIONS=detect_leaks=0 # The leak checker cannot run in every build sandbox.
trap 'rm -f "$page.help" "$page.list" "$page.partial"' EXIT

version=$("$program" --version)
"$program" --help >"$page.help"
"$program" list >"$page.list"
awk -v version="$version" -f "$(dirname "$0")/man-page.awk" \
  part=help "$page.help" part=list "$page.list" >"$page.partial"
mv "$page.partial" "$page"
