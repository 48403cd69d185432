"""The ledger at scale, and under kills."""

import json
import subprocess
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import typer
from timing import QIYAO, seconds, serving

import qiyao
from qiyao.ledger.adding import store_file
from qiyao.ledger.storage.connection import connect, writing
from qiyao.training.contracts.recipe import DRAFTED
from qiyao.training.formats import read_examples

QUERIES = [{}, {"order": "total"}, {"order": "party_b", "offset": 40_000}, {"view": "flagged"}, {"view": "payable"}]
QUERIES += [
    {"words": words} for words in ("合同", "违约责任", "不可抗力 仲裁", "有限公司", "锅炉", "6222", "没有这个词")
]

app = typer.Typer()


@app.command()
def build(path: Path, count: int = 50_000, corpus: Path = DRAFTED):
    """Each contract of the corpus is read once, and stored many times under other numbers."""
    contracts = [qiyao.extract_text(example.text) for example in read_examples(corpus)]
    with qiyao.Ledger(path, create=True) as ledger:
        ledger.configure(our_names=[c.party_a.name.value for c in contracts[::5] if c.party_a.name])
    with closing(connect(path)) as connection:
        for first in range(0, count, 1000):
            with writing(connection):
                for serial in range(first, min(first + 1000, count)):
                    store_file(connection, [str(serial).encode()], [renumbered(contracts, serial)], "model")


def renumbered(contracts, serial):
    contract, changed = contracts[serial % len(contracts)], ("contract_number", "title")
    values = [replace(f, value=f"{f.value}{serial}") if f.label in changed else f for f in contract.values]
    return replace(contract, values=tuple(values))


@app.command()
def query(path: Path):
    with serving(path) as client:
        for asked in QUERIES:
            count = client.get("api/contracts", params=asked).json()["count"]
            median = seconds(lambda asked=asked: client.get("api/contracts", params=asked), 5)
            print(f"{asked}: {count} found, {1000 * median:.0f} ms")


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
