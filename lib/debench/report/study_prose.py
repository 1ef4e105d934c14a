"""The phrases and notes that the study pages share."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from debench.data import Dataset, Origin
from debench.errors import Caution, DebenchError
from debench.methods import get_pipeline
from debench.report.prose import note, say
from debench.report.tables import table
from debench.study import SweepResults
from debench.study.estimates import Estimate
from debench.study.verdicts import CEILING, LEAST_POWER, TOLERANCE

_MATERIAL = {
    "zhang": "neuroblastoma",
    "lusc": "lung tumours",
    "brca": "breast tumours",
    "nivolumab": "melanoma",
    "gtex": "brain",
    "pickrell": "healthy people",
    "hapmap": "three studies",
    "nutlin": "cell line",
    "crc_aza": "cell line",
    "bottomly": "mice",
    "hammer": "rats",
}


def described(name: str) -> str:
    """A catalog dataset's name with what it is made of.

    >>> described("gtex"), described("yeast")
    ('brain (gtex)', 'yeast')
    """
    return f"{_MATERIAL[name]} ({name})" if name in _MATERIAL else name


def spoken(pipeline: str) -> str:
    """A pipeline's label without the comma that would break up a sentence.

    >>> spoken("deseq2_filtered")
    'DESeq2 (filtered)'
    """
    return spoken_label(get_pipeline(pipeline).label)


def spoken_label(label: str) -> str:
    name, _, variant = label.partition(", ")
    return f"{name} ({variant})" if variant else name


def with_interval(row: Any, name: str, number_format: str = ".1%") -> str:
    """An estimate with its interval.

    >>> with_interval({"fdr": 0.062, "fdr_low": 0.04, "fdr_high": 0.084}, "fdr")
    '6.2% (4.0% to 8.4%)'
    """
    return format(Estimate.of(row, name), number_format)


def describe_fdr_rule(nominal: float) -> None:
    say(
        "A method *holds* the FDR if its estimate is at most {limit:.1%} and its 95% interval ends below "
        "{ceiling:.0%}. It *fails* if its whole interval is above {limit:.1%}. Otherwise the verdict is *unclear*.",
        limit=TOLERANCE * nominal,
        ceiling=CEILING * nominal,
    )


def describe_choice_rule() -> None:
    say(
        "On each source we average the FDR over the scenarios of a band of group sizes. Those in which nothing differs "
        "count too; there the FDR is the chance of any call. A method is *safe* if it holds on some source and fails "
        "on none. Among the safe methods we name the most powerful, with any whose power is within chance of it. "
        "If it finds less than {least:.0%} of the changed genes we name none, because making no calls is no merit.",
        least=LEAST_POWER,
    )


def describe_sweep(results: SweepResults, origin: Origin) -> None:
    """Say how large the sweep was and where it came from, and list its failures, which no average includes."""
    if not results.strata:
        raise DebenchError(f"Every analysis failed. The first said: {results.failures()['failure'].iloc[0]}")
    if not origin.in_catalog:
        _show_unadjusted(origin.data)
    say("{summary} Whiskers, and ranges in brackets, are 95% intervals over the repetitions.", summary=results.summary)
    show_failures(results)


def show_failures(results: SweepResults) -> None:
    if len(failures := results.failures()):
        note("A failed analysis is left out of every rate; it is not scored as finding nothing.", kind="warning")
        by_cause = failures.groupby(["label", "failure"], sort=False)["failures"].sum().reset_index()
        table(by_cause.set_axis(["Method", "Cause", "Failures"], axis=1), "failures", caption="Failed analyses", rows=8)


def with_parts(rates: pd.DataFrame) -> pd.DataFrame:
    """The table with each ``NORMALIZER+TEST`` name split into ``normalizer`` and ``test``."""
    is_pair = rates["pipeline"].str.contains("+", regex=False)
    parts = rates["pipeline"].str.partition("+").reindex(columns=[0, 2])
    return rates.assign(normalizer=parts[0].where(is_pair, "built in"), test=parts[2].where(is_pair, rates["label"]))


def describe_calls(results: SweepResults, nominal: float, group_sizes: Mapping[str, int]) -> None:
    """Say which samples and genes the tables were drawn from, and what counts as a call."""
    plan = results.plan
    groups = plan.selection.source_groups or group_sizes
    min_lfc = plan.scoring.min_lfc
    genes = results.outcomes(nominal)["genes"].max()
    say(
        "The groups are drawn from {groups}. A table has {genes:,} genes{subset}. A call needs {rules}.",
        groups=[f"the {group_sizes[group]} {group} samples" for group in groups],
        genes=genes,
        subset=", a random subset drawn afresh each time" if genes == plan.scenarios[0].max_genes else "",
        rules=[f"q ≤ {nominal:g}", *([f"at least a {2**min_lfc:.3g}-fold change"] if min_lfc else [])],
    )


def describe_table(whole: Dataset, used: Dataset) -> None:
    """Say how much of a dataset a page analyses, and what was assumed in reading it."""
    total = len(whole.counts)
    say(
        "This page uses {genes} genes. Its samples are {groups}{subset}.",
        genes=f"{len(used.counts):,} of the table's {total:,}" if len(used.counts) < total else f"all {total:,}",
        groups=[f"{size} {group}" for group, size in used.group_sizes.items()],
        subset=f", a seeded choice from {len(whole.groups)}" if len(used.groups) < len(whole.groups) else "",
    )
    _show_unadjusted(whole if used.covariates.empty else whole.adjusted_for([]))


def _show_unadjusted(data: Dataset) -> None:
    show_notes(data.reading_notes)
    if data.covariates.size:
        note("This page does not adjust for {covariates}.", covariates=data.covariates.columns)


def show_notes(notes: Iterable[str]) -> None:
    for assumption in notes:
        note("{assumption}", assumption=assumption, kind="warning" if isinstance(assumption, Caution) else "note")
