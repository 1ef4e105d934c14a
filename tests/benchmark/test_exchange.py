import shutil

import pandas as pd
import pytest

import debench
from debench import DebenchError
from debench.benchmark.exchange import score_results
from debench.book.benchmark_book import write_tables
from debench.simulate import Pairs, Selection, simulate_table

SMALL = {"datasets": ["cohort"], "n_per_group": [5], "repetitions": 2, "max_genes": 300}
FIRST = "cohort_thinning_n5_de5_r1"


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """With limma voom's results beside them, made as another program would: from the files alone."""
    folder = tmp_path_factory.mktemp("exchange")
    (folder / "results").mkdir()
    for name in pd.read_csv(write_tables(folder / "tables", SMALL), sep="\t").table:
        data = debench.load(folder / f"tables/counts/{name}.tsv", samples=folder / f"tables/samples/{name}.tsv")
        debench.compare(data, "limma_voom").to_csv(folder / f"results/{name}.tsv", sep="\t")
    return folder / "tables"


@pytest.fixture
def results(tables, tmp_path):
    return shutil.copytree(tables.with_name("results"), tmp_path / "results")


def counted(benchmark, pipeline):
    return benchmark.outcomes(0.05).query("pipeline == @pipeline")[["true", "false", "de_genes"]].to_numpy().tolist()


def test_results_are_scored_as_if_their_method_had_run_here(tables, results):
    benchmark = score_results(tables, results, "limma voom")
    assert counted(benchmark, benchmark.methods[0]) == counted(benchmark, "limma_voom")
    assert len(set(benchmark.labels.values())) == 12
    truth, genes = (pd.read_csv(path / f"{FIRST}.tsv", sep="\t", index_col=0) for path in (tables / "truth", results))
    assert truth.differs[genes.q <= 0.05].sum() == counted(benchmark, "limma_voom")[2][0]


@pytest.mark.parametrize(
    "options", [{"sep": ";", "decimal": ","}, {"index_label": False, "na_rep": "NA", "quoting": 2}]
)
def test_results_as_r_and_spreadsheets_write_them(tables, results, options):
    for path in results.iterdir():
        pd.read_csv(path, sep="\t", index_col=0)[["p", "lfc"]][::-1].to_csv(path, **{"sep": "\t"} | options)
    benchmark = score_results(tables, results, "mine")
    assert counted(benchmark, benchmark.methods[0]) == counted(benchmark, "limma_voom")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.unlink(), f"lacks the results of 1 of the 6 tables: {FIRST}.tsv"),
        (lambda path: path.rename(path.with_suffix(".csv")), f"Should {FIRST}.csv be {FIRST}.tsv"),
        (
            lambda path: path.write_text("".join(path.read_text().splitlines(True)[:-3])),
            f"{FIRST}.tsv is partial: it lacks 3",
        ),
        (lambda path: path.write_text(""), f"{FIRST}.tsv is empty"),
        (lambda path: path.write_text("gene\tpvalue\na\t1\n"), f"{FIRST}.tsv needs a column p or q"),
        (lambda path: path.write_text("gene\tp\na\t<0.001\n"), f"Line 2 of .*{FIRST}.tsv has '<0.001'"),
        (
            lambda path: shutil.copy(str(path).replace("_r1.", "_r2."), path),
            f"{FIRST}.tsv has genes that its table lacks",
        ),
    ],
)
def test_a_bad_file_is_refused_by_name(tables, results, damage, message):
    damage(results / f"{FIRST}.tsv")
    with pytest.raises(DebenchError, match=message):
        score_results(tables, results, "mine")


def test_a_table_that_the_method_could_not_analyse_is_a_failure(tables, results):
    (results / f"{FIRST}.tsv").rename(results / f"{FIRST}.failed").write_text("no convergence")
    assert score_results(tables, results, "mine").sweeps["cohort"].failures().failure.item().endswith("no convergence")


def test_a_labelled_table_has_its_covariates_and_the_sign_of_its_truth():
    data, truth = simulate_table(
        "airway", Pairs(n_per_group=4, de_share=0.1), selection=Selection(covariate="cell_line")
    )
    assert list(data.covariates) == ["cell_line"]
    assert debench.compare(data).lfc.corr(truth.lfc[truth.differs]) > 0.8
