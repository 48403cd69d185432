"""What a person does in one step: swapping, adding a record, editing a setting, and regrouping photos."""

from dataclasses import dataclass

import pytest
from lxml import html

from qiyao.batch.job import extract_document
from qiyao.document import Document
from qiyao.errors import ConflictError, InvalidValueError
from qiyao.ledger.settings_edits import SettingsEdit
from qiyao.ledger.steps import NewRecord, Swap

PNG = b"\x89PNG\r\n\x1a\n"


@dataclass
class PhotoReader:
    """Stands in for OCR: a photo is a PNG's signature, and then its text."""

    version: str = "first"

    def extract_each(self, sources):
        for source in sources:
            files = source.contents() if callable(source.contents) else source.contents
            document = Document("".join(file.removeprefix(PNG).decode() for file in files))
            yield extract_document(lambda document=document: document, source.name, None)


@pytest.fixture
def photos(clerk, plain, tmp_path):
    """One contract on three photos, each added as a contract of its own."""
    lines = plain.splitlines(keepends=True)
    pages = [PNG + "".join(page).encode() for page in (lines[:8], lines[8:16], lines[16:])]
    for number, page in enumerate(pages):
        (tmp_path / f"{number}.png").write_bytes(page)
    found = clerk.ledger.find_sources(sorted(tmp_path.glob("*.png")))
    assert [added.id for added in clerk.ledger.add_sources(found, PhotoReader())] == [1, 2, 3]
    return pages


def test_bank_details_are_swapped_in_one_step_and_back(clerk, plain):
    before = clerk.entry(clerk.add(plain).id)
    swapped = clerk.ledger.swap(1, Swap("banks", before.revision, "小林"))
    assert swapped.party_a.account_number.value == before.party_b.account_number.value
    assert swapped.party_b.bank.text == before.party_a.bank.text
    assert swapped.party_a.name.value == before.party_a.name.value
    with pytest.raises(ConflictError):
        clerk.ledger.swap(1, Swap("banks", before.revision, "小周"))
    assert not clerk.ledger.swap(1, Swap("banks", swapped.revision, "小林")).corrected


def test_a_record_is_added_whole_or_not_at_all(clerk, plain):
    count = len(clerk.entry(clerk.add(plain).id).items)
    with pytest.raises(InvalidValueError, match="读不成数量"):
        clerk.ledger.add_record(1, NewRecord("items", {"name": "垫片", "quantity": "一些"}, "小林"))
    entry = clerk.ledger.add_record(1, NewRecord("items", {"name": "垫片", "model": "", "quantity": "12"}, "小林"))
    assert [(item.name, item.quantity) for item in entry.items[count:]] == [("垫片", 12)]


def test_a_renamed_column_keeps_its_values_and_its_type(clerk, plain):
    clerk.add(plain)
    edit = clerk.ledger.edit_settings
    edit(SettingsEdit("add_column", "起租", "date"))
    clerk.decide(1, "column:起租", "2025年5月1日")
    edit(SettingsEdit("rename_column", "起租", "起租日"))
    assert clerk.entry(1).to_json()["columns"] == {"起租日": "2025-05-01"}
    assert clerk.ledger.history(1)[0].key == "column:起租日"
    with pytest.raises(ConflictError):
        edit(SettingsEdit("retype_column", "起租", "text"))
    edit(SettingsEdit("remove_column", "起租日"))
    with pytest.raises(InvalidValueError, match="填过的内容还在"):
        edit(SettingsEdit("rename_column", "备注", "起租日"))


def test_merged_photos_keep_what_people_entered_and_can_be_split(clerk, photos, plain):
    clerk.decide(3, "column:经办人", "老王")
    clerk.decide(1, "party_b_account_number", action="confirm")  # as absent from the first photo
    clerk.ledger.merge_photos([1, 2, 3], PhotoReader())
    assert clerk.entry(1).party_b.account_number.value == "19225101040038862"
    clerk.decide(1, "party_b_account_number", action="confirm")
    assert (clerk.ledger.ids(), clerk.ledger.original(1)[1], clerk.entry(1).text) == ([1], photos, plain)
    assert clerk.entry(1).columns == {"经办人": "老王"}
    assert [added.id for added in clerk.ledger.split_photos(1, [3], PhotoReader())] == [1, 4]
    assert [clerk.ledger.original(id)[1] for id in (1, 4)] == [photos[:2], photos[2:]]
    assert clerk.entry(1).party_b.account_number.doubtful  # it stood on the photo that has gone


def test_only_photos_are_merged(clerk, photos, plain):
    with pytest.raises(InvalidValueError, match="第 4 号不是照片"):
        clerk.ledger.merge_photos([1, clerk.add(plain).id], PhotoReader())
    assert clerk.ledger.ids() == [1, 2, 3, 4]


def test_the_html_report_shows_corrections_as_corrections(clerk, plain, tmp_path):
    clerk.add(plain)
    clerk.decide(1, "signing_place", "<b>武汉")
    clerk.decide(1, "tax_rate", "")
    clerk.decide(1, "payments/1/days", "15")
    page = html.fromstring(clerk.ledger.export(tmp_path / "a.html").read_text("utf-8"))
    rows = [[cell.text_content() for cell in row] for row in page.xpath("//table[@class='corrections']/tr[td]")]
    assert rows == [
        ["税率", "13%", "（已清空）"],
        ["签订地点", "湖北省宜昌市", "<b>武汉"],
        ["付款安排 1：天数", "", "15"],
    ]
    assert [span.text for span in page.find_class("overruled")] == ["湖北省宜昌市", "13%"]
