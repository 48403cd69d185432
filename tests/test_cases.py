"""One contract gives the same values, however it was saved: in ordinary ways (cases) or awkward ones (hard-cases)."""

import json
import re
import shutil
from pathlib import Path

import pytest

import qiyao

TYPED = re.compile("date|total|tax_|copies|number|phone|fax|dispute")
FILES = sorted(path.name for path in Path(__file__).with_name("cases").iterdir() if path.suffix != ".json")
HARD_CASES = Path(__file__).with_name("hard-cases")
HARD_EXPECTED = json.loads((HARD_CASES / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", FILES)
def test_case(name, cases, expected, values_of):
    if name.startswith("legacy") and not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    contract, outcome = qiyao.extract(cases / name), expected["files"][name]
    assert contract.status == outcome["status"]
    if contract.status == "failed":
        assert re.search({"bad-e": "空的", "bad-n": "密码", "bad-t": "不完整"}[name[:5]], contract.problems[0])
        return
    found, wanted = values_of(contract), expected["fields"]
    if "only" in outcome:
        found, wanted = ({k: v for k, v in fields.items() if TYPED.search(k)} for fields in (found, wanted))
    assert found == wanted
    assert contract.buyer == "A"
    assert not contract.problems
    assert outcome.get("text_holds", "") in contract.text
    for span in (*contract.fields, *contract.elements, *contract.clauses):
        assert contract.text[span.start : span.end] == span.text
        assert (span.page is not None) == bool(span.boxes) == name.endswith(".pdf")


@pytest.mark.parametrize("name", [name for name in HARD_EXPECTED["files"] if (HARD_CASES / name).exists()])
def test_hard_case(name, values_of):
    contract, outcome = qiyao.extract(HARD_CASES / name), HARD_EXPECTED["files"][name]
    assert contract.status == outcome["status"], contract.problems
    assert values_of(contract) == HARD_EXPECTED["fields"]
    assert outcome.get("text_holds", "") in contract.text
    assert "text_lacks" not in outcome or outcome["text_lacks"] not in contract.text
    for span in (*contract.fields, *contract.elements, *contract.clauses):
        assert contract.text[span.start : span.end] == span.text
