import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from qiyao import Contract, Span
from qiyao.contracts.checks import with_findings
from qiyao.contracts.deal import with_deal
from qiyao.contracts.elements.choosing import choose_fields
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.document import Document
from qiyao.training.formats import parse_markup

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=120, database=None)
settings.load_profile("quick")

QIYAO = Path(sys.executable).with_name("qiyao")
CASES = Path(__file__).with_name("cases")


@pytest.fixture(scope="session")
def cases():
    return CASES


@pytest.fixture(scope="session")
def plain():
    """The text of the contract that tests/cases holds in many forms."""
    return (CASES / "text-plain.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def expected():
    return json.loads((CASES / "expected.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def values_of():
    def values(contract):
        fields = contract.to_json()["fields"]
        return {
            label: sorted(item["value"] for item in field) if isinstance(field, list) else field["value"]
            for label, field in fields.items()
        }

    return values


@pytest.fixture(scope="session")
def understand():
    """The contract that follows from marked-up text, if the network found just those marks."""

    def understand(markup, score=0.99):
        example = parse_markup(markup)
        marks = sorted(example.marks, key=lambda mark: mark.start)
        spans = [Span(mark.label, example.text_of(mark), mark.start, mark.end, score) for mark in marks]
        elements, clauses = (tuple(span for span in spans if span.label in labels) for labels in (ELEMENTS, CLAUSES))
        document = Document(example.text)
        fields = tuple(choose_fields(list(elements), document.view))
        return with_findings(with_deal(Contract("", "ok", (), document, None, fields, (), elements, clauses)))

    return understand


@pytest.fixture(scope="session")
def start():
    """Start the installed command."""

    def start(*arguments, **environment):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([QIYAO, *map(str, arguments)], env=os.environ | environment, **pipes)

    return start


@pytest.fixture(scope="session")
def command(start):
    def run(*arguments, **environment):
        with start(*arguments, **environment) as process:
            outputs = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, *outputs)

    return run
