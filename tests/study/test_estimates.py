import numpy as np
import pandas as pd
import pytest
from scipy import stats

from debench.study.estimates import Estimate, all_of, difference, mean_of


@pytest.mark.parametrize(
    ("outcome", "verdict"), [(np.True_, "reproduced"), (np.False_, "contradicted"), (None, "unclear")]
)
def test_the_primary_statement_alone_decides(outcome, verdict, defined_in):
    claim = defined_in("scorecard").Claim("X1", "Something.", "chapter_simulation")
    claim.decide("It is so", outcome, "measured")
    claim.add("So is this", not outcome, "measured")
    assert claim.direction == verdict


def test_an_interval_that_straddles_a_threshold_decides_nothing():
    estimate = Estimate(0.0, -0.1, 0.1)
    assert [estimate.between(-1, 1), estimate.between(0, 1), estimate.between(0.2, 1)] == [True, None, False]
    assert Estimate(0.5, np.nan, np.nan).above(0) is None
    assert (all_of([True, None]), all_of([None, False])) == (None, False)


def test_rows_of_one_repetition_do_not_count_as_independent():
    first, second = np.random.default_rng(0).normal(size=(2, 10))
    tables = [pd.DataFrame({"repetition": np.tile(range(10), 13), "x": np.tile(each, 13)}) for each in (first, second)]
    mean, gap = mean_of(tables[0], "x"), difference(*tables, "x")
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(first, 0).confidence_interval())
    assert (gap.low, gap.high) == pytest.approx(stats.ttest_rel(first, second).confidence_interval())
