"""The columns of the sheet that has a row for each contract."""

from collections.abc import Callable
from typing import Any, NamedTuple

from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.field import Field
from qiyao.contracts.labels import ELEMENTS
from qiyao.document import tidy
from qiyao.exports.cells import Cell, cell_of, field_cell
from qiyao.exports.sheets import MISSES, missed_name
from qiyao.schema.specs import MAIN_SIDES, PARTY_DETAILS, SPECS, Spec, party_label
from qiyao.schema.types import Code

STATUSES = {"ok": "已读取", "partial": "部分读取", "failed": "失败"}


class Column(NamedTuple):
    header: str
    width: int
    cell: Callable[[Any], Cell]
    """Of a contract, or of a ledger's entry."""
    holds_codes: bool = False
    """What a clerk types into an empty cell must stay text, as an account number must."""
    is_printed: bool = False
    """A workbook prints its columns up to the last of these."""


def field_column(spec: Spec) -> Column:
    width = spec.width or 2 * len(spec.chinese) + 4
    return Column(spec.chinese, width, lambda contract: field_cell(contract, spec.key), isinstance(spec.type, Code))


def own_column(spec: Spec) -> Column:
    """A user may name their own field like one of ours, and a sheet cannot have a header twice."""
    column = field_column(spec)
    is_taken = any(ours.header == column.header for ours in COLUMNS)
    return column._replace(header=f"{column.header}（自定义）") if is_taken else column


def file_cell(contract: Contract) -> Cell:
    return Cell(f"{contract.source}（第 {contract.part} 份）" if contract.part else contract.source)


def _total(contract: Contract) -> Cell:
    return cell_of(contract.total) if contract.total else field_cell(contract, "total_in_figures")


def _misses(contract: Contract) -> Cell:
    names = dict.fromkeys(map(missed_name, contract.misses))
    return Cell("、".join(names) or None, bool(names))


def _in_words(contract: Contract) -> Cell:
    words = contract.total_in_words
    return Cell(tidy(words.text) or words.value, words.doubtful) if words else Cell(None)


def _findings(contract: Contract) -> Cell:
    return Cell("；".join(finding.message for finding in contract.open_findings) or None)


def _further_parties(contract: Contract) -> list[Party]:
    return [party for party in contract.parties if party.side not in MAIN_SIDES]


def _further_names(contract: Contract) -> Cell:
    """丙方：沈国良（保证人）"""
    names, is_doubtful = [], False
    for party in _further_parties(contract):
        name = field_cell(contract, party_label(party.side, "name"))
        role = cell_of(party.answer("role") if party.role != "other" else None)
        names.append(f"{party.chinese}：{name.value or '没读到名称'}" + (f"（{role}）" if role.value else ""))
        is_doubtful |= name.doubtful or role.doubtful
    return Cell("；".join(names) or None, is_doubtful)


def further_details(contract: Contract) -> list[Field[Any]]:
    """What was read of 丙方 and 丁方 besides their names and roles, such as their accounts."""
    labels = [detail.label for detail in PARTY_DETAILS if detail.label != "name"]
    return [field for party in _further_parties(contract) for field in map(party.answer, labels) if field]


def _further_details(contract: Contract) -> Cell:
    fields = further_details(contract)
    details = "；".join(f"{field.spec.chinese}：{cell_of(field)}" for field in fields)
    return Cell(details or None, any(field.doubtful for field in fields))


FURTHER_DETAILS = Column("其他当事人的信息", 40, _further_details)
_NAMES = ["title", "contract_number", "party_a_name", "party_b_name"]
_DEAL = ["subject", "buyer"]
_OTHERS = [spec for spec in ELEMENTS.values() if spec.label not in _NAMES + _DEAL and not spec.has_currency]

COLUMNS = [
    Column("文件", 30, file_cell),
    Column("状态", 10, lambda contract: Cell(STATUSES[contract.status], bool(contract.problems))),
    field_column(SPECS["document_type"]),
    *(field_column(SPECS[label]) for label in _NAMES),
    Column("其他当事人", 24, _further_names),
    *(field_column(SPECS[label]) for label in _DEAL),
    Column("合同金额", 18, _total),
    Column("币种", 8, lambda contract: Cell(contract.total.currency if contract.total else None), is_printed=True),
    Column("金额大写", 30, _in_words),
    Column("检查结果", 40, _findings),
    Column(MISSES.name, 20, _misses),
    *map(field_column, _OTHERS),
    FURTHER_DETAILS,
    Column("问题", 60, lambda contract: Cell("；".join(contract.problems) or None, bool(contract.problems))),
]
