"""Tables of items in many layouts, as wordings for the grammar of phrases."""

from random import Random

_HEADINGS = {
    "number": "{序号/序号/No./项次/编号}",
    "code": "{物料编码/货号/产品编号/存货编码}",
    "category": "{类别/分类/大类/系统/区域}",
    "name": "{名称/品名/产品名称/货物名称/设备名称/商品名称/项目/项目名称/服务内容/物料描述/费用项目/品种}",
    "brand": "{品牌/生产厂家/产地/商标/制造商}",
    "model": "{规格型号/规格/型号/型号规格/规格参数}",
    "measure": "{长度（m）/功率（kW）/含量/重量（kg）/材质/等级/执行标准/服务频次/上年价格}",
    "unit": "{单位/计量单位}",
    "quantity": "{数量/数量/采购数量/订货量/工程量/暂定数量}",
    "list_price": "{原价/标准价/刊例价/市场价/目录价/报价/上期单价}",
    "discount": "{折扣/折扣率/优惠}",
    "net_price": "{不含税单价/未税单价/除税单价}",
    "unit_price": "{单价/单价（元）/含税单价/含税单价（元）/综合单价/价格}",
    "tax_rate": "税率",
    "net_amount": "{不含税金额/未税金额}",
    "tax": "{税额/税金}",
    "amount": "{金额/金额（元）/总价/合价（元）/小计/价税合计/总金额}",
    "remark": "{备注/备注/交货日期/说明}",
}
_SHARES = {"number": 0.6, "code": 0.15, "category": 0.15, "name": 1, "brand": 0.25, "model": 0.65, "unit": 0.65}
_SHARES |= {"quantity": 0.7, "unit_price": 0.75, "tax_rate": 0.1, "amount": 0.8, "remark": 0.35, "measure": 0.25}
_SHARES |= {"net_price": 0.04, "net_amount": 0.04, "tax": 0.05, "list_price": 0.08, "discount": 0.04}
_TAXED, _TAXED_SHARE = {"quantity", "net_price", "unit_price", "net_amount", "tax", "amount"}, 0.1
_PARTS = "name", "model", "unit", "quantity", "unit_price", "tax_rate", "amount"


def table_wording(random: Random) -> str:
    required = _TAXED if random.random() < _TAXED_SHARE else ()
    columns = [column for column in _HEADINGS if column in required or random.random() < _SHARES[column]]
    if not {"quantity", "unit_price"} & set(columns) and "amount" not in columns:
        columns.append("amount")
    columns = [column for column in columns if column != "net_price" or "unit_price" in columns]
    columns = [column for column in columns if column != "net_amount" or "amount" in columns]
    for _ in range(random.choice([0, 0, 1, 2])):
        place = random.randrange(len(columns) - 1)
        columns[place : place + 2] = columns[place + 1], columns[place]
    gap = random.choice(["\t"] * 6 + [" ", " ", "  ", "   ", " | ", "│", "\n", ""])
    style = random.choice(["", "", ".2f", ",.2f"])
    rows = [gap.join(_HEADINGS[column] for column in columns)]
    rows += [_row(number, columns, gap, style, random) for number in range(1, random.randint(2, 6))]
    if "amount" in columns and random.random() < 0.7:
        rows.append("{合计/总计/合计（元）}" + gap * random.randint(1, len(columns) - 1) + "[[term.price|<figure>]]")
    return "\n".join(rows)


def _row(number: int, columns: list[str], gap: str, style: str, random: Random) -> str:
    quantity = random.randint(1, random.choice([2, 10, 100, 500])) * random.choice([1, 1, 1, 10])
    price = random.randint(1, 999) * random.choice([1, 1, 10, 100, 0.5])
    cells = {
        "number": str(number),
        "code": "<contract_number>",
        "category": "{设备/材料/配件/耗材/硬件/软件/服务/办公类/主材/辅材}",
        "name": "{<item.name>/<subject>/<service>}" if "quantity" in columns else "{<service>/<item.name>}",
        "brand": "{<name>/<signing_place>/国产/华为/海尔/正泰/西门子/得力}",
        "model": "<item.model>",
        "measure": "{<count>/<count>.5/≥<count>%/一等/304不锈钢/GB∕T <count>-2017/每月一次}",
        "list_price": format(round(price * 1.25), style),
        "discount": "{8折/八折/80%/0.8}",
        "net_price": f"{price / 1.13:.2f}",
        "net_amount": f"{price * quantity / 1.13:.2f}",
        "tax": f"{price * quantity * 0.13 / 1.13:.2f}",
        "unit": "<item.unit>",
        "quantity": str(quantity),
        "unit_price": format(price, style),
        "tax_rate": "{13/13/9/6/3}%",
        "amount": format(price * quantity, style),
        "remark": "{///含安装/现货/<date>/含运费/质保<years>/含<count>次上门/支持<count>人使用}",
    }
    empty = {"model": random.choice(["", "∕", "—"])} if random.random() < 0.15 else {}
    parts = [column for column in columns if column in _PARTS and column not in empty]
    cells |= empty | {part: f"[[item.{part}|{cells[part]}]]" for part in parts}
    cells[parts[0]] = "[[item.text|" + cells[parts[0]]
    cells[parts[-1]] += "]]"
    if "unit" not in columns and random.random() < 0.3 and parts[-1] != "quantity":
        cells["quantity"] += "[[item.unit|<item.unit>]]"
    return gap.join(cells[column] for column in columns)
