"""What each column of a table of goods holds."""

import re
from dataclasses import dataclass
from typing import Self

UNIT = (
    r"(?:[万千]?(?:[台套件个只张吨米支箱盒袋瓶桶卷批项次人辆块根条把本册份株棵头羽双副对组部架艘包片粒枚盏樘扇座间栋亩斤升度打匹捆罐"
    r"尾趟车期场天顶节付盆幅页户]|公斤|千克|公里|公顷|平方米|立方米|平方|立方|平米|方|千瓦|台班|节点|工日|KG|PCS|SETS?|M[²³23W]|㎡|T(?![A-Z])))"
)

# The first role that a heading matches is its own. Within a role, the earlier pattern makes the better column.
_ROLES = {
    "other": [
        "^(?:序号?|行号?|项[次号]|包号|NO\\.?|ITEM)$|编[号码]|代码|备注|零售|建议|码洋|[日交货周]期|时间|厂(?!.?价|单价)|产地|原值|单位名称|单位地址|地点|电话"
    ],
    "tax_rate": ["税率"],
    "tax": ["税额|税金$"],
    "unit_price": [
        "(?<![不未])含税单价",
        r"单价|UNIT ?PRICE",
        rf"^[^合总]*[元价]/|每{UNIT}(?:[(价]|$)|[货厂购算票标板工选销定]价|每台每月|[月日年]租|[年月]费",
    ],
    "amount": [
        "价税合计|(?<![不未])含税[合总金]",
        "金额(?!.?大写)|[总合]价|总额|总值|AMOUNT|TOTAL|VALUE",
        "[小合]计(?!数|[台套件])",
        "价[格款]|货款|费用(?!项目|名称|类)|[币报售让惠交]价|[收经]费|实洋",
    ],
    "quantity": [
        "数量|QTY|QUANTITY",
        rf"(?:{UNIT}|[印月])(?<!度)数(?!据)|[方用程售购计货估诺]量|^{UNIT}(?:\(.+\))?$",
        "[估净总]重|^重量|面积",
    ],
    "unit": ["单位|^UNIT$"],
    "name": [
        "名称|[品货书]名|COMMODITY",
        "描述|DESCRIPTION|种类|[产商货礼物]品(?!牌|规格|型号)|货物(?!规格|型号)|物[料资](?!规格|号)|设备(?!型号|规格)|标的|品目|定作物|[印配备零]件(?!号)",
        "项目|内容|[树品气]种|材料|[类品][别型类]|服务|岗位|模块",
    ],
    "model": ["规格|型号|机型|TYPE|MODEL|SPEC", "[牌款]号"],
}
_PATTERNS = [(role, rank, re.compile(p)) for role, patterns in _ROLES.items() for rank, p in enumerate(patterns)]
FIGURES = ("quantity", "unit_price", "amount")
_NOT_A_HEADING = re.compile(r"[0-9]{2}(?![0-9%])|[。;]|,(?![^(]*\))|:.")
_NOT_GOODS = re.compile("付款|支付|比例|期次|批次|节点|里程碑|违约|扣[款罚]|处罚")


def role_of(heading: str) -> tuple[str, int]:
    return next(((role, rank) for role, rank, pattern in _PATTERNS if pattern.search(heading)), ("other", 0))


@dataclass(frozen=True)
class Columns:
    headings: list[str]
    places: dict[str, int]
    """The column of each role."""

    @classmethod
    def read(cls, headings: list[str]) -> Self | None:
        """None for a row that heads no table of goods."""
        if any(_NOT_A_HEADING.search(h) or _NOT_GOODS.search(h) or len(h) > 30 for h in headings):
            return None
        roles = [role_of(heading) for heading in headings]
        ranked = sorted(range(len(roles)), key=lambda place: (roles[place][1], place), reverse=True)
        places = {roles[place][0]: place for place in ranked if roles[place][0] != "other"}
        figures = sum(role in places for role in FIGURES)
        if "name" not in places and figures > 1:
            unclaimed = (p for p, heading in enumerate(headings) if p not in places.values() and "序" not in heading)
            places["name"] = places.pop("model") if "model" in places else next(unclaimed, 0)
        return cls(headings, places) if "name" in places and figures else None

    def heading(self, role: str) -> str:
        return self.headings[self.places[role]] if role in self.places else ""

    def role_at(self, place: int) -> str:
        return next((role for role, own in self.places.items() if own == place), "other")
