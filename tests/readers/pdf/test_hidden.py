"""Text that is in the file and not on the page."""

from math import cos, radians, sin

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from qiyao.document import Erasure
from qiyao.readers import read
from qiyao.readers.layout import Sheet, lay_out

HEIGHT = 500


def words(text, x=150, y=400):
    return f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET "


KEY, OLD, NEW = words("Account:", 108), words("5329088172"), words("4871639205")
PATCH = "149 397 58 12 re f "
WHITE_PICTURE = "q 58 0 0 12 149 397 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID FF> EI Q "
FORM = "/Type/XObject/Subtype/Form/BBox[0 0 842 595]"
LAYERS = "/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>"


@pytest.mark.parametrize(
    "cover",
    [
        f"1 g {PATCH} 0 g ",
        f"1 1 0.8 rg {PATCH} 0 g ",
        "1 g 149 399 58 6.8 re f 0 g ",  # leaves the tops of the digits
        "q 1 G 12 w 149 403 m 207 403 l S Q ",
        "1 g 149 403 m 140 420 215 420 207 403 c 215 388 140 388 149 403 c f 0 g ",
        WHITE_PICTURE,
    ],
)
def test_a_covered_value_gives_way_to_what_is_typed_over_it(raw_pdf, cover):
    document = read(raw_pdf(KEY + OLD + cover + NEW))
    assert document.text == "Account: 4871639205\n"
    assert [(erasure.kind, erasure.text) for erasure in document.erasures] == [("covered", "5329088172")]
    assert document.erasures[0].offset in (8, 9)


def test_only_the_covered_part_of_a_line_goes(raw_pdf):
    document = read(raw_pdf(words("Total 1276000 yuan", 124) + "1 g 149 397 40 12 re f"))
    assert document.text.split() == ["Total", "yuan"]
    assert document.erasures[0].text == "1276000"


@pytest.mark.parametrize("content", [OLD + PATCH, PATCH + OLD])
def test_a_black_bar_hides_black_text_above_or_below_it(raw_pdf, content):
    document = read(raw_pdf(KEY + content))
    assert (document.text, document.erasures) == ("Account:\n", (Erasure("covered", "5329088172", 8),))


@pytest.mark.parametrize(
    "hidden",
    [
        f"q 3 Tr {OLD} Q ",
        f"q 1 g {OLD} Q ",
        f"q /Clear gs {OLD} Q ",
        f"q 0 0 10 10 re W n {OLD} Q ",
        f"q 0 0 842 595 re 145 390 70 30 re W* n {OLD} Q ",
        f"/OC /Off BDC {OLD} EMC ",
        "/OnLayer Do ",
        "q 0 0 10 10 re W n /Plain Do Q ",
        words("5329088172", x=-200),
        "BT /F 0.5 Tf 150 400 Td (5329088172) Tj ET ",
    ],
)
def test_text_that_is_never_shown_is_left_out_and_is_no_erasure(raw_pdf, hidden):
    resources = "/ExtGState<</Clear<</ca 0>>>>/Properties<</Off 5 0 R>>/XObject<</OnLayer 6 0 R/Plain 7 0 R>>"
    objects = ["<</Type/OCG/Name(old)>>", (f"{FORM}/OC 5 0 R", OLD), (FORM, OLD)]
    document = read(raw_pdf(KEY + hidden + NEW, resources=resources, catalogue=LAYERS, objects=objects))
    assert (document.text, document.erasures, document.problems) == ("Account: 4871639205\n", (), ())


@pytest.mark.parametrize(
    "content",
    [
        f"0 0 0.5 rg {PATCH} 1 g {NEW}",
        f"0.8 g {PATCH} 0 g {NEW}",
        f"{NEW} /Half gs 1 1 0 rg {PATCH}",
        f"{NEW} {words('4871639205', x=150.3)} /Half gs 1 1 0 rg {PATCH}",
        f"{NEW} 1 g {PATCH} 0 g {NEW}",
        f"{NEW} 0.5 w 150 398.5 m 206 398.5 l S",
        f"{NEW} 0.5 w 20 403 m 800 403 l S",
        f"q 1 Tr 0.3 w 1 g {NEW} Q",
    ],
)
def test_text_that_can_be_seen_stays(raw_pdf, content):
    document = read(raw_pdf(KEY + content, resources="/ExtGState<</Half<</ca 0.4>>>>"))
    assert (document.text, document.erasures) == ("Account: 4871639205\n", ())


