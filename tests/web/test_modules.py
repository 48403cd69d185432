"""The page's parts on the server that need no browser."""

from io import BytesIO
from threading import Event
from types import SimpleNamespace
from zipfile import ZipFile

from PIL import Image

from qiyao import Ledger
from qiyao.batch.job import ContractJob
from qiyao.document import Cell, Document
from qiyao.web.intake import AnnouncedFile, Announcement, Intake
from qiyao.web.layout import layout_of
from qiyao.web.originals import as_one_file
from qiyao.web.pages import Pages
from qiyao.web.uploads import Upload


def picture(format):
    Image.new("RGB", (20, 30), "white").save(content := BytesIO(), format)
    return content.getvalue()


def test_a_download_holds_every_photo():
    photos = [picture("JPEG"), picture("PNG")]
    content, name = as_one_file("扫描/IMG_1.jpg", photos)
    with ZipFile(BytesIO(content)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {"001.jpg": photos[0], "002.png": photos[1]}
    assert name == "IMG_1.zip"


def test_a_file_is_loaded_once_for_all_its_pages(cases):
    loads = []

    def original(id):
        loads.append(id)
        return "a.pdf", [(cases / "scan-plain.pdf").read_bytes()]

    ledger, pages = SimpleNamespace(source=lambda id: SimpleNamespace(digest="a"), original=original), Pages()
    assert all(pages.picture(ledger, 1, number) for number in range(1, len(pages.sizes(ledger, 1)) + 1))
    assert loads == [1]


def test_a_table_that_would_hide_words_stays_text():
    def tables(*cells):
        return layout_of(Document("名称\t备注\t数量", tables=((cells,),)), [], 0).tables

    assert len(tables(Cell(0, 2, 0), Cell(3, 5, 1), Cell(6, 8, 2))) == 1
    assert tables(Cell(0, 2, 0), Cell(6, 8, 2)) == []


def test_plain_text_with_tabs_is_a_table_and_indented_lines_are_not():
    text = "\t第一段\n\t第二段\n名称\t数量\r\n阀门\t50\n完"
    (table,) = layout_of(Document(text), [], 0).tables
    assert [[text[cell.start : cell.end] for cell in row] for row in table] == [["名称", "数量"], ["阀门", "50"]]


def test_a_restarted_server_reads_what_it_had_received(plain, tmp_path):
    Ledger(ledger := tmp_path / "a.qiyao", create=True).close()
    (file := tmp_path / "upload.txt").write_text(plain, "utf-8")
    started, stopped = Event(), Event()

    def cancelled(sources):
        started.set()
        stopped.wait()
        return (ContractJob(source).failed("已取消") for source in sources)

    def read(sources):
        return (ContractJob(source).run(None) for source in sources)

    first = Intake(ledger, SimpleNamespace(version="1", extract_each=cancelled), 1)
    batch = first.announce(Announcement([AnnouncedFile("甲.txt", 1), AnnouncedFile("乙.txt", 1)])).id
    first.receive(batch, 0, [Upload("甲.txt", file)])
    started.wait()
    first.stop()
    stopped.set()
    first.join()
    second = Intake(ledger, SimpleNamespace(version="1", extract_each=read), 1)
    second.join()
    assert [(line.name, line.state) for line in second.lines(batch)] == [("甲.txt", "added"), ("乙.txt", "unsent")]
