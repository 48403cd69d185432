"""Print that no text explains, and pictures that are no print."""

import ctypes
from io import BytesIO
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from pypdfium2 import raw
from reportlab.graphics import renderPDF
from reportlab.graphics.barcode import createBarcodeDrawing
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from qiyao.readers import read
from qiyao.readers.pdf.frame import Frame

HEIGHT = 500
HARD_CASES = Path(__file__).parents[2] / "hard-cases"
BODY = [(50, 100, "一、甲方应当在验收合格后三十日内付款。"), (50, 115, "二、本合同一式两份，双方各执一份。")]
TEXT = "".join(f"{text}\n" for *_, text in BODY)


def printed(*lines, colour="black", size=30):
    """A picture with three pixels to a point."""
    font = ImageFont.load_default(size)
    picture = Image.new("RGB", (round(max(map(font.getlength, lines))) + 6, round(1.4 * size * len(lines))), "white")
    ImageDraw.Draw(picture).multiline_text((3, 0), "\n".join(lines), colour, font, spacing=size * 0.4)
    return picture


def pasted(picture, x, top, pixels=3):
    width, height = picture.width / pixels, picture.height / pixels
    return lambda canvas: canvas.drawImage(ImageReader(picture), x, HEIGHT - top - height, width, height, mask="auto")


def seal(colour, mode="RGBA"):
    picture = Image.new("RGBA", (240, 240), (255, 255, 255, 0))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((2, 2, 238, 238), outline=colour, width=7)
    draw.regular_polygon((120, 120, 32), 5, fill=colour)
    for top in 45, 160:
        draw.text((45, top), "SEAL 3702", colour, ImageFont.load_default(32))
    return picture.convert(mode)


def code(kind, **options):
    return lambda canvas: renderPDF.draw(createBarcodeDrawing(kind, value="4006381333931", **options), canvas, 60, 200)


def qr_picture():
    modules = np.random.default_rng(0).integers(0, 2, (29, 29), np.uint8) * 255
    return Image.fromarray(modules.repeat(5, 0).repeat(5, 1))


def photo():
    coarse = np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8)
    return Image.fromarray(coarse).resize((450, 300), Image.Resampling.BICUBIC)


def stationery():
    picture = Image.new("RGB", (1110, 1500), "white")
    picture.paste(printed("HENGLAN WATER GROUP", size=50), (100, 60))
    picture.paste(printed("12 Harbour Road, Tel 0536-8217465"), (100, 1420))
    picture.paste(printed("DRAFT", colour=(215, 215, 215), size=250), (150, 600))
    return picture


def outlined(text, x, y):
    """Helvetica's glyphs as filled paths."""

    def draw(canvas):
        with pypdfium2.PdfDocument.new() as scratch:
            font, left = raw.FPDFText_LoadStandardFont(scratch, b"Helvetica"), x
            for character in text:
                glyph, operators = raw.FPDFFont_GetGlyphPath(font, ord(character), 1), []
                curve = 0
                for index in range(raw.FPDFGlyphPath_CountGlyphSegments(glyph)):
                    segment, u, v = (
                        raw.FPDFGlyphPath_GetGlyphPathSegment(glyph, index),
                        ctypes.c_float(),
                        ctypes.c_float(),
                    )
                    raw.FPDFPathSegment_GetPoint(segment, u, v)
                    kind = raw.FPDFPathSegment_GetType(segment)
                    curve += kind == raw.FPDF_SEGMENT_BEZIERTO
                    operator = {raw.FPDF_SEGMENT_MOVETO: "m", raw.FPDF_SEGMENT_LINETO: "l"}.get(
                        kind, "" if curve % 3 else "c"
                    )
                    operators.append(f"{left + 10 * u.value:f} {HEIGHT - y + 10 * v.value:f} {operator}")
                canvas.addLiteral(" ".join(operators) + " f")
                left += canvas.stringWidth(character, "Helvetica", 10)
            raw.FPDFFont_Close(font)

    return draw


