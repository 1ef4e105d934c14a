from debench.book.execute import run_pages
from debench.book.pages import Page

SHOW = (
    "import os, debench\nprint(os.getpid(), 'secret' in globals(), 'mine' in debench.pipelines(), "
    "os.environ['DEBENCH_COMMAND'])"
)


def test_pages_share_a_kernel_but_nothing_in_it(tmp_path, write_notebook):
    codes = [
        f"secret = open({str(tmp_path / 'left open')!r}, 'w'); secret.write('kept')",
        "debench.register('mine', len)",
        "",
    ]
    pages = [
        Page(f"p{i}", write_notebook(tmp_path / f"p{i}.ipynb", "# A", "x = 1", SHOW, code), command=f"run{i}")
        for i, code in enumerate(codes)
    ]
    first, second, third = (notebook.cells[2].outputs[0].text.split() for _, notebook in run_pages(pages, {}, count=3))
    assert first[0] == second[0] != third[0]
    assert [said[1:] for said in (first, second, third)] == [["False", "False", f"run{i}"] for i in range(3)]
    assert (tmp_path / "left open").read_text() == "kept"
