from dataclasses import dataclass, replace

import pytest

from qiyao import Decision, Ledger
from qiyao.batch.job import ContractJob


@dataclass
class Reader:
    """Reads in this process. `change` stands for what another model or release would read differently."""

    version: str = "first"
    change: object = replace

    def extract_each(self, sources):
        return ([self.change(contract) for contract in ContractJob(source).run(None)] for source in sources)


class Clerk:
    """Works on a ledger as the command and the page do."""

    def __init__(self, ledger, folder):
        self.ledger, self.folder, self.entry = ledger, folder, ledger.entry

    def add(self, text, *reader):
        (path := self.folder / "合同.txt").write_text(text, "utf-8")
        return self.add_file(path, *reader)

    def add_file(self, path, *reader):
        (added,) = self.ledger.add_sources(self.ledger.find_sources([path]), Reader(*reader))
        return added

    def reread(self, *reader):
        stale = self.ledger.sources_to_reread(None, Reader(*reader))
        return [added.outcome for added in self.ledger.reread_sources(stale, Reader(*reader))]

    def decide(self, id, key, text="", action="correct", **place):
        return self.ledger.decide(id, Decision(key, action, self.entry(id).revision, "小林", text, **place))

    def select(self, id, key, words):
        start = self.entry(id).text.index(words)
        return self.decide(id, key, start=start, end=start + len(words))

    def ids(self, words="", **query):
        return [contract.id for contract in self.ledger.search(words, **query).contracts]

    def sums(self):
        return [(found.direction, str(found.total)) for found in self.ledger.search().sums]

    def codes(self, id):
        return [finding.code for finding in self.entry(id).open_findings]


@pytest.fixture
def clerk_of(tmp_path):
    return lambda ledger: Clerk(ledger, tmp_path)


@pytest.fixture
def clerk(tmp_path, clerk_of):
    with Ledger(tmp_path / "台账.qiyao", create=True) as ledger:
        yield clerk_of(ledger)


@pytest.fixture(scope="session")
def later(plain):
    """The contract of tests/cases again, under another number and some years later."""
    return lambda years: plain.replace("0417\n", f"{years:04}\n").replace("2025年4月17日", f"{2025 + years}年4月17日")
