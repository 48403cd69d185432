"""Check the network's elements: drop a form's blanks, and mend spans that stop in the middle of a number."""

import re
from dataclasses import replace

from qiyao.contracts.field import UNSURE
from qiyao.contracts.labels import kind_of
from qiyao.runtime import Prediction
from qiyao.values.numerals import DIGITS

_NUMERAL = f"[{''.join(DIGITS).lstrip('0零〇')}十拾]"
_DIGITS = r"(?:[0-9][^0-9]{0,3})"
_NEEDS = {
    kind: re.compile(pattern)
    for kinds, pattern in {
        "signing_date start_date end_date": rf"(?:{_NUMERAL}|[0元])\s?月|[0-9]\s?[-./ ]\s?[0-9]|[0-9]{8}|[A-Z]{3}",
        "total_in_figures": _NUMERAL,
        "total_in_words": r"[一二两三四五六七八九十壹贰叁参肆伍陆柒捌玖]|^拾万?元整?$|[A-Z]{3}",
        "copies": _NUMERAL,
        "tax_rate": f"{_NUMERAL}|[0零免]",
        "account_number": f"{_DIGITS}{{6}}",
        "phone fax postcode": f"{_DIGITS}{{5}}",
        "tax_id": f"{_DIGITS}{{6}}",
        "contract_number": r"[0-9]",
        "name account_name representative address bank signing_place title": r"[^\W\d]\s?[^\W\d]",
    }.items()
    for kind in kinds.split()
}
_MASK = re.compile(r"XX|××|\*\*|某某")
_PLACEHOLDER = re.compile(r".*□.*|[()\s]*(?:盖章|签字|签章|公章|全称|名称|[甲乙丙买卖供需]方|有限公司|公司)[()\s]*")
_MASKABLE = {"name", "account_name", "representative", "address", "bank", "signing_place", "account_number"}
_NUMBERS = {"account_number", "phone", "fax", "postcode", "tax_id", "total_in_figures", "total_in_words"}
_DIGIT_RUN = re.compile(r"[0-9]+")
_RUNS = {
    "total_in_figures": re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?(?: ?[万亿]元?)?"),
    "total_in_words": re.compile(r"[壹贰叁肆伍陆柒捌玖](?:\n?[零壹贰叁肆伍陆柒捌玖拾佰仟万亿元圆角分])+"),
}
_EMPTY_BOXES = re.compile(
    r"(?:[/×⊗X零]\s?[拾佰仟万亿]|(?<![壹贰叁肆伍陆柒捌玖拾])[佰仟万亿])(?:[\s/×⊗X零]*[拾佰仟万亿])*\s?(?=[壹贰叁肆伍陆柒捌玖])"
)
_NAMES = {"name", "account_name", "title"}
_OPEN_BRACKET = re.compile(r"\s*\([^()]*$")
_PRINTED_TWICE = re.compile(r"(.{6,}?)\s*\1")
_CLAUSE_NUMBER = re.compile(r"第?[0-9]{1,3}(?:(?:\.[0-9]{1,3}){3}|(?:\.[0-9]{1,2})+[条款项目])")  # 13.3.2.1
_MANNER = re.compile("(?:采?用|以).{1,6}(?:[文语]|文字|形式|方式)$")
_DISCOUNTED = re.compile(
    r"(?:合计|总计|总价)[^。]{0,30}?(?:优惠|折)(?:后|后?总?价|至)[为:]?¥?([0-9][0-9,.]{2,16}万?元)"
)
_NUMBERING = re.compile(r"[0-9]{1,2}[.、)]")


