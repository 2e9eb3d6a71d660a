"""Checks sampled stacks against the module's own call graph, without trusting any engine.

usage: python3 -m bench.stacks MODULE.wasm PROFILE

PROFILE is the output of `wasmtrail report --format folded --names index`, or a V8 .cpuprofile of
the module without its name section. A stack is right if its first wasm frame is `_start` or the
start function, and each caller has a call that can reach the next frame. So a skipped, repeated or
invented frame shows, but a missing innermost one does not. Other frames are ignored, which suits
WASI commands, as they never re-enter.
"""

import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bench.call_graph import CallGraph

# How many samples had each sequence of function indices, outermost first.
Stacks = Counter[tuple[int, ...]]

WASM_FRAME = re.compile(r"(?:wasm-function\[|\$func)(\d+)")


def fold_cpuprofile(text: str) -> list[tuple[str, int]]:
    profile = json.loads(text)
    paths = {1: ""}
    for node in profile["nodes"]:
        paths[node["id"]] += ";" + node["callFrame"]["functionName"]
        paths.update((child, paths[node["id"]]) for child in node.get("children", []))
    return [(paths[leaf], count) for leaf, count in Counter(profile["samples"]).items()]


def read_folded(text: str) -> list[tuple[str, int]]:
    lines = (line.rsplit(" ", 1) for line in text.splitlines())
    return [(stack, int(count)) for stack, count in lines]


def read_stacks(text: str) -> Stacks:
    """Leaves out the samples that have no wasm frame."""
    stacks = Stacks()
    for stack, count in fold_cpuprofile(text) if text.startswith("{") else read_folded(text):
        if functions := tuple(map(int, WASM_FRAME.findall(stack))):
            stacks[functions] += count
    return stacks


def hottest(stacks: Stacks, count: int) -> set[int]:
    """Time outside wasm goes to the calling function, since engines label it differently."""
    samples = Counter[int]()
    for functions, weight in stacks.items():
        samples[functions[-1]] += weight
    return {function for function, _ in samples.most_common(count)}


@dataclass
class Verdict:
    total: int
    wrong: int
    reasons: Counter[str]

    @property
    def percent_wrong(self) -> float:
        return 100 * self.wrong / self.total


def check(graph: CallGraph, stacks: Stacks) -> Verdict:
    if not stacks:
        raise ValueError("the profile has no frame labelled wasm-function[N]")
    verdict = Verdict(stacks.total(), 0, Counter())
    for functions, count in stacks.items():
        faults = {
            f"{a} cannot call {b}" for a, b in pairwise(functions) if not graph.can_call(a, b)
        }
        if functions[0] not in graph.roots:
            faults.add(f"starts at {functions[0]}")
        verdict.wrong += count if faults else 0
        verdict.reasons.update(dict.fromkeys(faults, count))
    return verdict


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    module, profile = map(Path, sys.argv[1:])
    try:
        verdict = check(CallGraph(module.read_bytes()), read_stacks(profile.read_text()))
    except (OSError, ValueError, LookupError) as error:
        sys.exit(f"cannot check {profile} against {module}: {error}")
    for reason, count in verdict.reasons.most_common(8):
        print(f"{count:8}  {reason}")
    print(f"{verdict.wrong} of {verdict.total} stacks wrong ({verdict.percent_wrong:.2f}%)")
    return int(verdict.wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
