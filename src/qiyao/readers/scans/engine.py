"""RapidOCR's line detector and line reader, on the models in its wheel."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from qiyao.onnx import load_onnxruntime, thread_budget
from qiyao.readers.layout.sheet import Array
from qiyao.readers.scans import Picture

_DETECTION_SIDE = 1280  # finding lines takes fewer pixels than reading them


class Character(NamedTuple):
    text: str
    position: float
    """Of its middle, as a share of the line's length."""
    confidence: float


@cache
def _engine() -> Any:
    load_onnxruntime()
    import rapidocr

    models = Path(rapidocr.__file__).with_name("models")
    # Named outright, because RapidOCR would download a model that it looks for and misses.
    paths = {f"{part}.model_path": str(models / f"PP-OCRv6_{part.lower()}_small.onnx") for part in ("Det", "Rec")}
    settings = {"Global.log_level": "critical", "Global.return_word_box": True, "Rec.rec_batch_num": 1}
    settings |= {"EngineConfig.onnxruntime.intra_op_num_threads": thread_budget() or -1}
    return rapidocr.RapidOCR(params=paths | settings)


def find_lines(picture: Picture) -> Array:
    """Four corners for each line of text, clockwise from the top left."""
    scale = min(_DETECTION_SIDE / max(picture.shape), 1)
    size = [max(round(side * scale), 1) for side in picture.shape[::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    square = np.pad(small, [(0, max(max(size) // 2 - side, 0)) for side in small.shape], constant_values=255)
    boxes = _engine()._load_det_model()(cv2.cvtColor(square, cv2.COLOR_GRAY2BGR)).boxes
    return np.zeros((0, 4, 2)) if boxes is None else np.asarray(boxes, float) / scale


def read_lines(picture: Picture, lines: Array) -> list[list[Character]]:
    crops = _engine().crop_text_regions(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR), lines.astype(np.float32))
    result = _engine().recognize_txt(crops)
    return [list(_characters(text, words)) for text, words in zip(result.txts, result.word_results, strict=True)]


def _characters(text: str, words: Any) -> list[Character]:
    columns = iter([column for word in words.word_cols for column in word])
    characters, position = [], 0.0
    for character, confidence in zip(text, words.confs, strict=False):
        position = position if character.isspace() else (next(columns, 0) + 0.5) / words.line_txt_len
        characters.append(Character(character, position, confidence))
    return characters
