"""Find a table's header, and say what each of its columns holds."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qiyao.document import bare, fold
from qiyao.errors import InvalidValueError
from qiyao.readers.news.rows import Row
from qiyao.schema.specs import SPECS, own_key
from qiyao.values import currency_near

Kind = Literal["contracts", "payments"]
KINDS: dict[Kind, str] = {"contracts": "合同台账", "payments": "收付款记录"}
IGNORED, OWN = "ignored", "own"
_OTHER_TARGETS = {
    "counterparty": "对方",
    "supplier": "供应商",
    "customer": "客户",
    "our_name": "我方",
    "direction": "收付",
    "currency": "币种",
}
_MAIN_FIELDS = "contract_number", "title", "party_a_name", "party_b_name"
_FIELDS = {
    key: spec.chinese
    for key, spec in SPECS.items()
    if spec.group in ("element", "performance")
    and not spec.several
    and key not in ("parent", "standing", "total_in_words")
}
TARGETS: dict[Kind, dict[str, str]] = {
    "contracts": {**_FIELDS, "total_in_figures": "合同金额", **_OTHER_TARGETS, "term": "起止日期", "paid": "已付"}
    | {OWN: "自定义列", IGNORED: "忽略"},
    "payments": {key: _FIELDS[key] for key in _MAIN_FIELDS}
    | _OTHER_TARGETS
    | {"date": "收付款日期", "amount": "收付款金额", "received": "收款金额", "note": "备注", IGNORED: "忽略"},
}
"""What a column can hold, with the name by which a person says so."""

_COMPANY = "(?:单位|公司)?(?:名称|全称|名)?"
_PAID = "(?:[付收回支]款|收付款?|支付|实[付收]|到账|入账|交易|记账)"
_SHARED_HEADERS = {
    "contract_number": "(?:合同|协议|订单)(?:编[号码]|号码?)|CONTRACT(?:NO|NUMBER)",
    "title": "(?:合同|协议)(?:名称?|标题)|合同",
    "party_a_name": f"甲方{_COMPANY}",
    "party_b_name": f"乙方{_COMPANY}",
    "counterparty": f"(?:(?:合同|签约)?(?:对方户?|相对[方人])|(?:签约|合作|往来|签订)(?:单位|方)|客商){_COMPANY}",
    "supplier": f"(?:供[应货]商|供货单位|供方|卖方|服务商|施工单位|承包[方人商]|收款(?:单位|方|人)){_COMPANY}",
    "customer": f"(?:客户|买方|需方|购货单位|付款(?:单位|方|人)){_COMPANY}",
    "our_name": f"(?:我方|我司|本方){_COMPANY}|(?:我方)?(?:签约|合同)主体",
    "direction": "收[付支]款?(?:方向|类型|类别)?|应收应付|应付应收|方向",
    "currency": "币[种别]|货币|CURRENCY",
}
_HEADERS: dict[Kind, dict[str, str]] = {
    "contracts": _SHARED_HEADERS
    | {
        "total_in_figures": "(?:合同|签约|订单|含税|总)+(?:金?额|价[款格]?)|价税合计",
        "signing_date": "(?:合同)?(?:签[订定约署]|订立)(?:日期?|时间)",
        "start_date": "(?:合同)?(?:开始|起始|生效|起租)(?:日期?|时间)",
        "end_date": "(?:合同)?(?:结束|到期|截止|终止|届满)(?:日期?|时间)|有效期至",
        "term": "(?:合同|履行|服务)(?:有效)?期[限间]|有效期限?|(?:合同)?起止(?:日期|时间)",
        "paid": "(?:累计|已经?)+(?:支?付|收|回|收付|结算)款?(?:金?额|合计)?",
        "accepted_on": "验收(?:日期?|时间)",
        "delivered_on": "(?:实际交货|到货)(?:日期?|时间)",
        "invoiced_on": "(?:开票|收票|发票)(?:日期?|时间)",
    },
    "payments": _SHARED_HEADERS
    | {
        "date": f"(?:实际)?{_PAID}(?:日期?|时间)",
        "received": "(?:本次)?(?:[收回]款|实收|到账|收入)金?额",
        "amount": f"(?:本次)?(?:{_PAID}|支出)金?额",
        "note": "备注|摘要|用途|说明|款项(?:性质|名称)?|凭证号|流水号",
    },
}
# These hold only where no other column says the same more plainly.
_VAGUE_HEADERS: dict[Kind, dict[str, str]] = {
    "contracts": {"contract_number": "编号", "title": "(?:项目)?名称", "counterparty": "(?:单位|公司)名称|单位"}
    | {"total_in_figures": "金额|价款|AMOUNT"},
    "payments": {"counterparty": "(?:单位|公司)名称|单位", "date": "日期|时间|DATE", "amount": "金额|AMOUNT"},
}
_JOINED = "note"
"""Several columns may hold it."""
_PARTIES = {"party_a_name", "party_b_name", "counterparty", "supplier", "customer"}
_OF_OUR_EXPORT = {"台账号", "计入金额"}
_OF_CONTRACTS = {"signing_date", "start_date", "end_date", "term"}
_ROW_NUMBER = "序号?|NO|行号|"
_BRACKETS = re.compile(r"[(\[【][^)\]】]*[)\]】]")
_UNIT = r"(?P<scale>[千万亿]|百万)?(?P<currency>人民币|[美欧日港]元|港币|元|RMB|CNY|USD|EUR)"
_SCALES = {"": 1, "千": 10**3, "万": 10**4, "百万": 10**6, "亿": 10**8}
_HEADER_WITHIN = 30


@dataclass(frozen=True)
class Column:
    number: int
    """From 1."""
    header: str
    target: str
    """A key of the table's `targets`."""
    name: str
    """Of the target, in Chinese."""
    scale: int = 1
    """10000 for amounts in 万元."""
    currency: str | None = None


