"""Uploads, which go on in the background."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

SENDING = "**/uploads/file?*"


def memos(*numbers):
    return {f"合同{number}.txt": f"采购合同\n合同编号：CG-{number}\n".encode() for number in numbers}


def test_an_empty_ledger_invites_files_and_shows_them_when_they_are_read(tab, empty):
    tab.open("ledger")
    expect(tab.main).to_contain_text("台账还是空的")
    tab.pick("选择文件", memos(1, 2))
    expect(tab.main).to_contain_text("共 2 份")
    expect(tab.page.get_by_role("status")).to_contain_text("添加结束：新增 2")


def test_a_dropped_folder_is_added_without_its_clutter(tab, tmp_path):
    (folder := tmp_path / "合同" / "去年").mkdir(parents=True)
    for name, content in (memos(1, 2) | {"~$合同1.docx": b"lock"}).items():
        (folder / name).write_bytes(content)
    session = tab.open("add").page.context.new_cdp_session(tab.page)
    dragged = {"items": [], "files": [str(folder.parent)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 500, "data": dragged})
    expect(tab.page.locator(".batch td a")).to_have_text(["合同/去年/合同1.txt", "合同/去年/合同2.txt"])
    expect(tab.page.locator(".batch tbody tr")).to_have_count(2)


def test_each_upload_keeps_its_own_failures_even_in_another_tab(tab, new_tab):
    tab.open("add")
    tab.pick("选择文件", memos(1) | {"坏的.docx": b""})
    expect(tab.page.locator(".batch")).to_have_count(1)
    tab.pick("选择文件", memos(2))
    for one in tab, new_tab().open("add"):
        expect(one.page.locator(".batch").last).to_contain_text("新增 1失败 1")
        expect(one.line("坏的.docx")).to_contain_text("文件是空的")
        expect(one.page.locator(".batch").first).to_contain_text("新增 1")
    expect(tab.page.locator(".upload-status")).to_have_text("1 个文件没有加入")


def test_a_reload_names_the_files_that_never_arrived(tab):
    tab.open("add").hold("**/uploads/file?*position=1")
    tab.pick("选择文件", memos(1, 2, 3))
    expect(tab.line("合同1.txt")).to_contain_text("新增")
    tab.page.reload()
    expect(tab.main).to_contain_text("个文件没有传到")
    expect(tab.line("合同2.txt")).to_contain_text("没有传到")


def test_a_file_whose_request_failed_can_be_sent_again(tab):
    tab.open("add").fail_once(SENDING)
    tab.pick("选择文件", memos(1))
    expect(tab.main).to_contain_text("1 个文件没有传到。连不上")
    tab.click("重试")
    expect(tab.line("合同1.txt")).to_contain_text("新增")


def test_photos_are_sent_as_one_contract_in_the_order_of_their_names(tab):
    Image.new("L", (8, 8), "white").save(photo := BytesIO(), "PNG")
    tab.open("add").hold(SENDING)
    tab.pick("选择文件", dict.fromkeys(["页10.png", "页2.png", "页1.png"], photo.getvalue()))
    expect(tab.dialog).to_contain_text("页1.png、页2.png、页10.png")
    with tab.page.expect_request(lambda request: request.method == "POST") as announced:
        tab.press("Enter")
    assert announced.value.post_data_json["files"] == [{"name": "页1.png", "size": 3 * len(photo.getvalue())}]
