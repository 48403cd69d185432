"""A contract's text, saved in each of the ways that people keep contracts."""

import re
import subprocess
from io import BytesIO
from itertools import cycle, groupby
from pathlib import Path
from random import Random

import docx
import numpy as np
import pypdfium2
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

DPI = 200
BRUSH, BRUSH_FILE = "AR PL UKai CN", "ukai.ttc"  # Debian's fonts-arphic-ukai
FILLED_IN = re.compile(r"((?<=[：:])[^：:，。；]{1,30}$|[0-9][0-9,.]{3,})")  # a short value after its key, or a figure


def save_text(texts, folder, change=lambda text: text):
    paths = [folder / f"{index}.txt" for index in range(len(texts))]
    for text, path in zip(texts, paths, strict=True):
        path.write_bytes(change(text).encode())
    return paths


def save_wrapped(texts, folder):
    return save_text(texts, folder, lambda text: re.sub(r"[^\n]{36}(?=[^\n])", "\\g<0>\n", text))


def save_unbroken(texts, folder):
    return save_text(texts, folder, lambda text: text.replace("\n", ""))


def write(paragraph, text, by_hand):
    """By hand, what fills a blank is set in a brush script."""
    for index, part in enumerate(FILLED_IN.split(text) if by_hand else [text]):
        run = paragraph.add_run(part)
        if index % 2:
            run.font.name, run.font.size, run.font.color.rgb = BRUSH, Pt(12), RGBColor(25, 35, 100)
            run.element.rPr.rFonts.set(qn("w:eastAsia"), BRUSH)


def save_docx(texts, folder, by_hand=()):
    """Lines with tabs become tables. Those of two columns have no rules, as signature blocks mostly have none.

    `by_hand` holds the indexes of the texts whose blanks look filled in with a pen.
    """
    paths = [folder / f"{index}.docx" for index in range(len(texts))]
    for index, (text, path) in enumerate(zip(texts, paths, strict=True)):
        document = docx.Document()
        section, style = document.sections[0], document.styles["Normal"]
        section.page_width, section.page_height = Cm(21), Cm(29.7)
        section.left_margin = section.right_margin = Cm(2)
        style.font.name, style.font.size, style.paragraph_format.space_after = "Noto Serif CJK SC", Pt(10.5), Pt(2)
        style.element.rPr.rFonts.set(qn("w:eastAsia"), style.font.name)
        lines = re.sub(r"[\x00-\x08\x0b-\x1f]", "", text).split("\n")
        for columns, group in groupby(lines, lambda line: line.count("\t") + 1):
            if columns == 1:
                for line in group:
                    write(document.add_paragraph(), line, index in by_hand)
                continue
            table = document.add_table(0, columns, style="Table Grid" if columns > 2 else None)
            for line in group:
                for cell, content in zip(table.add_row().cells, line.split("\t"), strict=True):
                    write(cell.paragraphs[0], content, index in by_hand)
        document.save(path)
    return paths


def save_pdf(texts, folder, by_hand=()):
    paths = save_docx(texts, folder, by_hand)
    subprocess.run(
        ["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder, *paths], capture_output=True, check=True
    )
    return [path.with_suffix(".pdf") for path in paths]


def save_scan(texts, folder):
    """Grey JPEG pages, a little blurred and up to a degree askew."""
    random = Random(0)
    paths = save_pdf(texts, folder)
    for path in paths:
        pages = [
            page.render(DPI / 72, grayscale=True).to_pil().rotate(random.uniform(-1, 1), 2, fillcolor=255)
            for page in pypdfium2.PdfDocument(BytesIO(path.read_bytes()))
        ]
        first, *rest = (page.filter(ImageFilter.GaussianBlur(0.5)) for page in pages)
        first.save(Path(path), save_all=True, append_images=rest, resolution=DPI, quality=60)
    return paths


def seal(size):
    """A company's round red seal, on white."""
    picture, red = Image.new("RGB", (size, size), "white"), (225, 60, 65)
    font = ImageFont.truetype(BRUSH_FILE, size // 7)
    for character in "华东恒达机电设备有限公司":
        ImageDraw.Draw(picture).text((size / 2, size / 7), character, red, font, "mm", stroke_width=1)
        picture = picture.rotate(21, fillcolor="white")
    picture = picture.rotate(-136, fillcolor="white")
    draw = ImageDraw.Draw(picture)
    draw.ellipse((2, 2, size - 3, size - 3), outline=red, width=size // 35)
    draw.text((size / 2, size / 2), "★", red, font.font_variant(size=size // 3), "mm")
    draw.text((size / 2, size * 0.78), "合同专用章", red, font.font_variant(size=size // 9), "mm")
    return picture


def sealed(page, random):
    """With each party's seal over the last lines."""
    stamps, size = Image.new("RGB", page.size, "white"), page.width // 5
    bottom = ImageChops.invert(page).getbbox()[3]
    for left in 0.15, 0.6:
        corner = round(page.width * (left + random.uniform(0, 0.1))), bottom - round(size * random.uniform(0.7, 1.5))
        stamps.paste(seal(size).rotate(random.uniform(-30, 30), fillcolor="white"), corner)
    return ImageChops.multiply(page, stamps)


def worn(page, random):
    """Up to two degrees askew, blurred and grainy, on paper that is not quite white."""
    page = page.rotate(random.uniform(-2, 2), Image.Resampling.BILINEAR, fillcolor="white")
    shades = np.asarray(page.filter(ImageFilter.GaussianBlur(random.uniform(0.4, 0.9))), np.float32)
    grain = random.standard_normal((page.height, page.width, 1), np.float32) * random.uniform(3, 10)
    return Image.fromarray((shades * np.float32([0.85, 0.84, 0.8]) + 28 + grain).clip(0, 255).astype(np.uint8))


def save_sealed_scan(texts, folder):
    """Worn colour JPEG pages at 150, 200 or 300 dpi, the last one sealed. Every other contract is filled in by hand."""
    random = np.random.default_rng(0)
    paths = save_pdf(texts, folder, by_hand=range(1, len(texts), 2))
    for path, dpi in zip(paths, cycle([200, 150, 300])):
        *pages, last = (page.render(dpi / 72).to_pil() for page in pypdfium2.PdfDocument(path.read_bytes()))
        first, *rest = (worn(page, random) for page in [*pages, sealed(last, random)])
        first.save(path, save_all=True, append_images=rest, resolution=dpi, quality=60)
    return paths


FORMS = {
    "text": save_text,
    "wrapped": save_wrapped,
    "unbroken": save_unbroken,
    "docx": save_docx,
    "pdf": save_pdf,
    "scan": save_scan,
    "sealed": save_sealed_scan,
}
