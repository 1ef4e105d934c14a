import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import debench
from debench import DebenchError
from debench.methods import get_pipeline
from debench.settings import project_path
from debench.simulate import ThinnedSignal
from debench.study import sweep
from debench.study.executors import LocalProcesses

SMALL = ThinnedSignal(n_per_group=4, de_share=0.1, max_genes=200)
needs_r = pytest.mark.usefixtures("r")


@pytest.fixture
def script(tmp_path):
    def write(body, arguments="counts, groups", before=""):
        (path := tmp_path / "my method.R").write_text(
            f"{before}\nmethod <- function({arguments}) {{ {body} }}", "utf-8"
        )
        return str(path)

    return write


@pytest.fixture(scope="module")
def airway():
    data = debench.load("airway")
    return data.select(genes=data.counts.index[:1500])


@needs_r
@pytest.mark.parametrize("adjust_for", [None, []])
def test_rs_voom_gives_ours_with_and_without_covariates(airway, adjust_for):
    data, columns = airway.adjusted_for(adjust_for), ["p", "q", "lfc", "lfc_low", "lfc_high"]
    theirs = debench.compare(data, str(project_path("examples/voom.R")))
    pd.testing.assert_frame_equal(theirs[columns], debench.compare(data, "limma_voom")[columns], rtol=1e-4, atol=1e-6)


@needs_r
def test_names_types_and_further_columns_survive_the_journey(script):
    counts = pd.DataFrame(
        np.arange(48).reshape(12, 4), ["NA", "1e5", "β 'x\"", *"abcdefghi"], ["#1", "NA", "样", "s\t4"]
    )
    covariates = pd.DataFrame({"age": [1.5, 2, 7, 3]}, counts.columns)
    body = """cat("chatter"); system("echo more"); stopifnot(is.integer(counts), is.numeric(covariates$age))
        data.frame(q = c(NA, rep(1, 11)), mean = counts[, 1], note = levels(groups)[1], who = colnames(counts)[1],
        row.names = rownames(counts))[12:1, ]"""
    name = script(body, "counts, groups, covariates")
    genes = debench.compare(counts, list("bbaa"), name, covariates=covariates, baseline="a")
    assert genes.own_mean.tolist() == counts["样"].tolist()
    assert set(zip(genes.own_note, genes.who, strict=True)) == {("a", "样")}
    assert genes.note.tolist() == ["not scored", *[""] * 11]


@needs_r
@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        ("log(groups[[99]])", "", "failed in R. Error in .*subscript out of bounds"),
        ("1", "library(nosuchpackage)", "could not load .*there is no package called .nosuchpackage"),
        ("1", "x <- (", "could not load .*unexpected"),
        ("cat('giving up'); quit(status = 3)", "", "R stopped. giving up"),
        ("c(0.1, 0.2)", "", "gave 2 rows for 1500 genes"),
        ("data.frame(PValue = rep(1, nrow(counts)))", "", "column p or q. Its columns are PValue"),
    ],
)
def test_rs_own_error_is_shown(script, airway, body, before, message):
    with pytest.raises(DebenchError, match=message):
        debench.compare(airway.adjusted_for([]), script(body, before=before))


@needs_r
def test_one_process_serves_every_table_and_random_numbers_are_seeded(script, cohort, tmp_path):
    name = script(f'cat(Sys.getpid(), "\\n", file = "{tmp_path}/pids", append = TRUE); runif(nrow(counts))^9')
    first = sweep(cohort, SMALL, name, repetitions=5)
    assert len(set((tmp_path / "pids").read_text().split())) == 1
    assert first.outcomes().equals(sweep(cohort, SMALL, name, repetitions=5, fresh=True).outcomes())


@needs_r
def test_a_helper_process_starts_an_r_of_its_own(script, cohort, monkeypatch):
    name = script("Sys.sleep(0.1); runif(nrow(counts))^9")
    alone = sweep(cohort, SMALL, name, repetitions=60).outcomes()
    monkeypatch.setattr("debench.study.executors.choose_executor", lambda *_: LocalProcesses(2, worthwhile=0))
    assert alone.equals(sweep(cohort, SMALL, name, repetitions=60, fresh=True).outcomes())


@needs_r
def test_the_key_has_the_script_what_it_sources_and_its_packages(script, tmp_path):
    (helper := tmp_path / "helper.R").write_text("level <- 1")
    name = script("edgeR::cpm(counts)[, 1] * 0 + level", before=f'source("{helper}")')
    first = get_pipeline(name)
    revisions = [first.revision, get_pipeline(name).revision]
    helper.write_text("level <- 0.5")
    revisions += [get_pipeline(name).revision, get_pipeline(script("level", before=f'source("{helper}")')).revision]
    assert revisions[0] == revisions[1] and len(set(revisions)) == 3
    assert {"R", "edgeR", "limma"} <= {version.split()[0] for version in first.versions}


def test_without_r_the_message_says_what_to_install(script, airway, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(DebenchError, match=r"Install R \(r-base-core"):
        debench.compare(airway, script("1"))
    with pytest.raises(DebenchError, match=r"Cannot read the R script absent\.R"):
        debench.compare(airway, "absent.R")


def test_the_python_example_is_welchs_test(airway):
    data = airway.adjusted_for([])
    genes = debench.compare(data, str(project_path("examples/welch.py"))).query("mean > 10")
    logs = np.log2(debench.normalized_counts(data.counts, "tmm") + 1).loc[genes.index]
    np.testing.assert_allclose(
        genes.p, stats.ttest_ind(logs.iloc[:, :4], logs.iloc[:, 4:], axis=1, equal_var=False).pvalue
    )
