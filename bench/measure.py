"""Runs commands, checks their output, and takes turns among contestants."""

import hashlib
import json
import os
import select
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

TIMEOUT_SECONDS = 600
# A contestant gets no further turn once it has used this much: Cranelift takes minutes on yosys.
BUDGET_SECONDS = 30


class BenchError(Exception):
    """A figure cannot be had, or cannot be trusted."""


@dataclass(frozen=True)
class Command:
    argv: Sequence[str | Path]
    output_sha256: str | None = None

    def __str__(self) -> str:
        return shlex.join(map(str, self.argv))


@dataclass(frozen=True)
class Result:
    seconds: float
    stdout: str
    stderr: str


@contextmanager
def limited_to(cpu_count: int | None) -> Iterator[None]:
    """Children inherit this. The last CPUs are taken, as the first handles more interrupts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-cpu_count:] if cpu_count else allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def exits_in_time(process: subprocess.Popen[bytes]) -> bool:
    """Popen.wait() with a timeout polls, which would blur a run of a few milliseconds."""
    descriptor = os.pidfd_open(process.pid)
    try:
        return bool(select.select([descriptor], [], [], TIMEOUT_SECONDS)[0])
    finally:
        os.close(descriptor)


def run(command: Command, cpus: int | None = None) -> Result:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, limited_to(cpus):
        start = time.perf_counter()
        with subprocess.Popen(
            command.argv, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        ) as child:
            if not exits_in_time(child):
                child.kill()
                raise BenchError(f"still running after {TIMEOUT_SECONDS} s: {command}")
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        stdout, stderr = out.read(), err.read().decode(errors="replace")
    if child.returncode != 0:
        raise BenchError(f"exit status {child.returncode} from {command}\n{stderr}".rstrip())
    if command.output_sha256 not in (None, hashlib.sha256(stdout).hexdigest()):
        raise BenchError(f"wrong output from {command}")
    return Result(seconds, stdout.decode(errors="replace"), stderr)


def figure(output: str, key: str) -> float:
    """A number from the JSON object on the output's last line."""
    return float(json.loads(output.splitlines()[-1])[key])


def wall_seconds(command: Command) -> float:
    return run(command).seconds


def peak_megabytes(command: Command) -> float:
    """Through GNU time, since a child of ours would start with our own peak."""
    result = run(replace(command, argv=["time", "--format", '{"kib": %M}', *command.argv]))
    return figure(result.stderr, "kib") * 1024 / 1e6


def best_of(runs: int, contestants: Sequence[Callable[[], float]]) -> list[float]:
    """The lowest figure of each. They take turns, and a different one starts each round."""
    figures: list[list[float]] = [[] for _ in contestants]
    spent = [0.0] * len(contestants)
    for first in range(runs):
        for turn in range(len(contestants)):
            i = (first + turn) % len(contestants)
            if spent[i] < BUDGET_SECONDS:
                start = time.perf_counter()
                figures[i].append(contestants[i]())
                spent[i] += time.perf_counter() - start
    return [min(each) for each in figures]
