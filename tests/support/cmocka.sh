#!/bin/bash
# Runs a cmocka program and reports it as TAP. Usage: cmocka.sh COMMAND [ARG...]
set -o pipefail

# cmocka 1.1 reports a skipped test as "not ok", which TAP takes for a failure.
CMOCKA_MESSAGE_OUTPUT=TAP "$@" | sed -uE 's/^not (ok [0-9]+ # SKIP)/\1/'
