"""What the benchmark measures. Each section prints one table."""

import os
from collections.abc import Callable
from functools import partial
from math import prod
from pathlib import Path

from bench import accuracy, loops, probes, shapes, stacks
from bench.call_graph import CallGraph
from bench.engines import LIFTOFF, ROOT, RUNNERS, TURBOFAN, Engines, v8_profiler
from bench.measure import Command, best_of, figure, peak_megabytes, run, wall_seconds
from bench.programs import HELLO, Program
from bench.setting import Bench, execute_seconds, figures
from bench.table import Column, Table, quotient, ratio

WASMER_COMPILERS = ["singlepass", "cranelift"]
PROFILE_HZ = 10_000


def versus(*peers: str) -> list[Column]:
    return [ratio(f"× {peer}") for peer in peers]


def compile_seconds(command: Command, cpus: int = 1) -> float:
    return figure(run(command, cpus).stdout, "seconds")


def one_thread_compilers(engines: Engines, module: Path) -> list[Command]:
    return [
        engines.wasmtrail_compile(module, threads=1),
        engines.spidermonkey_compile(module),
        engines.liftoff_compile(module),
    ]


def compile_speed(bench: Bench) -> None:
    """compile speed beside SpiderMonkey's baseline compiler and Liftoff, and on two threads"""
    peers = ["SpiderMonkey", "Liftoff"]
    table = Table(
        "Compile speed",
        "Decoding, validation and compilation of every function, on one thread.",
        [Column("Code, MB", ".2f"), *figures("MB/s", ".1f", "wasmtrail", *peers), *versus(*peers)]
        + [ratio("2 threads × 1"), ratio("Machine code × wasm")],
    )
    for program in bench.programs:
        # The peers' times include copying the module, which for some programs is mostly DWARF.
        module = bench.stripped(program, b".debug_")
        commands = one_thread_compilers(bench.engines, module)
        sizes = run(commands[0]).stdout
        code_bytes = figure(sizes, "code_bytes")
        contestants = [partial(compile_seconds, command) for command in commands]
        if len(os.sched_getaffinity(0)) > 1:
            parallel = bench.engines.wasmtrail_compile(module, threads=2)
            contestants.append(partial(compile_seconds, parallel, cpus=2))
        ours, spidermonkey, liftoff, *two_threads = best_of(bench.runs, contestants)
        table.add(
            program.name,
            *(code_bytes / 1e6 / seconds for seconds in (1, ours, spidermonkey, liftoff)),
            spidermonkey / ours,
            liftoff / ours,
            ours / two_threads[0] if two_threads else None,
            figure(sizes, "machine_bytes") / code_bytes,
        )
    table.finish()


def linearity(bench: Bench) -> None:
    """compile time of awkward generated modules, at two sizes"""
    scales = [1, 10]
    table = Table(
        "Linearity",
        "One thread. Growth is that of the time for a byte: 1 is linear, and 10 quadratic.",
        [Column(f"{scale}×, {unit}", ".3f") for unit in ("MB", "s") for scale in scales]
        + [Column("Growth", ".2f")],
    )
    for shape in shapes.SHAPES:
        paths = [bench.scratch / f"{scale}.wasm" for scale in scales]
        sizes = [
            path.write_bytes(shapes.generate(shape, n)) / 1e6 for path, n in zip(paths, scales)
        ]
        commands = [bench.engines.wasmtrail_compile(path, threads=1) for path in paths]
        small, large = bench.best(compile_seconds, *commands)
        table.add(shape, *sizes, small, large, large / small * sizes[0] / sizes[1])


def run_time(bench: Bench) -> None:
    """execution alone, beside Liftoff and TurboFan"""
    peers = ["Liftoff", "TurboFan"]
    table = Table(
        "Run time",
        "The call of `_start` alone, on one CPU.",
        figures("s", ".3f", "wasmtrail", *peers) + versus(*peers),
    )
    for program in bench.programs:
        node = [bench.engines.node_run(program, flags) for flags in (LIFTOFF, TURBOFAN)]
        ours, *theirs = bench.best(execute_seconds, bench.engines.timed_run(program), *node)
        table.add(program.name, ours, *theirs, *(seconds / ours for seconds in theirs))
    table.finish()


