"""Generated blocks of party details, in the layouts that make it hard to tell whose a detail is."""

from random import Random

from qiyao.contracts.labels import ELEMENTS
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, Side, party_label
from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.recombine import ROLE_PAIRS
from qiyao.training.contracts.records import OUTSIDER
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.formats.markup import parse_markup

# The keys of each row. A kind that starts with a dash is drawn like that kind, and gets no label.
_ROWS = [
    ("address", "地址 住所 住所地 单位地址 通讯地址 注册地址 联系地址 办公地址"),
    ("representative", "法定代表人 法定代表人 法人代表 法定代表人（签字） 单位负责人 法定代表人或授权代表 法人"),
    ("-representative", "委托代理人 联系人 经办人 授权代表 签约代表"),
    ("phone", "电话 电话 联系电话 手机 联系方式 电话号码 TEL"),
    ("fax", "传真 传真 传真号码 FAX"),
    ("account_name", "户名 账户名称 开户名称 开户名 账户名"),
    ("bank", "开户银行 开户行 开户行名称 银行"),
    ("account_number", "账号 帐号 银行账号 账户 银行账户 开户账号 卡号"),
    ("-account_number", "行号 联行号 银行行号"),
    ("tax_id", "税号 纳税人识别号 统一社会信用代码"),
    ("postcode", "邮编 邮政编码"),
]
_ACCOUNT_LEADS = [
    "{}指定的收款账户如下：",
    "{}账户信息：",
    "{}银行账户",
    "{}收款信息为：",
    "{other}应将款项汇入{}以下账户：",
    "{}确认以下账户为唯一收款账户，如有变更应书面通知{other}：",
    "款项由{other}转入下列账户：",
]
_OUTSIDERS = [
    "丙方",
    "丙方（盖章）",
    "鉴证方",
    "见证单位（章）",
    "担保人",
    "代理机构",
    "保证人",
    "丙方（保证人）",
    "丙方（担保方）",
    "丁方",
    "见证人",
    "居间方",
]
_INVOICE_LEADS = ["{}开票信息：", "{}开票资料如下：", "{other}按以下信息向{}开具发票：", "{}付款账户："]


def add_party_block(example: Example, inventor: Inventor, random: Random) -> Example:
    """Put a generated block after a line of the contract's last third."""
    roles = _roles(example)
    breaks = [
        offset + 1
        for offset, character in enumerate(example.text)
        if character == "\n" and example.text[offset - 1] == "。" and offset > len(example.text) * 2 // 3
    ]
    if not roles or not breaks:
        return example
    block = _Block(example, roles, inventor, random)
    markup = block.account() if example.buyer and random.random() < 0.3 else block.both_parties()
    example = example.inserted(place := random.choice(breaks), added := parse_markup(markup + "\n"))
    return example.inserted(place + len(added.text), block.outsider())


def _roles(example: Example) -> dict[Side, str] | None:
    pairs = (pair for pair in [("甲方", "乙方"), *ROLE_PAIRS] if all(role in example.text for role in pair))
    pair = next(pairs, None)
    if not pair or (SIDE_NAMES["A"] in example.text) != (pair[0] == SIDE_NAMES["A"]):
        return None
    return dict(zip(MAIN_SIDES, pair, strict=True))