@pytest.mark.parametrize(
    ("strike", "annotation"),
    [
        ("0.6 w 150 403 m 206 403 l S", ""),
        ("1 0 0 rg 150 402.6 56 0.7 re f", ""),
        ("0.4 w 150 402 m 206 402 l 150 404 m 206 404 l S", ""),
        ("149 401 m 207 405.5 l S", ""),
        ("149 402 m 170 406 190 400 207 404 c S", ""),
        ("", "/Subtype/StrikeOut/C[1 0 0]/QuadPoints[150 409 206 409 150 397 206 397]"),
        ("", "/Subtype/Ink/C[1 0 0]/InkList[[149 402 170 404 190 403 207 404]]"),
    ],
)
def test_a_struck_value_gives_way_to_the_one_beside_it(raw_pdf, strike, annotation):
    page = f"/Annots[<</Type/Annot/Rect[149 397 207 409]{annotation}>>]" if annotation else ""
    document = read(raw_pdf(KEY + OLD + words("4871639205", x=210) + strike, page=page))
    assert (document.text, document.erasures) == ("Account: 4871639205\n", (Erasure("struck", "5329088172", 9),))


def test_a_struck_row_leaves_its_table(pdf, grid):
    rows = [(x, y, text) for y, name in ((100, "球阀"), (118, "垫片")) for x, text in ((55, name), (105, "800"))]
    strike = lambda canvas: canvas.line(50, HEIGHT - 96.5, 150, HEIGHT - 96.5)  # noqa: E731
    document = read(pdf([grid([50, 100, 150], [88, 106, 124]), *rows, strike]))
    assert (document.text, len(document.tables[0])) == ("垫片\t800\n", 1)
    assert [erasure.text for erasure in document.erasures] == ["球阀", "800"]


def on_arc(text):
    turns = [radians(100 - 25 * index) for index in range(len(text))]
    return "".join(
        f"BT /F 10 Tf {cos(a):f} {sin(a):f} {-sin(a):f} {cos(a):f} {175 - 35 * sin(a):f} {395 + 35 * cos(a):f} Tm"
        f" ({letter}) Tj ET "
        for a, letter in zip(turns, text, strict=True)
    )


RIM = "130 395 m 130 455 220 455 220 395 c 220 335 130 335 130 395 c S "
STAR = "165 412 m 185 412 l 190 400 l 175 392 l 160 400 l 162 406 l f "


@pytest.mark.parametrize("colour", ["1 0 0", "0.1 0.2 0.8"])
@pytest.mark.parametrize(
    "seal",
    [RIM + STAR + words("SEAL", 160, 375), on_arc("FOODWORKS") + words("SEAL", 160, 375), words("SEAL", 153, 401)],
)
def test_a_seal_adds_no_words_and_hides_none(raw_pdf, seal, colour):
    document = read(raw_pdf(f"{KEY}{NEW} {colour} rg {colour} RG {seal}"))
    assert (document.text, document.erasures) == ("Account: 4871639205\n", ())


def test_a_red_frame_across_the_text_is_no_table_and_no_strike(raw_pdf):
    below = words("Bank: Harbour Branch", 108, 385) + words("Tel: 0536-8217465", 108, 370)
    document = read(raw_pdf(f"{KEY}{NEW}{below} 1 0 0 RG 130 355 60 48 re S"))
    assert document.text == "Account: 4871639205\nBank: Harbour Branch\nTel: 0536-8217465\n"


@pytest.mark.parametrize(("length", "text"), [(40, "甲方恒澜水务\n"), (50, "务\n")])
def test_in_a_scan_a_short_line_may_be_the_rim_of_a_seal(length, text):
    glyphs = np.array([[50 + 10 * index, 100, 60 + 10 * index, 110, 0.99] for index in range(6)])
    assert lay_out([Sheet("甲方恒澜水务", glyphs, 370, HEIGHT, [(50, 104, 50 + length, 106)])]).text == text


def test_red_print_is_no_seal(raw_pdf):
    assert read(raw_pdf(f"{KEY} 1 0 0 rg 1 0 0 RG 140 370 80 60 re S {NEW}")).text == "Account: 4871639205\n"


def test_text_that_runs_up_the_page_is_read_after_the_rest_unless_it_is_in_the_margin(raw_pdf):
    turned = "BT /F 10 Tf 0 1 -1 0 400 200 Tm (Annex) Tj 0 1 -1 0 20 200 Tm (Bind) Tj ET"
    assert read(raw_pdf(KEY + NEW + turned)).text == "Account: 4871639205\nAnnex\n"