DECORATIONS = {
    "logo": pasted(printed("HENGLAN", "WATER"), 280, 30),
    "coloured logo in the body": pasted(printed("HENGLAN", "WATER", colour=(20, 90, 200), size=50), 100, 200),
    "letterhead": pasted(printed("HENGLAN WATER GROUP", "12 Harbour Road, Tel 0536-8217465"), 50, 20),
    "outlined footer": outlined("www.henglan.example", 50, 480),
    "red seal on the text": pasted(seal((200, 30, 30)), 80, 65),
    "opaque seal on the text": pasted(seal((200, 30, 30), "RGB"), 80, 65),
    "black seal": pasted(seal("black"), 80, 200),
    "QR picture": pasted(qr_picture(), 80, 200),
    "QR drawing": code("QR"),
    "bar code": code("Code128"),
    "photo": pasted(photo(), 80, 200),
    "watermark over the page": pasted(Image.new("RGBA", (37, 50), (128, 128, 128, 50)), 0, 0, 0.1),
    "soft bar": pasted(ImageOps.expand(Image.new("L", (800, 24), 90), 20, 255).filter(ImageFilter.BoxBlur(6)), 40, 200),
    "rule": pasted(Image.new("L", (800, 4)), 50, 200),
    "bullet": lambda canvas: canvas.circle(45, HEIGHT - 97, 2.5, fill=1),
}


@pytest.mark.parametrize("name", DECORATIONS)
def test_a_decoration_needs_no_ocr(pdf, without_ocr, name):
    document = read(pdf([*BODY, DECORATIONS[name]]))
    assert (document.text, document.problems, document.erasures) == (TEXT, (), ())


def test_stationery_needs_no_ocr(pdf, grid, without_ocr):
    document = read(pdf([pasted(stationery(), 0, 0), *BODY, grid(range(50, 320, 30), range(200, 400, 18))]))
    assert (document.text, document.problems) == (TEXT, ())


def test_stationery_is_looked_at_once_and_serves_a_nearly_empty_page(pdf, without_ocr, monkeypatch):
    draw, drawn = Frame.draw, []
    monkeypatch.setattr(Frame, "draw", lambda frame, *rest: drawn.append(frame) or draw(frame, *rest))
    paper = pasted(stationery(), 0, 0)
    document = read(pdf([paper, *BODY], [paper, (50, 200, "以下无正文。")]))
    assert (document.text, document.problems, len(set(drawn))) == (TEXT + "以下无正文。\n", (), 1)


def test_print_is_found_on_stationery_and_in_another_picture_in_its_place(pdf, without_ocr):
    filled = stationery()
    filled.paste(BLOCK, (150, 1100))
    paper = pasted(stationery(), 0, 0)
    pages = [paper, *BODY], [paper, *BODY, pasted(BLOCK, 50, 370)], [pasted(filled, 0, 0), *BODY]
    assert [problem[:5] for problem in read(pdf(*pages)).problems] == ["第 2 页", "第 3 页"]


BLOCK = printed("Bank: Harbour Branch", "Account: 487163920574")
LONG_LINES = "Bank: Harbour Road Branch of the City Bank", "Payee: Ouli Valve Works, Account: 487163920574"
PRINT = {
    "picture after its key": [(50, 400, "账号："), pasted(printed("487163920574"), 81, 389)],
    "red picture after its key": [(50, 400, "账号："), pasted(printed("487163920574", colour="red"), 81, 389)],
    "picture over the old value": [(50, 400, "账号：532908817260"), pasted(printed("487163920574"), 80, 389)],
    "outlines after their key": [(50, 400, "账号："), outlined("487163920574", 81, 400)],
    "block": [pasted(BLOCK, 50, 370)],
    "blue block": [pasted(printed(*LONG_LINES, colour=(20, 40, 160)), 50, 370)],
    "blue line": [pasted(printed(LONG_LINES[1], colour=(20, 40, 160)), 50, 370)],
    "skewed block": [pasted(BLOCK.rotate(3, Image.Resampling.BICUBIC, True, fillcolor="white"), 50, 370)],
    "sideways block": [pasted(BLOCK.rotate(90, expand=True), 50, 340)],
    "block in strips": [pasted(BLOCK.crop((0, y, BLOCK.width, y + 6)), 50, 370 + y / 3) for y in range(0, 84, 6)],
}


@pytest.mark.parametrize("name", PRINT)
def test_print_is_read_in_its_place(pdf, name):
    document = read(pdf([*BODY, *PRINT[name]]))
    assert document.text.startswith(TEXT)
    assert "".join(document.text.split()).endswith(("账号：487163920574", "Account:487163920574"))
    (box,) = document.boxes(len(document.text) - 2, len(document.text))
    assert (document.problems, 335 < box.top < 400) == ((), True)
    assert document.confidence(0, len(TEXT)) == 1


