"""Records guests whose true profile is known, and holds the results to their targets."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.measure import BenchError, Command, figure, run
from bench.stacks import read_folded
from bench.table import Column, Table

RATES = [1000, 10_000]
LEAST_PERCENT_OF_RATE = 95
MILLISECONDS = 4000
NOBODY = 65534
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


@dataclass(frozen=True)
class Case:
    """`percent` of the guest's time is in `leaf`, below `depth` frames of `descend`."""

    title: str
    command: str
    leaf: str
    percent: float
    margin: float
    depth: int = 0
    wall: bool = False
    # Which of the rates must be reached. Only a shallow guest that stays in user mode can have a
    # stack taken for every sample, and a sleeper's CPU clock also counts our waking it.
    rate_of: str | None = "samples"


CASES = [
    Case("3:1, loop", "split.wasm loop", "heavy_loop", 75, 3, rate_of="stacks"),
    Case("3:1, no loop", "split.wasm straight", "heavy_straight", 75, 3, rate_of="stacks"),
    Case("fd_read, brief", "half.wasm read 0", "fd_read", 50, 5),
    Case("fd_read, 20 ms", "half.wasm read 20000", "fd_read", 50, 5),
    Case("sleep, --wall", "half.wasm sleep 20000", "poll_oneoff", 50, 5, wall=True),
    Case("sleep, CPU time", "half.wasm sleep 20000", "poll_oneoff", 0, 5, rate_of=None),
    Case("4,096 frames", "deep.wasm 4096", "compute", 100, 10, depth=4096),
    Case("100,000 frames", "deep.wasm 100000", "compute", 100, 10, depth=100_000),
]


@dataclass(frozen=True)
class Outcome:
    clock: str
    percent: float
    percent_of_rate: dict[str, float]

    def meets(self, case: Case) -> bool:
        return abs(self.percent - case.percent) <= case.margin and (
            not case.rate_of or self.percent_of_rate[case.rate_of] >= LEAST_PERCENT_OF_RATE
        )


def depth_of(stack: str) -> int:
    omitted = re.findall(r"\[(\d+) frames omitted\]", stack)
    return stack.count(";descend") + sum(map(int, omitted))


def record(folder: Path, case: Case, perf_events: bool, hz: int) -> Outcome:
    wasmtrail, recording = folder / "wasmtrail", folder / "output/recording.pb.gz"
    module, *args = case.command.split()
    argv: list[str | Path] = [
        *(AS_NOBODY if os.geteuid() == 0 else []),
        *([] if perf_events else [folder / "without-perf"]),
        wasmtrail,
        *("record", f"-F{hz}", f"-o{recording}", f"--dir={recording.parent}::/"),
        *(["--wall"] if case.wall else []),
        folder / module,
        *args,
        str(MILLISECONDS),
    ]
    seconds = figure(run(Command(argv)).stdout, "wall" if case.wall else "cpu")

    report: list[str | Path] = [wasmtrail, "report", "-i", recording]
    header = re.search(r"Clock: (.*), \d+ Hz asked, (\d+) Hz achieved", run(Command(report)).stdout)
    if not header:
        raise BenchError("the report names no clock")
    stacks = read_folded(run(Command([*report, "--format=folded"])).stdout)
    samples = sum(count for _, count in stacks)
    found = sum(n for s, n in stacks if s.endswith(case.leaf) and depth_of(s) == case.depth)
    rates = {"samples": 100 * samples / seconds / hz, "stacks": 100 * int(header[2]) / hz}
    return Outcome(header[1], 100 * found / samples, rates)


def print_table(folder: Path, perf_events: bool) -> list[str]:
    """Returns the titles of the cases that missed a target."""
    setting = f"{'with' if perf_events else 'without'} perf events"
    table = Table(
        f"Accuracy {setting}",
        "One run each. All are percentages: shares of the profile, and of the rate asked.",
        [Column("True", ".0f"), Column("±", ".0f")]
        + [
            Column(f"{what}, {hz // 1000} kHz", ".1f")
            for what in ("Share", "Samples", "Stacks")
            for hz in RATES
        ],
    )
    missed, clocks = [], set[str]()
    for case in CASES:
        outcomes = [record(folder, case, perf_events, hz) for hz in RATES]
        rates = (each.percent_of_rate[of] for of in ("samples", "stacks") for each in outcomes)
        table.add(case.title, case.percent, case.margin, *(o.percent for o in outcomes), *rates)
        clocks.update(each.clock for each in outcomes)
        if not all(each.meets(case) for each in outcomes):
            missed.append(f"{case.title} {setting}")
    print(f"\nClocks used: {'; '.join(sorted(clocks))}.")
    return missed


def measure(build: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        # An ordinary user may not be able to reach the build.
        folder, guests = Path(name), build / "bench/accuracy"
        (folder / "output").mkdir()
        for file in build / "wasmtrail", guests / "without-perf", *guests.glob("*.wasm"):
            shutil.copy(file, folder)
        for path in folder, *folder.iterdir():
            path.chmod(0o755)
        if os.geteuid() == 0:
            os.chown(folder / "output", NOBODY, NOBODY)
        missed = print_table(folder, perf_events=True) + print_table(folder, perf_events=False)
    if missed:
        raise BenchError(f"off target: {'; '.join(missed)}")
