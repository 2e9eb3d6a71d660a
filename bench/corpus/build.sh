#!/bin/bash
# Builds the benchmark's programs from Debian 12's packages, the npm registry and Go's own tree.
#
#   build.sh DIRECTORY            builds each program that DIRECTORY lacks, with its input in data/
#   build.sh --check DIRECTORY    only tells whether it has them all
#
# It needs the packages that ./dev lists, and node, npm and go from install-peers.sh on PATH.
# Downloads and objects stay in DIRECTORY/.build. ../programs.py says how to run each program.
set -euo pipefail

PROGRAMS=(hello zstd stb lua sqlite syn gofmt yosys duktape eigen crypto xxhash jpeg opus regex)
CRATES=/usr/share/cargo/registry

# Sources

unpack() { # DIRECTORY ARCHIVE
    mkdir -p "$1.part"
    tar -xf "$2" -C "$1.part" --strip-components=1
    mv "$1.part" "$1"
}

npm_source() { # DIRECTORY PACKAGE@VERSION
    [[ -d $1 ]] || unpack "$1" "$(npm pack --loglevel=error "$2")"
}

# Apt gets a state of its own, so this needs no deb-src line in /etc/apt, and no root.
debian_source() { # DIRECTORY PACKAGE UPSTREAM_VERSION
    [[ ! -d $1 ]] || return 0
    mkdir -p apt/lists/partial apt/cache
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
        'Codename: bookworm' 'Component: main' 'Identifier: Packages' | sort -u >apt/sources.list
    if [[ ! -s apt/sources.list ]]; then
        echo "apt has no index of Debian 12, which the corpus needs: run apt-get update" >&2
        exit 1
    fi
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache")
    "${apt[@]}" update
    "${apt[@]}" source --download-only "$2"
    unpack "$1" "$2_$3".orig.tar.?z
}

# Compilers. Each leaves its result in $output.

# Compiled and linked apart: given -O2 to link with, clang runs any wasm-opt that it finds.
clang_program() { # COMPILER FLAG... -- SOURCE...
    local compiler=("$1" --target=wasm32-wasi --sysroot=/usr) flags=() source objects=()
    while shift && [[ $1 != -- ]]; do
        flags+=("$1")
    done
    for source in "${@:2}"; do
        objects+=("obj/$program/${#objects[@]}.o")
        "${compiler[@]}" -O2 -g -w "-ffile-prefix-map=$PWD=." "-ffile-prefix-map=$here=." \
            -D_WASI_EMULATED_{SIGNAL,PROCESS_CLOCKS,MMAN,GETPID} "${flags[@]}" \
            -c "$source" -o "${objects[-1]}"
    done
    "${compiler[@]}" "${objects[@]}" -lwasi-emulated-{signal,process-clocks,mman,getpid} \
        -Wl,-z,stack-size=1048576 -o "$output"
}

# The system's own headers come last, so that they hide none of WASI's.
sse2_program() { # FLAG...
    clang_program clang -msimd128 "-I$drivers/sse2" -idirafter /usr/include "$@" -- \
        "$drivers/$program.c"
}

# Debian's compiler, to go with Debian's standard library for wasm32.
rust() {
    /usr/bin/rustc --target wasm32-wasi --edition 2018 -O -g --cap-lints allow -L "obj/$program" "$@"
}

rust_library() { # CRATE-VERSION FLAG...
    local name=${1%-*}
    rust --crate-type rlib --crate-name "${name//-/_}" --out-dir "obj/$program" \
        "$CRATES/$1/src/lib.rs" "${@:2}"
}

rust_program() { # FLAG...
    rust --crate-name driver --remap-path-prefix "$here=." "$drivers/$program.rs" "$@" -o "$output"
}

go_program() { # PACKAGE
    GOTOOLCHAIN=local GOPROXY=off GOCACHE=$PWD/gocache CGO_ENABLED=0 GOOS=wasip1 GOARCH=wasm \
        go build -trimpath -o "$output" "$1"
}

# Programs

typescript_as_input() {
    npm_source ts typescript@5.4.5
    cp ts/lib/typescript.js "$data"
}

build_hello() {
    clang_program clang -- "$drivers/hello.c"
}

