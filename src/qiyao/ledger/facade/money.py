"""What falls due, what has been paid, the report, and tables that are imported."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from qiyao.batch.api import Location
from qiyao.errors import InvalidValueError
from qiyao.ledger import calendar, editing
from qiyao.ledger.entry import Entry, load_entry
from qiyao.ledger.facade.base import OpenLedger
from qiyao.ledger.importing.columns import Kind
from qiyao.ledger.importing.importer import as_preview, import_sheets
from qiyao.ledger.importing.outcome import Imported
from qiyao.ledger.importing.table import read_sheets
from qiyao.ledger.money import paying, report
from qiyao.ledger.money.paying import NewPayment, Settled
from qiyao.ledger.storage import dues


class MoneyMethods(OpenLedger):
    def due(
        self,
        days: int = calendar.DAYS_AHEAD,
        *,
        today: date | None = None,
        only: str | None = None,
        period: dues.Period | None = None,
        offset: int = 0,
        limit: int | None = None,
        **filter: Any,
    ) -> list[calendar.DueLine]:
        """`only` is a kind of line, such as `payment`. A `period` is `overdue`, `coming` or `undated`."""
        with self._reading() as connection:
            asked = calendar.window(today, days, period), self._filter(filter), only, self.settings.our_keys
            return calendar.coming(connection, *asked, offset, -1 if limit is None else limit)

    def count_due(
        self,
        days: int = calendar.DAYS_AHEAD,
        *,
        today: date | None = None,
        only: str | None = None,
        period: dues.Period | None = None,
        **filter: Any,
    ) -> int:
        with self._reading() as connection:
            return dues.count(
                connection, calendar.window(today, days, period), self._filter(filter), only, self.settings.our_keys
            )

    def report(
        self, as_of: date | None = None, *, offset: int = 0, limit: int | None = None, **filter: Any
    ) -> report.Report:
        """Payments after that day, and contracts signed after it, are left out."""
        with self._reading() as connection:
            return report.report(
                connection, as_of or date.today(), self._filter(filter), self.settings.our_keys, offset, limit
            )

    def pay(self, id: int, payment: NewPayment) -> Entry:
        """Enter a payment that was made or received. It goes to the contract that the document is or belongs to."""
        with self._writing() as connection:
            editing.check_revision(connection, id, payment.revision)
            return load_entry(connection, paying.pay(connection, id, payment), self.settings)

    def remove_payment(self, id: int, payment_id: int, *, who: str) -> Entry:
        with self._writing() as connection:
            editing.check_revision(connection, id, None)
            paying.take_back(connection, id, payment_id, who)
            return load_entry(connection, id, self.settings)

    def settle(self, until: date, *, who: str, undated: bool = False, preview: bool = False, **filter: Any) -> Settled:
        """Enter a payment for all that fell due up to a day. With `undated`, also for what has no date."""
        with self._reading() if preview else self._writing() as connection:
            chosen, our_keys = self._filter(filter), self.settings.our_keys
            return paying.settle(connection, until, undated, chosen, our_keys, None if preview else who)

    def remove_batch(self, batch: str, *, who: str) -> int:
        """Take back the payments of one settling or one import. Returns how many."""
        with self._writing() as connection:
            return paying.take_back_batch(connection, batch, who)

    def import_table(
        self,
        path: Location,
        *,
        who: str = "",
        kind: Kind | None = None,
        columns: Mapping[str, str] | None = None,
        sheet: str | None = None,
        preview: bool = False,
        name: str | None = None,
    ) -> Imported:
        """An xlsx or CSV file of contracts or of payments made.

        `columns` says what a column holds, by header or number. While one is ambiguous, nothing is saved.
        """
        self._refuse_own_file(Path(path))
        sheets = read_sheets(Path(path))
        if not (chosen := [each for each in sheets if sheet in (None, each.name)]):
            raise InvalidValueError(f"没有“{sheet}”这张工作表。有：{'、'.join(each.name for each in sheets)}")
        with self._writing(keep=not preview) as connection:
            result = import_sheets(connection, name or str(path), chosen, kind, columns or {}, who)
        return as_preview(result) if preview else result
