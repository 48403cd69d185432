"""Own columns that are read from the contracts by their names."""

import pytest

from qiyao.errors import InvalidValueError
from qiyao.ledger import named_columns
from qiyao.ledger.settings_edits import SettingsEdit


def contract(number, place):
    return f"买卖合同\n合同编号：HT-{number}\n经办人：王芳\n交货地点：{place}\n建筑面积：86平方米\n产地：山东烟台\n"


def column(clerk, name):
    return [entry.columns.get(name) for entry in sorted(clerk.ledger.entries(), key=lambda entry: entry.id)]


def test_a_new_column_is_filled_at_once_and_on_each_add_and_never_over_a_person(clerk):
    first = clerk.add(contract(1, "宜昌市夷陵区水厂仓库")).id
    clerk.add(contract(2, "洛阳市涧西区二号库"))
    clerk.ledger.edit_settings(SettingsEdit("add_column", "交货地点"))
    clerk.decide(first, "column:交货地点", "自提")
    third = clerk.add(contract(3, "常州市武进区厂区")).id
    clerk.reread("second")
    assert column(clerk, "交货地点") == ["自提", "洛阳市涧西区二号库", "常州市武进区厂区"]
    assert clerk.ids(columns={"交货地点": "常州市武进区厂区"}) == [third]
    assert column(clerk, "经办人") == [None] * 3  # one of the columns for people
    clerk.ledger.edit_settings(SettingsEdit("stop_reading_column", "交货地点"))
    assert column(clerk, "交货地点") == ["自提", None, None]


def test_a_renamed_column_is_read_by_its_new_name_and_a_removed_one_leaves_nothing(clerk):
    clerk.add(contract(1, "宜昌市夷陵区水厂仓库"))
    clerk.ledger.configure(columns=["交货地点"])
    clerk.ledger.edit_settings(SettingsEdit("rename_column", "交货地点", "产地"))
    assert clerk.entry(1).columns == {"产地": "山东烟台"}
    clerk.ledger.edit_settings(SettingsEdit("remove_column", "产地"))
    assert (clerk.entry(1).columns, clerk.ledger.settings.read_columns) == ({}, [])


def test_filling_that_was_cut_short_goes_on_at_the_next_add(clerk, monkeypatch):
    for number in 1, 2:
        clerk.add(contract(number, "二号库"))
    fill_contract = named_columns._fill_contract

    def interrupted(connection, id, names):
        if id == 2:
            raise KeyboardInterrupt
        fill_contract(connection, id, names)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(named_columns, "_NOTE_PROGRESS_EVERY", 1)
        patched.setattr(named_columns, "_fill_contract", interrupted)
        clerk.ledger.read_columns("产地")
    assert (column(clerk, "产地"), clerk.ledger.settings.unfilled_after) == (["山东烟台", None], {"产地": 1})
    clerk.add(contract(3, "三号库"))
    assert (column(clerk, "产地"), clerk.ledger.settings.unfilled_after) == (["山东烟台"] * 3, {})


def test_a_column_that_only_people_fill_is_refused_with_all_the_others(clerk):
    with pytest.raises(InvalidValueError, match="“已付”不能从合同里读"):
        clerk.ledger.read_columns(["产地", "已付"])
    assert "产地" not in clerk.ledger.settings.columns
