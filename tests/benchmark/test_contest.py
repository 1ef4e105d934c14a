from itertools import product

import numpy as np
import pandas as pd
import pytest

from debench.benchmark.contest import contest


def outcomes(**methods):
    """Each method's FDR and power, plus luck that all share."""
    luck = np.random.default_rng(0).normal(0, 0.01, 30)
    rows = [
        {"pipeline": name, "label": name, "repetition": i, "fdp": fdr + luck[i], "tpp": power + 10 * luck[i]}
        for (name, (fdr, power)), i in product(methods.items(), range(30))
    ]
    return pd.DataFrame(rows).assign(source="s", family="custom", level=0.05)


@pytest.mark.parametrize(
    ("mine", "theirs", "result"),
    [
        ((0.05, 0.5), (0.05, 0.5), "indistinguishable"),
        ((0.05, 0.5005), (0.05, 0.5), "indistinguishable"),
        ((0.05, 0.51), (0.05, 0.5), "wins"),
        ((0.03, 0.49), (0.05, 0.5), "loses"),
        ((0.3, 0.9), (0.05, 0.5), "loses"),
        ((0.05, 0.2), (0.3, 0.9), "wins"),
        ((0.2, 0.9), (0.3, 0.5), "both fail"),
        ((0.03, 0.5), (0.05, 0.5), "draws"),
    ],
)
def test_the_fdr_decides_first_and_then_paired_power(mine, theirs, result):
    assert contest(outcomes(mine=mine, theirs=theirs), "mine").result.item() == result


def test_tables_that_the_method_failed_on_are_left_out_for_both():
    both = outcomes(mine=(0.05, 0.5), theirs=(0.05, 0.5))
    assert contest(both[(both.pipeline == "theirs") | (both.tpp > 0.5)], "mine").tpr.item() == 0
