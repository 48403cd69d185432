"""The names on which reading by name is measured. The first round of training asks for none of them."""

import re

HELD_OUT = {
    "交货地点": "[交收送到卸提接发供][货付车苗割售收接]?(?:的)?(?:地|点|仓|场所|位置)"
    "|[送运发][至到往达抵]|配送[地点]|目的地|到达地",
    "项目名称": "(?:项目|工程|课题)(?:的)?(?:名称?|全称)?$",
    "运输方式": "(?:运输|运送|发运|装运|送货|发货|配送|货运|物流|承运)(?:方[式法]|办法|工具|形式|$)",
    "包装方式": "包装(?:方[式法]|标准|要求|形式|规格|$)",
    "工程地点": "(?:工程|项目|施工|建设|工地)(?:所在)?(?:地|位置)",
}
"""The five that `corpus/records/dev` labels most often. Each pattern only keeps its synonyms out of training."""
_ANY = re.compile("|".join(HELD_OUT.values()))


def is_not_held_out(name: str) -> bool:
    return not _ANY.search(name)
