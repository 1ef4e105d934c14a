from io import StringIO

import numpy as np
import pandas as pd
import pytest

from debench import DebenchError, report
from debench.report.outputs import DOWNLOAD


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: outputs.append(bundle))
    return outputs


def test_tsv_reads_back_equal():
    genes = pd.Index(['a "b"', "c\td", "Δ"], name="gene")
    frame = pd.DataFrame({"lfc": [-1.5, np.nan, 1 / 3], "p": [1e-300, 1, 0]}, index=genes)
    again = pd.read_csv(StringIO(report.to_tsv(frame)), sep="\t", index_col=0, float_precision="round_trip")
    pd.testing.assert_frame_equal(again, frame, check_exact=True)


def test_names_do_not_become_spreadsheet_formulas():
    frame = pd.DataFrame({"=sample": ["=1+1", "@x", "-", "a=b"], "lfc": [-1, -2, -3, -4]})
    before = frame.copy()
    assert report.to_tsv(frame) == "'=sample\tlfc\n'=1+1\t-1\n'@x\t-2\n-\t-3\na=b\t-4\n"
    pd.testing.assert_frame_equal(frame, before)


def test_table_shows_the_top_as_text_and_offers_all(shown):
    frame = pd.DataFrame({"<i>": ["<b>", "second", "third"], "fdr": [0.051, np.nan, 1], "to": "other.html"})
    report.table(frame, "rates", formats={"fdr": ".1%"}, rows=2, links={"<i>": "to"})
    html = shown[0]["text/html"]
    assert '<a href="other.html">&lt;b&gt;</a>' in html
    assert "5.1%" in html
    assert not any(text in html for text in ("<i>", "third", "nan", "<th>to"))
    assert shown[0][DOWNLOAD].count("\n") == 4


def test_table_name_must_be_a_plain_file_name():
    with pytest.raises(DebenchError, match="file name"):
        report.table(pd.DataFrame(), "../rates")
