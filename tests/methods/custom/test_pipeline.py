import sys

import numpy as np
import pandas as pd
import pytest

import debench
from debench import DebenchError
from debench.methods import get_pipeline, registry
from debench.methods.custom.fingerprint import fingerprint


@pytest.fixture(autouse=True)
def forget_methods():
    yield
    registry.registered.clear()


def test_a_registered_method_gets_the_baseline_first_and_its_p_values_adjusted(draw):
    counts, groups = draw()
    counts.iloc[0] = 0

    @debench.register("mine")
    def mine(counts, groups):
        assert groups.iloc[0] == "treated"
        return debench.compare(counts, groups, "limma_voom")[["lfc", "p"]].iloc[::-1]

    ours, theirs = (debench.compare(counts, groups, name, baseline="treated") for name in ("mine", "limma_voom"))
    pd.testing.assert_frame_equal(ours[["lfc", "p", "q", "note"]], theirs[["lfc", "p", "q", "note"]])
    assert "mine" in debench.pipelines()


def test_genes_that_a_method_leaves_out_are_noted(draw):
    debench.register("few", lambda counts, groups: pd.DataFrame({"q": 0.5}, index=counts.index[:3]))
    assert debench.compare(*draw(), "few").note.value_counts().to_dict() == {"not scored": 397, "": 3}


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (lambda counts, groups: counts.mean(axis=1), "column p or q"),
        (lambda counts, groups: pd.DataFrame({"p": np.zeros(len(counts))}), "index its rows by gene"),
        (lambda counts, groups: pd.DataFrame({"p": 2.0}, index=counts.index), "outside 0 to 1"),
    ],
)
def test_a_wrong_result_names_its_fault(method, cause, draw):
    debench.register("wrong", method)
    with pytest.raises(DebenchError, match=cause):
        debench.compare(*draw(), "wrong")


@pytest.mark.parametrize("name", ["deseq2", "a+b", "a:b", ""])
def test_names_that_would_be_ambiguous_are_refused(name):
    with pytest.raises(DebenchError):
        debench.register(name, print)


def test_a_method_by_import_path_and_the_module_that_it_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "own_outer.py").write_text("import own_inner\ndef method(c, g):\n    return own_inner.work(c)\n")
    revisions = []
    for constant in (1, 1, 2):
        (tmp_path / "own_inner.py").write_text(f"def work(c):\n    return c + {constant}\n")
        revisions.append(get_pipeline("own_outer:method").revision)
        del sys.modules["own_outer"], sys.modules["own_inner"]
    assert revisions[0] == revisions[1] != revisions[2]
    with pytest.raises(DebenchError, match="Cannot import the method 'own_missing:method'"):
        get_pipeline("own_missing:method")


@pytest.mark.parametrize(
    "source",
    [
        "def method(c): return c + {}",
        "def method(c, k={}): return c + k",
        "K = {}\ndef method(c): return c + K",
        "K = dict(a=[{}])\ndef method(c): return [x + K['a'][0] for x in c]",
        "import numpy as np\nK = np.full(5000, {})\ndef method(c): return c + K",
        "def helper(c): return c + {}\ndef method(c): return helper(c)",
        "def make(k): return lambda c: c + k\nmethod = make({})",
        "from functools import partial\nmethod = partial(lambda c, k: c + k, k={})",
        "from functools import cache\n@cache\ndef k(): return {}\ndef method(c): return c + k()",
        "class M:\n    def __call__(self, c): return c + {}\nmethod = M()",
        "class M:\n    def __init__(self, k): self.k = k\n    def run(self, c): return self.k\nmethod = M({}).run",
    ],
)
def test_any_change_to_what_would_run_changes_the_fingerprint(source):
    def of(constant):
        namespace = {"__name__": "__main__"}
        exec(source.format(constant), namespace)
        return fingerprint(namespace["method"])

    assert of(1) == of(1) != of(2)