class _Block:
    def __init__(self, example: Example, roles: dict[Side, str], inventor: Inventor, random: Random) -> None:
        self._example, self._roles, self._inventor, self._random = example, roles, inventor, random
        self._filled = {side: random.choice([1, 1, 1, 0.8, 0.5, 0]) for side in MAIN_SIDES}
        self._colon = random.choice(["：", "：", "：", ": ", "\t", " "])
        self._rows: list[tuple[str, str]] = []

    def both_parties(self) -> str:
        random = self._random
        rows = [(kind, random.choice(keys.split())) for kind, keys in _ROWS if random.random() < 0.6]
        if random.random() < 0.4:
            random.shuffle(rows)
        self._rows = rows
        sides = MAIN_SIDES if random.random() < 0.7 else MAIN_SIDES[::-1]
        seal = random.choice(["", "", "（盖章）", "（章）", "（公章）"])
        layout = random.choice(["columns"] * 4 + ["stacked", "prose", "table", "names"])
        if layout == "table":
            rows = [("name", random.choice(["名称", "单位名称"])), *rows]
            header = [random.choice(["", "项目"]), *(self._roles[side] for side in sides)]
            body = ([key, *(self._value(kind, side) for side in sides)] for kind, key in rows)
            return "\n".join(map("\t".join, [header, *body]))
        own_row = random.random() < 0.3
        left, right = (
            self._heading(side, seal, own_row, bare=layout == "names") + self._lines(rows, side) for side in sides
        )
        if layout == "prose":
            return "\n".join("，".join(lines).replace("\t", "：") + "。" for lines in (left, right))
        if layout == "stacked" or (layout == "names" and random.random() < 0.5):
            return "\n".join(left + right)
        gap = random.choice(["\t", "\t", "      ", "      ", " ", ""])
        if layout == "columns" and random.random() < 0.2:  # a cell for each party
            return "\n".join(left) + "\t" + "\n".join(right)
        return "\n".join(map(gap.join, zip(left, right, strict=True)))

    def account(self) -> str:
        """The payee's account, or the payer's invoice details, as they stand in a payment clause."""
        random = self._random
        payer, payee = MAIN_SIDES if self._example.buyer == "A" else MAIN_SIDES[::-1]
        side, other, leads = (payee, payer, _ACCOUNT_LEADS) if random.random() < 0.7 else (payer, payee, _INVOICE_LEADS)
        kinds = {"account_name", "bank", "account_number", random.choice(["", "-account_number"])}
        if side == payer:
            kinds = {"tax_id", "address", "phone", "bank", "account_number"}
        self._filled[side] = 1
        rows = [(kind, random.choice(keys.split())) for kind, keys in _ROWS if kind in kinds]
        random.shuffle(rows)
        lead = random.choice(leads).format(self._roles[side], other=self._roles[other])
        if any(verb in lead for verb in ("汇入", "转入", "开具", "唯一")):
            lead = f"[[支付|{lead}]]"
        return lead + "\n" + random.choice(["\n", "\n", "；", "  "]).join(self._lines(rows, side))

    def outsider(self) -> Example:
        """Now and then a third party, to follow the block of the other two."""
        text, marks = "", []
        if self._rows and self._random.random() < 0.25:
            for kind, key in [("name", self._random.choice(_OUTSIDERS)), *self._rows]:
                is_person = kind == "name" and key.endswith("人") and self._random.random() < 0.4
                value = self._inventor.invent("representative" if is_person else kind.lstrip("-"))
                text += key + self._colon + value + "\n"
                if self._example.facts is not None and not kind.startswith("-"):
                    marks.append(Mark(f"{OUTSIDER}.{kind}", len(text) - 1 - len(value), len(text) - 1))
        return Example(text if self._example.facts is not None else "", tuple(marks))

    def _heading(self, side: Side, seal: str, own_row: bool, bare: bool) -> list[str]:
        name = self._value("name", side)
        if bare and name:
            return [name + seal] * (1 + own_row)
        if own_row:
            return [self._roles[side], f"单位名称{seal}{self._colon}{name}"]
        return [f"{self._roles[side]}{seal}{self._colon}{name}"]

    def _lines(self, rows: list[tuple[str, str]], side: Side) -> list[str]:
        return [key + self._colon + self._value(kind, side) for kind, key in rows]

    def _value(self, kind: str, side: Side) -> str:
        if kind != "name" and self._random.random() >= self._filled[side]:
            return ""
        if kind.startswith("-"):
            value = self._inventor.invent(kind[1:])
            return value.replace(" ", "")[:12] if kind.endswith("number") else value
        if kind.endswith("name"):
            names = self._example.marked({party_label(side, "name")})
            value = self._example.text_of(names[0]) if names else ""
        else:
            value = self._inventor.invent(kind)
        return value and f"[[{ELEMENTS[party_label(side, kind)].tag}|{value}]]"
