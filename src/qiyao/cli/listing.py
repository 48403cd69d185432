"""A stream of results to the screen, to a file, or to both."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import typer

from qiyao.cli import terminal
from qiyao.cli.common import Format, print_json, write_output
from qiyao.exports.cells import Cell, Table
from qiyao.exports.files import write_records, write_tables

T = TypeVar("T")
TableOutput = Annotated[Path | None, typer.Option("--output", "-o", help="写入 .xlsx、.csv 或 .jsonl 文件")]
_TABLE_ROWS = 200  # a table is laid out in memory, so a long one is printed in parts


@dataclass(frozen=True)
class Listing(Generic[T]):
    name: str
    widths: dict[str, int]
    record: Callable[[T], dict[str, Any]]
    rows: Callable[[T], Iterable[list[Cell]]]
    has_shading: bool = True

    def deliver(self, results: Iterable[T], format: Format | None, output: Path | None) -> None:
        shown = self._shown(results, format or (None if output else Format.table))
        if not output:
            deque(shown, maxlen=0)
        elif output.suffix.lower() == ".jsonl":
            write_output(partial(write_records, map(self.record, shown)), output)
        else:
            rows = (row for result in shown for row in self.rows(result))
            write_output(
                partial(write_tables, [Table(self.name, self.widths, rows, has_shading=self.has_shading)]), output
            )

    def _shown(self, results: Iterable[T], format: Format | None) -> Iterator[T]:
        rows: list[list[Cell]] = []
        for result in results:
            if format is Format.jsonl:
                print_json(self.record(result), flush=False)
            elif format is Format.table:
                rows += self.rows(result)
            if len(rows) >= _TABLE_ROWS:
                terminal.print_rows(None, list(self.widths), rows)
                rows = []
            yield result
        terminal.print_rows(None, list(self.widths), rows)
