import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import debench
from debench.cli import main
from debench.settings import project_path


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """The arguments that compare a small table in the working folder."""
    monkeypatch.chdir(tmp_path)
    counts = np.random.default_rng(0).negative_binomial(5, 0.05, (200, 6))
    pd.DataFrame(counts, [f"g{i}" for i in range(200)], list("abcdef")).rename_axis("gene").to_csv("counts.csv")
    pd.DataFrame({"sample": list("abcdef"), "group": list("xxxyyy")}).to_csv("samples.csv", index=False)
    return ["compare", "counts.csv", "--samples", "samples.csv", "--out", "genes.tsv"]


def test_compare_writes_what_the_library_gives_and_may_replace_it(compare):
    assert main(compare) == 0
    assert main([*compare, "--pipeline", "limma_qn", "--baseline", "y"]) == 0
    data = debench.load("counts.csv", samples="samples.csv")
    expected = debench.compare(data.counts, data.groups, "limma_qn", baseline="y")
    written = pd.read_csv("genes.tsv", sep="\t", index_col="gene")
    assert list(written.columns) == list(expected.columns)
    assert list(written.index) == list(expected.index)
    np.testing.assert_allclose(written[["lfc", "p", "q"]], expected[["lfc", "p", "q"]])


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["--pipeline", "limma_vom"], "limma_voom"),
        (["--samples", "absent.csv"], "absent.csv"),
        (["--baseline", "z"], "'z'"),
        (["--seed", "-1"], "--seed"),
        (["--out", "counts.csv"], "not written by debench"),
        (["--out", "."], "not a file"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(compare, tmp_path, capsys, extra, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main([*compare, *extra]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["params/simulation/zang.yml"], "zhang.yml"),
        (["params/simulation/zhang.yml", "--set", "repetitons=2"], "Did you mean 'repetitions'"),
        (["params/simulation/zhang.yml", "--set", "repetitions"], "NAME=VALUE"),
        (["params/simulation/zhang.yml", "--set", "n_per_group=500"], "from 2 to 40"),
    ],
)
def test_run_refuses_before_any_work(tmp_path, capsys, arguments, cause):
    assert main(["run", *arguments, "--out", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("edited", ["genes.tsv", "genes.tsv.json"])
def test_compare_never_replaces_what_the_user_has_edited(compare, tmp_path, capsys, edited):
    assert main(compare) == 0
    (tmp_path / edited).write_text(text := (tmp_path / edited).read_text().replace("0", "1", 1))
    assert main(compare) == 1
    assert f"{edited} was not written by debench, or was edited" in capsys.readouterr().err
    assert (tmp_path / edited).read_text() == text


def test_airway_by_default_gives_the_paired_list_of_r_with_its_record(tmp_path, capsys):
    """`python -m benchmarks.calls_in_r` counts R's calls."""
    in_r = pd.read_csv(project_path("tests/study/calls_in_r.tsv"), sep="\t", index_col="page")
    assert main(["compare", "airway", "--out", str(tmp_path / "genes.tsv")]) == 0
    genes = pd.read_csv(tmp_path / "genes.tsv", sep="\t", index_col="gene")
    assert (genes.q <= 0.05).sum() == in_r.true["airway"]
    assert genes.set_index("symbol").lfc_low["FKBP5"] > 3
    record = json.loads((tmp_path / "genes.tsv.json").read_text())
    assert (record["model"], record["method"]) == ("~ cell_line + group", "limma_voom_filtered")
    said, lncrnas = capsys.readouterr().err, genes.note[genes.biotype == "lncRNA"]
    assert said.count("adjusted for cell_line") == 1
    assert f"{(lncrnas == 'low count').sum():,} of {len(lncrnas):,} lncRNA" in said


def test_help_imports_nothing_heavy():
    script = "import sys, debench.cli; debench.cli.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "debench.cli" in loaded
    assert not {"numpy", "pandas", "altair", "papermill"} & set(loaded)
