"""The steps that pipelines share on one table, and what each pipeline would have cost alone."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import thread_time
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass
class _Ledger:
    spent: float = 0.0
    used: dict[object, float] = field(default_factory=dict)  # the seconds of each step that the work in hand needed


class Memo:
    """The steps of one table. Memos that are made `within` another count their time together."""

    def __init__(self, within: "Memo | None" = None) -> None:
        self._steps: dict[Hashable, tuple[Any, dict[object, float]]] = {}
        self._ledger: _Ledger = within._ledger if within else _Ledger()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._steps:
            self._steps[key] = self._measured(compute)
        value, costs = self._steps[key]
        self._ledger.used |= costs
        return value

    def timed(self, work: Callable[[], T]) -> tuple[T, float]:
        """The result and its CPU seconds, with those of the shared steps that it found done."""
        value, costs = self._measured(work)
        return value, sum(costs.values())

    def charge(self, seconds: float) -> None:
        """Count CPU time that another process spent on the work in hand."""
        self._ledger.used[object()] = seconds

    def _measured(self, work: Callable[[], T]) -> tuple[T, dict[object, float]]:
        ledger = self._ledger
        outer, ledger.used, start = ledger.used, {}, thread_time() - ledger.spent
        try:
            value = work()
            own = thread_time() - ledger.spent - start
            ledger.spent += own
            return value, ledger.used | {object(): own}
        finally:
            ledger.used = outer
