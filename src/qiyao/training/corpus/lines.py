"""The project's own data files, which are UTF-8 with an entry on each line."""

import json
from pathlib import Path
from typing import Any


def read_lines(path: Path) -> list[str]:
    """Without the empty ones. Only a line feed ends a line, as a text may hold other separators."""
    return [line for line in path.read_text("utf-8").split("\n") if line]


def read_records(*paths: Path) -> list[Any]:
    return [json.loads(line) for path in paths for line in read_lines(path)]