class Layout(NamedTuple):
    kind: Kind
    columns: list[Column]
    header: Row
    """Its last row, if it has two."""
    ambiguities: list[str]


def find_layout(
    rows: list[Row], kind: Kind | None, told: Mapping[str, str], own_columns: Collection[str], derived: Collection[str]
) -> Layout | None:
    """`told` gives targets by header or number. `derived` are the headers of what the ledger works out itself."""
    candidates = [row for place in range(min(len(rows), _HEADER_WITHIN)) for row in _headers_at(rows, place)]
    layouts = []
    for header in candidates:
        above = [row.cells for row in rows[:_HEADER_WITHIN] if row.number < header.number]
        layout = _layout(kind or _kind_of(header.cells, told), header, above, told, own_columns, derived)
        targets = {column.target for column in layout.columns} - {OWN, IGNORED}
        if len(targets) > 1 and targets & {*_MAIN_FIELDS, *_PARTIES}:
            layouts.append((len(targets), layout))
    return max(layouts, key=lambda pair: pair[0])[1] if layouts else None


def _headers_at(rows: list[Row], place: int) -> list[Row]:
    """A row alone, and with the next as the lower half of one header: 合同期限 above 开始日期 and 结束日期."""
    row, below = rows[place], rows[place + 1 : place + 2]
    if not below or below[0].number != row.number + 1 or re.search("[0-9]", "".join(below[0].cells)):
        return [row]
    lower = below[0].cells + [""] * len(row.cells)
    return [row, Row(below[0].number, [lower[index] or cell for index, cell in enumerate(row.cells)])]


def _kind_of(headers: list[str], told: Mapping[str, str]) -> Kind:
    """A table with a day and an amount of payment lists payments, unless it also has the contracts' dates."""
    plain = {_target(header, _HEADERS["payments"]) for header in headers}
    plain |= {key for key, name in TARGETS["payments"].items() if {key, name} & set(told.values())}
    vague = {_target(header, _VAGUE_HEADERS["payments"]) for header in headers}
    has_amount = bool(plain & {"amount", "received"})
    is_payments = (has_amount and "date" in plain | vague) or ("date" in plain and "amount" in vague)
    has_terms = bool({_target(header, _HEADERS["contracts"]) for header in headers} & _OF_CONTRACTS)
    return "payments" if is_payments and not has_terms else "contracts"


def _name(header: str) -> str:
    return bare(re.sub(f"(?:[/:,]|单位:?)*{_UNIT}$", "", _BRACKETS.sub("", fold(header)).replace(" ", "").strip()))


def _target(header: str, patterns: Mapping[str, str]) -> str | None:
    if re.search("不含税|未税|大写", header):
        return None
    return next((target for target, pattern in patterns.items() if re.fullmatch(pattern, _name(header))), None)


