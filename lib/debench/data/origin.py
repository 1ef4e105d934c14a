"""A dataset that is named now and loaded only if its counts are needed."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from debench.data.catalog import CATALOG, Entry
from debench.data.dataset import Dataset
from debench.data.loading import load
from debench.data.published import is_cached
from debench.settings import LOAD_OPTIONS


class Origin:
    """Takes what `debench.load` takes, or a `Dataset`.

    A catalog name with no options answers from the catalog, so a recorded sweep needs no download.
    """

    def __init__(self, dataset: Any, **options: Any) -> None:
        self._dataset = dataset
        self._options = {name: value for name, value in options.items() if value is not None}

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "Origin":
        """From a page's `dataset` and whichever options of `load` are beside it."""
        return cls(parameters["dataset"], **{name: parameters.get(name) for name in LOAD_OPTIONS})

    @cached_property
    def data(self) -> Dataset:
        """The dataset itself."""
        if isinstance(self._dataset, Dataset) and not self._options:
            return self._dataset
        return load(self._dataset, **self._options)

    @property
    def in_catalog(self) -> bool:
        """Whether it is a catalog dataset, exactly as published."""
        return isinstance(self._dataset, str) and self._dataset in CATALOG and not self._options

    @property
    def is_at_hand(self) -> bool:
        """Whether the counts can be had without a download."""
        return not self.in_catalog or is_cached(CATALOG[self._dataset])

    @property
    def name(self) -> str:
        return self._description.name

    @property
    def checksum(self) -> str:
        return self._description.checksum

    @property
    def group_sizes(self) -> dict[str, int]:
        return self._description.group_sizes

    @property
    def _description(self) -> Entry | Dataset:
        return CATALOG[self._dataset] if self.in_catalog else self.data
