"""Notice when a counterparty's bank account is not the one that its earlier contracts give."""

from collections.abc import Collection, Iterator

from qiyao.contracts.checks.evidence import spans, sure
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.finding import FINDINGS, Finding, finding_id
from qiyao.document import bare
from qiyao.ledger.storage import accounts, contracts
from qiyao.ledger.storage.accounts import Account
from qiyao.ledger.storage.connection import Connection

_CODE = "account-changed"


def record_accounts(connection: Connection, id: int, contract: Contract, dismissed: Collection[str] = ()) -> None:
    """An account is new in the first contract that gives it, unless it is the party's very first."""
    rank = f"{contract.value('signing_date') or '9999'!s:10}{id:012}"
    given = [
        Account(id, party.side, bare(party.name.value), number, rank, f"{FINDINGS}/{_id_of(number)}" in dismissed)
        for party in contract.parties
        if party.name and party.name.value and (number := bare(sure(party.account_number) or ""))
    ]
    for party_key in accounts.replace(connection, id, given):
        new = accounts.first_uses(connection, party_key)[1:]
        contracts.mark_changed(connection, accounts.set_new(connection, party_key, new))


def changed_account_findings(
    connection: Connection, id: int, contract: Contract, our_keys: set[str]
) -> Iterator[Finding]:
    for account in accounts.new_in(connection, id):
        party, earlier = Party(account.side, contract), accounts.used_before(connection, account)
        if party.account_number and earlier and account.party_key not in our_keys:
            was = f"第 {earlier.contract} 号合同里是 {earlier.number}"
            message = f"{party.chinese}的账号 {party.account_number.value} 与以往不同（{was}），付款前请电话核实"
            yield Finding(_CODE, "error", message, spans(party.account_number), id=_id_of(account.number))


def _id_of(number: str) -> str:
    return finding_id(_CODE, number)
