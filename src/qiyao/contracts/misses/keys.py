"""Fields that were not found, though their key stands in the text with something after it."""

import re
from collections.abc import Iterator
from functools import cached_property

from qiyao.contracts.checks.evidence import Place, Places, spans, sure
from qiyao.contracts.contract import Contract
from qiyao.contracts.cues import PartyNames, block_at, blocks, column_by_key
from qiyao.contracts.cues.blocks import Block
from qiyao.contracts.cues.roles import Mention
from qiyao.contracts.prose import Reading
from qiyao.document import GAP, HAN
from qiyao.schema.specs import AGREEMENTS, MAIN_SIDES, SPECS, party_label
from qiyao.schema.types import Amount, Code, Length, Rate

_SIGNING = "(?:合同|协议)?(?:签[订定约署]|订立)"
_KEYS = {
    "title": "(?:合同|协议)名称",
    "contract_number": "(?:合同|协议|合约)(?:编号|号码?)",
    "total_in_figures": "(?:合同|协议)(?:含税)?(?:总?金额|总?价[款格]|总价|总额)|总金额|总价款",
    "tax_rate": "(?:增值税)?税率",
    "invoice_type": "发票(?:类型|种类)",
    "signing_date": f"{_SIGNING}(?:日期|时间)",
    "signing_place": f"{_SIGNING}地[点址]?",
    "start_date": "(?:合同|协议)?(?:起始|起租)日期?|(?:合同|协议)开始日期",
    "end_date": "(?:合同|协议)(?:结束|终止|截止|到期)日期?",
    "dispute_method": "(?:争议|纠纷)的?解决(?:方式|办法)?|解决(?:合同)?(?:争议|纠纷)的?(?:方式|办法)",
    "duration": "(?:合同|协议|租赁)(?:有效期限?|期限)|租期",
    "delivery_deadline": "交(?:货|付|\\(提\\)货)(?:期限?|日期|时间)",
    "warranty_period": "(?:质保|保修|质量保证)期限?",
    "security_deposit": "押金",
    "performance_bond": "履约保证金",
    "interest_rate": "(?:借款|贷款)?[年月]?利率",
}
_DETAIL_KEYS = {
    "name": "(?:[甲乙买卖供需]方|(?:买受|出卖|[出承]租|[委受]托|[发承]包|承揽|定作)[人方]|供[货应]商)(?:名称)?",
    "tax_id": "(?:统一)?社会信用代码|纳税人识别号|税号",
    "representative": "法定代表人|法人代表",
    "address": "(?:单位|注册|通[讯信]|联系)?地址|住所地?",
    "postcode": "邮政编码|邮编",
    "phone": "(?:联系)?电话",
    "fax": "传真",
    "bank": "开户银?行",
    "account_name": "户名|[账开]户名称",
    "account_number": "(?:银行|收款)?账号|银行账户",
}
_SAID_BY = {
    "total_in_figures": ("total_in_words", "ceiling", "new_total", "principal"),
    "contract_number": ("cited_number", "amends"),
    "duration": ("end_date", "new_end_date"),
    "end_date": ("derived_end_date", "new_end_date", "ended_on"),
}
"""Other fields that answer for a key."""

