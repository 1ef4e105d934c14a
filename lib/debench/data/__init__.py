"""Count tables: the catalog of published datasets, and readers for a user's own files."""

from debench.data.catalog import CATALOG, Entry, describe
from debench.data.dataset import Dataset
from debench.data.loading import load
from debench.data.origin import Origin
from debench.data.published import load_taqman

__all__ = ["CATALOG", "Dataset", "Entry", "Origin", "describe", "load", "load_taqman"]