PLACE = st.sampled_from([-5, 0, 100, 104, 130, 160, 400, 700, 10**6])
OPERATORS = st.one_of(
    st.builds(words, st.sampled_from(["12", "a b", "Total: 1,200.00", "- 2 -"]), PLACE, PLACE),
    st.builds("{} {} {} {} re {}".format, PLACE, PLACE, PLACE, PLACE, st.sampled_from(["f", "S", "W n"])),
    st.builds("{} {} m {} {} l S".format, PLACE, PLACE, PLACE, PLACE),
    st.sampled_from(
        ["1 g", "0 g", "1 0 0 rg 1 0 0 RG", "3 Tr", "0 Tr", "q", "Q", "0 1 -1 0 600 0 cm", RIM, WHITE_PICTURE]
    ),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(OPERATORS, max_size=25), st.sampled_from(["", "/Rotate 270", "/MediaBox[0 0 2 2]"]))
def test_whatever_a_page_draws_its_offsets_lie_in_the_text(raw_pdf, without_ocr, operators, page):
    document = read(raw_pdf(" ".join(operators), page=page))
    assert len(document.glyphs) == len(document.text)
    assert all(0 <= erasure.offset <= len(document.text) for erasure in document.erasures)
    assert all(document.text[cell.end] in "\t\n" for table in document.tables for row in table for cell in row)


@pytest.mark.parametrize(("retyped", "erased"), [("5329088172", []), ("5329088173", ["5329088172"])])
def test_words_that_are_covered_and_typed_again_are_no_erasure(raw_pdf, retyped, erased):
    in_halves = words(retyped[:5]) + words(retyped[5:], x=177.8)
    document = read(raw_pdf(f"{KEY}{OLD} 1 g {PATCH} 0 g {in_halves}"))
    assert (document.text, [erasure.text for erasure in document.erasures]) == (f"Account: {retyped}\n", erased)


@pytest.mark.parametrize("old", [words("48600") + f"1 g {PATCH} 0 g ", f"q 3 Tr {words('48600')} Q "])
@pytest.mark.parametrize("new", ["98600", "48900", "486000"])
def test_a_short_value_that_is_retyped_in_the_same_place_keeps_the_digits_that_are_alike(raw_pdf, old, new):
    assert read(raw_pdf(KEY + old + words(new))).text == f"Account: {new}\n"


def test_a_value_that_is_crossed_out_with_an_x_is_struck(raw_pdf):
    document = read(raw_pdf(KEY + OLD + "150 398 m 206 410 l 150 410 m 206 398 l S " + words("4871639205", 210)))
    assert document.text.split() == ["Account:", "4871639205"]
    assert [(erasure.kind, erasure.text) for erasure in document.erasures] == [("struck", "5329088172")]


@pytest.mark.parametrize(
    "strike", [words("-" * 17), words("x" * 11), "150 399 m 164 410 l 178 399 l 192 410 l 206 399 l S "]
)
def test_typed_signs_and_a_zigzag_strike_a_value_out(raw_pdf, strike):
    document = read(raw_pdf(KEY + OLD + strike + words("4871639205", 212)))
    assert document.text.split() == ["Account:", "4871639205"]
    assert [(erasure.kind, erasure.text) for erasure in document.erasures] == [("struck", "5329088172")]


def test_a_line_annotation_without_a_look_strikes_a_value_out(raw_pdf):
    line = "/Annots[<</Subtype/Line/Rect[150 398 206 410]/L[150 403 206 403]>>]"
    assert read(raw_pdf(KEY + OLD, page=line)).erasures[0][:2] == ("struck", "5329088172")


def test_a_small_level_watermark_is_not_shuffled_into_a_value(raw_pdf):
    document = read(raw_pdf(KEY + NEW + "0.8 g " + words("Wang 13800138000", 131, 402) + words("Wang", y=200)))
    assert (document.text, document.confidence(0, 19)) == ("Account: 4871639205\n", 1)


def test_a_value_that_is_typed_over_another_is_in_doubt(raw_pdf):
    document = read(raw_pdf(KEY + OLD + words("4871639205", 151)))
    assert (document.confidence(0, 8), document.confidence(8, len(document.text))) == (1, 0.5)


def one_by_one(text, x=150):
    return "".join(words(character, x + 5.56 * place) for place, character in enumerate(text))


def test_a_value_that_is_retyped_digit_by_digit_is_whole(raw_pdf):
    document = read(raw_pdf(KEY + one_by_one("5329088172") + f"1 g {PATCH} 0 g " + one_by_one("5329688170")))
    assert document.text == "Account: 5329688170\n"
    assert {erasure.kind for erasure in document.erasures} == {"covered"}


def test_overprinted_bold_needs_no_ocr(cases, without_ocr):
    document = read((cases / "pdf-overprinted-bold.pdf").read_bytes())
    assert (document.problems, "账号：42050133860800000517" in document.text) == ((), True)
