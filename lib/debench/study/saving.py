"""Write finished cells to the store from a thread of its own, which a method that hangs cannot hold up."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Self

from debench.study.scoring import Scoring
from debench.study.store import Store
from debench.study.trial import Cell, to_frame

_SECONDS_BETWEEN_WRITES = 3.0


class Saver:
    def __init__(self, store: Store, scoring: Scoring) -> None:
        self._store, self._scoring = store, scoring
        self._waiting: deque[Cell] = deque()
        self._ending = Event()

    def __enter__(self) -> Self:
        self._thread = ThreadPoolExecutor(1)
        self._writing = self._thread.submit(self._write_until_the_end)
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.set()
        self._thread.shutdown()
        self.check()

    def add(self, cells: Iterable[Cell]) -> None:
        """Safe to call from any thread."""
        self._waiting.extend([cell for cell in cells if cell.repeatable])

    def check(self) -> None:
        """Raise what stopped the writing, such as a full disk."""
        if self._writing.done():
            self._writing.result()

    def _write_until_the_end(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._ending.wait(_SECONDS_BETWEEN_WRITES)
            if cells := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                self._store.add(to_frame(cells, self._scoring))
