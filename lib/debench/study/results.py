"""A sweep's cells as tidy tables: per repetition, averaged with intervals, or paired."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np
import pandas as pd

from debench.errors import unknown_name
from debench.simulate import as_list
from debench.stats.intervals import wilson_interval
from debench.study.estimates import summarise
from debench.study.plan import Plan
from debench.study.scoring import MEASURED_STRATA, MEASURES, P_EDGES, QUARTILES, SECONDS, STRATA
from debench.study.store import merge
from debench.study.verdicts import fdr_control, with_fdr_interval

RATES = {"fdp": "fdr", "tpp": "tpr", "fpp": "fpr", "any_false": "any_false", "calls": "calls"}
"""Each outcome of one repetition, and the name of its mean."""

Levels = float | Sequence[float]
Strata = str | Sequence[str]


@dataclass(frozen=True, repr=False)
class SweepResults:
    """What `sweep` returns.

    Every table starts with the scenario's settings (``simulator``, ``n_per_group``, ``de_share``, ...) and the
    pipeline's ``pipeline``, ``label`` and ``family``. Failed cells are in `failures`, and in no average.

    Attributes
    ----------
    recorded
        Whether every cell came from the record that ships with the book.
    """

    plan: Plan
    cells: pd.DataFrame
    recorded: bool = False

    def __repr__(self) -> str:
        return f"<SweepResults: {self.summary}>"

    def __or__(self, other: "SweepResults") -> "SweepResults":
        """The cells of two sweeps of one experiment together."""
        if self.plan.experiment != other.plan.experiment:
            raise ValueError("Only sweeps with the same data, selection, scoring and seed can be joined.")
        plan = replace(
            self.plan,
            scenarios=tuple(dict.fromkeys(self.plan.scenarios + other.plan.scenarios)),
            pipelines=tuple(dict.fromkeys(self.plan.pipelines + other.plan.pipelines)),
        )
        return SweepResults(plan, merge([self.cells, other.cells]), self.recorded and other.recorded)

    @property
    def levels(self) -> tuple[float, ...]:
        """The nominal levels that were scored."""
        return self.plan.scoring.levels

    @property
    def curve_levels(self) -> tuple[float, ...]:
        """Those and further ones, from 0.1% to 50%. Cells from before version 0.3 have no rates at the further ones."""
        return tuple(sorted(self.levels + self.plan.scoring.further_levels))

    @property
    def strata(self) -> list[str]:
        """The strata that have genes."""
        return [name for name in STRATA if (self._count("null", name) + self._count("de", name)).any()]

    @property
    def summary(self) -> str:
        """One sentence on the sweep's size and origin."""
        sizes = self.cells.groupby("scenario")["repetition"].nunique()
        repetitions = f"{sizes.min()}" if sizes.min() == sizes.max() else f"{sizes.min()} to {sizes.max()}"
        failed = int((self.cells["failure"] != "").sum())
        return (
            f"This study has {len(self.cells):,} analyses: {len(sizes)} scenarios × {repetitions} repetitions × "
            f"{len(self.plan.pipelines)} methods. {f'{failed:,}' if failed else 'None'} failed."
            + (" Their results come from the record that ships with the book." if self.recorded else "")
        )

    def outcomes(self, levels: Levels = 0.05, strata: Strata = "all") -> pd.DataFrame:
        """One row for each repetition, stratum and level.

        ``fdp`` is false calls over calls, and 0 with no calls; ``tpp`` is true calls over DE genes; ``fpp`` is
        false calls over null genes; ``unscored`` is the share of genes given no q-value; ``tpp_of_scored`` leaves
        those out of its denominator.
        """
        return self._labelled(self._outcomes(levels, strata))

    def rates(self, levels: Levels = 0.05, strata: Strata = "all") -> pd.DataFrame:
        """Means over repetitions, each with its 95% Monte Carlo interval in ``_low`` and ``_high``.

        The means are ``fdr``, ``tpr``, ``fpr``, ``calls`` and ``any_false``, the chance of at least one false call.
        ``control`` is the verdict of `verdicts.fdr_control`. A pipeline that always failed has a row of missing rates.
        """
        by = ["scenario", "pipeline", "stratum", "level"]
        outcomes = self._outcomes(levels, strata)
        rates = summarise(outcomes, by, RATES)
        rates["genes"] = outcomes.groupby(by, sort=False)["genes"].mean().to_numpy()
        rates["any_false_low"], rates["any_false_high"] = wilson_interval(rates["any_false"], rates["repetitions"])
        rates = with_fdr_interval(rates, rates["repetitions"])
        for name, end in product(("tpr", "fpr", "calls"), ("low", "high")):
            rates[f"{name}_{end}"] = rates[f"{name}_{end}"].clip(0, None if name == "calls" else 1)

        failed = (self.cells["failure"] != "").groupby([self.cells[name] for name in by[:2]], sort=False).sum()
        shown = [name for name in as_list(strata) if name in set(rates["stratum"])] or ["all"]
        views = pd.DataFrame(product(shown, map(float, as_list(levels))), columns=by[2:])
        every = failed.rename("failures").reset_index().merge(views, how="cross")
        rates = every.merge(rates, on=by, how="left").fillna({"repetitions": 0}).astype({"repetitions": int})
        return self._labelled(rates.assign(control=fdr_control(rates)))

    def measures(self, strata: Strata = "all") -> pd.DataFrame:
        """Means that need no nominal level, with their intervals, for all genes or a biotype.

        ``auc`` is the area under the ROC curve, ``partial_auc`` that up to 5% false positives, and ``tpr_at_true_fdr``
        the power of the longest list of which at most 5% is false. Where the true fold changes are known, DE genes give
        ``lfc_bias``, ``lfc_rmse`` and the ``coverage`` of 95% intervals. ``seconds`` is the median CPU time. All are
        missing for cells that version 0.1 stored.
        """
        by, table = ["scenario", "pipeline", "stratum"], self._measured(strata)
        means = summarise(table, by, {name: name for name in MEASURES})
        return self._labelled(means.assign(seconds=table.groupby(by, sort=False)[SECONDS].median().to_numpy()))

    def measured(self, strata: Strata = "all") -> pd.DataFrame:
        """The values behind `measures`, with one row for each repetition."""
        return self._labelled(self._measured(strata))

    def _measured(self, strata: Strata) -> pd.DataFrame:
        parts = []
        for stratum in as_list(strata):
            if stratum not in MEASURED_STRATA:
                raise unknown_name("stratum of these measures", stratum, MEASURED_STRATA)
            stored = {f"{name} {stratum}": name for name in MEASURES} | {SECONDS: SECONDS}
            values = self._scored.reindex(columns=list(stored)).astype(float).rename(columns=stored)
            parts.append(self._scored[["scenario", "pipeline", "repetition"]].assign(stratum=stratum).join(values))
        return pd.concat(parts, ignore_index=True)

    def paired(self, rate: str, first: str, second: str, levels: Levels = 0.05, strata: Strata = "all") -> pd.DataFrame:
        """The ``difference`` in a rate, first pipeline minus second, with its interval.

        Both saw the same tables, so this is sharper than comparing their separate intervals.
        """
        outcome = {name: column for column, name in RATES.items()}
        if rate not in outcome:
            raise unknown_name("rate", rate, outcome)
        by = ["scenario", "stratum", "level"]
        table = self._outcomes(levels, strata).set_index([*by, "repetition"])
        names = [pipeline.name for pipeline in self.plan.pipelines]
        for name in (first, second):
            if name not in names:
                raise unknown_name("pipeline", name, names)
        a, b = (table.loc[table["pipeline"] == name, outcome[rate]] for name in (first, second))
        differences = (a - b).rename("difference").reset_index()
        return self._labelled(summarise(differences, by, {"difference": "difference"}))

    def p_histogram(self, strata: Strata = "all") -> pd.DataFrame:
        """The raw p-values of null genes, pooled over repetitions. A calibrated test has ``density`` 1 everywhere."""
        parts = []
        for stratum in as_list(strata):
            counts = pd.DataFrame({edge: self._count(f"p@{edge}", stratum) for edge in P_EDGES[1:]})
            pooled = counts.groupby([self._scored["scenario"], self._scored["pipeline"]], sort=False).sum()
            pooled = pooled[pooled.sum(axis=1) > 0]
            for start, end in pairwise(P_EDGES):
                share = pooled[end] / pooled.sum(axis=1)
                part = {"stratum": stratum, "p_from": start, "p_to": end, "share": share}
                parts.append(pd.DataFrame({**part, "density": share / (end - start)}).reset_index())
        return self._labelled(pd.concat(parts, ignore_index=True))

    def calibration(self, threshold: float = 0.01, strata: Strata = QUARTILES) -> pd.DataFrame:
        """The ``share`` of null genes with a raw p-value at most `threshold`, which should be `threshold`.

        ``median_count`` is the mean count of a quartile's median gene. Pipelines without p-values are left out.
        """
        if threshold not in P_EDGES[1:]:
            raise unknown_name("p-value threshold", threshold, map(str, P_EDGES[1:]))
        parts = []
        for stratum in as_list(strata):
            counts = np.column_stack([self._count(f"p@{edge}", stratum) for edge in P_EDGES[1:]])
            share = _ratio(counts[:, : P_EDGES.index(threshold)].sum(axis=1), counts.sum(axis=1))
            typical = self._scored.get(f"median_count {stratum}", np.nan)
            parts.append(self._scored[["scenario", "pipeline"]].assign(stratum=stratum, share=share, typical=typical))
        by = ["scenario", "pipeline", "stratum"]
        table = pd.concat(parts).dropna(subset="share")
        shares = summarise(table, by, {"share": "share"})
        shares["share_low"] = shares["share_low"].clip(0)
        shares["median_count"] = table.groupby(by, sort=False)["typical"].mean().to_numpy()
        return self._labelled(shares)

    def dropped_genes(self) -> pd.DataFrame:
        """The share of genes (``dropped``) and of DE genes (``dropped_de``) lost by asking for a read in each arm."""
        tables = self._scored.drop_duplicates(["scenario", "repetition"])
        return self._labelled(summarise(tables, ["scenario"], {"dropped": "dropped", "dropped_de": "dropped_de"}))

    def failures(self) -> pd.DataFrame:
        """How often each pipeline failed in each scenario, and why."""
        failed = self.cells[self.cells["failure"] != ""]
        counts = failed.groupby(["scenario", "pipeline", "failure"], sort=False).size()
        return self._labelled(counts.rename("failures").reset_index())

    @cached_property
    def _scored(self) -> pd.DataFrame:
        return self.cells[self.cells["failure"] == ""].reset_index(drop=True)

    def _count(self, what: str, stratum: str) -> np.ndarray:
        if stratum not in STRATA:
            raise unknown_name("stratum", stratum, STRATA)
        parts = QUARTILES if stratum == "all" else [stratum]
        absent = pd.Series(np.nan, self._scored.index)
        return np.sum([self._scored.get(f"{what} {part}", absent).to_numpy() for part in parts], axis=0)

    def _outcomes(self, levels: Levels, strata: Strata) -> pd.DataFrame:
        parts = []
        for stratum, level in product(as_list(strata), map(float, as_list(levels))):
            if level not in self.curve_levels:
                raise unknown_name("nominal level", level, map(str, self.curve_levels))
            counted = ("null", "de", f"false@{level}", f"true@{level}", "unscored_null", "unscored_de")
            null, de, false, true, unscored_null, unscored_de = (self._count(what, stratum) for what in counted)
            part = self._scored[["scenario", "pipeline", "repetition"]].assign(
                stratum=stratum,
                level=level,
                genes=null + de,
                de_genes=de,
                true=true,
                false=false,
                calls=true + false,
                fdp=false / np.maximum(true + false, 1),
                tpp=_ratio(true, de),
                fpp=_ratio(false, null),
                any_false=(false > 0).astype(float),
                unscored=_ratio(unscored_null + unscored_de, null + de),
                tpp_of_scored=_ratio(true, de - unscored_de),
            )
            parts.append(part[(part["genes"] > 0) & part["false"].notna()])
        return pd.concat(parts, ignore_index=True)

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """Spell out the scenario's key as its settings, and add the pipeline's label and family."""
        scenarios = pd.DataFrame([each.settings for each in self.plan.scenarios], [s.key for s in self.plan.scenarios])
        front = [scenarios.loc[table["scenario"]].set_axis(table.index)]
        if "pipeline" in table:
            names = pd.DataFrame(self.plan.pipelines).set_index("name").loc[table["pipeline"], ["label", "family"]]
            front += [table[["pipeline"]], names.set_axis(table.index)]
        return pd.concat([*front, table.drop(columns=["scenario", "pipeline"], errors="ignore")], axis=1)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)
