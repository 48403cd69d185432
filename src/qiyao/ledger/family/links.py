"""Give each document its standing and its parent. Both follow from the documents, and not from their order."""

import json
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from qiyao.contracts.field import UNSURE
from qiyao.document import bare
from qiyao.ledger.family.citations import best_cited, citation_keys
from qiyao.ledger.family.facts import Facts
from qiyao.ledger.family.versions import likeness, rank, version_keys
from qiyao.ledger.storage import contracts, filings, summaries
from qiyao.ledger.storage.connection import Connection

_STANDINGS = {"agreement": "active", "change": "supplement", "paper": "attachment"}


class Link(NamedTuple):
    standing: str
    """Whether a termination has ended an active contract is settled later, with its money."""
    parent: int | None = None
    score: float = 1.0


def file_document(connection: Connection, facts: Facts) -> set[int]:
    """Record a new or changed document. Returns the documents whose money may have changed."""
    if filings.has_same(connection, facts.id, vars(facts)):
        return set()
    linker = Linker(connection)
    was, related = linker.facts(facts.id), linker.relatives(facts.id)
    (offered, sought), (as_version, for_versions) = citation_keys(facts), version_keys(facts)
    filings.save(connection, facts.id, vars(facts), offered + as_version, sought)
    linker = Linker(connection)
    others = [
        other for id in filings.latest_offering(connection, for_versions) - {facts.id} if (other := linker.facts(id))
    ]
    filings.save_versions(connection, facts.id, {other.id: likeness(facts, other, linker.wording) for other in others})
    related |= linker.relatives(facts.id)
    touched = linker.relink(related)
    if was and was.payment_terms != facts.payment_terms and facts.type == "framework":
        touched |= {id for id in related if (other := linker.facts(id)) and not other.payment_terms}
    return touched


def unfile_document(connection: Connection, id: int) -> set[int]:
    """Before a document is deleted. Returns the documents whose money may have changed."""
    related = Linker(connection).relatives(id)
    filings.delete(connection, id)
    parent = summaries.get(connection, id).parent
    return (Linker(connection).relink(related - {id}) | ({parent} if parent else set())) - {id}


@lru_cache(maxsize=128)  # each new document is compared with much the same few dozen as the last one
def _parsed(stored: str) -> Facts:
    return Facts(**json.loads(stored))


class Linker:
    """It remembers what it has read, so make a new one after a document has changed."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._links: dict[int, Link] = {}
        self._counted_versions: dict[int, int] = {}
        self.facts = cache(self._load_facts)
        self.wording = cache(lambda id: bare(contracts.text_of(connection, id)))

    def _load_facts(self, id: int) -> Facts | None:
        stored = filings.load_json(self._connection, id)
        return _parsed(stored) if stored else None

    def relatives(self, id: int) -> set[int]:
        """The documents whose link may depend on this one, and the document itself."""
        found, waiting = {id}, [id]
        while waiting:
            current = waiting.pop()
            others = {*filings.versions(self._connection, current), *filings.seeking(self._connection, current)}
            waiting += others - found
            found |= others
        return found

    def relink(self, ids: Iterable[int]) -> set[int]:
        """Returns those whose link has changed, with the contracts that they amend or amended."""
        touched: set[int] = set()
        for id in ids:
            if not self.facts(id):
                continue
            was, link = Link(*summaries.link_of(self._connection, id)), self.link(id)
            if link != was:
                summaries.set_link(self._connection, id, *link)
                touched |= {id, *(each.parent for each in (was, link) if each.parent and each.standing != "active")}
        return touched

    def link(self, id: int) -> Link:
        if id not in self._links and (facts := self.facts(id)):
            self._links[id] = Link(_STANDINGS[facts.role])  # ends a circle of links that people made
            if (counted := self.counted_version(id)) != id:
                link = Link("superseded", counted, 1.0 if facts.chosen_parent else UNSURE)
            else:
                link = self._chosen(facts) or self._cited(facts)
            self._links[id] = link._replace(standing=facts.chosen_standing or link.standing)
        return self._links.get(id, Link("active"))

    def counted_version(self, id: int) -> int:
        """The version that counts in a document's place, which is mostly the document itself."""
        if id not in self._counted_versions:
            self._counted_versions[id] = id
            if (facts := self.facts(id)) and (better := self._better_version(facts)):
                self._counted_versions[id] = self.counted_version(better)
        return self._counted_versions[id]

    def _better_version(self, facts: Facts) -> int | None:
        """The likest of the higher ones, since a draft may resemble two contracts of one template."""
        if facts.chosen_standing not in (None, "superseded"):
            return None
        versions = filings.versions(self._connection, facts.id)
        if chosen := facts.chosen_parent:
            return chosen if self.facts(chosen) and (chosen in versions or facts.chosen_standing) else None
        others = [other for id in versions if (other := self.facts(id)) and other.chosen_parent != facts.id]
        higher = [other for other in others if rank(other) > rank(facts)]
        best = max(higher, key=lambda other: (versions[other.id], rank(other)), default=None)
        return best.id if best else None

    def _chosen(self, facts: Facts) -> Link | None:
        """A contract that a person links to another, which is no version or framework of it, amends that one."""
        if facts.is_unlinked:
            return Link(_STANDINGS[facts.role])
        if not facts.chosen_parent or not (other := self.facts(facts.chosen_parent)):
            return None
        parent = self.counted_version(other.id)
        if (above := self.link(parent)).standing in ("supplement", "attachment") and above.parent:
            parent = above.parent
        if parent == facts.id:
            return Link(_STANDINGS[facts.role])
        is_order = facts.type == "order" or other.type == "framework"
        return Link("supplement" if facts.role == "agreement" and not is_order else _STANDINGS[facts.role], parent)

    def _cited(self, facts: Facts) -> Link:
        standing = _STANDINGS[facts.role]
        others = [other for id in filings.sought_by(self._connection, facts.id) if (other := self.facts(id))]
        candidates = ((other, self.counted_version(other.id)) for other in others if other.role == "agreement")
        if not (found := best_cited(facts, (pair for pair in candidates if pair[1] != facts.id))):
            return Link(standing)
        return Link(standing, found[0], UNSURE if standing == "supplement" else found[1].score)