def mended(predictions: list[Prediction], text: str) -> list[Prediction]:
    predictions = [_with_right_ends(prediction, text) for prediction in predictions]
    if predictions and not any(prediction.label == "total_in_figures" for prediction in predictions):
        predictions = sorted([*predictions, *_discounted_totals(text)], key=lambda prediction: prediction.start)
    starts, ends = ({(getattr(p, edge)): p.label for p in predictions} for edge in ("start", "end"))
    whole = (_whole_number(p, text, starts, ends) if kind_of(p.label) in _NUMBERS else p for p in predictions)
    distinct = {(prediction.label, prediction.start, prediction.end): prediction for prediction in whole}
    return [prediction for prediction in distinct.values() if not _is_blank(prediction, text)]


def _with_right_ends(prediction: Prediction, text: str) -> Prediction:
    if prediction.label == "total_in_words":
        return _without_empty_boxes(prediction, text)
    if prediction.label == "signing_place":
        return _without_manner(prediction, text)
    if prediction.label in ("contract_number", "title"):
        prediction = _once(prediction, text)
    return _with_closed_brackets(prediction, text) if kind_of(prediction.label) in _NAMES else prediction


def _with_closed_brackets(prediction: Prediction, text: str) -> Prediction:
    """A name that stops inside a bracket takes the closing mark if that comes next, or ends before the bracket."""
    if not (bracket := _OPEN_BRACKET.search(text, prediction.start + 1, prediction.end)):
        return prediction
    return replace(prediction, end=prediction.end + 1 if text.startswith(")", prediction.end) else bracket.start())


def _without_manner(prediction: Prediction, text: str) -> Prediction:
    """In `在大连以书面形式签订` the place ends where the manner of signing begins."""
    manner = _MANNER.search(text, prediction.start + 2, prediction.end)
    return replace(prediction, end=manner.start()) if manner else prediction


def _discounted_totals(text: str) -> list[Prediction]:
    """Torn between a sum and the lower price that follows it, the network may take neither."""
    return [Prediction("total_in_figures", *price.span(1), UNSURE, {}) for price in _DISCOUNTED.finditer(text)]


def _once(prediction: Prediction, text: str) -> Prediction:
    """A number may stand twice, as under its bar code."""
    twice = _PRINTED_TWICE.fullmatch(text, prediction.start, prediction.end)
    return replace(prediction, end=twice.end(1)) if twice else prediction


def _without_empty_boxes(prediction: Prediction, text: str) -> Prediction:
    """A form prints every unit: in `⊗佰⊗拾贰万` the 拾 is an empty box, and the amount is 20,000."""
    for boxes in _EMPTY_BOXES.finditer(text, max(prediction.start - 8, 0), prediction.end):
        if boxes.start() <= prediction.start < boxes.end() < prediction.end:
            return replace(prediction, start=boxes.end())
    return prediction


def _is_blank(prediction: Prediction, text: str) -> bool:
    kind, written = kind_of(prediction.label), text[prediction.start : prediction.end]
    is_masked = _MASK.search(text, max(prediction.start - 2, 0), prediction.end + 2)
    if kind in _MASKABLE and (is_masked or _PLACEHOLDER.fullmatch(written)):
        return True
    if kind.endswith("_date") and _CLAUSE_NUMBER.match(text, prediction.start):
        return True
    return kind in _NEEDS and not _NEEDS[kind].search(written)


def _whole_number(prediction: Prediction, text: str, starts: dict[int, str], ends: dict[int, str]) -> Prediction:
    """Take in the rest of a run of digits, unless it is another label's, or the next section's number."""
    label, start, end = prediction.label, prediction.start, prediction.end
    pattern = _RUNS.get(label, _DIGIT_RUN)
    for run in pattern.finditer(text, max(start - 30, 0), end + 30):
        if run.start() < prediction.start < run.end():
            start = run.start() if ends.get(start, label) == label else start
        elif not run.start() < prediction.end < run.end():
            continue
        if run.start() < end < run.end() and starts.get(end, label) == label and not _NUMBERING.match(text, end):
            end = run.end()
        prediction = replace(prediction, start=start, end=end, score=min(prediction.score, UNSURE))
    return prediction
