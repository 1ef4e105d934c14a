"""Run pages with papermill, each in a kernel of its own."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from pathlib import Path
from signal import SIGTERM
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

from debench.book.pages import Page
from debench.errors import DebenchError
from debench.settings import COMMAND, NOTEBOOK, ONE_THREAD, QUICK_START, WORKERS, worker_count

# papermill logs each line of a kernel's standard error, which is forwarded already.
logging.getLogger("papermill").addHandler(logging.NullHandler())
_ASK_FOR_USERS_CODE = "from debench.methods.custom.modules import users_modules\nusers_modules() or None"
_KERNEL_OPTIONS = [
    f"--IPKernelApp.exec_lines={QUICK_START}",
    "--HistoryManager.enabled=False",  # A build's cells do not belong in the user's IPython history.
    "--log-level=CRITICAL",  # An orderly shutdown is sometimes logged as an error.
]


def run_page(page: Page, environment: Mapping[str, str]) -> NotebookNode:
    """The executed notebook. Its progress bars go to the terminal."""
    ((_, notebook),) = run_pages([page], environment)
    return notebook


def run_pages(pages: Sequence[Page], environment: Mapping[str, str]) -> Iterator[tuple[Page, NotebookNode]]:
    """Run pages side by side, one a core, and yield each as it ends. The first failure stops the others."""
    alone = len(pages) < 2
    if not alone:
        _compile_kernels()
        environment = {**environment, **ONE_THREAD, WORKERS: "1"}
    kernels = _Kernels()
    pool = ThreadPoolExecutor(worker_count())
    try:
        running = {pool.submit(_execute, page, environment, kernels, progress=alone): page for page in pages}
        with tqdm(as_completed(running), "Running pages", len(pages), unit="page", disable=alone) as finished:
            for done in finished:
                yield running[done], done.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        kernels.stop()
        pool.shutdown()


class _Kernels:
    """Starts the kernels of one build, and can stop them: they do not hear the terminal's Ctrl-C."""

    def __init__(self) -> None:
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def manager(self, environment: Mapping[str, str], sockets: str) -> type[AsyncKernelManager]:
        kernels = self

        class OwnKernel(AsyncKernelManager):
            """A kernel of this very Python, whatever kernel the user has installed as "python3"."""

            def __init__(self, **options: Any) -> None:
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
                if os.name == "posix":  # Kernels that start together can race for a TCP port.
                    self.transport, self.ip = "ipc", str(Path(sockets, "kernel"))

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                await super().start_kernel(**options, env={**os.environ, **environment})
                kernels._processes.append(self.provisioner.process)  # type: ignore[union-attr]
                if kernels._stopped:
                    kernels.stop()

        return OwnKernel

    def stop(self) -> None:
        self._stopped = True
        for process in self._processes:
            if os.name == "posix" and process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, SIGTERM)  # A kernel leads a group, which has its sweep's workers too.
            process.terminate()


def _execute(page: Page, environment: Mapping[str, str], kernels: _Kernels, *, progress: bool) -> NotebookNode:
    environment = {**environment, NOTEBOOK: str(page.notebook), COMMAND: page.command}
    notebook = nbformat.read(page.notebook, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(_ASK_FOR_USERS_CODE))
    # Jupyter makes an event loop for this thread, and would never close it.
    with _socket_folder() as sockets, closing(ensure_event_loop()):
        try:
            executed = papermill.execute_notebook(
                notebook,
                None,
                dict(page.parameters),
                kernel_name="python3",
                language="python",
                progress_bar=False,
                start_timeout=300,
                extra_arguments=_KERNEL_OPTIONS,
                stderr_file=sys.stderr if progress else None,
                kernel_manager_class=kernels.manager(environment, sockets),
            )
        except papermill.PapermillExecutionError as error:
            cause = " ".join(error.evalue.split())
            if error.ename != DebenchError.__name__:
                cause = f"cell {error.exec_count} of {page.notebook.name} raised {error.ename}: {cause}"
            raise DebenchError(f"Page {page.name}: {cause}") from None
        except DeadKernelError:
            raise DebenchError(f"Page {page.name}: its kernel died, perhaps for lack of memory.") from None
    executed.metadata.ran_users_code = bool(executed.cells.pop().outputs)
    return executed


def _socket_folder() -> TemporaryDirectory[str]:
    """A socket's whole path must fit in about 100 bytes, and a cluster's TMPDIR can take more than that."""
    return TemporaryDirectory(dir="/tmp" if os.name == "posix" and len(os.fsencode(gettempdir())) > 70 else None)


def _compile_kernels() -> None:
    """Otherwise every page that starts before the first has finished would compile them again."""
    print("Compiling the numerical kernels (slow only the first time)", file=sys.stderr)
    subprocess.run([sys.executable, "-c", "from debench.methods import warm_up; warm_up()"], check=False)
