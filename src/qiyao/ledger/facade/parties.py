"""The counterparties, and the news about them."""

from collections.abc import Iterable
from typing import Literal

from qiyao.batch.api import Location, as_paths
from qiyao.ledger import counterparties, watch
from qiyao.ledger.counterparties import Counterparties, Counterparty, UnknownName, party_named
from qiyao.ledger.facade.base import OpenLedger
from qiyao.ledger.storage import alerts
from qiyao.ledger.storage import connection as file
from qiyao.ledger.watch import Hit, Hits
from qiyao.news.files import Report, read_reports
from qiyao.news.finder import events_many
from qiyao.news.types import Severity

AlertAction = Literal["dismiss", "reset", "confirm", "reject"]


class PartyMethods(OpenLedger):
    def counterparties(self, words: str = "", *, offset: int = 0, limit: int = 50) -> Counterparties:
        with self._reading() as connection:
            return counterparties.list_counterparties(connection, words, self.settings, offset, limit)

    def counterparty(self, name: str) -> Counterparty:
        """By any spelling or alias."""
        with self._reading() as connection:
            return counterparties.counterparty(connection, party_named(connection, name, self.settings), self.settings)

    def merge_counterparties(self, name: str, into: str) -> Counterparty:
        with self._writing() as connection:
            counterparties.merge(connection, name, into, self.settings.our_keys)
            return self.counterparty(into)

    def separate_counterparty(self, name: str) -> Counterparty:
        """Make one spelling a company of its own."""
        with self._writing() as connection:
            counterparties.separate(connection, name, self.settings.our_keys)
            return self.counterparty(name)

    def unknown_own_names(self) -> list[UnknownName]:
        """Those of `our_names` that no contract has, each with the names that may have been meant."""
        with self._reading() as connection:
            return counterparties.unknown_own_names(connection, self.settings)

    def watch(self, paths: Location | Iterable[Location], *, mentions: bool = False) -> tuple[list[Hit], list[str]]:
        """The counterparties' events in files of news, and what is amiss with each row or file that was not read."""
        named, problems = {str(path): path for path in as_paths(paths)}, list[str]()
        for path in named.values():
            self._refuse_own_file(path)
        return self.watch_reports(read_reports(named, problems.append, events_many), mentions=mentions), problems

    def watch_reports(self, reports: Iterable[Report], *, mentions: bool = False) -> list[Hit]:
        with file.explaining_database_errors(self.path):
            return watch.watch(self._connection, reports, self.settings, mentions)

    def alerts(
        self,
        view: alerts.Selection = "open",
        *,
        severity: Severity | None = None,
        counterparty: str | None = None,
        offset: int = 0,
        limit: int = 200,
    ) -> Hits:
        """What `watch` has found, the latest news first."""
        with self._reading() as connection:
            party = party_named(connection, counterparty, self.settings) if counterparty else None
            count, page = alerts.page(connection, view, severity, party, offset, limit)
            return Hits(count, watch.as_hits(connection, page, self.settings.our_keys))

    def decide_alert(self, alert: int, action: AlertAction, *, who: str) -> None:
        """`dismiss` or `reset` it; or `confirm` or `reject` its guess of the party, for all news from now on."""
        with self._writing() as connection:
            watch.decide_alert(connection, alert, action, who)