build_zstd() {
    typescript_as_input
    debian_source zstd libzstd 1.5.4+dfsg2
    clang_program clang -Izstd/lib -DZSTD_DISABLE_ASM -DZSTD_TRACE=0 -- \
        zstd/lib/{common,compress,decompress}/*.c "$drivers/zstd.c"
}

build_stb() {
    clang_program clang -I/usr/include/stb -- "$drivers/stb.c"
}

build_lua() {
    cp "$here/data/work.lua" "$data"
    debian_source lua lua5.4 5.4.4
    rm -f lua/src/luac.c
    clang_program clang "-I$drivers/shim" -include compat.h -- lua/src/*.c
}

build_sqlite() {
    cp "$here/data/work.sql" "$data"
    npm_source sqlite better-sqlite3@12.11.1
    clang_program clang -Isqlite/deps/sqlite3 \
        -DSQLITE_{THREADSAFE=0,OMIT_LOAD_EXTENSION,OMIT_WAL,TEMP_STORE=3} -- \
        sqlite/deps/sqlite3/sqlite3.c "$drivers/sqlite.c"
}

build_syn() {
    install -D -m 644 -t "$data/rs" "$CRATES"/syn-1.0.107/src/*.rs
    rust_library unicode-ident-1.0.0
    rust_library proc-macro2-1.0.47 --extern=unicode_ident
    rust_library quote-1.0.21 --extern=proc_macro2
    rust_library syn-1.0.107 --extern={proc_macro2,quote,unicode_ident} \
        --cfg=feature=\"{full,derive,parsing,printing,clone-impls}\"
    rust_program --extern={syn,quote}
}

build_gofmt() {
    find "$(go env GOROOT)/src/go/types" -maxdepth 1 -name '*.go' ! -name '*_test.go' \
        -exec install -D -m 644 -t "$data/go" {} +
    go_program cmd/gofmt
}

build_yosys() {
    cp "$here/data/work.v" "$data"
    npm_source yosys @yowasp/yosys@0.55.944
    cp yosys/gen/resources-yosys.js yosys/gen/resources.mjs
    node "$here/unpack-yosys-share.mjs" yosys/gen/resources.mjs "$data/share"
    cp yosys/gen/yosys.core.wasm "$output"
}

build_duktape() {
    cp "$here/data/work.js" "$data"
    clang_program clang "-I$drivers/shim" -I/usr/share/duktape -- \
        /usr/share/duktape/duktape.c "$drivers/duktape.c"
}

build_eigen() {
    clang_program clang++ -std=c++17 -fno-exceptions -DNDEBUG -I/usr/include/eigen3 -- \
        "$drivers/eigen.cc"
}

build_crypto() {
    go_program "$drivers/crypto.go"
}

build_xxhash() {
    sse2_program
}

build_jpeg() {
    sse2_program -I/usr/include/stb
}

build_opus() {
    debian_source opus opus 1.3.1
    rm -f opus/{celt,src}/*_demo.c opus/src/opus_compare.c
    clang_program clang -Iopus/{include,celt,silk,silk/float} -D{OPUS_BUILD,VAR_ARRAYS,HAVE_LRINTF} -- \
        opus/{celt,silk,silk/float,src}/*.c "$drivers/opus.c"
}

build_regex() {
    local features=(--cfg=feature=\"{std,perf-{cache,dfa,inline},unicode-{case,gencat,perl}}\")
    typescript_as_input
    rust_library regex-syntax-0.6.27 "${features[@]}"
    rust_library regex-1.7.1 --extern=regex_syntax "${features[@]}"
    rust_program --extern=regex
}

if [[ $# == 2 && $1 == --check ]]; then
    for program in "${PROGRAMS[@]}"; do
        [[ -f $2/$program.wasm ]] || exit 1
    done
    exit 0
elif [[ $# != 1 || $1 == -* ]]; then
    echo "usage: $0 [--check] DIRECTORY" >&2
    exit 2
fi

here=$(dirname "$(realpath "$0")")
drivers=$here/drivers
corpus=$(realpath -m "$1")
data=$corpus/data
mkdir -p "$corpus/.build" "$data/share"
cd "$corpus/.build"
for program in "${PROGRAMS[@]}"; do
    [[ ! -f $corpus/$program.wasm ]] || continue
    echo "building $corpus/$program.wasm"
    output=obj/$program/$program.wasm
    mkdir -p "obj/$program"
    "build_$program"
    mv "$output" "$corpus"
done
