import re
from io import BytesIO

import cv2
import docx
import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont

import qiyao
from qiyao.errors import UnreadableError
from qiyao.readers import read
from qiyao.readers.pictures import page_picture, page_sizes
from qiyao.readers.scans import recognition
from qiyao.readers.scans.cleaning import without_seals
from qiyao.readers.scans.detection import find_lines, shrunk
from qiyao.readers.scans.images import on_paper
from qiyao.readers.scans.networks import exact_network, quick_network
from qiyao.readers.scans.recognition import read_lines


@pytest.fixture(scope="module")
def strips(cases):
    """The head of the contract's first page and of its second, as pictures."""
    with pypdfium2.PdfDocument(cases / "scan-plain.pdf") as pdf:
        pages = [page.render(2).to_pil().convert("RGB") for page in pdf]
    return [page.crop((0, 0, page.width, page.height // 3)) for page in pages]


def saved(image, kind, **options):
    image.save(data := BytesIO(), kind, **options)
    return data.getvalue()


@pytest.mark.parametrize("degrees", [0, 4, 84, 90, 180, 270])
def test_a_turned_photo_is_read_and_its_boxes_lie_on_the_ink(strips, degrees):
    photo = strips[0].rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = read(saved(photo, "JPEG", quality=85))
    assert document.text.startswith("工业阀门采购合同\n")
    start = document.text.index("HL-CG-2025-0417")
    for _, *edges in document.boxes(start, start + 15):
        assert (np.asarray(photo.convert("L").crop(edges)) < 128).mean() > 0.03


def assert_boxes_lie_on_ink(document, picture, words):
    start = document.text.rindex(words)
    (box,) = document.boxes(start, start + len(words))
    assert (np.asarray(picture.convert("L").crop(box[1:])) < 128).mean() > 0.05
    return box


def test_a_photo_in_perspective_keeps_its_rows_though_no_corner_of_the_paper_shows(cases, plain):
    with pypdfium2.PdfDocument(cases / "pdf-from-word.pdf") as pdf:
        page = np.asarray(pdf[0].render(2).to_pil().convert("RGB"))[:1000]
    corners = np.float32([[0, 0], [1200, 0], [1200, 1000], [0, 1000]])
    slant = cv2.getPerspectiveTransform(corners, np.float32([[250, 0], [1250, 130], [1500, 1000], [0, 1150]]))
    photo = Image.fromarray(cv2.warpPerspective(page, slant, (1500, 1150), borderValue=(255, 255, 255)))
    document = read(saved(photo, "PNG"))
    assert plain.splitlines()[8] in document.text
    assert_boxes_lie_on_ink(document, photo, "138,500.00")


def test_a_long_screenshot_is_one_page_that_is_read_and_shown_at_full_width(strips):
    screenshot = Image.new("RGB", (strips[0].width, 12_000), "white")
    for top in 0, 11_000:
        screenshot.paste(strips[0], (0, top))
    document = read(data := saved(screenshot, "PNG"))
    assert document.text.count("HL-CG-2025-0417") == 2
    assert assert_boxes_lie_on_ink(document, screenshot, "HL-CG-2025-0417").top > 11_000
    assert page_sizes([data]) == [Image.open(BytesIO(page_picture([data], 1))).size] == [screenshot.size]


@pytest.mark.parametrize(("mode", "type", "white"), [("I;16B", ">u2", 65535), ("I;16", "<u2", 4095), ("F", "f4", 1)])
def test_deep_grey_keeps_its_shades(mode, type, white):
    image = Image.frombytes(mode, (3, 1), np.array([0, white / 5, white], type).tobytes())
    with Image.open(BytesIO(saved(image, "TIFF"))) as tiff:
        assert np.asarray(on_paper(tiff, 100))[0, :, 0].tolist() == [0, 51, 255]


def test_a_truncated_heic_is_called_damaged(cases):
    photo = (cases.parent / "hard-cases" / "photo-iphone.heic").read_bytes()
    assert read(photo[:20_000]).problems == ("第 1 页的图片已损坏或不完整",)


def test_each_frame_of_a_tiff_is_a_page(strips):
    first, second = (strip.convert("1", dither=Image.Dither.NONE) for strip in strips)
    document = read(saved(first, "TIFF", save_all=True, append_images=[second], compression="group4"))
    start = document.text.index("争议解决")
    assert (document.boxes(0, 1)[0].page, document.boxes(start, start + 1)[0].page) == (1, 2)


def test_a_folder_of_photos_is_one_contract_and_a_bad_photo_costs_one_page(strips, tmp_path):
    strips[0].save(tmp_path / "page 2.png")
    strips[1].save(tmp_path / "page 10.png")
    (tmp_path / "page 11.png").write_bytes(saved(strips[1], "PNG")[:2000])
    contract = qiyao.extract(tmp_path)
    assert (contract.status, contract.title.page, contract.copies.page) == ("partial", 1, 2)
    assert contract.problems[0].startswith("第 3 页")


def test_a_scan_pasted_into_word(strips):
    document = docx.Document()
    document.add_picture(BytesIO(saved(strips[0], "BMP")))
    document.save(data := BytesIO())
    assert "HL-CG-2025-0417" in read(data.getvalue()).text


def test_a_seal_goes_and_red_print_stays():
    page = np.full((1000, 700, 3), 255, np.uint8)
    page[100:220, 100:220] = page[500:520, 100:300] = 230, 40, 40
    page[150:160, 150:160] = 30
    grey = without_seals(page)
    assert grey[110, 110] > 100 > grey[155, 155]
    assert grey[510, 200] < 128


def test_too_many_pixels_are_refused():
    with pytest.raises(UnreadableError, match="像素"):
        read(saved(Image.new("1", (12_500, 12_500)), "PNG"))


def test_a_long_number_in_narrow_print_keeps_its_repeated_digits():
    page = Image.new("L", (1000, 400), 255)
    ImageDraw.Draw(page).text((100, 150), "6222000011110000888", font=ImageFont.load_default(36))
    narrow = np.array(page.resize((520, 400)))
    (line,) = read_lines(narrow, find_lines(narrow))
    assert "".join(character.text for character in line) == "6222000011110000888"


@pytest.fixture(scope="module")
def typed_page(cases):
    with pypdfium2.PdfDocument(cases / "pdf-plain.pdf") as pdf:
        return np.array(pdf[0].render(2.6).to_pil().convert("L"))[:1100]


def test_the_detector_in_bytes_marks_the_same_pixels_as_in_floats(typed_page):
    small, _ = shrunk(typed_page)
    quick, exact = (network("det", 1).run(small)[0] > 0.3 for network in (quick_network, exact_network))
    assert (quick & exact).sum() / (quick | exact).sum() > 0.9


def test_figures_within_sentences_keep_their_digits_in_narrow_print(typed_page, plain):
    narrow = cv2.resize(typed_page, None, fx=0.7, fy=1, interpolation=cv2.INTER_AREA)
    text = "\n".join("".join(c.text for c in line) for line in read_lines(narrow, find_lines(narrow)))
    figures = re.findall(r"[0-9][0-9,.]+[0-9]", text)
    assert "138,500.00" in figures
    assert set(figures) <= set(re.findall(r"[0-9][0-9,.]+[0-9]", plain))


def test_a_digit_that_skimming_drops_is_restored(typed_page, monkeypatch):
    def skim_without_last_zero(crop):
        line = skim(crop)
        last = "".join(character.text for character in line).rfind("0")
        return [character for index, character in enumerate(line) if index != last]

    def digits():
        return ["".join(c.text for c in line if c.text.isdigit()) for line in read_lines(typed_page, lines)]

    skim, lines = recognition._skim, find_lines(typed_page)
    wanted = digits()
    monkeypatch.setattr(recognition, "_skim", skim_without_last_zero)
    assert sum("0" in line for line in wanted) > 5
    assert digits() == wanted


@pytest.mark.parametrize("size", [(1, 1), (2, 3000), (2000, 5)])
def test_a_sliver_of_a_picture_has_no_lines(size):
    assert not len(find_lines(np.full(size, 255, np.uint8)))


def test_a_page_too_blurred_for_any_line_to_be_found_is_no_blank_page(typed_page):
    page = Image.fromarray(cv2.GaussianBlur(typed_page, (0, 0), 9))
    assert "太模糊" in read(saved(page, "PNG")).problems[0]


@pytest.mark.parametrize("dropped", [0, 4, 7])
def test_a_chinese_character_that_skimming_drops_is_restored(typed_page, monkeypatch, dropped):
    skim = recognition._skim
    monkeypatch.setattr(recognition, "_skim", lambda crop: [c for at, c in enumerate(skim(crop)) if at != dropped])
    (title,) = read_lines(typed_page, find_lines(typed_page)[:1])
    assert "".join(character.text for character in title) == "工业阀门采购合同"
