"""Tables out and results in, as TSV, for a method in any language."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from debench.benchmark.grid import Grid, Part
from debench.benchmark.results import Benchmark
from debench.data.readers.method_results import read_method_results
from debench.data.readers.names import listing
from debench.errors import DebenchError
from debench.methods import Comparison, Result
from debench.methods.custom.pipeline import as_result
from debench.simulate import Scenario, Source, simulate_table
from debench.study import Scoring, SweepResults
from debench.study.plan import Plan, identify
from debench.study.scoring import SECONDS
from debench.study.store import WITNESS
from debench.study.trial import Task, Trial, to_frame

INDEX, SETTINGS = "tables.tsv", "settings.json"
_CRASHED = "It failed on this table: "


def _tables(grid: Grid, part: Part) -> Iterator[tuple[str, Scenario, int]]:
    """Each table's name, scenario and repetition."""
    for scenario in part.scenarios:
        for repetition in range(grid.settings["repetitions"]):
            about = f"{scenario.simulator}_n{scenario.n_per_group}_de{100 * scenario.settings['de_share']:g}"
            yield f"{part.origin.name}_{about}_r{repetition + 1}", scenario, repetition


def table_files(grid: Grid) -> Iterator[tuple[str, str]]:
    """The relative path and the text of each file: counts, samples and truth for every table, and then their index."""
    rows = []
    for part in grid.parts():
        source = Source(part.origin.data, part.selection)
        for name, scenario, repetition in tqdm(list(_tables(grid, part)), f"Drawing from {source.name}", unit="table"):
            data, truth = simulate_table(source, scenario, repetition=repetition, seed=grid.settings["seed"])
            for kind, table in {
                "counts": data.counts,
                "samples": data.groups,
                "truth": truth.join(data.genes["biotype"]),
            }.items():
                yield f"{kind}/{name}.tsv", table.to_csv(sep="\t", lineterminator="\n")
            about = {key: scenario.settings[key] for key in ("simulator", "n_per_group", "de_share")}
            rows.append({"table": name, "source": source.name, **about, "repetition": repetition + 1})
    index = pd.DataFrame(rows)
    yield SETTINGS, json.dumps(grid.settings | {"datasets": list(index["source"].unique())}, indent=1)
    yield INDEX, index.to_csv(sep="\t", index=False, lineterminator="\n")


def score_results(tables: Path, results: Path, name: str) -> Benchmark:
    """Score the files in `results` as if their method had run here, on the tables that `table_files` wrote."""
    if not (tables / INDEX).is_file():
        raise DebenchError(f"{tables} has no {INDEX}. Give the folder that `debench tables` wrote.")
    _check_names(pd.read_csv(tables / INDEX, sep="\t")["table"].tolist(), results)
    grid = replace(Grid.of(json.loads((tables / SETTINGS).read_bytes())), needs_all=True)

    def run(part: Part) -> SweepResults:
        seed, scoring, drawn = (
            grid.settings["seed"],
            Scoring.including(grid.settings["nominal"]),
            list(_tables(grid, part)),
        )
        files = {scenario.seeds(seed, repetition)[1]: results / f"{table}.tsv" for table, scenario, repetition in drawn}
        method = _Answers(f"results:{name}", name, files)
        trial = Trial(Source(part.origin.data, part.selection), scoring, seed, {method.name: method})
        cells = []
        for _, scenario, repetition in tqdm(drawn, f"Scoring {part.origin.name}", unit="table"):
            cells += trial(Task(scenario, repetition, (method.name,)))
            if (failure := cells[-1].failure) and not failure.startswith(_CRASHED):
                raise DebenchError(failure)
        origin = part.origin
        plan = Plan(
            origin.name,
            origin.checksum,
            part.selection,
            scoring,
            seed,
            (*part.scenarios,),
            identify([method]),
            grid.settings["repetitions"],
        )
        return SweepResults(plan, to_frame(cells, scoring).drop(columns=[WITNESS, SECONDS]))

    return Benchmark.against_the_field(grid, run, [])


def _check_names(tables: list[str], results: Path) -> None:
    if not results.is_dir():
        raise DebenchError(f"{results} is not a folder.")
    files = [path for path in sorted(results.iterdir()) if not path.name.startswith(".")]
    known = [path.stem for path in files if path.suffix in (".tsv", ".failed") and path.stem in set(tables)]
    absent = [f"{table}.tsv" for table in tables if table not in set(known)]
    if strays := [
        path.name for path in files if path.suffix not in (".tsv", ".failed") or path.stem not in set(tables)
    ]:
        hint = "".join(f" Should {strays[0]} be {name}?" for name in get_close_matches(strays[0], absent, n=1))
        raise DebenchError(f"{results} has files that belong to no table: {listing(strays)}.{hint}")
    if absent:
        raise DebenchError(
            f"{results} lacks the results of {len(absent):,} of the {len(tables):,} tables: {listing(absent)}."
        )
    if twice := [table for table, count in Counter(known).items() if count > 1]:
        raise DebenchError(f"{results} has both a result and a failure for {listing(twice)}.")


@dataclass(frozen=True)
class _Answers:
    """A pipeline that reads its answers. A table is known by the seed that it hands its methods."""

    name: str
    label: str
    files: dict[int, Path]
    family: str = "custom"
    revision: str = ""
    adjusts: bool = False

    def run(self, comparison: Comparison) -> Result:
        path = self.files[comparison.seed]
        if not path.exists():
            raise DebenchError(_CRASHED + " ".join(path.with_suffix(".failed").read_text("utf-8", "replace").split()))
        table, genes = read_method_results(path), pd.Index(comparison.genes).astype(str)
        if len(unknown := table.index.difference(genes)):
            raise DebenchError(
                f"{path} has genes that its table lacks: {listing(unknown)}. Is it another table's result?"
            )
        if len(absent := genes.difference(table.index)):
            raise DebenchError(
                f"{path} is partial: it lacks {len(absent):,} of the {len(genes):,} genes, such as {absent[0]}. "
                "Give a gene that was not tested a row with NA."
            )
        if table.index.has_duplicates:
            raise DebenchError(f"{path} has several rows for {listing(table.index[table.index.duplicated()])}.")
        return as_result(table, genes, str(path)).among(comparison.expressed, "all zero")
