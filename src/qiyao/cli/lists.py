"""The commands that list a ledger's contracts and counterparties, and confirm or undo what was inferred about them."""

from typing import TYPE_CHECKING, Annotated

import typer

from qiyao.cli import common, terminal
from qiyao.cli.common import DEFAULT_LEDGER, Format, FormatOption, LedgerOption, refuse, using_ledger
from qiyao.cli.filters import Chosen, pairs, with_filters
from qiyao.cli.ledger import WhoOption, shown_sums, uncounted_debts
from qiyao.cli.listing import Listing, TableOutput
from qiyao.contracts.filing.wording import name_for
from qiyao.exports.cells import Cell
from qiyao.exports.files import TABLE_SUFFIXES
from qiyao.schema.specs import DOCUMENT_TYPES, STANDINGS
from qiyao.schema.types import json_value

if TYPE_CHECKING:
    from qiyao.ledger.counterparties import Counterparty
    from qiyao.ledger.overview import Overview

_CONTRACT_WIDTHS = {"台账号": 8, "类型": 10, "合同": 30, "对方": 32, "收付": 6, "计入金额": 16, "币种": 6}
_CONTRACT_WIDTHS |= {"签订日期": 12, "到期日": 12, "状态": 16}
_PARTY_WIDTHS = {"对方": 34, "其他写法": 34, "别名": 16, "统一社会信用代码": 22, "文件数": 8, "计入金额": 40}
_PAGE = 500


def _contract_rows(contract: "Overview") -> list[list[Cell]]:
    from qiyao.ledger.overview import DIRECTIONS

    counted = contract.counted
    names = (
        contract.id,
        DOCUMENT_TYPES[contract.document_type],
        contract.title or contract.source,
        contract.counterparty,
    )
    amount, currency = (counted.amount, counted.currency) if counted else (None, None)
    money = Cell(amount, contract.amount_doubtful, why_empty="未计入"), Cell(currency)
    parent = f" → {contract.parent}" if contract.parent else ""
    standing = Cell(name_for(contract.standing, STANDINGS, contract.document_type) + parent, contract.link_doubtful)
    direction = Cell(DIRECTIONS.get(contract.direction))
    return [[*map(Cell, names), direction, *money, Cell(contract.signed), Cell(contract.ends), standing]]


_CONTRACTS = Listing["Overview"]("合同", _CONTRACT_WIDTHS, json_value, _contract_rows)


@with_filters
def list_contracts(
    chosen: Chosen,
    inferred: Annotated[bool, typer.Option("--inferred", help="只列出推断了关联、还没有人确认的")] = False,
    output: TableOutput = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """列出台账里的合同，和计入的金额。"""
    common.check_output(output, TABLE_SUFFIXES, [ledger])
    view = "inferred" if inferred else "all"
    with using_ledger(ledger) as opened:
        found = opened.search(view=view, limit=0, **chosen)
        offsets = range(0, found.count, _PAGE)
        pages = (opened.search(view=view, descending=False, offset=at, limit=_PAGE, **chosen) for at in offsets)
        _CONTRACTS.deliver((contract for page in pages for contract in page.contracts), format, output)
        debts = "" if inferred else uncounted_debts(opened, chosen)
    terminal.say(f"共 {found.count} 份 {shown_sums(found.sums)}")
    if found.sums:
        terminal.say("这是计入金额的合计，没有扣除已付的。还欠多少，请看 qiyao report")
    if debts:
        terminal.say(f"已终止等未计入的合同还有 {debts} 没有结清：上面的合计不含它，qiyao report 的余额含它")


def family(
    id: Annotated[int, typer.Argument(help="台账号", min=1, max=2**53, show_default=False)],
    confirm: Annotated[bool, typer.Option("--confirm", help="确认推断出的关联")] = False,
    unlink: Annotated[bool, typer.Option("--unlink", help="它不属于别的合同：取消关联，以后也不再推断")] = False,
    link: Annotated[int | None, typer.Option(metavar="台账号", help="把它关联到这份合同")] = None,
    who: WhoOption = "",
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """列出一份合同的版本、补充协议、附属文件和订单。也可以确认、取消或改动它的关联。"""
    if confirm + unlink + (link is not None) > 1:
        refuse("--confirm、--unlink 和 --link 只能用一个")
    with using_ledger(ledger) as opened:
        if confirm:
            opened.confirm(id, "parent", who=who)
        elif unlink or link is not None:
            opened.correct(id, "parent", "" if unlink else str(link), who=who)
        found = opened.family(id, limit=_PAGE)
    if format is Format.jsonl:
        common.print_json(json_value(found))
        return
    members = [found.framework, found.contract, *found.supplements, *found.versions, *found.attachments, *found.orders]
    _CONTRACTS.deliver(filter(None, members), format, None)
    if found.contract.note:
        terminal.say(found.contract.note)
    if found.used is not None:
        terminal.say(
            f"{found.order_count} 份订单合计 {found.used:,}"
            + (f"，框架金额 {found.ceiling:,}" if found.ceiling else "")
        )


def _party_rows(party: "Counterparty") -> list[list[Cell]]:
    others = party.spellings[1:]
    spellings = Cell(
        "、".join(other.name for other in others) or None, any(other.merged_by == "code" for other in others)
    )
    rest = "、".join(party.aliases), "、".join(party.credit_codes), party.documents, shown_sums(party.sums)
    return [[Cell(party.name), spellings, *(Cell(value or None) for value in rest)]]


def parties(
    words: Annotated[str, typer.Argument(help="名称里的文字", show_default=False)] = "",
    merge: Annotated[
        list[str] | None, typer.Option(help="两个名称是同一家，写作 旧写法=要用的名称。可以多次给出")
    ] = None,
    separate: Annotated[list[str] | None, typer.Option(help="这个名称是另一家，不与别的合并。可以多次给出")] = None,
    output: TableOutput = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """列出合同对方。信用代码相同的名称算作一家（带 ?），也可以手工合并或分开。"""
    common.check_output(output, TABLE_SUFFIXES, [ledger])
    with using_ledger(ledger) as opened:
        for name, into in pairs(merge, "--merge", "旧写法=要用的名称").items():
            opened.merge_counterparties(name, into)
        for name in separate or ():
            opened.separate_counterparty(name)
        count = opened.counterparties(words, limit=0).count
        pages = (opened.counterparties(words, offset=offset, limit=_PAGE) for offset in range(0, count, _PAGE))
        listing = Listing["Counterparty"]("合同对方", _PARTY_WIDTHS, json_value, _party_rows)
        listing.deliver((party for page in pages for party in page.counterparties), format, output)
    terminal.say(f"共 {count} 家")
