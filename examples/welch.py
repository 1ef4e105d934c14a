"""A method in Python: Welch's t-test on log counts. Try it with: debench benchmark examples/welch.py --out benchmark"""

import numpy as np
import pandas as pd
from scipy import stats

import debench


def method(counts: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """`counts` is genes × samples, with the baseline's samples first. The result needs a column p or q."""
    logs = np.log2(debench.normalized_counts(counts, "tmm") + 1)
    baseline, other = (logs.loc[:, groups == name] for name in groups.unique())
    moments = [(group.mean(axis=1), group.std(axis=1), group.shape[1]) for group in (other, baseline)]
    test = stats.ttest_ind_from_stats(*moments[0], *moments[1], equal_var=False)
    return pd.DataFrame({"lfc": other.mean(axis=1) - baseline.mean(axis=1), "p": test.pvalue})
