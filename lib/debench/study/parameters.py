"""Every parameter of the studies: its type, its range and what it means, checked before any work."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from debench.data import CATALOG, describe
from debench.errors import DebenchError, unknown_name
from debench.methods import get_pipeline
from debench.normalize import NORMALIZERS
from debench.simulate import SIMULATORS, Selection, as_list

Item = TypeVar("Item")


def _listed(value: Any) -> Any:
    return as_list(value) if isinstance(value, list | tuple | range) else [value]


Several = Annotated[list[Item], BeforeValidator(_listed)]
Some = Annotated[Several[Item], Field(min_length=1)]
# YAML reads a group called 1 as a number.
Label = Annotated[str, Field(strict=False, coerce_numbers_to_str=True)]
Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(gt=0, le=1)]
Simulator = Literal["simseq", "thinning", "negative_binomial"]


def _about(meaning: str) -> Any:
    return Field(default=None, description=meaning)


class _Parameters(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    dataset: str = _about("A catalog name, or the path of a count table.")
    samples: str | None = _about("The path of the sample sheet of a count table.")
    group_column: Label | None = _about("The column of the sample sheet that holds the groups.")
    groups: Annotated[list[Label], Field(min_length=2, max_length=2)] | None = _about(
        "Two groups out of several, baseline first."
    )
    baseline: Label | None = _about("The group that fold changes are measured from.")
    annotation: str | None = _about("The path of a table of gene biotypes and symbols.")
    adjust_for: Several[Label] | None = _about(
        "The columns of the sample sheet to adjust for, or `none`. The papers' studies ignore it."
    )
    tx2gene: str | None = _about("The path of a table or GTF file with the gene of each transcript, or `none`.")
    counts_column: Label | None = _about("For a folder with one file for each sample, the column of counts.")
    layer: Label | None = _about("For AnnData, the layer of raw counts.")
    datasets: Some[str] = _about("The catalog datasets that a summary covers.")
    subsample: Annotated[int, Field(ge=2)] | None = _about(
        "Use a seeded choice of at most this many samples per group."
    )

    pipelines: Some[str] = _about("Pipeline names, `NORMALIZER+TEST` pairs, or `module:function` for your own.")
    normalizers: Annotated[Several[str], Field(min_length=2)] = _about("Two or more normalizers to compare.")
    nominal: Annotated[float, Field(gt=0, lt=1)] = _about("The FDR level at which genes are called, such as 0.05.")
    min_lfc: NotNegative = _about("A call also needs an absolute log2 fold change of at least this.")

    simulator: Simulator = _about("`simseq`, `thinning` or `negative_binomial`.")
    simulators: Some[Simulator] = _about("Several of those, to compare.")
    n_per_group: Some[Annotated[int, Field(ge=2)]] = _about("The numbers of samples per group, each 2 or more.")
    de_share: Some[Annotated[float, Field(ge=0, lt=1)]] = _about("The shares of genes that are DE, from 0 to below 1.")
    effect_min: NotNegative = _about("The smallest absolute log2 fold change that a simulator gives a DE gene.")
    effect_sd: NotNegative = _about("The standard deviation of the half-normal amount added to `effect_min`.")
    design: Literal["pairs", "batches"] = _about("`pairs` or `batches`.")
    batch_share: Some[Annotated[float, Field(gt=0, lt=1)]] = _about(
        "The shares of one arm that come from the first batch."
    )
    depth_fraction: Several[Share] = _about("Thin each sample to these shares of its reads, above 0 and up to 1.")
    depth_mean: Several[Positive] = _about("Redraw each sample to these mean depths, in millions of reads.")
    depth_sd: Some[NotNegative] = _about("The standard deviations of those depths, in millions of reads.")
    repetitions: Count = _about("The number of simulated tables for each scenario.")
    pilots: Count = _about("The number of pilot experiments of each size.")
    seed: Annotated[int, Field(ge=0)] = _about("The whole number from which all randomness follows.")

    source_groups: Several[Label] = _about("The groups, pooled, that mock comparisons draw from. Empty: the baseline.")
    source_baseline: Label | None = _about("The group whose samples give the noise. Empty: the baseline.")
    covariate: Label = _about("The column of the sample sheet that holds the pairs or batches.")
    levels: Several[Label] = _about("The pairs or batches to use. Empty: all. A study of batches needs two.")
    biotypes: Several[Literal["mRNA", "lncRNA", "other"]] = _about("Keep only these biotypes. Empty: all genes.")
    max_zeros: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=2, max_length=2)] | None = _about(
        "Two numbers: the most zeros that a gene may have in the baseline group and in the other."
    )
    max_zero_share: Annotated[float, Field(ge=0, le=1)] = _about(
        "Drop genes that are zero in more than this share of samples."
    )
    max_genes: Annotated[int, Field(ge=20)] | None = _about(
        "Use a random choice of at most this many genes, 20 or more."
    )
    read_in_each_group: bool = _about("Keep only genes with a read in each group, as Assefa et al. do.")
    adjusted: bool = _about("Adjust for the pairs and batches, which the papers do not.")

    positive_lfc: Positive = _about("A TaqMan assay is a true positive above this absolute log2 fold change.")
    negative_lfc: Positive = _about("A TaqMan assay is a true negative below this absolute log2 fold change.")

    workers: Count | None = _about("The number of local processes. Empty: one for each core.")
    scheduler: str | None = _about("The address of a Dask scheduler, to use its workers instead.")


PARAMETERS = {name: str(field.description) for name, field in _Parameters.model_fields.items()}
"""What each parameter means."""


def types_of(name: str) -> set[type]:
    """The types in a parameter's value, such as `list` and `str` for a list of names. Empty for an unknown name."""

    def within(annotation: Any) -> set[type]:
        own = get_origin(annotation) or annotation
        return {own if isinstance(own, type) else type(own)}.union(*map(within, get_args(annotation)))

    field = _Parameters.model_fields.get(name)
    return within(field.annotation) & {list, str, int, float, bool} if field else set()


