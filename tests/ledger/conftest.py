from dataclasses import dataclass, replace
from datetime import date
from types import SimpleNamespace

import pytest

from qiyao import Contract, Decision, Field, Ledger, Span
from qiyao.batch.job import ContractJob
from qiyao.contracts.field import nowhere
from qiyao.contracts.records import RECORD_TYPES
from qiyao.document import Document
from qiyao.ledger.money.paying import NewPayment
from qiyao.schema.specs import SPECS
from qiyao.schema.types import Words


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


US, SUPPLIER = "常州恒达传动机械有限公司", "洛阳砺川轴承有限公司"
SHORT_LABELS = {
    "type": "document_type",
    "number": "contract_number",
    "a": "party_a_name",
    "b": "party_b_name",
    "total": "total_in_figures",
    "signed": "signing_date",
    "start": "start_date",
    "end": "end_date",
    "basis": "price_basis",
}


def _field(spec, typed):
    words = Words.alone(str(typed))
    is_code = typed in [option.value for option in getattr(spec.type, "options", ())]
    value = typed if is_code else spec.type.parse(words)
    assert value is not None, (spec.label, typed)
    currency = (words.currency or "CNY") if spec.has_currency else None
    return Field.of(spec, value, nowhere(0.99), "model", currency=currency)


def _record(kind, id, parts, text):
    start = text.index(words := parts.get("words", ""))
    fields = {label: _field(kind.parts[label], typed) for label, typed in parts.items() if label != "words"}
    return kind(id, fields, start, start + len(words))


def build_reading(source, text, **said):
    """What a right model would read. Values are as a person types them, and a record's `words` give its place."""
    groups = {group: said.pop(group, []) for group in RECORD_TYPES}
    text = text or "\n".join([source, *(parts.get("words", "") for group in groups.values() for parts in group)])
    said = {"type": "contract", "a": US, "b": SUPPLIER, "buyer": "A"} | said
    numbers = [Span("contract_number", number, 0, 0, 0.99) for number in said.pop("other_numbers", [])]
    values = [
        _field(SPECS[SHORT_LABELS.get(label, label)], typed) for label, typed in said.items() if typed is not None
    ]
    records = [
        _record(RECORD_TYPES[group], id, parts, text) for group in groups for id, parts in enumerate(groups[group], 1)
    ]
    places = [replace(span, start=(at := text.index(span.text)), end=at + len(span.text)) for span in numbers]
    return Contract(source, "ok", (), Document(text), None, tuple(values), tuple(records), tuple(places))


class Office(Clerk):
    """Fills a ledger with readings that are made by hand, so that its rules are tested apart from the model."""

    def __init__(self, ledger, folder):
        super().__init__(ledger, folder)
        ledger.configure(our_names=[US])

    def file(self, source, text="", **said):
        reading = build_reading(source, text, **said)
        (path := self.folder / "文件.txt").write_text(source, "utf-8")
        reader = SimpleNamespace(version="by hand", extract_each=lambda sources: ([reading] for _ in sources))
        return next(self.ledger.add_sources(self.ledger.find_sources([path]), reader)).id

    def owed(self, today="2027-01-02", only="payment", days=3650, **filter):
        lines = self.ledger.due(days, today=date.fromisoformat(today), only=only, **filter)
        return [(line.date and str(line.date), line.amount) for line in lines]

    def link(self, id):
        entry = self.entry(id)
        return entry.standing, entry.parent, entry.counted and entry.counted.amount

    def pay(self, id, day, amount="", instalment=None):
        return self.ledger.pay(id, NewPayment(day, "小林", amount, instalment))


@pytest.fixture
def office(clerk, tmp_path):
    return Office(clerk.ledger, tmp_path)