_ASIDE = r"\([^()\n]{1,14}\)"  # (盖章)
_NEXT_KEY = rf"[ ,]*[{HAN}/]{{2,12}}(?:{_ASIDE})? ?:|[ ,]+[{HAN}A-Z]{{2,12}}:"
_NEXT_COLUMN = rf"{GAP}(?![年月日万元])[{HAN}]{{2}}"
_IN_ENGLISH = "[ /]?[A-Z][A-Z .]{1,24}"  # 签订日期 DATE:
_FILLING = rf"(?P<filling>(?:(?!{_NEXT_KEY}|{_NEXT_COLUMN})[^\n\t。;]){{1,60}})"
_AFTER_KEY = rf"(?:{_ASIDE})?(?:{_IN_ENGLISH})? ?(?::[ \t{GAP}]?|\t){_FILLING}"
_PLACEHOLDER = re.compile(
    rf"""
    ^.* (?:××|某某) .*                                                   # ××有限公司
    | ^\W* (?:详?见|参见|同[上前左右]|另行|待|暂?无|不适用|不涉及|略|N/?A\b|以.*为准|请?填写|空白) .*
    | .* \( [签盖公]*章 \) | (?:以下简称|[鉴公]\W*证|鉴\(公) .*              # what a form prints beside the blank
    | \( [^()]* \)? | \{{ [^{{}}]* \}}                                        # (请填写), {{签订日期}}
    | [0-9〇一二三四五六七八九 {GAP}X×*]* 年 [ {GAP}X×*/]* 月 [ {GAP}X×*/]* 日?   # 20  年  月  日
    | (?:Y{{2,4}}|MM|DD|[X×*]+) (?![A-Z0-9])                                # YYYY-MM-DD, XXX
    | 人民币 | [大小]写 | [美万]?元 | [整第字号]                                 # the frame of a sum or a number
    | [省市县区乡镇村厂] | (?:有限)?公司                                       # of a place or a name
    | [签盖公][字章名] | 姓名 | 电话 | 账号 | 邮编 | (?:经办|代表)人 | ^.{{1,2}}方$  # the next key, without a colon
    | [\W_]
    """,
    re.VERBOSE,
)
_FIGURE = re.compile("[0-9一二两三四五六七八九十半壹贰叁肆伍陆柒捌玖拾]")


def filled_keys(text: str, key: str) -> Iterator[re.Match[str]]:
    """Where a pattern stands as a key in folded text, and its `filling` is no blank and no placeholder."""
    for match in _keyed(key).finditer(text):
        is_header = ":" not in match[0] and _is_header(text, match.start())
        if not is_header and _PLACEHOLDER.sub("", match["filling"]):
            yield match


def _keyed(key: str) -> re.Pattern[str]:
    return re.compile(f"(?<![{HAN}])(?:{key}){_AFTER_KEY}")


def _is_header(text: str, offset: int) -> bool:
    """In a row of keys, the next cell holds no value. A row of keys and values starts its keys in every other cell."""
    before = text[max(offset - 200, 0) : offset].rpartition("\n")[2]
    row = before + text[offset : offset + 200].partition("\n")[0]
    return before.count("\t") % 2 == 1 or (row.count("\t") > 1 and not re.search("[0-9]", row))


def unread_fields(reading: Reading) -> Iterator[tuple[str, Place]]:
    """The first such place for each field, by its key."""
    contract, view = reading.contract, reading.view
    if sure(contract.document_type) not in (None, *AGREEMENTS):
        return
    read = Places(spans(*contract.elements, *contract.values))
    owners, seen = _Owners(view.text), set()
    sides = sorted(MAIN_SIDES, key=lambda side: side == contract.buyer)  # a detail of no clear owner is the payee's
    for label, key in (_KEYS | _DETAIL_KEYS).items():
        labels = [party_label(side, label) for side in sides] if label in _DETAIL_KEYS else [label]
        lacking = [label for label in labels if _is_lacking(contract, label)]
        for match in filled_keys(view.text, key) if lacking else ():
            if read.overlap(view.to_original(*match.span("filling"))) or not _may_hold(labels[0], match["filling"]):
                continue
            party = owners.of(match) if label in _DETAIL_KEYS else None
            meant = [lacked for lacked in lacking if party in (None, SPECS[lacked].side)]
            if meant and meant[0] not in seen:
                seen.add(meant[0])
                yield meant[0], view.to_original(*view.trimmed(*match.span()))


def _is_lacking(contract: Contract, label: str) -> bool:
    return not any(map(contract.answers, (label, *_SAID_BY.get(label, ()))))


def _may_hold(label: str, filling: str) -> bool:
    """`交货时间：按需方通知` has no deadline to read."""
    return not isinstance(SPECS[label].type, Amount | Code | Length | Rate) or bool(_FIGURE.search(filling))


class _Owners:
    """Whose block of details a key stands in. The blocks are worked out only if some key was left unread."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _mentions(self) -> list[Mention]:
        return PartyNames(self._text).mentions

    @cached_property
    def _blocks(self) -> list[Block]:
        return list(blocks(self._text, self._mentions))

    def of(self, key: re.Match[str]) -> str | None:
        start, end = key.span("filling")
        block = column_by_key(self._text, self._mentions, start, end) or block_at(self._text, self._blocks, start)
        return block.party if block else None
