"""Prints Markdown tables, a row at a time as the figures come in."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

NAME_WIDTH = 18
FIGURE_WIDTH = 6


@dataclass(frozen=True)
class Column:
    title: str
    format: str
    has_mean: bool = False

    @property
    def width(self) -> int:
        return max(len(self.title), FIGURE_WIDTH)


def ratio(title: str) -> Column:
    return Column(title, ".2f", has_mean=True)


def quotient(a: float | None, b: float) -> float | None:
    return None if a is None else a / b


class Table:
    def __init__(self, heading: str, note: str, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.rows: list[Sequence[float | None]] = []
        print(f"\n## {heading}\n\n{note}\n")
        self.print_line("", [column.title for column in columns])
        self.print_line("-" * NAME_WIDTH, [":".rjust(column.width, "-") for column in columns])

    def print_line(self, name: str, cells: Sequence[str]) -> None:
        padded = [cell.rjust(c.width) for cell, c in zip(cells, self.columns, strict=True)]
        print("|", " | ".join([name.ljust(NAME_WIDTH), *padded]), "|", flush=True)

    def print_figures(self, name: str, figures: Sequence[float | None]) -> None:
        pairs = zip(figures, self.columns, strict=True)
        self.print_line(name, ["" if x is None else format(x, c.format) for x, c in pairs])

    def add(self, name: str, *figures: float | None) -> None:
        """None leaves a cell empty, and out of its column's mean."""
        self.rows.append(figures)
        self.print_figures(name, figures)

    def finish(self) -> None:
        means: list[float | None] = []
        for column, cells in zip(self.columns, zip(*self.rows)):
            figures = [cell for cell in cells if cell is not None]
            means.append(geometric_mean(figures) if column.has_mean and figures else None)
        if len(self.rows) > 1 and any(means):
            self.print_figures("geometric mean", means)
