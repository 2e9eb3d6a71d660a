#!/bin/bash
# Prints the man page, which is made from --help. Usage: man-page.sh [EMULATOR...] WASMTRAIL
set -euo pipefail

# One line for each option and each paragraph.
export ARGP_HELP_FMT=rmargin=10000,no-dup-args-note LC_ALL=C

to_roff() {
    sed -E '/^$/d; s/\\/\\e/g; s/-/\\-/g' | sed -E '
        s/^Usage: (wasmtrail( [a-z]+)?) (.*)/.B \1\n\3/; t
        s/^ {2,6}([^ ]+( [^ ]+)*) {2,}(.*)/.TP\n.B \1\n\\\&\3/; t
        s/^ ?/.PP\n\\\&/'
}

help=$("$@" --help)
cat <<END
.TH WASMTRAIL 1 "" "$("$@" --version)"
.SH NAME
wasmtrail \\- run and profile WebAssembly programs
.SH SYNOPSIS
$(to_roff <<<"$help")
.SH COMMANDS
END
sed -nE 's/^  ([a-z]+) .*/\1/p' <<<"$help" | while read -r command; do
    echo ".SS $command"
    "$@" help "$command" | to_roff
done
