"""The characters of a text object, each at its place, and the PDF operators that set them there."""

import re
from collections.abc import Iterator
from itertools import islice, repeat
from math import cos, radians, sin
from typing import NamedTuple

from qiyao.readers.ofd.canvas import TEXT_FONT, operands
from qiyao.readers.package import Element

_ESCAPE = re.compile(r"\\([0-9A-Fa-f]{4})")  # \0020 is a space
_INDENT = re.compile(r"^\s*\n\s*|\s*\n\s*$")  # of XML that was written to be read
_STEP = re.compile(r"(?:g\s+(\d+)\s+)?(\S+)")  # `g 3 4.2` is 4.2 three times
_SNUG = 0.85, 1.05  # a step within these times a character's usual width leaves neither an overlap nor a space
_SPACE = "<0020>"
_WIDE_LETTERS = "MWmw%@"  # a step this long after any other holds a space


class Letter(NamedTuple):
    character: str
    glyph: int | None
    """Its number in the embedded font, where the file gives one."""
    x: float
    y: float
    step: float
    """The distance to the next character, or 0 if that is not known."""


class _Run(NamedTuple):
    """Letters in one font, at one scale and on one baseline."""

    setting: str
    first: Letter
    codes: list[str]


def letters_of(text: Element) -> list[Letter]:
    size, stretch = float(text.get("Size", "3.5")), float(text.get("HScale", "1"))
    reading = radians(float(text.get("ReadDirection", "0")))
    letters: list[Letter] = []
    origin = 0.0, 0.0
    glyphs: dict[int, int] = {}
    for child in text:
        if str(child.tag).endswith("CGTransform"):
            numbers = map(int, (child.findtext("{*}Glyphs") or "").split())
            glyphs.update(enumerate(numbers, int(child.get("CodePosition", "0"))))
        elif str(child.tag).endswith("TextCode"):
            x, y = origin = float(child.get("X", origin[0])), float(child.get("Y", origin[1]))
            characters = _characters(child)
            rights, downs = (_steps(child.get(key), len(characters)) for key in ("DeltaX", "DeltaY"))
            for index, character in enumerate(characters):
                if index < max(len(rights), len(downs)):
                    right, down = (steps[index] if index < len(steps) else 0 for steps in (rights, downs))
                    step = max(abs(right), abs(down))
                else:
                    width, step = size * stretch * _usual_width(character), 0
                    right, down = width * cos(reading), width * sin(reading)
                letters.append(Letter(character, glyphs.get(index), x, y, step))
                x, y = x + right, y + down
            glyphs = {}
    return letters


def _characters(code: Element) -> str:
    """Some programs do not escape a backslash, as in `HT\\2024`. They then give a step for each character of it."""
    written = _INDENT.sub("", code.text or "")
    if len(_steps(code.get("DeltaX"), len(written))) >= len(written) - 1:
        return written
    unescaped = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), written)
    return unescaped.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _steps(deltas: str | None, most: int) -> list[float]:
    runs = (repeat(float(step), int(count or 1)) for count, step in _STEP.findall(deltas or ""))
    return list(islice((step for run in runs for step in run), most))


def _usual_width(character: str) -> float:
    """In ems."""
    return 0.5 if character.isascii() else 1


def set_letters(text: Element, letters: list[Letter], embedded_font: str) -> Iterator[str]:
    """Letters that have a glyph are set in `embedded_font`."""
    size, stretch = float(text.get("Size", "3.5")), float(text.get("HScale", "1"))
    turn = radians(float(text.get("CharDirection", "0")))
    across, down = cos(turn), sin(turn)
    runs: list[_Run] = []
    last_kind, position = None, 0.0
    for letter in letters:
        if letter.glyph is not None:
            font, code, usual, scale = embedded_font, f"{letter.glyph:04X}", 1.0, stretch
        else:
            font, code = TEXT_FONT, letter.character.encode("utf-16-be").hex()
            usual = _usual_width(letter.character) * len(code) / 4  # PDFium steps once for each half of 𠮷
            scale = _fitted(letter.character, letter.step / size, stretch)
        along, baseline = letter.x * across + letter.y * down, round(letter.y * across - letter.x * down, 2)
        gap = (along - position) / size
        if last_kind == (font, scale, baseline) and gap > -1:
            runs[-1].codes.append(f"{-1000 * gap / scale:.1f} <{code}>")
        else:
            place = operands(across * scale, down * scale, down, -across, letter.x, letter.y)
            runs.append(_Run(f"{font} {operands(size)} Tf {place} Tm", letter, [f"<{code}>"]))
        last_kind, position = (font, scale, baseline), along + usual * scale * size
    for setting, first, codes in runs:
        # PDFium drops a run without width, as one character is that no font on the machine has. A space gives it one.
        may_be_missing = len(codes) == 1 and first.glyph is None and not first.character.isascii()
        yield f"{setting} [{' '.join(codes)} {_SPACE if may_be_missing else ''}] TJ"


def _fitted(character: str, step: float, stretch: float) -> float:
    """The scale at which a character fills its step, in ems, as i and W do in the font that the file meant."""
    usual = _usual_width(character)
    widest = 0.8 if character.isascii() and character not in _WIDE_LETTERS else 1.02
    is_snug = _SNUG[0] <= step / (usual * stretch) <= _SNUG[1]
    return stretch if is_snug or not 0.1 < step < widest else round(step / usual, 2)
