from io import BytesIO

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from qiyao.readers import scans

registerFont(UnicodeCIDFont("STSong-Light"))
WIDTH, HEIGHT = 370, 500


@pytest.fixture(scope="session")
def pdf():
    def pdf(*pages, width=WIDTH):
        """A page is a list of (x, y from the top, text) and of functions that draw."""
        canvas = Canvas(data := BytesIO(), (width, HEIGHT))
        for page in pages:
            canvas.setFont("STSong-Light", 10)
            for item in page:
                if callable(item):
                    item(canvas)
                else:
                    canvas.drawString(item[0], HEIGHT - item[1], item[2])
            canvas.showPage()
        canvas.save()
        return data.getvalue()

    return pdf


@pytest.fixture(scope="session")
def grid():
    return lambda xs, ys: lambda canvas: canvas.grid(xs, [HEIGHT - y for y in ys])


@pytest.fixture(scope="session")
def raw_pdf():
    def raw_pdf(content, *, page="", pages="", catalogue="", resources="", objects=()):
        """One page from PDF operators, with Helvetica as /F. The `objects` are numbered from 5; a pair is a stream."""
        bodies = [
            f"<</Type/Catalog/Pages 2 0 R {catalogue}>>",
            f"<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 842 595] {pages}"
            f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>> {resources}>>>>",
            f"<</Type/Page/Parent 2 0 R/Contents 4 0 R {page}>>",
            ("", content),
            *objects,
        ]
        data, offsets = "%PDF-1.7\n", []
        for number, body in enumerate(bodies, 1):
            offsets.append(len(data))
            text = body if isinstance(body, str) else f"<<{body[0]}/Length {len(body[1])}>>stream\n{body[1]}\nendstream"
            data += f"{number} 0 obj\n{text}\nendobj\n"
        table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
        trailer = f"trailer<</Size {len(bodies) + 1}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF"
        return f"{data}xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n{table}{trailer}".encode("latin-1")

    return raw_pdf


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(scans, "has_ocr", lambda: False)
