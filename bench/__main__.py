"""The benchmark's command line."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from bench.engines import Engines
from bench.measure import BenchError, Command, run
from bench.programs import PROGRAMS, Program
from bench.sections import SECTIONS
from bench.setting import Bench


def argument_parser() -> argparse.ArgumentParser:
    sections = "".join(f"  {name:15} {section.__doc__}\n" for name, section in SECTIONS.items())
    everyday = " ".join(program.name for program in PROGRAMS if not program.held_out)
    held_out = " ".join(program.name for program in PROGRAMS if program.held_out)
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Measures wasmtrail beside other engines, and prints Markdown tables.",
        epilog=f"sections:\n{sections}\nprograms: {everyday}\nheld out: {held_out}\n\n"
        "example: ./dev bench run lua sqlite --runs 3",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="sections and programs (all)")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="take the best of N (5)")
    parser.add_argument("--held-out", action="store_true", help="allow the held-out programs")
    for directory in "--build", "--corpus", "--peers":  # ./dev supplies these
        parser.add_argument(directory, type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def choose(names: list[str], held_out: bool) -> tuple[list[str], list[Program]]:
    programs = {program.name: program for program in PROGRAMS}
    for name in names:
        if name not in SECTIONS and name not in programs:
            raise ValueError(f"{name} is neither a section nor a program: see --help")
        if name in programs and programs[name].held_out and not held_out:
            raise ValueError(f"{name} is held out: it runs only with --held-out")
    return (
        [name for name in names if name in SECTIONS] or list(SECTIONS),
        [programs[name] for name in names if name in programs]
        or [program for program in PROGRAMS if held_out or not program.held_out],
    )


def print_setting(bench: Bench) -> None:
    cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    system = os.uname()
    cpus = len(os.sched_getaffinity(0))
    print(f"{cpu[1] if cpu else system.machine}, {cpus} CPUs, Linux {system.release}.")
    versions = [
        bench.engines.node("-p", "`node ${process.versions.node} (V8 ${process.versions.v8})`"),
        Command(["js102", "--version"]),
        bench.engines.wasmer("--version"),
    ]
    print(", ".join(run(command).stdout.strip() for command in versions) + ".")
    print(f"Times are the best of {bench.runs} interleaved runs.", end=" ")
    print("Above 1, a figure × PEER favours wasmtrail.")


def main() -> None:
    parser = argument_parser()
    args = parser.parse_intermixed_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        sections, programs = choose(args.names, args.held_out)
    except ValueError as error:
        parser.error(str(error))
    engines = Engines(args.build.resolve(), args.corpus.resolve(), args.peers.resolve())
    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(engines, programs, args.runs, Path(scratch))
            print_setting(bench)
            for section in sections:
                SECTIONS[section](bench)
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")


main()
