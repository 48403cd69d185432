"""The check that a dispute has one way to go: to arbitration or to court."""

import re
from collections.abc import Iterator

from qiyao.contracts.checks.evidence import spans
from qiyao.contracts.finding import Finding
from qiyao.contracts.prose import Reading
from qiyao.document import GAP

_PROVISION = "最高人民法院关于适用仲裁法若干问题的解释第七条"
_FORMAL = {"arbitration", "litigation"}
_COURT = "(?:法院|起诉|诉讼)"

_SUPPORT = "(?:撤销|执行(?!本?合同|过程|中)|实施|保全|承认|效力|禁令|临时|救济|支付令|司法确认)"
"""What a court may do for an arbitration."""
_NO_WAY_TO_GO = re.compile(
    rf"""
      法院 (?:(?!起诉|诉讼(?!保全)|审理|判决|解决)[^,]){{0,16}}? {_SUPPORT}     # 向法院申请撤销仲裁裁决
    | {_SUPPORT} (?:(?!仲裁[,或])[^,或]){{0,12}} (?:法院)(?!起诉|提起)         # 财产保全也可以向法院提出
    | (?:撤销|确认)[^,或]{{0,12}}诉讼?
    | (?:仲裁|诉讼|起诉) (?:费|期间|过程|程序|文书|阶段|事项|时效|结果)
    | (?:仲裁(?:机构|委员会|庭)?|法院) (?:作出)?的?(?:生效)?(?:裁决书|判决书|文书)
    | 仲裁的?裁决(?![,或]|解决|$) | 法院的判决
    """,
    re.VERBOSE,
)
_OR = r"(?:(?!不服|否则|不成).){0,30}?(?:或|[也亦]可)(?:(?!不服).){0,30}?"
_EITHER = re.compile(f"仲裁{_OR}{_COURT}|{_COURT}{_OR}仲裁")
_BRINGS_A_CASE = re.compile(
    "申请|[提报]请|提[交起出]|交由|诉[至诸]|起诉|(?:通过|选择|采[用取]|由).{0,40}(?:仲裁|诉讼)|解决"
)
_ARBITRATION_FAILED = "[没未][有在]?.{0,8}(?:约定|订立|达成)|另行|无效|不予受理|被.{0,8}(?:撤销|不予执行)"
_NO_OFFER = "正在|除.{0,30}的部分|不得[^,.]{0,12}(?:仲裁|诉)|放弃"
_FORM_FILLED_IN = "[√☑]|/仲裁|/人民法院"
_COURT_BY_STATUTE = "农村土地|劳动"  # these arbitrations lead on to a court
_NO_CHOICE_GIVEN = re.compile(f"{_ARBITRATION_FAILED}|{_NO_OFFER}|{_FORM_FILLED_IN}|{_COURT_BY_STATUTE}")
_OPEN_CHOICE = re.compile(rf"(?:第|下列|以下)[ {GAP}(【\[/]{{1,5}}[)】\]]?[ {GAP}]?[种项]|第[种项]")
_TICK = re.compile(r"[☑√■]|第[\s(【]*[1-9一二三][\s)】]*[种项](?!进行)")


def offers_either(sentence: str) -> tuple[int, int] | None:
    """Where a folded sentence lets the dispute itself go either to arbitration or to a court."""
    ways = _NO_WAY_TO_GO.sub(lambda words: "_" * len(words[0]), sentence)
    either = _EITHER.search(ways)
    if either and _BRINGS_A_CASE.search(ways) and not _NO_CHOICE_GIVEN.search(sentence):
        return either.span()
    return None


def arbitration_or_court(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    if "dispute_method" in contract.corrected and not {method.value for method in contract.dispute_method} >= _FORMAL:
        return
    for sentence in reading.sentences("dispute"):
        if either := offers_either(sentence[0]):
            place = reading.prose.to_original(sentence.start() + either[0], sentence.start() + either[1])
            message = "争议既可以仲裁也可以起诉，这样的仲裁约定可能无效（不影响合同其余部分）"
            yield Finding("arbitration-or-court", "warning", message, (place,), _PROVISION)
            return
    clauses = [clause for clause in contract.clauses if clause.label == "dispute"]
    text = "".join(reading.view.text[slice(*reading.view.from_original(c.start, c.end))] for c in clauses)
    is_open = _OPEN_CHOICE.search(text) or text.count("□") > 1
    if is_open and not _TICK.search(text) and "仲裁" in text and re.search(_COURT, text):
        yield Finding("arbitration-or-court", "warning", "仲裁和诉讼两个选项都没有选定", spans(*clauses), _PROVISION)
