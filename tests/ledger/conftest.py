import pytest

import qiyao
from qiyao.batch.sources import Source
from qiyao.ledger import adding
from qiyao.ledger.entry import load_entry
from qiyao.ledger.review import Decision, decide
from qiyao.ledger.store import open_ledger


class Clerk:
    """Works on a ledger as the command and the page do."""

    def __init__(self, ledger, folder):
        self.ledger, self.folder = ledger, folder

    def add(self, text, model="first"):
        (path := self.folder / "合同.txt").write_text(text, "utf-8")
        return self.add_file(path, model)

    def add_file(self, path, model="first"):
        (added,) = adding.add(
            self.ledger, [Source.at(path)], lambda found: (qiyao.extract(s.path) for s in found), model
        )
        return added

    def entry(self, id):
        return load_entry(self.ledger, id)

    def decide(self, id, key, text="", action="correct", **place):
        decide(self.ledger, id, Decision(key, action, self.entry(id).revision, "小林", text, **place))
        return self.entry(id)


@pytest.fixture
def clerk(tmp_path):
    with open_ledger(tmp_path / "台账.qiyao", create=True) as ledger:
        yield Clerk(ledger, tmp_path)
