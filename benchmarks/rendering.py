"""A contract's text, saved in each of the ways that people keep contracts."""

import re
import subprocess
from io import BytesIO
from itertools import groupby
from pathlib import Path
from random import Random

import docx
import pypdfium2
from docx.oxml.ns import qn
from docx.shared import Cm, Pt
from PIL import ImageFilter

DPI = 200


def save_text(texts, folder, change=lambda text: text):
    paths = [folder / f"{index}.txt" for index in range(len(texts))]
    for text, path in zip(texts, paths, strict=True):
        path.write_bytes(change(text).encode())
    return paths


def save_wrapped(texts, folder):
    return save_text(texts, folder, lambda text: re.sub(r"[^\n]{36}(?=[^\n])", "\\g<0>\n", text))


def save_unbroken(texts, folder):
    return save_text(texts, folder, lambda text: text.replace("\n", ""))


def save_docx(texts, folder):
    """Lines with tabs become tables. Those of two columns have no rules, as signature blocks mostly have none."""
    paths = [folder / f"{index}.docx" for index in range(len(texts))]
    for text, path in zip(texts, paths, strict=True):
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
                    document.add_paragraph(line)
                continue
            table = document.add_table(0, columns, style="Table Grid" if columns > 2 else None)
            for line in group:
                for cell, content in zip(table.add_row().cells, line.split("\t"), strict=True):
                    cell.text = content
        document.save(path)
    return paths


def save_pdf(texts, folder):
    paths = save_docx(texts, folder)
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


FORMS = {
    "text": save_text,
    "wrapped": save_wrapped,
    "unbroken": save_unbroken,
    "docx": save_docx,
    "pdf": save_pdf,
    "scan": save_scan,
}