def _layout(
    kind: Kind,
    header: Row,
    above: list[list[str]],
    told: Mapping[str, str],
    own_columns: Collection[str],
    derived: Collection[str],
) -> Layout:
    names, cells = TARGETS[kind], header.cells
    stated = {index: _told(index, cell, told, names) for index, cell in enumerate(cells)}
    by_name = {bare(name): key for key, name in names.items() if key not in (OWN, IGNORED)}
    plain = {index: _target(cell, _HEADERS[kind]) or by_name.get(bare(cell)) for index, cell in enumerate(cells)}
    if set(cells) >= _OF_OUR_EXPORT:  # its 到期日 is worked out from its 结束日期
        plain = {index: by_name.get(bare(cell)) for index, cell in enumerate(cells)}
    vague = {index: _target(cell, _VAGUE_HEADERS[kind]) for index, cell in enumerate(cells)}
    targets: dict[int, str] = {}
    for found in stated, plain, vague:
        taken = set(targets.values()) - {_JOINED}
        taken |= {"counterparty"} if found is vague and taken & _PARTIES else set()
        targets |= {
            index: target for index, target in found.items() if target and index not in targets and target not in taken
        }

    columns = []
    for index, cell in enumerate(cells):
        is_ignored = re.fullmatch(_ROW_NUMBER, _name(cell)) or (cell in derived and cell not in own_columns)
        target = targets.get(index) or (IGNORED if kind == "payments" or is_ignored else OWN)
        columns.append(Column(index + 1, " ".join(cell.split()), target, names[target], *_unit(cell, index, above)))
    return Layout(kind, columns, header, _ambiguities(kind, columns, stated))


def _told(index: int, header: str, told: Mapping[str, str], names: dict[str, str]) -> str | None:
    said = told.get(str(index + 1)) or next(
        (said for name, said in told.items() if bare(name) == bare(header) != ""), None
    )
    return next((key for key, name in names.items() if said in (key, name)), None)


def check_told(layout: Layout, told: Mapping[str, str]) -> None:
    names = TARGETS[layout.kind]
    for header, said in told.items():
        if not any(bare(header) in (str(column.number), bare(column.header)) for column in layout.columns):
            raise InvalidValueError(f"表里没有“{header}”这一列")
        if said not in {*names, *names.values()}:
            raise InvalidValueError(f"不能把“{header}”当作“{said}”。可以用：{'、'.join(names.values())}")


def _unit(header: str, index: int, above: list[list[str]]) -> tuple[int, str | None]:
    """From the header, or the 金额（万元） that spans it, or a line above such as 单位：万元."""

    def units(before: str, text: str) -> list[re.Match[str]]:
        return list(re.finditer(f"{before}(?:人民币)?{_UNIT}", fold(text).replace(" ", "")))

    spanning = next(filter(None, reversed(above[-1][: index + 1])), "") if above else ""
    titles = "".join("".join(cells) for cells in above if len(list(filter(None, cells))) == 1)
    stated = (
        units("", re.sub("[(（]万[)）]", "万元", header))
        or units("[(]", spanning)
        or units("单位[:为(]+", "".join(cell for cells in above for cell in cells))
        or units("[(]", titles)
    )
    scale = max((_SCALES[unit["scale"] or ""] for unit in stated), default=1)
    return scale, next(filter(None, (currency_near("", unit["currency"], "") for unit in stated)), None)


def _ambiguities(kind: Kind, columns: list[Column], stated: dict[int, str | None]) -> list[str]:
    found = []
    for target, name in TARGETS[kind].items():
        same = [column for column in columns if column.target == target]
        if len(same) > 1 and target not in (OWN, IGNORED, _JOINED):
            listed = "和".join(f"第 {column.number} 列“{column.header}”" for column in same)
            found.append(f"{listed}都像{name}。请只留一列作{name}，其余的指明为别的项目或忽略")
    targets = {column.target for column in columns}
    for column in columns:
        is_bare_date = _name(column.header) in ("日期", "时间") and not stated[column.number - 1]
        if kind == "contracts" and is_bare_date and "signing_date" not in targets:
            how = "请指明这一列；若这是付款记录，请把表的种类指明为收付款记录"
            found.append(f"看不出“{column.header}”这一列是签订日期、到期日还是付款日期。{how}")
    if kind == "payments" and not ("date" in targets and targets & {"amount", "received"}):
        found.append("付款记录要有日期和金额两列。请指明哪一列是收付款日期，哪一列是收付款金额")
    return found


def decision_key(column: Column) -> str:
    return own_key(column.header) if column.target == OWN else column.target
