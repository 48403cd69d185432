"""The files of a model folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from qiyao.errors import ModelError
from qiyao.runtime.features import Ids, Vocabulary
from qiyao.runtime.tags import Task

FORMAT_VERSION = 1
SHIPPED_MODELS = Path(__file__).parents[1] / "models"
MANIFEST, VOCABULARY, NETWORK, WEIGHTS = "model.json", "vocabulary.json", "network.onnx", "weights.safetensors"
CALIBRATION = "calibration.json"
"""A model may lack it."""


@dataclass(frozen=True)
class Manifest:
    """All that it takes to feed a network and to read its output."""

    vocabulary: Vocabulary
    tasks: list[Task]
    hints: list[int]
    """How many values each hint column takes."""
    window: int
    provenance: dict[str, Any]

    def featurise(self, text: str, hints: Ids) -> Ids:
        """A model reads as many hint columns as it was trained with, so new ones go at the end."""
        return self.vocabulary.featurise(text, hints[:, : len(self.hints)])

    def save(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / VOCABULARY).write_text(json.dumps(content.pop("vocabulary"), ensure_ascii=False), "utf-8")
        (folder / MANIFEST).write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, MANIFEST) as content:
            content["tasks"] = [Task(**task) for task in content["tasks"]]
            return cls(Vocabulary(**json.loads((folder / VOCABULARY).read_bytes())), **content)


def model_digest(folder: Path) -> str:
    """Tells one model from another, wherever their folders lie."""
    with reading_model(folder, MANIFEST):
        return sha256((folder / NETWORK).read_bytes()).hexdigest()


@contextmanager
def reading_model(folder: Path, name: str) -> Iterator[dict[str, Any]]:
    """A versioned JSON file's content. Whatever is amiss with it, here or in the block, is a `ModelError`."""
    try:
        content = json.loads((folder / name).read_bytes())
        if (version := content.pop("format_version")) != FORMAT_VERSION:
            raise ModelError(f"模型 {folder} 的格式版本是 {version}，本程序只能读取 {FORMAT_VERSION}，请升级 qiyao")
        yield content
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{folder} 不是完整的模型文件夹：{error}") from error
