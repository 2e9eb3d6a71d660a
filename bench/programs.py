"""The corpus: how to run each program that corpus/build.sh builds, and what it must print."""

import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    command: str
    output_sha256: str
    # Kept out of everyday runs, so that it can show whether tuning carries over to other code.
    held_out: bool = False
    # Those of Wasmer's compilers that can run it.
    wasmers: tuple[str, ...] = ("singlepass", "cranelift")

    @property
    def name(self) -> str:
        return self.command.split()[0]

    @property
    def args(self) -> list[str]:
        return shlex.split(self.command)[1:]


HELLO = Program("hello", "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03")

PROGRAMS = [
    Program(
        "zstd /data/typescript.js 1 3 7 9",
        "9983defe936574658846f89bcc271fb5d7cbf1932cff2e8f1bc731013adde3b0",
    ),
    Program("stb", "97fad02b7168cbf2c1c91d794369b825acef43ec4e496e517e0270c788183451"),
    Program(
        "lua /data/work.lua",
        "1a9b17e6834b11972258aaa6ec7cad33458cb16335eda5af55242388de9ef622",
    ),
    Program(
        "sqlite /data/work.sql",
        "e8dc3be058b86b0492f2d0c552715cb9abd011654c61886d6eef25bacd45b780",
    ),
    Program("syn /data/rs 5", "cb921e1bbdecd34cdb8b51aaf2e149817767fded212611f8f6781be2d9bfbf44"),
    Program(
        "gofmt -l -r 'len(x) -> cap(x)' /data/go",
        "d9f2fee9cb8507b5660c617a4e80c9fae27c941ee69b8386d97a85f32203a117",
        wasmers=(),
    ),
    Program(
        "yosys -Q -T -q -p 'read_verilog /data/work.v; synth -top top -noabc; "
        "write_verilog -noattr'",
        "4bba019a603bcb95cddd6bfe062e9d0ad756daecf072032402dd8666717d4ef3",
    ),
    Program(
        "duktape /data/work.js",
        "c23b6f0e555a0552e3743fc9f21ea70cefff920cc81d50b5bd0ad224a3b9c480",
    ),
    Program("eigen 420", "f2bf178a0c9adb15787aa5bb542e5029fd9866a8d601c9b9e95b12f94c697307"),
    Program("crypto 10", "8e68067fc7d1b3b253276ff8a676c0a7802cb9a7e958c0611b342344e9e4df3d"),
    Program(
        "xxhash",
        "e0e6bc5cfafac315f911273b47c1ca4cf8473aee204a5cec17619dbc323a69ee",
        wasmers=("cranelift",),
    ),
    Program(
        "jpeg",
        "3208385cc7e08addbc015b513295436488e4a1475950876fd6af9680274ff5aa",
        wasmers=("cranelift",),
    ),
    Program(
        "opus 14",
        "97bfb7fdadbbb2658ee4f5ba9cbf2194cd1856fbbb42dc2af4812abfb060b435",
        held_out=True,
    ),
    Program(
        "regex /data/typescript.js",
        "6d1d45851d16d04b3b29a8133a1d0c712c2fb8845de355d6fe97d08666fe0b6a",
        held_out=True,
    ),
]
