"""A PDF that does not embed its Chinese font, on a machine that has none."""

import pickle
import subprocess
import sys

import pytest

HEIGHT = 500
# PDFium keeps the fonts that it has found, so this needs a process of its own.
READ_WITHOUT_FONTS = """
import pickle, sys
import pypdfium2
from qiyao.readers import read

class NoFonts(pypdfium2.PdfSysfontBase):
    def MapFont(self, *arguments):
        return None

    GetFont = MapFont

NoFonts().setup()
sys.stdout.buffer.write(pickle.dumps(read(sys.stdin.buffer.read())))
"""


def read_without_fonts(data):
    done = subprocess.run([sys.executable, "-c", READ_WITHOUT_FONTS], input=data, capture_output=True, check=True)
    return pickle.loads(done.stdout)


def box(grey, alpha=1):
    def draw(canvas):
        canvas.setFillGray(grey, alpha)
        canvas.rect(79, HEIGHT - 104, 60, 15, stroke=0, fill=1)

    return draw


def ink(grey):
    return lambda canvas: canvas.setFillGray(grey, 1)


def clip(*rectangles):
    return lambda canvas: canvas.addLiteral(" ".join(f"{rectangle} re" for rectangle in rectangles) + " W* n")


KEY, OLD, NEW = (50, 100, "大写："), (80, 100, "伍万元整"), (80, 100, "捌万元整")


def test_lone_characters_are_read(pdf):
    document = read_without_fonts(pdf([(50 + 10 * place, 100, character) for place, character in enumerate("捌万元")]))
    assert (document.text, document.problems) == ("捌万元\n", ())


def test_covered_words_give_way(pdf):
    document = read_without_fonts(pdf([KEY, OLD, box(1), ink(0), NEW]))
    assert (document.text, document.problems) == ("大写：捌万元整\n", ())
    assert [(erasure.kind, erasure.text) for erasure in document.erasures] == [("covered", "伍万元整")]


@pytest.mark.parametrize(
    "page",
    [[KEY, NEW, box(0.5, alpha=0.3)], [KEY, box(0), ink(1), NEW], [KEY, NEW, clip("0 0 9 9"), OLD]],
    ids=["highlighted", "white on black", "beside clipped words"],
)
def test_what_would_be_seen_is_read(pdf, page):
    document = read_without_fonts(pdf(page))
    assert (document.text, document.problems, document.erasures) == ("大写：捌万元整\n", (), ())


def test_what_only_the_font_could_tell_is_reported(pdf):
    (problem,) = read_without_fonts(pdf([KEY, clip("0 0 370 500", "75 390 70 30"), OLD])).problems
    assert "请安装中文字体" in problem
