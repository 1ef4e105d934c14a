import numpy as np
import pandas as pd
import pytest

from debench.study.verdicts import answer, band_of, fdr_control, judge_methods, judge_sources

WOBBLE = np.tile([-1.0, 1.0], 50)


def runs(pipeline, source, fdr, power, spread=0.01, phase=1):
    values = {"fdp": fdr + spread * WOBBLE, "tpp": power + 0.02 * phase * WOBBLE, "repetition": range(100)}
    return pd.DataFrame(values).assign(pipeline=pipeline, label=pipeline, family="", source=source, level=0.05)


@pytest.mark.parametrize(
    ("fdr", "low", "high", "verdict"),
    [
        (0.075, 0.06, 0.099, "holds"),
        (0.05, 0.0, 0.1, "unclear"),
        (0.08, 0.07, 0.09, "unclear"),
        (0.09, 0.076, 0.104, "fails"),
        (0.01, np.nan, np.nan, "unclear"),
    ],
)
def test_fdr_control(fdr, low, high, verdict):
    assert fdr_control(pd.DataFrame([{"fdr": fdr, "fdr_low": low, "fdr_high": high, "level": 0.05}])) == [verdict]


def test_bands():
    assert [band_of(n) for n in (2, 4, 5, 19, 20, 300)] == ["2 to 4"] * 2 + ["5 to 9", "10 to 19"] + ["20 or more"] * 2


def test_null_tables_count_in_the_fdr_and_not_in_the_power():
    null = runs("a", "x", 0.5, np.nan, spread=0.5)
    (row,) = judge_sources(pd.concat([runs("a", "x", 0.02, 0.4), null])).itertuples()
    assert (row.fdr, row.tpr, row.control) == (pytest.approx(0.26), pytest.approx(0.4), "fails")


def test_a_few_tables_without_a_false_call_prove_nothing():
    silent = runs("a", "x", 0, 0.4, spread=0)
    assert [judge_sources(silent.head(n)).control.item() for n in (10, 100)] == ["unclear", "holds"]


def test_the_most_powerful_safe_method_is_named_with_its_ties():
    outcomes = pd.concat(
        [
            *(runs("fails once", "x", 0.04, 0.9), runs("fails once", "y", 0.2, 0.9)),
            *(runs("never clear", "x", 0.08, 0.8, spread=0.08), runs("never clear", "y", 0.08, 0.8, spread=0.08)),
            *(runs("best", "x", 0.04, 0.6), runs("best", "y", 0.08, 0.4, spread=0.08)),
            *(runs("tied", source, 0.04, 0.497, phase=-1) for source in "xy"),
            *(runs("always just behind", source, 0.04, 0.498) for source in "xy"),
        ]
    )
    methods = judge_methods(outcomes)
    assert methods.control.tolist() == ["fails", "unclear", "holds", "holds", "holds"]
    assert methods.source[0] == "y"
    assert answer(methods) == "best or tied"
    assert answer(judge_methods(outcomes, tolerance=0.5)) == "No method is safe"


def test_cases_are_judged_apart_and_calling_nothing_is_no_merit():
    outcomes = pd.concat([runs("a", "x", 0.02, power).assign(band=band) for band, power in (("s", 0.019), ("l", 0.3))])
    answers = {band: answer(rows) for band, rows in judge_methods(outcomes, ["band"]).groupby("band")}
    assert answers == {"s": "No method finds much", "l": "a"}