@pytest.mark.parametrize("name", PRINT)
def test_without_ocr_print_is_reported_with_its_place(pdf, without_ocr, name):
    document = read(pdf([*BODY, *PRINT[name]]))
    (problem,) = document.problems
    assert (document.text.startswith(TEXT), problem.startswith("第 1 页下部"), "[ocr]" in problem) == (True,) * 3


@pytest.mark.parametrize(("blur", "degrees"), [(5, 0), (6, 3), (8, 90)])
def test_a_block_too_blurred_to_read_is_reported(pdf, blur, degrees):
    block = printed(*LONG_LINES).rotate(degrees, expand=True, fillcolor="white").filter(ImageFilter.GaussianBlur(blur))
    document = read(pdf([*BODY, pasted(block, 50, 200)]))
    assert (document.text.startswith(TEXT), "太模糊" in document.problems[0]) == (True, True)


def test_a_blurred_value_after_its_key_is_reported(pdf):
    value = printed("4871639205743318").filter(ImageFilter.GaussianBlur(5))
    assert "太模糊" in read(pdf([*BODY, (50, 400, "账号："), pasted(value, 81, 389)])).problems[0]


@pytest.mark.parametrize(("picture", "top"), [(BLOCK, 8), (BLOCK, 465), (printed(LONG_LINES[1]), 480)])
def test_an_account_in_a_picture_at_the_head_or_foot_is_read(pdf, picture, top):
    document = read(pdf([*BODY, pasted(picture, 50, top)]))
    assert ("487163920574" in document.text, document.problems) == (True, ())


@pytest.mark.parametrize("name", ["letterhead", "outlined footer"])
def test_a_letterhead_that_ocr_can_read_is_still_left_out(pdf, name):
    document = read(pdf([*BODY, DECORATIONS[name]]))
    assert (document.text, document.problems) == (TEXT, ())


def test_without_ocr_a_picture_that_runs_on_from_the_text_into_the_foot_is_reported(pdf, without_ocr):
    (problem,) = read(pdf([*BODY, (50, 455, "收款账户如下："), pasted(BLOCK, 50, 462)])).problems
    assert problem.startswith("第 1 页下部")


def test_a_lone_outlined_digit_is_read_with_the_other_outlines(pdf, grid):
    row = [(55, 200, "球阀"), outlined("4", 105, 200), outlined("46,000.00", 155, 200)]
    assert read(pdf([*BODY, grid([50, 100, 150, 220], [188, 206]), *row])).text == f"{TEXT}球阀\t4\t46,000.00\n"


@pytest.mark.parametrize("name", ["pdf-digits-without-unicode", "pdf-page-without-unicode"])
def test_without_ocr_a_font_without_a_map_is_reported_and_its_garbage_left_out(without_ocr, name):
    document = read((HARD_CASES / f"{name}.pdf").read_bytes())
    assert "[ocr]" in document.problems[0]
    assert "冷库设备采购合同" in document.text
    assert not set(document.text) & set("盨#&")


def test_the_blank_back_of_a_scanned_page_needs_no_ocr(pdf, without_ocr):
    document = read(pdf(BODY, [pasted(Image.new("L", (37, 50), 240), 0, 0, 0.1)]))
    assert (document.text, document.problems) == (TEXT, ())


@pytest.mark.parametrize("code", ["0020", "0009", "FFFD", "E030"])
def test_a_glyph_that_its_font_maps_to_no_real_character_is_not_dropped_in_silence(without_ocr, code):
    registerFont(TTFont("Vera", "Vera.ttf"))
    canvas = Canvas(data := BytesIO(), pageCompression=0)
    canvas.setFont("Vera", 10)
    canvas.drawString(50, 400, "Total:1000")
    canvas.save()
    assert read(data.getvalue()).problems == ()
    assert "[ocr]" in read(data.getvalue().replace(b"<30> <0030>", f"<30> <{code}>".encode())).problems[0]


def test_without_ocr_a_scanners_text_is_kept_in_doubt(without_ocr):
    document = read((HARD_CASES / "scan-wrong-hidden-text.pdf").read_bytes())
    assert (document.text[:8], document.confidence(0, 8), len(document.problems)) == ("冷库设备采购合同", 0.5, 1)


def test_a_scan_that_cannot_be_decoded_is_no_blank_page(raw_pdf):
    picture = ("/Subtype/Image/Width 80/Height 60/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/DCTDecode", "broken")
    data = raw_pdf("842 0 0 595 0 0 cm /Scan Do", resources="/XObject<</Scan 5 0 R>>", objects=[picture])
    assert read(data).problems == ("第 1 页的图片已损坏，无法读取",)
