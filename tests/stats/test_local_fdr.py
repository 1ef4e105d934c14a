from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from debench.stats.local_fdr import local_fdr, null_share

ANSWERS = pd.read_csv(Path(__file__).with_name("fdrtool_answers.tsv"), sep="\t")


@pytest.mark.parametrize("case", ANSWERS["case"].unique())
def test_agrees_with_fdrtool(case):
    answer = ANSWERS[ANSWERS["case"] == case]
    np.testing.assert_allclose(local_fdr(answer["p"].to_numpy()), answer["lfdr"], rtol=1e-7)


def test_recovers_a_known_share_of_nulls():
    rng = np.random.default_rng(0)
    assert null_share(np.append(rng.random(14_000), rng.beta(0.2, 30, 6_000))) == pytest.approx(0.7, abs=0.02)


def test_p_values_that_are_all_one_are_all_null():
    np.testing.assert_allclose(local_fdr(np.ones(300)), 1.0)
