"""What every section of the benchmark is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import binary
from bench.engines import Engines
from bench.measure import Command, best_of, figure, run
from bench.programs import Program
from bench.table import Column


@dataclass(frozen=True)
class Bench:
    engines: Engines
    programs: Sequence[Program]
    runs: int
    scratch: Path

    def best(self, measure: Callable[[Command], float], *commands: Command) -> list[float]:
        return best_of(self.runs, [partial(measure, command) for command in commands])

    def stripped(self, program: Program, section_prefix: bytes) -> Path:
        original = self.engines.module(program)
        copy = self.scratch / original.name
        copy.write_bytes(binary.without_custom_sections(original.read_bytes(), section_prefix))
        return copy


def figures(unit: str, format: str, *engines: str) -> list[Column]:
    return [Column(f"{engine}, {unit}" if unit else engine, format) for engine in engines]


def execute_seconds(command: Command) -> float:
    return figure(run(command, cpus=1).stderr, "execute")
