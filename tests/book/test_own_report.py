import html
import json
import re
import shlex
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
import yaml

import debench
from debench import DebenchError
from debench.book.execute import run_page
from debench.book.pages import read_page
from debench.cli import main
from debench.report.own_report import write_report

PLAIN = Path(__file__).parents[1] / "fixtures/inputs/reads/plain"
SAMPLES = ["</script><img src=x>", "=1+1", "constructor", "$x$ {y}", "../../up", "样本 'q\""]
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


def test_three_pairs_get_advice_from_the_record_and_are_told_so(report):
    front = Page(report / "html/index.html").text
    assert "FDR and power below were not measured on your data" in front
    assert "must also have passed the recorded study of pairs" in front
    assert re.search(r"needs (about|over) \d+ pairs for 2-fold changes", front)
    assert "The comparison is adjusted for donor" in front
    assert not (report / "html/own_checks.html").exists()


def test_the_front_page_honours_pipelines_and_baseline(tmp_path):
    settings = {"dataset": "cohort", "baseline": "high_risk", "max_genes": 1000, "repetitions": 10}
    page = read_page("notebooks/own_advice.ipynb", {**settings, "pipelines": ["edger_glm", "wilcoxon"]})
    notebook = run_page(page, {"DEBENCH_STORE": str(tmp_path), "DEBENCH_WORKERS": "1", "DEBENCH_NO_PNG": "1"})
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    prose = html.unescape(" ".join(output.get("text/markdown", "") for output in outputs))
    assert "**Use Wilcoxon.**" in prose
    assert "higher in *low_risk* than in *high_risk*" in prose
    assert re.search(r"\*\*edgeR GLM\*\* .* Your samples rule it out", prose)


def test_the_pages_agree_on_the_calls(report):
    def table(name):
        return pd.read_csv(report / f"html/tables/{name}.tsv", sep="\t")

    called = table("own_results/called_genes")
    assert (
        len(called) == table("index/alternatives")["Genes that it calls"][0] == table("concordance/calls")["all"][0] > 0
    )
    assert ((called.direction == "up") == (called.lfc > 0)).all()


def test_the_command_on_the_page_gives_the_same_genes(report, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(report, tmp_path / "copy"))
    command = re.search(r"debench (compare .*? genes.tsv)", Page(report / "html/own_results.html").text)[1]
    assert main(shlex.split(command)) == 0
    called = pd.read_csv("html/tables/own_results/called_genes.tsv", sep="\t").gene
    assert set(pd.read_csv("genes.tsv", sep="\t").query("q <= 0.05").gene) == set(called)


def test_any_gene_can_be_looked_up(report, visit):
    data = debench.load(report / "data/counts.npz")
    page = visit(report / "html/own_results.html")
    gene = data.counts.sum(axis=1).loc[lambda reads: reads > 0].idxmin()
    page.get_by_placeholder("Gene name or id").fill(gene.lower())
    page.locator("#figure-gene svg.marks").get_by_text(gene, exact=True).wait_for()
    spec = json.loads(page.locator("#figure-gene script").text_content())
    assert [row["reads"] for rows in spec["datasets"].values() for row in rows] == data.counts.loc[gene].tolist()
    page.reload()
    page.locator("#figure-gene svg.marks").get_by_text(gene, exact=True).wait_for()


def test_a_moved_report_is_rebuilt_from_its_edited_files(report, tmp_path):
    assert not [path for path in report.rglob("*") if path.is_file() and str(report).encode() in path.read_bytes()]
    moved = shutil.copytree(report, tmp_path / "moved")
    with (moved / "params/own_advice/default.yml").open("a") as file:
        file.write("pipelines: [deseq2_filtered]\n")
    (moved / "params/normalization/default.yml").unlink()
    assert main(["rebuild", str(moved)]) == 0
    for name in ("index", "own_results"):
        assert "DESeq2 (filtered) calls" in Page(moved / f"html/{name}.html").text
    assert not (moved / "html/normalization.html").exists()
    assert "pipelines: [deseq2_filtered]" in (moved / "params/own_advice/default.yml").read_text()


def test_a_copy_of_an_earlier_report_reads_its_own_counts(report, tmp_path):
    copy = shutil.copytree(report, tmp_path / "copy")
    file = copy / "params/own_advice/default.yml"
    file.write_text(f"dataset: {report / 'data/counts.npz'}\nsimulator: simseq\nn_per_group: [5]\nhas_checks: true\n")
    assert read_page(file).parameters == {"dataset": str(copy / "data/counts.npz")}
    (copy / "data/counts.npz").unlink()
    with pytest.raises(DebenchError, match="copy"):
        debench.load(read_page(copy / "params/own_samples/default.yml").parameters["dataset"])


def test_assumption_is_stated_on_one_page_only(report):
    stating = [path.name for path in report.glob("html/*.html") if "was transposed" in Page(path).text]
    assert stating == ["index.html"]


def test_names_stay_text(report):
    for path in report.glob("html/*.html"):
        assert not [tag for tag, attributes in Page(path).elements if attributes.get("src") in ("x", "y")]
    assert all(group in Page(report / "html/index.html").text for group in GROUPS)
    charts = Page(report / "html/own_samples.html").charts
    (rows,) = charts[0]["datasets"].values()
    assert [row["sample"].strip("\N{WORD JOINER}") for row in rows] == SAMPLES


@pytest.mark.parametrize("name", ["index", "own_samples", "own_results", "normalization", "concordance"])
def test_every_chart_is_drawn_whatever_the_names(report, visit, name):
    page = visit(report / f"html/{name}.html")
    for chart in page.locator(".debench-chart").all():
        chart.locator("svg.marks .role-mark > *").first.wait_for(state="attached")
    assert page.locator("article img").count() == 0


def test_table_has_every_gene_by_every_method(report):
    table = pd.read_csv(
        report / "html/tables/own_results/all_genes.tsv", sep="\t", keep_default_na=False, na_values=[""]
    )
    data = debench.load(report / "data/counts.npz")
    assert table["gene"].tolist() == ["'=HYPERLINK(1)", *data.counts.index[1:]]
    assert table.filter(regex="_q$").shape[1] == 12  # those that can adjust for the donors, but for edgeR robust
    expected = debench.compare(data, "deseq2")
    assert table["deseq2_lfc"].tolist() == pytest.approx(expected["lfc"].tolist(), rel=1e-5, nan_ok=True)


def test_parameter_files_can_be_run_again(report):
    files = sorted(report.glob("params/*/*.yml"))
    assert len(files) == 5
    for file in files:
        assert debench.load(read_page(file).parameters["dataset"]).groups.index.tolist() == SAMPLES
    assert yaml.safe_load((report / "params/concordance/default.yml").read_bytes())["read_in_each_group"] is False
    assert (report / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["html/index.html", "params/own_checks/default.yml", "data/counts.npz"])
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
