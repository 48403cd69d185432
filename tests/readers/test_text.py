import pytest

from qiyao.errors import UnreadableError
from qiyao.readers import read
from qiyao.readers.text import decode_name


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-32"])
@pytest.mark.parametrize("extra", ["", "＿" * 3000 + "┼──" * 500])
def test_any_usual_encoding_gives_the_same_text(plain, encoding, extra):
    assert read((plain + extra).encode(encoding), "a.TXT").text == plain + extra


def test_big5():
    text = "買賣合約書\n甲方：臺中精機股份有限公司\n雙方同意依下列條款訂立本合約，以資共同遵守。"
    assert read(text.encode("cp950"), "a.txt").text == text


def test_a_byte_order_mark_and_line_ends_stay():
    assert read("\ufeff合同\r\n".encode(), "a.md").text == "\ufeff合同\r\n"


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.txt", "空的"),
        (bytes(range(256)) * 8, "a.txt", "不是文本"),
        (b"a,b", "a.csv", "暂不支持"),
        (b"<html>", "a.pdf", "不是 .pdf"),
        (b"%PDF-1.7 and no more", "a.pdf", "损坏"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "密码"),
        (b"\xd0\xcf\x11\xe0" + "Workbook".encode("utf-16-le"), "a.xls", "暂不支持"),
        (rb"{\rtf1 cut sho", "a.rtf", "不完整"),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause(data, name, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(data, name)


@pytest.mark.parametrize("text", ["【花旗：\r\n", "据Busines\r\n", "市场消息：据The Infor\r\n"])
def test_short_utf8_is_not_taken_for_gbk(text):
    assert read(text.encode(), "a.txt").text == text


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("name", ["图片1.jpg", "专业.pdf", "楼A.jpg", "合同/阀门·采购.docx", "a.txt"])
def test_a_name_in_a_zip_is_gbk_or_utf8(name, encoding):
    assert decode_name(name.encode(encoding)) == name


def test_a_european_name_in_a_zip_is_utf8():
    assert decode_name("Müller.pdf".encode()) == "Müller.pdf"