def calls(bench: Bench) -> None:
    """the cost of a call across the C API, beside node's"""
    table = Table(
        "Calls",
        "A function that adds two i32. Node has one kind of import, and optimizes the caller.",
        figures("ns", ".1f", "wasmtrail", "node") + versus("node"),
    )
    module = bench.engines.build / "bench/calls.wasm"

    def nanoseconds(command: Command) -> float:
        return figure(run(command, cpus=1).stdout, "nanoseconds")

    for name, kind in ("host to wasm", "export"), ("fast import", "fast"), ("slow import", "slow"):
        ours, node = bench.best(
            nanoseconds,
            Command([bench.engines.build / "bench/timed-calls", module, kind]),
            bench.engines.node(*TURBOFAN, RUNNERS / "calls.mjs", module, kind),
        )
        table.add(name, ours, node, node / ours)


def whole_commands(
    bench: Bench, program: Program, measure: Callable[[Command], float]
) -> list[float | None]:
    """Figures for wasmtrail, default node and both Wasmers, then the ratio to each peer."""
    ours, node, *wasmers = bench.best(
        measure,
        bench.engines.wasmtrail_run(program),
        bench.engines.node_run(program, []),
        *(bench.engines.wasmer_run(program, compiler) for compiler in program.wasmers),
    )
    by_compiler = dict(zip(program.wasmers, wasmers))
    theirs = [node, *map(by_compiler.get, WASMER_COMPILERS)]
    return [ours, *theirs, *(quotient(figure, ours) for figure in theirs)]


def whole_command_columns(unit: str, format: str) -> list[Column]:
    peers = ["node", "Singlepass", "Cranelift"]
    return figures(unit, format, "wasmtrail", *peers) + versus(*peers)


def whole_command_table(
    bench: Bench, heading: str, columns: list[Column], measure: Callable[[Command], float]
) -> None:
    table = Table(
        heading, "The whole process, on all CPUs, with no cache of compiled code.", columns
    )
    for program in bench.programs:
        table.add(program.name, *whole_commands(bench, program, measure))
    table.finish()


def command_to_exit(bench: Bench) -> None:
    """from command to exit, beside default node and Wasmer with either compiler"""
    whole_command_table(bench, "Command to exit", whole_command_columns("s", ".3f"), wall_seconds)


def memory(bench: Bench) -> None:
    """peak memory of the same commands"""
    whole_command_table(bench, "Peak memory", whole_command_columns("MB", ".1f"), peak_megabytes)


def start_up(bench: Bench) -> None:
    """time and memory of hello world"""
    table = Table("Start-up", "Hello world.", whole_command_columns("", ".1f"))
    table.add("time, ms", *whole_commands(bench, HELLO, lambda c: 1000 * wall_seconds(c)))
    table.add("peak memory, MB", *whole_commands(bench, HELLO, peak_megabytes))


def compile_memory(bench: Bench) -> None:
    """peak memory of compiling, beside SpiderMonkey's baseline compiler and Liftoff"""
    peers = ["SpiderMonkey", "Liftoff"]
    table = Table(
        "Peak memory of compiling",
        "A process that only compiles, on one thread.",
        figures("MB", ".1f", "wasmtrail", *peers) + versus(*peers),
    )
    for program in bench.programs:
        commands = one_thread_compilers(bench.engines, bench.engines.module(program))
        ours, *theirs = bench.best(peak_megabytes, *commands)
        table.add(program.name, ours, *theirs, *(megabytes / ours for megabytes in theirs))
    table.finish()


def sampling(bench: Bench) -> None:
    """the overhead of record at 1 and 10 kHz, beside node --cpu-prof, and the time of report"""
    rates = [1000, PROFILE_HZ]
    table = Table(
        "Sampling overhead",
        "Command to exit, divided by the same unsampled, so lower is better. Node uses Liftoff.",
        [ratio(f"{who} at {hz // 1000} kHz") for who in ("record", "node") for hz in rates]
        + [Column(f"report of {PROFILE_HZ // 1000} kHz, s", ".3f")],
    )
    engines, profile = bench.engines, bench.scratch / "cpuprofile"
    recordings = {hz: bench.scratch / f"{hz}.pb.gz" for hz in rates}
    for program in bench.programs:
        ours, node, *sampled = bench.best(
            wall_seconds,
            engines.wasmtrail_run(program),
            engines.node_run(program, LIFTOFF),
            *(engines.wasmtrail_record(program, hz, recordings[hz]) for hz in rates),
            *(engines.node_run(program, LIFTOFF + v8_profiler(hz, profile)) for hz in rates),
        )
        unsampled = [plain for plain in (ours, node) for _ in rates]
        report = bench.best(wall_seconds, engines.wasmtrail("report", "-i", recordings[PROFILE_HZ]))
        table.add(program.name, *(a / b for a, b in zip(sampled, unsampled)), *report)
    table.finish()


