"""What is amiss with a contract's money, once its family is known."""

from collections.abc import Iterator
from decimal import Decimal

from qiyao.contracts.finding import Finding


def money_findings(standing: str, parent: int | None, overpaid: str | None) -> Iterator[Finding]:
    if standing == "supplement" and not parent:
        message = "没有找到它变更或解除的合同，所以还没有改动任何金额和日期。请添加那份合同，或填写“关联合同”"
        yield Finding("unlinked", "warning", message)
    if overpaid:
        yield Finding("overpaid", "warning", f"已付的比合同金额多 {Decimal(overpaid):,}")
