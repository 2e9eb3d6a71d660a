"""Finds a recording's hottest loops, and counts the machine instructions that each became."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from bench.binary import body_offsets
from bench.call_graph import CallGraph

WASM_LINE = re.compile(r"0x([0-9a-f]+)  (\S+)")
MACHINE_LINE = re.compile(r" +\+0x[0-9a-f]+  (\S+)")


@dataclass(frozen=True)
class Loop:
    function: int
    begin: int
    end: int


class Listing:
    """The output of `disasm` for one function, without its padding and out-of-line code."""

    def __init__(self, function: int, text: str) -> None:
        self.loops: list[Loop] = []  # inner ones first
        self.instructions = Counter[int]()
        open_blocks: list[tuple[str, int]] = []
        offset = None
        for line in text.splitlines():
            if line.endswith("(continued)"):
                offset = None
            elif wasm := WASM_LINE.match(line):
                offset = int(wasm[1], 16)
                if wasm[2] in ("block", "loop", "if"):
                    open_blocks.append((wasm[2], offset))
                elif wasm[2] == "end" and open_blocks:
                    kind, begin = open_blocks.pop()
                    self.loops += [Loop(function, begin, offset)] if kind == "loop" else []
            elif (machine := MACHINE_LINE.match(line)) and offset and machine[1] != "nop":
                self.instructions[offset] += 1

    def loop_around(self, offset: int) -> Loop | None:
        return next((loop for loop in self.loops if loop.begin < offset < loop.end), None)

    def count(self, loop: Loop) -> int:
        return sum(n for offset, n in self.instructions.items() if loop.begin < offset < loop.end)


def listings(disassemble: Callable[[int], str]) -> Callable[[int], Listing]:
    return cache(lambda function: Listing(function, disassemble(function)))


def leaf_offsets(raw_profile: str) -> Counter[int]:
    """Samples by their offset in the module, from the output of `go tool pprof -raw`."""
    samples, locations = raw_profile.split("\nLocations\n")
    addresses = dict(re.findall(r"^ *(\d+): 0x([0-9a-f]+)", locations, re.MULTILINE))
    offsets = Counter[int]()
    for count, leaf in re.findall(r"^ *(\d+) +\d+: (\d+)", samples, re.MULTILINE):
        offsets[int(addresses[leaf], 16)] += int(count)
    return offsets


def hottest(
    module: bytes, offsets: Counter[int], listing: Callable[[int], Listing], count: int
) -> list[tuple[Loop, int]]:
    """Each sample counts for the innermost loop around it, in the hottest `count` functions."""
    starts, first = body_offsets(module), min(CallGraph(module).bodies)
    by_function: dict[int, Counter[int]] = {}
    for offset, samples in offsets.items():
        if offset >= starts[0]:
            function = first + bisect(starts, offset) - 1
            by_function.setdefault(function, Counter())[offset] = samples
    loops = Counter[Loop]()
    for function in sorted(by_function, key=lambda f: -by_function[f].total())[:count]:
        for offset, samples in by_function[function].items():
            if loop := listing(function).loop_around(offset):
                loops[loop] += samples
    return loops.most_common(count)
