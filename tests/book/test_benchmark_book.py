import re
import shutil

import pandas as pd
import pytest

from debench.cli import main
from debench.settings import project_path

QUICK = ["--set", "n_per_group=5,10", "repetitions=8", "max_genes=400"]
LIBERAL = (
    "import debench\ndef method(counts, groups):\n    return debench.compare(counts, groups).assign(q=lambda t: t.p)\n"
)


def front_page(out):
    return " ".join(re.sub("<[^>]*>", "", (out / "html/index.html").read_text("utf-8")).split())


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("DEBENCH_DATA_MIRROR", str(tmp_path / "empty"))


def test_a_liberal_method_fails_and_every_figure_is_a_file(tmp_path, visit):
    (tmp_path / "bold.py").write_text(LIBERAL)
    out = tmp_path / "out"
    assert main(["benchmark", str(tmp_path / "bold.py"), *QUICK, "--out", str(out)]) == 0
    assert "bold.py fails to control the false discovery rate" in front_page(out)
    assert "on synthetic counts alone" in front_page(out)
    for path in [out / "html/index.html", *out.glob("html/benchmark_*.html")]:
        figures = visit(path).locator("figure").all()
        assert figures
        for figure in figures:
            figure.locator("svg.marks .role-mark > *").first.wait_for(state="attached")
            svg, pdf, data = (path.parent / link.get_attribute("href") for link in figure.locator("p a").all())
            assert svg.read_text("utf-8").startswith("<svg") and b"/Font" in pdf.read_bytes()
            assert "label" in pd.read_csv(data, sep="\t")
    levels = pd.read_csv(out / "html/tables/benchmark_rates/rates.tsv", sep="\t").level
    assert (levels.min(), levels.max(), levels.nunique()) == (0.001, 0.5, 11)


def test_rs_voom_is_ours_until_its_script_is_edited(tmp_path, r):
    script = shutil.copyfile(project_path("examples/voom.R"), tmp_path / "voom.R")
    command = ["benchmark", str(script), *QUICK, "--out", str(tmp_path / "out")]
    assert main(command) == 0
    assert "It is indistinguishable from limma voom:" in front_page(tmp_path / "out")
    script.write_text(script.read_text().replace("p = P.Value", "p = P.Value^3"))
    assert main(command) == 0
    assert "voom.R fails to control" in front_page(tmp_path / "out")


def test_a_method_that_never_runs_stops_with_its_error_and_writes_nothing(tmp_path, capsys):
    (tmp_path / "broken.py").write_text("def method(counts, groups):\n    raise KeyError('oops')\n")
    assert main(["benchmark", str(tmp_path / "broken.py"), *QUICK, "--out", str(tmp_path / "out")]) == 1
    assert "failed on every table from cohort. KeyError: 'oops'" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
