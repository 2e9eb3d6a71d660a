#!/bin/bash
# Runs Go's own tests of the packages that use WASI on `wasmtrail run`, once with openat2 and once
# with the walk. Needs go on PATH, and wasmtrail and tests/wasi/kernel built.
# Usage: go-tests.sh BUILD_DIR [PACKAGE...]
set -euo pipefail

build=$(realpath "${1:?usage: go-tests.sh BUILD_DIR [PACKAGE...]}")
shift
(($# > 0)) || set -- os io/fs path/filepath syscall time
logs=$build/tests/wasi/go-logs
mkdir -p "$logs"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The tests read Go's sources, and some write beside them.
cp -RL --no-preserve=mode "$(go env GOROOT)" "$scratch/goroot"

# These fail because they open /dev/null or /, which the guest is not given.
outside='(TestDevNullFile|TestOpenFileDevNull|TestFileChdir)'

# Usage: run_tests PACKAGE [LAUNCHER...]
run_tests() {
    "${@:2}" "$build/wasmtrail" run --timeout 600 \
        --dir "$scratch/goroot::/goroot" --dir "$(mktemp -d -p "$scratch")::/tmp" \
        --env GOROOT=/goroot --env "PWD=/goroot/src/$1" \
        "$scratch/test.wasm" -test.v </dev/null
}

count() {
    grep -cE "^--- $1" "$log" || true
}

# Usage: went_as_expected EXIT_STATUS. A run that crashes or times out lacks Go's last line.
went_as_expected() {
    local failed
    failed=$(count FAIL)
    grep -qxE 'PASS|FAIL' "$log" && ((failed == $(count "FAIL: $outside ") && $1 == (failed > 0)))
}

status=0
for package; do
    GOOS=wasip1 GOARCH=wasm go test -c -o "$scratch/test.wasm" "$package"
    for way in openat2 walk; do
        launcher=()
        [[ $way = openat2 ]] || launcher=("$build/tests/wasi/kernel" no-openat2)
        log=$logs/${package//\//-}.$way.log
        ending=0
        run_tests "$package" "${launcher[@]}" >"$log" 2>&1 || ending=$?
        echo "$package, $way: $(count PASS) passed, $(count FAIL) failed, $(count SKIP) skipped"
        grep -e '^--- FAIL' "$log" || true
        if ! went_as_expected "$ending"; then
            echo "not as expected: exit status $ending, see $log"
            status=1
        fi
    done
done
exit $status
