import socket
from io import BytesIO
from zipfile import ZipFile

import httpx
import pytest
from PIL import Image
from pydantic import TypeAdapter

from qiyao.web import schemas
from qiyao.web.draft_routes import ReviewedContract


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


def test_a_field_is_asked_for_by_its_name(client):
    content = "苹果购销合同\n产地：山东烟台\n双方另议。".encode()
    (record,) = client.post("api/extract?name=a.txt&field=产地", content=content).json()["contracts"]
    assert record["fields"]["产地"]["value"] == "山东烟台"
    assert client.post("api/extract?name=a.txt&field=", content=content).json()["code"] == "invalid-value"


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


def test_a_multipart_upload_is_read_and_kept_without_its_envelope(client, cases):
    docx, pdf = ((name, (cases / name).read_bytes()) for name in ("word-plain.docx", "pdf-watermark.pdf"))
    records = client.post("api/extract", files=[("file", docx), ("file", pdf)]).json()["contracts"]
    assert [(record["source"], record["status"]) for record in records] == [(docx[0], "ok"), (pdf[0], "ok")]
    (added,) = client.post("api/contracts?name=合同.pdf", files={"file": pdf}).json()["contracts"]
    assert (added["source"], client.get(f"api/contracts/{added['id']}/file").content) == ("合同.pdf", pdf[1])
    assert client.post("api/extract", files={"note": (None, "没有文件")}).json()["code"] == "invalid-request"


def test_answers_fit_their_schemas(client, cases, plain):
    def fits(schema, response):
        return TypeAdapter(schema).validate_json(response.content, strict=True)

    files = {"file": (cases / "pdf-plain.pdf").read_bytes()}
    assert fits(schemas.Contracts, client.post("api/extract", files=files)).contracts[0].payments
    text = plain.replace("398,500.00元", "398,600.00元").encode()
    id = fits(schemas.AddedContracts, client.post("api/contracts?name=a.txt", content=text)).contracts[0].id
    entry = fits(schemas.Entry, client.get(f"api/contracts/{id}", params={"omit": ["text", "elements"]}))
    assert (entry.text, entry.elements, entry.findings[0].status, len(entry.clauses)) == ("", [], "open", 5)
    assert fits(schemas.Events, client.post("api/events", json={"texts": ["特锐德:业绩暂时下滑"]})).events[0]
    assert fits(schemas.Health, client.get("api/health")).status == "ok"
    assert id in fits(schemas.LedgerChanges, client.get("api/changes")).changed
    wrong = {"key": "renewal", "action": "correct", "revision": 1, "who": "小林", "text": "asdf"}
    errors = client.get("api/contracts/99"), client.get("api/contracts/x"), client.get("nothing")
    errors += (client.post(f"api/contracts/{id}/decisions", json=wrong),)
    errors += (client.post(f"api/contracts/{id}/decisions", json=wrong | {"value": "是"}),)
    codes = [fits(schemas.Error, error).code for error in errors]
    assert codes == ["not-found", "invalid-request", "not-found", "invalid-value", "invalid-request"]


def test_openapi_gives_every_operation_a_schema_and_the_token(client):
    document = client.get("openapi.json").json()
    assert {"Contract", "Field", "Event", "Payment", "Error"} <= document["components"]["schemas"].keys()
    for path in document["paths"].values():
        for operation in path.values():
            assert operation["security"]
            for status, response in operation["responses"].items():
                assert status == "204" or all(body["schema"] for body in response["content"].values())


def test_two_versions_can_be_compared_and_the_ledger_backed_up(client, plain):
    files = {"before": ("a.txt", plain.encode()), "after": ("b.txt", plain.replace("38862", "33862").encode())}
    assert client.post("api/compare", files=files).json()["changes"][0]["after"] == "19225101040033862"
    assert "乙方银行账号" in client.post("api/compare/html", files=files).text
    assert client.post("api/compare/docx", files=files).content.startswith(b"PK")
    assert client.get("api/backup").content.startswith(b"SQLite format 3")


def test_a_draft_is_reviewed_under_a_companys_rules(client, plain):
    def post(path, rules):
        files = {"file": ("a.txt", plain.encode()), "rules": ("规则.toml", rules.encode())}
        return client.post(path, params={"we_are": "恒澜水务"}, files=files)

    review = ReviewedContract.model_validate_json(post("api/review", '[prepayment]\nshare = "20%"').content)
    assert (review.our_side, [finding.code for finding in review.findings]) == ("A", ["prepayment"])
    assert "预付比例过高" in post("api/review/html", '[prepayment]\nshare = "20%"').text
    assert post("api/review/docx", "").content.startswith(b"PK")
    mistake = post("api/review", "\n[prepay]").json()
    assert mistake["code"] == "rules" and mistake["detail"].startswith("规则.toml 第 2 行")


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
