"""Invented values for a contract's slots, made of public name lists and of the corpus's own values."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from string import ascii_uppercase, digits

from qiyao.contracts.labels import kind_of
from qiyao.document import fold
from qiyao.training.corpus.example import Example

_FORMS = (
    ["有限公司"] * 12
    + ["有限责任公司", "股份有限公司"] * 3
    + ["集团有限公司", "厂", "经营部", "中心", "商行", "合作社"]
)
_INSTITUTIONS = (
    "人民医院 第二中学 教育局 职业技术学院 自然资源局 供电公司 机关事务服务中心 实验小学 疾病预防控制中心 研究所 "
    "人民政府 公安局 图书馆 融媒体中心 妇幼保健院 公路养护段 国有林场 供销合作社联合社 消防救援大队 中心幼儿园"
)
_SHOPS = "店 厂 馆 队 坊 行 经销处 服务部 工作室 事务所 门市部 专业合作社 合伙企业（有限合伙） 店（个体工商户）"
_BRANCHES = "分公司 分公司 分厂 办事处 项目部 项目经理部 营业部 支公司 第二工程处 销售中心 管理处"
_SITES = "新校区 二期 产业园 综合楼 厂区 3号楼 住院部 总部基地 北区 安置小区 物流园 生产线 门店"
_WORKS = "项目 项目 工程 建设项目 改造工程 采购项目 提升项目（一标段） 扩建工程 服务项目（B包） 及配套设施"
_BUILDINGS = ["", "", "", "#号楼#0#室", "{}大厦##层", "{}工业园", "{}广场@座##0#", "院内", "附#号", "（{}产业园#栋）"]
_PHONES = ["1%#########"] * 5 + ["0%##-%#######", "0%##-%######", "02#-%#######"] * 2
_PHONES += [
    "1%# #### ####",
    "1%#-####-####",
    "%#######",
    "（0%##）%######",
    "0%##%######",
    "400-###-####",
    "+86-2#-%#######",
]
_ACCOUNTS = ["%" + "#" * length for length in (11, 13, 14, 15, 16, 16, 17, 18, 18, 18, 19, 19, 21)]
_ACCOUNTS += ["%### #### #### #### ###", "%### #### #### #### ####", "%### #### #### ####", "%#-###############"]
_NUMBERS = ["@@-20##-###", "@@@@20######-##", "@@20##0#####", "20##-@@-####", "@@@/@@-##-###", "%#########", "20##0#1#"]


def is_person(name: str) -> bool:
    return len(name) <= 3


class Inventor:
    def __init__(self, folder: Path, examples: Sequence[Example], random: Random) -> None:
        def lines(name: str) -> list[str]:
            return (folder / name).read_text("utf-8").splitlines()

        def column(name: str, index: int, delimiter: str = ",") -> list[str]:
            return [row[index] for row in csv.reader(lines(name)[1:], delimiter=delimiter)]

        self._random = random
        self._banks, self._products = lines("bank_branches.txt"), lines("products.txt")
        self._brands, self._trades = lines("company_brand.txt"), lines("company_trade.txt")
        self._people = [fold(name) for name in lines("historical_person_names.txt") if 2 <= len(name) <= 3]
        self._listed = column("listed_companies.tsv", 2, "\t")
        self._provinces, self._areas, self._streets = (column(f"{n}.csv", 1) for n in ("provinces", "areas", "streets"))
        self._cities = [city for city in column("cities.csv", 1) if city.endswith("市")]
        seen = defaultdict(set)
        for example in examples:
            for mark in example.marks:
                seen[kind_of(mark.label)].add(example.text_of(mark))
        self._seen = {kind: sorted(values) for kind, values in seen.items()}
        self._makers: dict[str, Callable[[], str]] = {
            "name": self._organisation,
            "account_name": self._organisation,
            "representative": lambda: self._pick(self._people),
            "address": self._address,
            "signing_place": self._place,
            "bank": self._bank,
            "account_number": lambda: self._filled(_ACCOUNTS),
            "phone": lambda: self._filled(_PHONES),
            "fax": lambda: self._filled([pattern for pattern in _PHONES if pattern[0] != "1"]),
            "postcode": lambda: self._filled(["######", "####00", "###000"]),
            "tax_id": lambda: self._filled(["91######MA#@@#@@#@", "91###############@", "91################"]),
            "contract_number": lambda: self._filled(_NUMBERS),
            "subject": lambda: self._pick(self._products),
            "project": self._project,
        }

    def knows(self, kind: str) -> bool:
        return kind in self._makers

    def invent(self, kind: str) -> str:
        """A new value, or another contract's with other digits."""
        if kind in self._seen and self._random.random() < (0.55 if kind in ("subject", "contract_number") else 0.35):
            seen = self._pick(self._seen[kind])
            return re.sub(r"(?<=\d\d)\d", lambda _: self._pick(digits), seen)
        return self._makers[kind]()

    def _pick(self, choices: Sequence[str]) -> str:
        return self._random.choice(choices)

    def _filled(self, patterns: Sequence[str]) -> str:
        alphabets = {"#": digits, "%": digits[3:], "@": ascii_uppercase}
        return "".join(self._pick(alphabets.get(character, character)) for character in self._pick(patterns))

    def _organisation(self) -> str:
        city, core = self._pick(self._cities), self._pick(self._brands) + self._pick(self._trades)
        return self._pick(
            [
                *[f"{city[:-1]}{core}{self._pick(_FORMS)}"] * 4,
                f"{self._pick([city, self._pick(self._areas)])}{core}{self._pick(_FORMS)}",
                f"{self._pick(self._provinces)[:2]}{core}{self._pick(_FORMS)}",
                f"{core}（{city[:-1]}）有限公司",
                self._pick(self._listed) + self._pick(["", "", f"{city[:-1]}分公司"]),
                self._pick([city, self._pick(self._areas)]) + self._word(_INSTITUTIONS),
                self._pick(self._areas) + self._pick([core + self._word(_SHOPS), self._word(_INSTITUTIONS)]),
                self._pick([self._pick(self._listed), f"{core}集团有限公司"]) + city[:-1] + self._word(_BRANCHES),
            ]
        )

    def _project(self) -> str:
        """Some of an owner, a year, a name in quotes, a site and a thing: `2021年度“云岭”产业园管网改造工程`."""
        parts = [
            self._pick([self._organisation(), self._place()]),
            f"{self._random.randint(2005, 2027)}{self._pick(['年', '年度'])}",
            f"“{self._pick(self._brands)}{self._pick(['', self._pick(self._trades)])}”",
            self._word(_SITES),
            self._pick(self._products),
            self._word(_WORKS),
        ]
        shares = 0.65, 0.2, 0.2, 0.4, 0.5, 0.6
        kept = [part for part, share in zip(parts, shares, strict=True) if self._random.random() < share]
        return "".join(kept or parts[:1])

    def _word(self, words: str) -> str:
        return self._pick(words.split())

    def _place(self) -> str:
        province, city, area = map(self._pick, (self._provinces, self._cities, self._areas))
        return self._pick([province + city, city + area, city + area, province + city + area, city, city[:-1], area])

    def _address(self) -> str:
        road = self._pick(self._streets)[:2] + self._pick(["路", "路", "街", "大道", "东路", "北路", "村"])
        number = f"{self._random.randint(1, 10 ** self._random.randint(1, 3))}号"
        building = self._filled(_BUILDINGS).format(self._pick(self._brands))
        return self._place() + self._pick(["", "", self._pick(self._streets)]) + road + number + building

    def _bank(self) -> str:
        bank = self._pick(self._banks)
        if self._random.random() < 0.6:
            bank = bank.replace("股份有限公司", "")
        return re.sub("中国([工农建])[商业设]银行", r"\1行", bank) if self._random.random() < 0.3 else bank
