"""Vectors for a network's tables to start from: a word2vec file's, a BERT's, or the training text's own."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qiyao.document import fold
from qiyao.errors import UnreadableError
from qiyao.readers.text import encoding_of, read_lines
from qiyao.runtime.crf import Floats
from qiyao.runtime.features import LONGEST_WORD

log = logging.getLogger(__name__)

_MOST_CHARACTERS, _REACH = 4000, 2


class Vectors(NamedTuple):
    rows: dict[str, int]
    table: Floats


def read_word2vec(path: Path) -> Vectors:
    """A word and its numbers on each line, under an optional line with the two sizes."""
    rows: dict[str, int] = {}
    table: list[Floats] = []
    if not path.is_file():
        raise UnreadableError(f"找不到词向量文件 {path}")
    with path.open("rb") as file:
        first_words = b"".join(line.split(b" ")[0] for line in islice(file, 2000))
    for number, line in enumerate(read_lines(path, encoding_of(first_words)), 1):
        word, *numbers = line.rstrip().replace("\t", " ").split(" ", 1)
        is_sizes = number == 1 and line.replace(" ", "").strip().isdigit()
        if numbers and not is_sizes and 0 < len(word) <= LONGEST_WORD and (word := fold(word)) not in rows:
            try:
                table.append(np.array(numbers[0].split(), np.float32).reshape(table[0].shape if table else -1))
            except ValueError as error:
                raise UnreadableError(f"{path} 第 {number} 行：词的后面应是和其他行一样多的数") from error
            rows[word] = len(rows)
    if len(table) < 2:
        raise UnreadableError(f"{path} 不是文本格式的 word2vec 词向量")
    return Vectors(rows, np.stack(table))


def from_bert(name: str) -> Vectors | None:
    """None where the model hub is out of reach."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    def file(part: str) -> Path:
        return Path(name, part) if Path(name).is_dir() else Path(hf_hub_download(name, part))

    try:
        tokens = file("vocab.txt").read_text("utf-8").split("\n")
        with safe_open(file("model.safetensors"), "np") as weights:
            names = [key for key in list(weights.keys()) if key.endswith("word_embeddings.weight")]
            table = weights.get_tensor(names[0]).astype(np.float32)
    except (OSError, ValueError, IndexError) as error:
        log.warning("取不到 %s（%s），改从训练文本统计字向量", name, type(error).__name__)
        return None
    rows = {token: row for row, token in enumerate(tokens) if len(token) == 1}
    return Vectors({token.upper(): row for token, row in rows.items()} | rows, table)


def from_text(texts: Sequence[str], characters: str) -> Vectors:
    """How much likelier than by chance each character is near each other (positive PMI). The commonest come first."""
    rows = {character: row for row, character in enumerate(characters[:_MOST_CHARACTERS])}
    ids = np.array([rows.get(character, len(rows)) for text in texts for character in text + "\0" * _REACH])
    counts = np.zeros((len(rows) + 1, len(rows) + 1), np.float32)
    for distance in range(1, _REACH + 1):
        np.add.at(counts, (ids[:-distance], ids[distance:]), 1)
    counts = (counts + counts.T)[:-1, :-1]
    totals = counts.sum(0) + 1
    table = np.log(np.maximum(counts * totals.sum() / np.outer(totals, totals), 1))
    return Vectors({character: row for character, row in rows.items() if table[row].any()}, table)
