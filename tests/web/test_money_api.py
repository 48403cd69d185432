"""The ledger's money, counterparties and alerts over HTTP, with each answer held to its schema."""

import httpx
import pytest
from pydantic import TypeAdapter

from qiyao.ledger.calendar import Dues
from qiyao.ledger.counterparties import Counterparties
from qiyao.ledger.family.view import FamilyView
from qiyao.ledger.importing.outcome import Imported
from qiyao.ledger.money.paying import Settled
from qiyao.ledger.money.report import Report
from qiyao.ledger.watch import Hits
from qiyao.web import schemas
from qiyao.web.money_routes import Statement

SUPPLIER = "温州瓯力阀门制造有限公司"
TABLE = f"合同编号,供应商,合同金额,日期,经办人\nA-1,{SUPPLIER},1000,2026-01-05,老周\nA-2,甲厂,50,2026-02-05,\n".encode()


@pytest.fixture(scope="module")
def client(serving, tmp_path_factory):
    ledger = tmp_path_factory.mktemp("money") / "a.qiyao"
    with serving(ledger) as address, httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=90) as client:
        client.put("settings", json={"our_names": ["宜昌恒澜水务工程有限公司"]})
        client.post("import", params={"name": "a.csv", "column": "日期=signing_date"}, content=TABLE)
        yield client


def fits(schema, response):
    return TypeAdapter(schema).validate_json(response.raise_for_status().content, strict=True)


def test_a_preview_shows_the_columns_and_names_an_ambiguous_one(client):
    preview = fits(Imported, client.post("import?preview=true", files={"file": ("a.csv", TABLE)}))
    assert [column.target for column in preview.columns[:3]] == ["contract_number", "supplier", "total_in_figures"]
    assert ("“日期”" in preview.ambiguities[0], preview.is_saved) == (True, False)


def test_payments_settling_and_the_report(client):
    payment = {"date": "2026-03-01", "amount": "400", "who": "小林"}
    (made,) = fits(Statement, client.post("contracts/1/payments", json=payment)).payments_made
    assert client.post("contracts/1/payments", json=payment | {"amout": "1"}).status_code == 422
    assert fits(schemas.Entry, client.get("contracts/1")).unpaid == 600
    assert fits(Report, client.get("report?as_of=2026-02-28&counterparty=瓯力")).totals[0].balance == 1000
    dues = fits(Dues, client.get("due?limit=1"))
    assert (dues.count, [(line.date, line.amount) for line in dues.due]) == (2, [(None, 600)])
    settling = {"until": "2026-12-31", "undated": True, "who": "小林"}
    settled = fits(Settled, client.post("settle?where=经办人=老周", json=settling))
    assert (settled.contracts, client.get("due").json()["count"]) == (1, 1)
    client.delete(f"batches/{settled.batch}?who=小林")
    assert fits(Statement, client.delete(f"contracts/1/payments/{made.id}?who=小林")).unpaid == 1000
    assert client.get("report.xlsx").content.startswith(b"PK")


def test_filters_families_and_counterparties(client):
    assert [line.count("甲厂") > 0 for line in client.get("export/jsonl?max_amount=99").text.splitlines()] == [True]
    assert client.get("contracts?counterparty=乙厂").json()["code"] == "not-found"
    assert fits(FamilyView, client.get("contracts/2/family")).contract.counted.amount == 50
    assert client.get("contracts/2/review").status_code == client.get("contracts/2/file").status_code == 200
    client.post("counterparties/merge", json={"name": "甲厂", "into": SUPPLIER})
    assert fits(Counterparties, client.get("counterparties")).counterparties[0].sums[0].total == 1050
    assert client.post("counterparties/separate", json={"name": "甲厂"}).json()["documents"] == 1


def test_alerts_are_found_paged_and_dismissed(client):
    news = f"{SUPPLIER}未能兑付到期债券，构成实质性违约\n瓯力阀门今日举办运动会\n".encode()
    found = fits(schemas.FoundHits, client.post("watch?name=a.txt&mentions=true", content=news))
    assert [hit.severity for hit in found.hits] == ["high", None]
    client.post(f"watch/{found.hits[0].alert}", json={"action": "dismiss", "who": "小林"})
    counts = [
        fits(Hits, client.get("watch", params={"view": view})).count for view in ("open", "dismissed", "mentions")
    ]
    assert counts == [0, 1, 1]
