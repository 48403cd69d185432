"""The kind of a contract, from its title or else from what it calls its parties."""

import re

# The first that the title matches.
_TITLES = {
    "supplement": "补充|变更(?:协议|合同|确认|单)|[解终][除止]|续[签租约期]|[延展]期|补遗",
    "confidentiality": "保密|NDA",
    "lease": "租(?!赁物|赁项下)",
    "transport": "运输|货运|承运|托运|物流|航次|快递",
    "service": "服务(?!器)|开发(?!制作)|保洁|委托(?!加工)|监理|设计合同|勘察|咨询|维[保护修]|运维",
    "construction": (
        "施工|[承分总]包(?!园)|装[修饰]|工程(?:合同|协议|建设)|安装(?:工程)?合同(?<![及货购]安装合同)|系统集成|改造"
    ),
    "processing": "加工|承揽|[定订][作做制](?!采购)|印[刷制]|制作(?<!程序制作)|OEM|贴牌|代工",
    "licence": "许可|授权|(?:技术|专利|商标|著作权|版权)转让",
    "other": "借款|担保|股权|劳动|合伙|赠与|加盟|[店铺]面?转让",
    "sale": (
        "买卖|[采收订定认]购|购[销货置买]|[赊经]销|销售|供[货应销需用]|[订售进]货|订单|[进出]口|转让|[卖购售]"
        "|配送|报价|SALE|PURCHASE"
    ),
}
_ROLES = {
    "lease": "出租[方人]|承租[方人]",
    "transport": "托运[方人]",
    "construction": "发包[方人]",
    "processing": "定作[方人]|承揽[方人]",
    "service": "受托[方人]|服务[方商费]|委托",
    "sale": "[供需买卖]方|买受人|出卖人|货款|交货",
}


def kind_of_contract(title: str, text: str) -> str:
    if kind := next((kind for kind, words in _TITLES.items() if re.search(words, title)), None):
        return kind
    counts = {kind: len(re.findall(words, text[:5000])) for kind, words in _ROLES.items()}
    return max(counts, key=counts.__getitem__) if max(counts.values()) > 1 else "service" if "费" in text else "other"
