import pytest

from qiyao.readers import read

KEY = "BT /F 10 Tf 700 400 Td (Total:) Tj ET "
LOOK = (
    "/Subtype/Form/BBox[0 0 70 14]/Resources<</Font<</G<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>",
    "BT /G 10 Tf 0 4 Td (1,276,000.00) Tj ET",
)
BANK = "<FEFF" + "中国银行12支行".encode("utf-16-be").hex() + ">"


def annotated(raw_pdf, *annotations, content=KEY, **options):
    entries = "".join(
        f"<</Type/Annot/Rect[728 396 {828 if BANK in entry else 798} 410]{entry}>>" for entry in annotations
    )
    return read(raw_pdf(content, page=f"/Annots[{entries}]", objects=[LOOK], **options))


@pytest.mark.parametrize("inherited", ["", "/Rotate 90", "/CropBox[100 100 830 500]"])
def test_a_stamp_costs_a_page_nothing_that_it_inherits(raw_pdf, inherited):
    assert annotated(raw_pdf, "/Subtype/Stamp/AP<</N 5 0 R>>", pages=inherited).text == "Total: 1,276,000.00\n"


@pytest.mark.parametrize("entry", ["/Subtype/Stamp/F 2", "/Subtype/Stamp/F 32", "/Subtype/Text/Contents(a remark)"])
def test_what_is_not_shown_on_the_page_is_not_read(raw_pdf, entry):
    assert annotated(raw_pdf, f"{entry}/AP<</N 5 0 R>>").text == "Total:\n"


@pytest.mark.parametrize("catalogue", ["", "/AcroForm<</Fields[]>>"])
@pytest.mark.parametrize("entry", [f"/Subtype/FreeText/Contents{BANK}", f"/Subtype/Widget/FT/Tx/T(bank)/V{BANK}"])
def test_typed_words_without_a_look_are_read_in_their_place(raw_pdf, entry, catalogue):
    document = annotated(raw_pdf, f"{entry}/DA(/Helv 10 Tf 0 g)", catalogue=catalogue)
    assert document.text == "Total:中国银行12支行\n"


def test_the_look_of_a_note_counts_and_not_its_stored_words(raw_pdf):
    assert annotated(raw_pdf, "/Subtype/FreeText/Contents(9.00)/AP<</N 5 0 R>>").text == "Total: 1,276,000.00\n"


def test_a_white_box_and_a_note_replace_a_value(raw_pdf):
    old = KEY + "BT /F 10 Tf 731 400 Td (300.00) Tj ET"
    document = annotated(
        raw_pdf, "/Subtype/Square/IC[1 1 1]/C[1 1 1]", "/Subtype/FreeText/Contents(900.00)", content=old
    )
    assert "".join(document.text.split()) == "Total:900.00"
    assert [erasure.text for erasure in document.erasures] == ["300.00"]


def test_a_form_that_only_adobes_reader_draws_is_reported(raw_pdf):
    data = raw_pdf(KEY, catalogue="/NeedsRendering true/AcroForm<</Fields[]/XFA 5 0 R>>", objects=[("", "<xdp/>")])
    assert "XFA" in read(data).problems[0]
