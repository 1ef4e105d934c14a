"""The kernels of one build. Each runs page after page, since starting one and importing into it outlasts most pages."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from signal import SIGTERM
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from debench.settings import QUICK_START

_OPTIONS = [
    # Every page needs these, and the kernel would otherwise sit idle until papermill has loaded.
    f"--IPKernelApp.exec_lines={QUICK_START}; import debench.report.opening",
    "--HistoryManager.enabled=False",  # A build's cells do not belong in the user's IPython history.
    "--log-level=CRITICAL",  # An orderly shutdown is sometimes logged as an error.
]


class Kernel(AsyncKernelManager):
    """A kernel of this very Python, whatever kernel the user has installed as "python3"."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), kernel_name="python3")
        self._sockets = _socket_folder()
        self._client: Any = None
        if os.name == "posix":  # Kernels that start together can race for a TCP port.
            self.transport, self.ip = "ipc", str(Path(self._sockets.name, "kernel"))
        run_sync(self.start_kernel)(extra_arguments=_OPTIONS, env={**os.environ, **environment})
        self._process: subprocess.Popen[bytes] = self.provisioner.process  # type: ignore[union-attr]

    def client(self, **options: Any) -> Any:
        self._client = super().client(**options)
        return self._client

    async def begin_page(self, environment: Mapping[str, str]) -> None:
        code = f"__import__('os').environ.update({dict(environment)!r}); get_ipython().execution_count = 1"
        await self._client.execute_interactive(code, silent=True)

    def disconnect(self) -> None:
        if self._client:
            self._client.stop_channels()
        self._client = None

    def kill(self) -> None:
        """From any thread. A kernel does not hear the terminal's Ctrl-C."""
        if os.name == "posix" and self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, SIGTERM)  # A kernel leads a group, which has its sweep's workers too.
        self._process.terminate()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        run_sync(self.cleanup_resources)()
        self._sockets.cleanup()


def _socket_folder() -> TemporaryDirectory[str]:
    """A socket's whole path must fit in about 100 bytes, and a cluster's TMPDIR can take more than that."""
    return TemporaryDirectory(dir="/tmp" if os.name == "posix" and len(os.fsencode(gettempdir())) > 70 else None)
