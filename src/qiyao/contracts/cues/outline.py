"""A contract's numbered sections, and the options that a form has left unchosen."""

import re
from collections.abc import Iterator

from qiyao.document import GAP, HAN
from qiyao.values import parse_count

TOPICS = {
    "packaging": "包装",
    "acceptance": "验收|检验|异议",
    "warranty": "质量|质保|保修|售后|维修|品质",
    "payment": "支付|付款|结算|发票|定金",
    "breach": "违约|赔偿|索赔",
    "dispute": "争议|纠纷|仲裁|法律适用|适用法律|管辖",
    "force_majeure": "不可抗",
    "amendment": "变更|修改|补充|未尽",
    "rescission": "解除",
    "termination": "终止",
    "confidentiality": "保密",
    "effectiveness": "生效",
}
UNTITLED, OTHER_TOPIC, SEVERAL_TOPICS, FIRST_TOPIC = 1, 2, 3, 4

_NUMERAL = "[一二三四五六七八九十]{1,3}"
_NUMBERINGS = [
    re.compile(rf"(?:{number})[ {GAP}\t、:.]{{0,2}}(?:\n?([{HAN}、/和及与()【】]{{2,24}})(?=[:\s0-9]))?")
    for number in (
        rf"第(?<![{HAN}“《、].)(?:{_NUMERAL}| ?[0-9]{{1,2}} ?)条",
        rf"(?<![{HAN}(]){_NUMERAL} ?[、.]",
        r"(?<![^\s。])[0-9]{1,2}(?:[、.](?![0-9])| (?=[^ ]{2,12}\n))",
    )
]
_TOPIC = re.compile("|".join(f"({words})" for words in TOPICS.values()))

_OPTION_NUMBER = "[1-9一二三四五六A-D]"
_CHOICE = re.compile(
    rf"(?:第|下列|以下|下述)[ {GAP}(【\[]{{0,3}}({_OPTION_NUMBER}|[/×]|(?<=[ {GAP}第]))[ {GAP})】\]]{{0,3}}(?:种|项)"
)
_OPTION = re.compile(rf"(?<![0-9.A-Z第]) ?({_OPTION_NUMBER}) ?[)、.](?![0-9])|(?<=[\n:;。])([1-4])(?=[{HAN} ])")
_REACH = 260


def sections(text: str) -> Iterator[tuple[int, int]]:
    """Where each top-level section starts, and what its heading names."""
    for numbering in _NUMBERINGS:
        if len(headings := list(numbering.finditer(text))) >= 3:
            for heading in headings:
                yield heading.start(), _topic(heading[1])
            return


def _topic(title: str | None) -> int:
    if not title:
        return UNTITLED
    topics = {match.lastindex or 0 for match in _TOPIC.finditer(title)}
    if len(topics) == 1:
        return FIRST_TOPIC + topics.pop() - 1
    return SEVERAL_TOPICS if topics else OTHER_TOPIC


def options(text: str) -> Iterator[tuple[int, int, bool]]:
    """The numbered options that follow `按第 2 种方式`, and whether each is the one chosen."""
    for choice in _CHOICE.finditer(text):
        starts: list[int] = []
        for option in _OPTION.finditer(text, choice.end(), choice.end() + _REACH):
            if _number(option[1] or option[2]) != len(starts) + 1:
                break
            starts.append(option.start())
        for number, start in enumerate(starts, 1):
            line = text[start : start + 80].partition("\n")[0]
            end = starts[number] if number < len(starts) else start + len(line.partition("。")[0])
            yield start, end, number == _number(choice[1])


def _number(numeral: str) -> int | None:
    return parse_count(numeral.translate(str.maketrans("ABCD", "1234")))
