#!/bin/bash
# Installs Node.js and Wasmer, and the Go that builds part of the corpus, from conda-forge.
set -euo pipefail

if [[ $# != 1 || $1 == -* ]]; then
    echo "usage: $0 DIRECTORY" >&2
    exit 2
fi
if ! command -v micromamba >/dev/null; then
    echo "The benchmark's peers come from conda-forge. Install micromamba, or set PEERS_DIR to a" \
        "directory that has bin/node, bin/npm, bin/wasmer and bin/go." >&2
    exit 1
fi
# Go's version is exact, since its sources are gofmt's input.
micromamba create --yes --quiet --prefix "$(realpath -m "$1")" --override-channels \
    --channel conda-forge nodejs=26 wasmer=7 go-nocgo=1.26.3
