"""What a ledger knows of its owner."""

import json
from dataclasses import dataclass, field

from qiyao.contracts.review.rules import Rules
from qiyao.contracts.review.rules_file import parse_rules
from qiyao.document import bare
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import to_text
from qiyao.schema.specs import Spec, own_spec

PAID = own_spec("已付", "amount")
"""The column that shows the sum of the payments made. An amount that is typed there makes that sum."""


@dataclass(frozen=True)
class Settings:
    our_names: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=lambda: ["经办人", PAID.label, "备注"])
    """The names of the user's own fields."""
    aliases: dict[str, str] = field(default_factory=dict)
    """From a name in the news to a party's full name."""
    column_types: dict[str, str] = field(default_factory=dict)
    """Of the columns that are not text."""
    read_columns: list[str] = field(default_factory=list)
    """Those of the columns that are read from each contract by their names."""
    unfilled_after: dict[str, int] = field(default_factory=dict)
    """For such a column that is still being filled, the last contract that has been read for it."""
    review_rules: str | None = None
    """The text of the company's rules file. Without one, contracts are checked and not reviewed."""

    @property
    def our_keys(self) -> set[str]:
        return {bare(name) for name in self.our_names} - {""}

    @property
    def rules(self) -> Rules:
        """The company's, or else the defaults."""
        return parse_rules(self.review_rules or "")

    @property
    def own_fields(self) -> list[Spec]:
        types = self.column_types | {PAID.label: PAID.type.name}
        return [own_spec(name, types.get(name, "text")) for name in self.columns]


def load(connection: Connection) -> Settings:
    return Settings(**{name: json.loads(content) for name, content in connection.execute("SELECT * FROM settings")})


def save(connection: Connection, settings: Settings) -> None:
    rows = ([name, to_text(content)] for name, content in vars(settings).items())
    connection.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
