"""RapidOCR's line detector and line reader, on the models in its wheel."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from qiyao.onnx import load_onnxruntime, thread_budget
from qiyao.readers.layout.sheet import Array, Picture
from qiyao.readers.scans.character import Character

_DETECTION_SIDE = 960  # finding lines takes fewer pixels than reading them
_LINE_HEIGHT, _NARROWEST = 48, 64
_MOST_THREADS = 8
_LONG_NUMBER, _STRETCH = re.compile(r"(?:[0-9][ ,]?){5}"), 1.3


@cache
def _engine(threads: int) -> Any:
    """It loads a network when that is first used."""
    load_onnxruntime()
    import rapidocr

    models = Path(rapidocr.__file__).with_name("models")
    # Named outright, because RapidOCR would download a model that it looks for and misses.
    paths = {f"{part}.model_path": str(models / f"PP-OCRv6_{part.lower()}_small.onnx") for part in ("Det", "Rec")}
    settings = {"Global.log_level": "critical", "Global.return_word_box": True}
    settings |= {"Rec.rec_img_shape": [3, _LINE_HEIGHT, _NARROWEST]}
    return rapidocr.RapidOCR(params=paths | settings | {"EngineConfig.onnxruntime.intra_op_num_threads": threads})


def find_lines(picture: Picture) -> Array:
    """Four corners for each line of text, clockwise from the top left."""
    scale = min(_DETECTION_SIDE / max(picture.shape), 1)
    size = [max(round(side * scale), 1) for side in picture.shape[::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    square = np.pad(small, [(0, max(max(size) // 2 - side, 0)) for side in small.shape], constant_values=255)
    boxes = _engine(thread_budget() or -1)._load_det_model()(cv2.cvtColor(square, cv2.COLOR_GRAY2BGR)).boxes
    return np.zeros((0, 4, 2)) if boxes is None else np.asarray(boxes, float) / scale


def read_lines(picture: Picture, lines: Array) -> list[list[Character]]:
    """A line on each thread, which wastes less than sharing one line among them."""
    crops = _engine(1).crop_text_regions(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR), lines.astype(np.float32))
    # Twice a worker's share of the cores, since the other workers may be idle.
    with ThreadPoolExecutor(min(2 * thread_budget() or _MOST_THREADS, os.cpu_count() or 1)) as threads:
        return list(threads.map(_read_line, crops))


def _read_line(crop: Picture) -> list[Character]:
    """The reader has about two steps for a digit, and needs both to tell 00 from 0. So a long number gets more."""
    result = _engine(1).recognize_txt([crop])
    if _LONG_NUMBER.search(result.txts[0]):
        result = _engine(1).recognize_txt([cv2.resize(crop, None, fx=_STRETCH, fy=1)])
    return _characters(result.txts[0], result.word_results[0])


def _characters(text: str, words: Any) -> list[Character]:
    columns = iter([column for word in words.word_cols for column in word])
    characters, position = [], 0.0
    for character, confidence in zip(text, words.confs, strict=False):
        position = position if character.isspace() else (next(columns, 0) + 0.5) / words.line_txt_len
        characters.append(Character(character, position, confidence))
    return characters
