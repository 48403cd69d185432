"""The title under which a contract gives a name, such as 乙方 or 债务人. It tells a party from a bystander."""

import re

from qiyao.contracts.cues import PartyNames
from qiyao.contracts.field import Span
from qiyao.document import HAN, View
from qiyao.schema.specs import Side

_REACH = 60
_KEY = re.compile(r"((?:[^\s:,。;]| (?=\())*)(?: ?:\s*|\t+|(?<=[章名])\) ?)(?:\([^()\n]*\)\s?)?$")  # 乙方(盖章):
_CALLED = re.compile(rf"\s?\((?:[^()\n]*称[为作]?)?[:“\" ]*([{HAN}]{{1,6}}[方人])[”\"]?\)")  # (以下简称乙方)
_TITLE = re.compile(rf"[{HAN}]{{1,4}}(?<![双各])[方人]|[{HAN}]{{2}}单位")
_ADDRESS = re.compile("地址|住所|地点")
_OWN_TITLE = "party"


class Titles:
    def __init__(self, view: View) -> None:
        self._view = view
        self._aliases = [mention for mention in PartyNames(view.text).mentions if not mention.is_name]

    def agree(self, first: Span, second: Span, side: Side) -> bool:
        """Whether both names are given as one party's. A name under no title, as above a seal, may be the party's."""
        titles = {self._title(name, side) for name in (first, second)}
        return None not in titles and (len(titles) == 1 or titles == {"", _OWN_TITLE})

    def _title(self, name: Span, side: Side) -> str | None:
        """Empty for a name that stands alone, and None for one that only occurs in a sentence or an address."""
        text = self._view.text
        start, end = self._view.from_original(name.start, name.end)
        floor = max(start - _REACH, 0)
        if called := _CALLED.match(text, end):
            return self._title_within(*called.span(1), side)
        if key := _KEY.search(text, floor, start):
            if _ADDRESS.search(key[1]):
                return None
            if title := self._title_within(*key.span(1), side):
                return title
        elif text[start - 1 : start].strip():
            return _OWN_TITLE if self._title_within(start - 2, start, side) == _OWN_TITLE else None
        end_above = max(text.rfind("\n", floor, start), floor)
        heading = _TITLE.fullmatch(text, text.rfind("\n", 0, end_above) + 1, end_above)
        return self._title_within(*heading.span(), side) if heading else ""

    def _title_within(self, start: int, end: int, side: Side) -> str:
        if any(alias.party == side and start <= alias.start and alias.end <= end for alias in self._aliases):
            return _OWN_TITLE
        title = _TITLE.match(self._view.text, start, end)
        return title[0] if title else ""