def our_stacks(bench: Bench, program: Program) -> stacks.Stacks:
    recording = bench.scratch / "stacks.pb.gz"
    run(bench.engines.wasmtrail_record(program, PROFILE_HZ, recording))
    report = bench.engines.wasmtrail("report", "-i", recording, "--format=folded", "--names=index")
    return stacks.read_stacks(run(report).stdout)


def v8_stacks(bench: Bench, program: Program, flags: list[str]) -> stacks.Stacks:
    """V8 labels functions by index only if the module has no names."""
    module, profile = bench.stripped(program, b"name"), bench.scratch / "cpuprofile"
    run(bench.engines.node_run(program, flags + v8_profiler(PROFILE_HZ, profile), module))
    return stacks.read_stacks(profile.read_text())


def wrong_stacks(bench: Bench) -> None:
    """sampled stacks that the module's call graph rules out, beside Liftoff's"""
    table = Table(
        "Wrong stacks",
        f"One run each at {PROFILE_HZ // 1000} kHz.",
        [Column("Samples", "d"), Column("Wrong", "d")]
        + figures("% wrong", ".2f", "wasmtrail", "Liftoff"),
    )
    for program in bench.programs:
        graph = CallGraph(bench.engines.module(program).read_bytes())
        ours = stacks.check(graph, our_stacks(bench, program))
        theirs = stacks.check(graph, v8_stacks(bench, program, LIFTOFF))
        table.add(program.name, ours.total, ours.wrong, ours.percent_wrong, theirs.percent_wrong)


def hottest(bench: Bench) -> None:
    """how many of our 10 hottest functions are among TurboFan's, with its inlining off"""
    table = Table(
        "Hottest functions",
        "How many of the 10 with the most self time are among TurboFan's 10, with inlining off.",
        figures("of 10", "d", "wasmtrail", "TurboFan again"),
    )
    for program in bench.programs:
        turbofan = partial(v8_stacks, bench, program, [*TURBOFAN, "--no-wasm-inlining"])
        recorders = [turbofan, partial(our_stacks, bench, program), turbofan]
        # In one short run, chance decides between the functions around tenth place.
        profiles = [stacks.Stacks() for _ in recorders]
        for _ in range(bench.runs):
            for profile, record in zip(profiles, recorders):
                profile.update(record())
        reference, *others = (stacks.hottest(profile, 10) for profile in profiles)
        table.add(program.name, *(len(reference & other) for other in others))


def arm64_loops(bench: Bench) -> None:
    """instructions in the hottest loops on ARM64, against x86-64"""
    table = Table(
        "Instructions in hot loops",
        "The 10 hottest loops on x86-64. The ratio weighs each by its samples; lower is tighter.",
        [Column("Samples in them, %", ".0f"), *figures("", "d", "x86-64", "ARM64")]
        + [ratio("ARM64 ÷ x86-64")],
    )
    engines, recording = bench.engines, bench.scratch / "loops.pb.gz"
    run(Command([ROOT / "dev", "arm64", "build"]))
    for program in bench.programs:
        module = engines.module(program)
        x64 = loops.listings(lambda f: run(engines.wasmtrail("disasm", module, str(f))).stdout)
        arm64 = loops.listings(lambda f: run(engines.arm64("disasm", module, str(f))).stdout)
        run(engines.wasmtrail_record(program, PROFILE_HZ, recording))
        offsets = loops.leaf_offsets(run(engines.pprof("-raw", recording)).stdout)
        hot = loops.hottest(module.read_bytes(), offsets, x64, 10)
        samples = sum(n for _, n in hot)
        here, there = ([on(loop.function).count(loop) for loop, _ in hot] for on in (x64, arm64))
        mean = prod((b / a) ** (n / samples) for a, b, (_, n) in zip(here, there, hot))
        table.add(program.name, 100 * samples / offsets.total(), sum(here), sum(there), mean)
    table.finish()


def sampler_accuracy(bench: Bench) -> None:
    """the rate and the shares that record gives for guests whose true profile is known"""
    accuracy.measure(bench.engines.build)


SECTIONS: dict[str, Callable[[Bench], None]] = {
    "compile": compile_speed,
    "linearity": linearity,
    "run": run_time,
    "calls": calls,
    "command": command_to_exit,
    "startup": start_up,
    "memory": memory,
    "compile-memory": compile_memory,
    "sampling": sampling,
    "stacks": wrong_stacks,
    "hottest": hottest,
    "walk": probes.walk,
    "sample-cost": probes.sampling_floor,
    "hooks": probes.hooks,
    "sites": probes.patch_sites,
    "arm64-loops": arm64_loops,
    "accuracy": sampler_accuracy,
}
