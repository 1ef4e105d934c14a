from pathlib import Path

import pandas as pd
import pytest

import debench


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parents[1] / "fixtures" / "inputs"


@pytest.fixture
def plain(inputs):
    """The clean table, read without debench."""
    return pd.read_csv(inputs / "reads/plain/counts.tsv", sep="\t", index_col=0, keep_default_na=False)


@pytest.fixture
def groups(plain):
    return pd.Series(["control"] * 3 + ["treated"] * 3, plain.columns.rename("sample"), name="group")


@pytest.fixture
def assert_plain(plain, groups):
    def check(data):
        pd.testing.assert_frame_equal(data.counts, plain.rename_axis(columns="sample"))
        pd.testing.assert_series_equal(data.groups, groups)

    return check


@pytest.fixture
def load_text(tmp_path, plain, groups):
    """Load counts and a sheet given as text; either defaults to the clean one."""

    def load(counts=None, sheet=None, **options):
        for name, text, clean in (("counts.txt", counts, plain), ("sheet.txt", sheet, groups)):
            (tmp_path / name).write_bytes((clean.to_csv(sep="\t") if text is None else text).encode())
        return debench.load(tmp_path / "counts.txt", samples=tmp_path / "sheet.txt", **options)

    return load
