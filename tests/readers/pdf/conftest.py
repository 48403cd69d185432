from io import BytesIO

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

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
