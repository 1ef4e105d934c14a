import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
import yaml

import debench
from debench import DebenchError
from debench.book.execute import run_page
from debench.book.pages import read_page
from debench.report.own_report import write_report

PLAIN = Path(__file__).parents[1] / "fixtures/inputs/reads/plain"
SAMPLES = ["</script><img src=x>", "=1+1", "a.b[0]", "$x$ {y}", "../../up", "样本 'q\""]
GROUPS = ["<b>wt</b> *1*", "{{ko}} `x`\\"]
GENES = {"GENE1": "=HYPERLINK(1)", "GENE2": "<img src=y>"}


class Page(HTMLParser):
    """A built page's tags, visible text and chart specifications."""

    def __init__(self, path):
        super().__init__()
        self.elements, self.text, self.charts = [], "", []
        self.feed(path.read_text("utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem != "script":
            self.text += data
        elif self.elements[-1][1].get("type") == "application/json":
            self.charts.append(json.loads(data))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A report on 3 v 3 paired samples, in which every name looks like markup, a formula or a path."""
    folder = tmp_path_factory.mktemp("report")
    counts = debench.load(PLAIN / "counts.tsv", samples=PLAIN / "samples.tsv").counts
    counts.set_axis(SAMPLES, axis=1).rename(index=GENES).T.to_csv(folder / "counts.csv")
    sheet = {"sample": SAMPLES, "group": [GROUPS[0]] * 3 + [GROUPS[1]] * 3, "donor": [*"xyzxyz"]}
    pd.DataFrame(sheet).to_csv(folder / "samples.csv", index=False)
    (folder / "out").mkdir()
    (folder / "out/notes.txt").write_text("mine")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEBENCH_STORE", str(folder / "store"))
        write_report(folder / "counts.csv", samples=folder / "samples.csv", out=folder / "out")
    return folder / "out"


def test_three_against_three_gets_borrowed_and_cautious_advice(report):
    front = Page(report / "html/index.html").text
    assert "FDR and power were not measured on your data" in front
    assert "the evidence comes from other data" in front
    assert re.search("The nearest recorded source is (nutlin|yeast|gtex|zhang)", front)
    assert not re.search(r"Use (edgeR|limma|DESeq|SAM|Poisson|Quasi|Wilcoxon)", front)
    assert "The comparison is adjusted for donor" in front
    assert not (report / "html/simulation.html").exists()


def test_large_cohort_gets_advice_from_its_own_counts(tmp_path):
    settings = {"dataset": "cohort", "baseline": "low_risk", "n_per_group": [20], "max_genes": 1000}
    page = read_page("notebooks/own_advice.ipynb", {**settings, "pipelines": ["edger_glm", "limma_voom"]})
    notebook = run_page(page, {"DEBENCH_STORE": str(tmp_path), "DEBENCH_WORKERS": "1"})
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    prose = " ".join(output.get("text/markdown", "") for output in outputs)
    assert "**Use limma voom.** In the recorded simulations" in prose
    assert "It did not fail in simulations from your own counts" in prose
    assert "too many false calls in those simulations: edgeR GLM" in prose
    assert re.search(r"needs about \d+ samples a group for 2-fold changes", prose)


def test_assumption_is_stated_on_one_page_only(report):
    stating = [path.name for path in report.glob("html/*.html") if "was transposed" in Page(path).text]
    assert stating == ["index.html"]


def test_names_stay_text(report):
    for path in report.glob("html/*.html"):
        assert not [tag for tag, attributes in Page(path).elements if attributes.get("src") in ("x", "y")]
    assert all(group in Page(report / "html/index.html").text for group in GROUPS)
    charts = Page(report / "html/own_samples.html").charts
    (rows,) = charts[0]["datasets"].values()
    assert [row["sample"] for row in rows] == SAMPLES
    assert GENES["GENE2"] in Page(report / "html/own_results.html").text


def test_table_has_every_gene_by_every_method(report):
    table = pd.read_csv(
        report / "html/tables/own_results/all_genes.tsv", sep="\t", keep_default_na=False, na_values=[""]
    )
    data = debench.load(report / "data/counts.npz")
    assert table["gene"].tolist() == ["'=HYPERLINK(1)", *data.counts.index[1:]]
    assert table.filter(regex="_q$").shape[1] == 13  # those that can adjust for the donors
    expected = debench.compare(data, "deseq2")
    assert table["deseq2_lfc"].tolist() == pytest.approx(expected["lfc"].tolist(), rel=1e-5, nan_ok=True)


def test_parameter_files_can_be_run_again(report):
    files = sorted(report.glob("params/*/*.yml"))
    assert len(files) == 5
    for file in files:
        assert debench.load(read_page(file).parameters["dataset"]).groups.index.tolist() == SAMPLES
    assert yaml.safe_load((report / "params/concordance/default.yml").read_bytes())["read_in_each_group"] is False
    assert (report / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["html/index.html", "params/simulation/default.yml", "data/counts.npz"])
def test_foreign_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(DebenchError, match="was not written by debench"):
        write_report("airway", out=tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "message"), [({"power": 80.0}, "between 0 and 1"), ({"groups": ["a", "b"]}, "Unknown group")]
)
def test_refusal_leaves_no_output(tmp_path, options, message):
    with pytest.raises(DebenchError, match=message):
        write_report(PLAIN / "counts.tsv", samples=PLAIN / "samples.tsv", out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
