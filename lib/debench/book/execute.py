"""Run pages with papermill, side by side."""

import logging
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from typing import Any

import nbformat
from jupyter_core.utils import ensure_event_loop
from nbformat import NotebookNode
from tqdm import tqdm

from debench.book.kernels import Kernel
from debench.book.pages import Page
from debench.book.report_folder import without_location
from debench.errors import DebenchError
from debench.settings import COMMAND, NOTEBOOK, ONE_THREAD, WORKERS, worker_count

# papermill logs each line of a kernel's standard error, which is forwarded already.
logging.getLogger("papermill").addHandler(logging.NullHandler())
# A last cell. It prints something if the user's code is in the kernel, and then forgets the page's variables,
# which also closes any file that the page left open.
_CLOSING = """
from debench.methods.custom.modules import users_modules
from debench.methods.registry import registered
if users_modules() or registered:
    print("used")
get_ipython().reset(new_session=False)
"""


def run_page(page: Page, environment: Mapping[str, str]) -> NotebookNode:
    """The executed notebook. Its progress bars go to the terminal."""
    ((_, notebook),) = run_pages([page], environment, count=1)
    return notebook


def run_pages(
    pages: Iterable[Page], environment: Mapping[str, str], *, count: int
) -> Iterator[tuple[Page, NotebookNode]]:
    """Run `count` pages, one on each core, and yield each as it ends. The first failure stops the others.

    A page starts as soon as `pages` gives it, so later ones can be worked out while the first are running.
    """
    alone, workers = count < 2, min(count, worker_count())
    crew = _Crew(environment if alone else {**environment, **ONE_THREAD, WORKERS: "1"}, progress=alone)
    with ThreadPoolExecutor(max(workers, 1)) as pool:
        try:
            for _ in range(workers):
                pool.submit(crew.work)
            for page in pages:
                crew.waiting.put(page)
            for _ in tqdm(range(count), "Running pages", unit="page", disable=alone):
                if isinstance(outcome := crew.finished.get(), BaseException):
                    raise outcome
                yield outcome
        finally:
            crew.stop(workers)


class _Crew:
    """What the threads of one build share. Each has a kernel, and takes pages until it is stopped."""

    def __init__(self, environment: Mapping[str, str], *, progress: bool) -> None:
        self._environment, self._progress = environment, progress
        self._kernels: list[Kernel] = []
        self._stopped = False
        self.waiting: SimpleQueue[Page | None] = SimpleQueue()
        self.finished: SimpleQueue[Any] = SimpleQueue()

    def work(self) -> None:
        try:
            # Jupyter makes an event loop for this thread, and would never close it.
            with closing(ensure_event_loop()):
                while not self._stopped:
                    with closing(Kernel(self._environment)) as kernel:
                        self._kernels.append(kernel)
                        self._use(kernel)
        except BaseException as error:
            self.finished.put(error)

    def _use(self, kernel: Kernel) -> None:
        while not self._stopped and (page := self.waiting.get()) and not self._stopped:
            notebook = _execute(page, kernel, progress=self._progress)
            self.finished.put((page, notebook))
            if notebook.metadata.ran_users_code:  # It would linger, and could change the next page.
                return

    def stop(self, threads: int) -> None:
        self._stopped = True
        for _ in range(threads):
            self.waiting.put(None)
        for kernel in self._kernels:
            kernel.kill()


def _execute(page: Page, kernel: Kernel, *, progress: bool) -> NotebookNode:
    import papermill  # Only now, while the kernel starts.
    from nbclient.exceptions import DeadKernelError

    notebook = nbformat.read(page.notebook, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(_CLOSING))
    try:
        executed = papermill.execute_notebook(
            notebook,
            None,
            dict(page.parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            start_timeout=300,
            stderr_file=sys.stderr if progress else None,
            km=kernel,
            on_notebook_start=lambda **_: kernel.begin_page({NOTEBOOK: str(page.notebook), COMMAND: page.command}),
        )
    except papermill.PapermillExecutionError as error:
        cause = " ".join(error.evalue.split())
        if error.ename != DebenchError.__name__:
            cause = f"cell {error.exec_count} of {page.notebook.name} raised {error.ename}: {cause}"
        raise DebenchError(f"Page {page.name}: {cause}") from None
    except DeadKernelError:
        raise DebenchError(f"Page {page.name}: its kernel died, perhaps for lack of memory.") from None
    finally:
        kernel.disconnect()
    executed.metadata.ran_users_code = bool(executed.cells.pop().outputs)
    return without_location(executed, page.report) if page.report else executed


def compile_kernels() -> None:
    """Otherwise every page that starts before the first has finished would compile them again."""
    print("Compiling the numerical kernels (slow only the first time)", file=sys.stderr)
    subprocess.run([sys.executable, "-c", "from debench.methods import warm_up; warm_up()"], check=False)
