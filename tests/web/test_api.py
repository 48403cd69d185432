import socket
from io import BytesIO
from zipfile import ZipFile

import httpx
import pytest
from PIL import Image


@pytest.fixture(scope="module")
def client(serving, tmp_path_factory):
    ledger = tmp_path_factory.mktemp("served") / "a.qiyao"
    with serving(ledger) as address, httpx.Client(base_url=address, trust_env=False, timeout=90) as client:
        yield client


def test_other_systems_can_extract_and_find_events(client, cases):
    content = (cases / "word-plain.docx").read_bytes()
    (record,) = client.post("api/extract", params={"name": "../../合同.docx"}, content=content).json()["contracts"]
    assert (record["source"], record["fields"]["total_in_figures"]["value"]) == ("合同.docx", "398500.00")
    found = client.post("api/events", json={"texts": ["今日天气晴", "特锐德(300001)业绩大幅下滑"]}).json()["events"]
    assert [[event["subject"] for event in events] for events in found] == [[], ["特锐德"]]
    assert {"/api/extract", "/api/events"} <= client.get("openapi.json").json()["paths"].keys()


def test_the_ledger_keeps_the_file_and_shows_its_pages(client, cases):
    with ZipFile(archive := BytesIO(), "w") as zipped:
        zipped.write(cases / "pdf-plain.pdf", '新"建/a\r\n.pdf')
    (added,) = client.post("api/contracts?name=b.zip", content=archive.getvalue()).json()["contracts"]
    path = f"api/contracts/{added['id']}"
    original = client.get(f"{path}/file")
    assert original.content == (cases / "pdf-plain.pdf").read_bytes()
    assert original.headers["content-disposition"] == "attachment; filename*=UTF-8''a%0D%0A.pdf"
    (width, height), *_ = client.get(f"{path}/pages").json()
    picture = Image.open(BytesIO(client.get(f"{path}/pages/1").content))
    assert picture.width / picture.height == pytest.approx(width / height, 0.01)
    assert client.get(f"{path}/pages/99").status_code == client.get("api/contracts/99").status_code == 404
    decision = {"key": "title", "action": "confirm", "revision": 1, "who": "小林"}
    assert [client.post(f"{path}/decisions", json=decision).status_code for _ in range(2)] == [200, 409]


@pytest.mark.parametrize("header", [{"Host": "evil.example"}, {"Origin": "http://evil.example"}, {"Origin": "null"}])
def test_other_sites_are_refused(client, header):
    assert client.get("api/contracts", headers=header).status_code == 403
    assert client.post("api/contracts?name=a.txt", content="合同", headers=header).status_code == 403


def test_a_large_upload_is_refused_before_it_is_sent(client):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        head = f"POST /api/contracts?name=a.pdf HTTP/1.1\r\nHost: localhost\r\nContent-Length: {2**28}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(99).startswith(b"HTTP/1.1 413")


def test_another_address_needs_the_token(serving, tmp_path):
    with serving(tmp_path / "a.qiyao", "--host", "0.0.0.0") as address:
        printed = httpx.URL(address).copy_with(host="127.0.0.1")
        with httpx.Client(base_url=printed.copy_with(query=None), trust_env=False, timeout=90) as client:
            assert [client.get(path).status_code for path in ("", "api/contracts", "?token=guess")] == [401] * 3
            bearer = {"Authorization": f"Bearer {printed.params['token']}"}
            assert client.get("api/contracts", headers=bearer).status_code == 200
            assert client.get(printed, follow_redirects=True).status_code == 200
            assert client.get("api/contracts").json()["count"] == 0
