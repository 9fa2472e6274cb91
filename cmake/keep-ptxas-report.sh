#!/bin/sh
# Runs a CUDA compiler's command line, and keeps what ptxas says of registers beside the object file.
previous=
for argument; do
  [ "$previous" = -o ] && report=$argument.ptxas
  previous=$argument
done
"$@" 2>"${report:?}"
status=$?
grep -v -e '^ptxas info' -e 'bytes stack frame' "$report" >&2
exit $status
