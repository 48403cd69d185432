"""The ledger at scale, and under kills."""

import json
import subprocess
import time
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import typer
from timing import QIYAO, seconds, serving

import qiyao
from qiyao.contracts.decisions import in_table_order
from qiyao.contracts.field import Field, nowhere
from qiyao.document import Document
from qiyao.ledger.adding import store_file
from qiyao.ledger.storage.connection import connect, writing
from qiyao.news.files import Report
from qiyao.readers.news import News
from qiyao.schema.specs import SPECS
from qiyao.training.contracts.recipe import DRAFTED
from qiyao.training.formats import read_examples

ARCHIVE = Path(__file__).parents[1] / "tests" / "archive"
US, TODAY = "常州恒达传动机械有限公司", date(2027, 1, 2)
CONTRACTS = "03", "07", "12", "19", "20", "22", "31", "32", "33", "34", "36", "37"
COMPANIES, ALERTS = 2000, 2000
BRANDS = "岚屿钧禾锋栎汇棠磐溪岳珩净淬芦汀沧砚汉翎青棣筑澜苓枢砺川骁原知榫衡泽陵桐栖叙樵苇航慕帆舟湖峰松"

app = typer.Typer()


def company(number):
    return f"江苏{BRANDS[number % len(BRANDS)]}{BRANDS[number // len(BRANDS)]}机械制造有限公司"


def read(prefix):
    return qiyao.extract(next(ARCHIVE.glob(f"{prefix}-*.txt")))


def varied(contract, serial, **values):
    """The same reading with other values, and a text of its own."""
    fields = [Field.of(SPECS[label], value, nowhere(0.99), "model") for label, value in values.items()]
    fields += [field for field in contract.values if field.label not in values]
    elements = tuple(span for span in contract.elements if span.label not in values)
    document = Document(f"{contract.text}\n{serial}")
    return replace(contract, values=in_table_order(fields), elements=elements, document=document)


def store(connection, serial, reading):
    store_file(connection, [str(serial).encode()], [reading], "benchmark")


@app.command()
def scale(count: int = 50_000, keep: Path | None = None):
    """Build a ledger of five years' contracts with 2,000 companies, none of them paid, and time its pages over HTTP."""
    with TemporaryDirectory() as folder:
        path = keep or Path(folder, "ledger")
        if not path.exists():
            print(f"{count} contracts stored in {seconds(lambda: build(path, count)):.0f} s")
        print(f"{path.stat().st_size / 2**20:.0f} MB")
        with serving(path) as client:
            for address, asked in pages(count):
                size = len(client.get(f"api/{address}", params=asked).raise_for_status().content)
                median = seconds(lambda address=address, asked=asked: client.get(f"api/{address}", params=asked), 3)
                print(f"{1000 * median:4.0f} ms {size / 1000:5.0f} kB  {address} {asked}")


def build(path, count):
    contracts, random = list(map(read, CONTRACTS)), Random(0)
    with qiyao.Ledger(path, create=True) as ledger:
        ledger.configure(our_names=[US])
    with closing(connect(path)) as connection:
        connection.execute("PRAGMA cache_size = -300000")
        for first in range(0, count, 5000):
            with writing(connection):
                for serial in range(first, min(first + 5000, count)):
                    names = random.sample([US, company(random.randrange(COMPANIES))], 2)
                    values = {"party_a_name": names[0], "party_b_name": names[1], "contract_number": f"HD-{serial:06}"}
                    signed = TODAY - timedelta(random.randrange(5 * 365))
                    store(connection, serial, varied(random.choice(contracts), serial, signing_date=signed, **values))
    with qiyao.Ledger(path) as ledger:
        ledger.watch_reports(map(news, range(ALERTS)))


def news(serial):
    name = company(serial % COMPANIES)
    text = f"{name}被列为失信被执行人，执行标的{serial}万元"
    return Report("news", News(serial, serial, text), [qiyao.Event("失信被执行", name, 0, len(name), 0.9)])


def pages(count):
    lists = [{}, {"order": "total"}, {"order": "party_b", "offset": count * 4 // 5}, {"view": "flagged"}]
    lists += [{"counterparty": company(7)}, {"direction": "payable", "signed_from": "2026-01-01", "min_amount": 10**5}]
    lists += [{"words": words} for words in ("合同", "违约 管辖", "有限公司", "减速机", "没有这个词")]
    due = {"today": str(TODAY), "limit": 200}
    yield from (("contracts", asked) for asked in lists)
    yield from (("due", due | asked) for asked in ({}, {"offset": count}, {"direction": "payable"}, {"only": "expiry"}))
    yield from (("report", {"as_of": str(TODAY)} | asked) for asked in ({}, {"counterparty": company(7)}))
    yield from (("counterparties", {}), ("watch", {"limit": 50}), ("watch", {}), ("contracts/7/family", {}))


@app.command()
def orders(count: int = 5000):
    """Add the repeat orders of one supplier, which all bear their framework's number, each in its own transaction."""
    framework, order = read("05"), read("06")
    with TemporaryDirectory() as folder:
        with qiyao.Ledger(Path(folder, "ledger"), create=True) as ledger:
            ledger.configure(our_names=[US])
        with closing(connect(ledger.path)) as connection:
            with writing(connection):
                store(connection, "framework", framework)
            for step in range(5):
                started, serials = time.process_time(), range(step * count // 5, (step + 1) * count // 5)
                for serial in serials:
                    values = {"contract_number": f"PO{serial:08}", "cited_number": "HD-KJ-2026-002"}
                    with writing(connection):
                        store(
                            connection,
                            serial,
                            varied(order, serial, signing_date=TODAY - timedelta(serial // 20), **values),
                        )
                each = 1000 * (time.process_time() - started) / len(serials)
                print(f"up to {serials.stop} orders: {each:.1f} ms of processor time for each")
        with qiyao.Ledger(ledger.path) as ledger:
            linked, counted = ledger.family(1).order_count, ledger.search(standing="active").count - 1
    print(f"{linked} are linked to the framework, and {counted} count")


@app.command()
def kills(count: int = 50, corpus: Path = DRAFTED):
    random, examples = Random(0), read_examples(corpus)
    with TemporaryDirectory() as name:
        (files := Path(name, "contracts")).mkdir()
        for example in examples:
            (files / f"{example.name}.txt").write_bytes(example.text.encode())
        ledger = ["--ledger", Path(name, "ledger"), "--format", "jsonl"]
        interrupted = 0
        for _ in range(count):
            with subprocess.Popen([QIYAO, "add", files, *ledger], stdout=subprocess.PIPE) as run:
                is_writing = any(b'"added"' in line for line in run.stdout)
                time.sleep(random.random() / 10)
                interrupted += is_writing and run.poll() is None
                run.kill()
        subprocess.run([QIYAO, "add", files, *ledger], stdout=subprocess.DEVNULL, check=True)
        records = subprocess.run([QIYAO, "export", *ledger], capture_output=True, check=True).stdout.splitlines()
    is_whole = sorted(json.loads(record)["text"] for record in records) == sorted(example.text for example in examples)
    print(f"killed {interrupted} times while adding; each of {len(examples)} contracts is there once: {is_whole}")


if __name__ == "__main__":
    app()
