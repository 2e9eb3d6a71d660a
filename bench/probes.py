"""The sections on what walking, sampling and hooks cost an embedder."""

from dataclasses import replace
from functools import partial

from bench.engines import ROOT
from bench.measure import Command, best_of, figure, run
from bench.setting import Bench, execute_seconds, figures
from bench.table import Column, Table, ratio


def walk(bench: Bench) -> None:
    """a walk over 32 frames, beside libunwind's over 32 native ones"""
    table = Table(
        "Walking a stack",
        "Both walk from an ordinary call, with warm caches.",
        figures("ns", ".0f", "wasmtrail", "unw_step") + [ratio("× unw_step")],
    )
    program = [bench.engines.build / "bench" / name for name in ("timed-walk", "descend.wasm")]
    ours, theirs = bench.best(
        lambda command: figure(run(command, cpus=1).stdout, "nanoseconds"),
        *(Command([*program, kind]) for kind in ("wasm", "native")),
    )
    table.add("32 frames", ours, theirs, theirs / ours)


def sampling_floor(bench: Bench) -> None:
    """the cost of a sample, beside that of an empty handler on the same clock"""
    table = Table(
        "Cost of a sample",
        "A stack of 34 frames at 10 kHz. On one CPU the writer's thread takes its time there too.",
        figures("µs", ".1f", "wasmtrail", "empty handler") + [ratio("÷ empty handler")],
    )
    program = [bench.engines.build / "bench" / name for name in ("timed-sampling", "descend.wasm")]
    for name, cpus in ("all CPUs", None), ("one CPU", 1):
        output = run(Command([*program, "10000"]), cpus).stdout
        ours, empty = figure(output, "sampler"), figure(output, "empty")
        table.add(name, ours, empty, ours / empty)


def hooks(bench: Bench) -> None:
    """the time to hook a whole module, to unhook it, and to hook one function"""
    steps = ["attach", "detach", "one"]
    table = Table(
        "Switching hooks",
        "No thread is running the code.",
        [Column("Functions", ".0f"), *figures("ms", ".2f", "Hook all", "Unhook all", "Hook one")],
    )
    engines = bench.engines
    for program in bench.programs:
        command = Command([engines.build / "bench/timed-hooks", engines.module(program)])
        outputs = [run(command).stdout for _ in range(bench.runs)]
        times = (1000 * min(figure(output, step) for output in outputs) for step in steps)
        table.add(program.name, figure(outputs[0], "functions"), *times)


def patch_sites(bench: Bench) -> None:
    """what patch sites cost while they are off, against a build without them"""
    without = replace(bench.engines, build=bench.scratch / "without-sites")
    without.build.mkdir()
    flags = "CPPFLAGS=-DWT_PATCH_SITE_BYTES=0"
    run(Command(["env", "-C", without.build, ROOT / "configure", flags]))
    run(Command(["make", "-C", without.build, "-j4", "bench/timed-run"]))
    table = Table(
        "Patch sites that are off",
        "The call of `_start` alone, on one CPU. Lower is better.",
        figures("s", ".3f", "With", "Without") + [Column("With ÷ without", ".3f", has_mean=True)],
    )
    for program in bench.programs:
        commands = [engines.timed_run(program) for engines in (bench.engines, without)]
        # The difference is small against the noise.
        ours, bare = best_of(3 * bench.runs, [partial(execute_seconds, c) for c in commands])
        table.add(program.name, ours, bare, ours / bare)
    table.finish()
