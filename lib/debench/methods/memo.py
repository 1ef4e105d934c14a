"""The steps that pipelines share on one table, and what each pipeline would have cost alone."""

from collections.abc import Callable, Hashable
from time import thread_time
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._steps: dict[Hashable, tuple[Any, dict[Hashable, float]]] = {}
        self._used: dict[Hashable, float] = {}  # the seconds of each step that the work in hand has needed
        self._spent = 0.0

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._steps:
            self._steps[key] = self._measured(key, compute)
        value, costs = self._steps[key]
        self._used |= costs
        return value

    def timed(self, work: Callable[[], T]) -> tuple[T, float]:
        """The result and its CPU seconds, with those of the shared steps that it found done."""
        value, costs = self._measured(None, work)
        return value, sum(costs.values())

    def _measured(self, key: Hashable, work: Callable[[], T]) -> tuple[T, dict[Hashable, float]]:
        outer, self._used, start = self._used, {}, thread_time() - self._spent
        try:
            value = work()
            own = thread_time() - self._spent - start
            self._spent += own
            return value, self._used | {key: own}
        finally:
            self._used = outer