def check_parameters(parameters: Mapping[str, Any], extra: Collection[str] = ()) -> None:
    """Refuse an unknown name, an invalid value, or more samples than the source has. Nothing is downloaded.

    `extra` names parameters that are checked elsewhere.
    """
    given = {name: value for name, value in parameters.items() if name not in extra}
    for name in given:
        if name not in PARAMETERS:
            raise unknown_name("parameter", name, PARAMETERS)
    try:
        values = _Parameters(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        name, reason = str(problem["loc"][0]), problem["msg"].split(" ", 1)[1]
        raise DebenchError(f"{name} cannot be {problem['input']!r}: it {reason}. {PARAMETERS[name]}") from None
    _check_methods(values)
    _check_combinations(values)
    _check_source(values)


def _check_methods(values: _Parameters) -> None:
    for name in values.pipelines or ():
        get_pipeline(name)
    for name in values.normalizers or ():
        if name not in NORMALIZERS:
            raise unknown_name("normalizer", name, NORMALIZERS)


def _check_combinations(values: _Parameters) -> None:
    if values.depth_fraction == [] and not values.depth_mean:
        raise DebenchError("There is no depth to study: give depth_fraction or depth_mean.")
    if values.effect_min == 0 and values.effect_sd == 0:
        raise DebenchError("effect_min and effect_sd cannot both be 0: no gene would differ.")
    if values.positive_lfc and values.negative_lfc and values.negative_lfc > values.positive_lfc:
        raise DebenchError("negative_lfc cannot be above positive_lfc: an assay would be both.")


def _check_source(values: _Parameters) -> None:
    for name in values.datasets or ():
        describe(name)
    if values.dataset not in CATALOG:
        # A user's file is read once, by the study, whose sweep makes the same check before any work.
        if values.dataset is not None and not Path(values.dataset).expanduser().exists():
            raise DebenchError(f"{unknown_name('dataset', values.dataset, CATALOG)} Nor is there such a file.")
        return
    sizes = describe(values.dataset).group_sizes
    first = values.source_baseline or values.baseline or (values.groups[0] if values.groups else next(iter(sizes)))
    if first not in sizes:
        raise unknown_name("group", first, sizes)
    available = Selection(tuple(values.source_groups or ())).available({first: sizes[first]} | sizes)
    mock = values.source_groups is not None
    one: str = values.design or values.simulator or ("mock" if mock else "real_groups")
    for name in values.simulators or (one,):
        for n in values.n_per_group or ():
            SIMULATORS[name].check_samples(n, values.dataset, *available)
