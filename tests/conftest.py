import json
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=120, database=None)
settings.load_profile("quick")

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
