"""Write labelled text in the format that another tool reads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qiyao.errors import QiyaoError
from qiyao.exports.files import json_line, write_whole
from qiyao.training.corpus.example import Example
from qiyao.training.formats import columns, records

BY_SUFFIX = {".jsonl": "qiyao", ".json": "label-studio"} | dict.fromkeys((".bio", ".conll", ".txt", ".tsv"), "bio")


def write_examples(examples: Sequence[Example], format: str, path: Path) -> Path:
    if format == "bio" and any(example.known is not None for example in examples):
        raise QiyaoError("这些文本只标了一部分（known），BIO 会把没标的地方写成 O。请换一种格式")
    return write_whole(lambda draft: draft.write_bytes(b"".join(_lines(examples, format))), path)


def _lines(examples: Sequence[Example], format: str) -> Iterator[bytes]:
    if format == "bio":
        yield from (line.encode(errors="replace") for line in columns.lines(examples))
    elif format == "label-studio":
        yield from (b"[\n", b",".join(json_line(records.label_studio(example)) for example in examples), b"]\n")
    else:
        yield from map(json_line, map(records.doccano if format == "doccano" else records.ours, examples))
