"""Where a sweep's tasks run: on this machine's cores, or on a Dask cluster."""

import os
import time
import warnings
import zlib
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pickle import PicklingError
from typing import Any, Protocol

import cloudpickle
from threadpoolctl import threadpool_limits

from debench.errors import DebenchError
from debench.methods.custom.modules import users_modules
from debench.settings import ONE_THREAD, worker_count

Work = Callable[[Any], Any]
Keep = Callable[[Any], Any]


class Executor(Protocol):
    def run(self, work: Work, tasks: Sequence[Any], keep: Keep) -> Generator[Any, None, None]:
        """Yield `keep(work(task))` for every task, in any order. `work` travels to each worker once.

        `keep` runs in this process as soon as a task ends, even while another hangs, and so in any thread.
        """


def _unchanged(outcome: Any) -> Any:
    return outcome


def choose_executor(workers: int | None, scheduler: str | None) -> Executor:
    """Dask if there is an address; otherwise `workers` processes, ``DEBENCH_WORKERS``, or one for each core."""
    return DaskCluster(scheduler) if scheduler else LocalProcesses(worker_count(workers))


@dataclass(frozen=True)
class LocalProcesses:
    """This process and `workers` − 1 helpers, with one BLAS thread each.

    A helper takes seconds to import and load the kernels. So none starts until the work left looks longer than
    `worthwhile` seconds, and this process keeps working while they do.
    """

    workers: int
    worthwhile: float = 5.0

    def run(self, work: Work, tasks: Sequence[Any], keep: Keep = _unchanged) -> Generator[Any, None, None]:
        waiting = deque(tasks)
        durations: list[float] = []
        with threadpool_limits(1):
            while waiting and not self._needs_help(durations, len(waiting)):
                start = time.perf_counter()
                outcome = keep(work(waiting.popleft()))
                durations.append(time.perf_counter() - start)
                yield outcome
            if waiting:
                yield from self._run_with_helpers(work, waiting, keep)

    def _needs_help(self, durations: list[float], left: int) -> bool:
        # The first task also pays for imports and for preparing the source, so it says little about the rest.
        warm = durations[1:]
        return self.workers > 1 and left > 1 and bool(warm) and left * sum(warm) / len(warm) > self.worthwhile

    def _run_with_helpers(self, work: Work, waiting: deque[Any], keep: Keep) -> Generator[Any, None, None]:
        from loky import ProcessPoolExecutor

        helpers = min(self.workers, len(waiting)) - 1
        # Idle helpers leave by themselves, so none outlives a killed parent for long.
        pool = ProcessPoolExecutor(helpers, timeout=20, env=ONE_THREAD, initializer=_receive, initargs=(_pack(work),))
        running: set[Future[Any]] = set()
        # A thread waits for each task that is out, since this one may be stuck in a task of its own.
        receivers = ThreadPoolExecutor(4 * helpers)
        try:
            ready = pool.submit(os.getpid)
            while waiting or running:
                # Helpers keep a few tasks in hand while this process is busy, but never more than their share.
                share = (len(waiting) + len(running)) * helpers // (helpers + 1)
                while ready.done() and waiting and len(running) < min(4 * helpers, share):
                    sent = pool.submit(_run_in_helper, waiting.popleft())
                    running.add(receivers.submit(lambda sent: keep(sent.result()), sent))
                if waiting:
                    yield keep(work(waiting.popleft()))
                done, running = wait(running, timeout=0 if waiting else None, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except BrokenExecutor as error:
            raise DebenchError(
                "A worker process died, perhaps for lack of memory. Finished results are stored: "
                "run again to resume, with fewer workers if need be."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)
            receivers.shutdown()


@dataclass(frozen=True)
class DaskCluster:
    """The workers of a running Dask scheduler. They need debench installed, but no data and no shared disk."""

    address: str
    timeout: float = 20.0

    def run(self, work: Work, tasks: Sequence[Any], keep: Keep = _unchanged) -> Generator[Any, None, None]:
        try:
            from distributed import Client, KilledWorker, as_completed
        except ImportError as error:
            raise DebenchError("A scheduler address needs Dask: pip install 'debench[dask]'.") from error
        try:
            client = Client(self.address, timeout=self.timeout, set_as_default=False)
        except (OSError, ValueError) as error:
            raise DebenchError(f"No Dask scheduler answers at {self.address}: {error}") from error

        with client:
            with warnings.catch_warnings():
                # Scattered data dies with its worker; as a task, the scheduler can always make it again.
                warnings.filterwarnings("ignore", "Sending large graph")
                shared = client.submit(_unpack, _pack(work), pure=False)
            waiting = iter(tasks)
            running = as_completed(loop=client.loop)

            def top_up() -> None:
                room = 4 * max(sum(client.nthreads().values()), 16) - running.count()
                running.update(
                    [client.submit(_run_on_cluster, shared, task, pure=False) for task in islice(waiting, max(room, 0))]
                )

            top_up()
            for future in running:
                try:
                    yield keep(future.result())
                except KilledWorker as error:
                    raise DebenchError(
                        "One task killed several Dask workers, perhaps for lack of memory. Finished results are stored."
                    ) from error
                top_up()


def _pack(work: Work) -> bytes:
    """The work as bytes, with the code of the user's own modules inside: a worker may have no such files."""
    with ExitStack() as undo:
        for module in users_modules():
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return zlib.compress(cloudpickle.dumps(work), 1)
        except (TypeError, PicklingError) as error:
            raise DebenchError(f"A method cannot be sent to workers ({error}). Set workers to 1.") from error


def _unpack(packed: bytes) -> Work:
    return cloudpickle.loads(zlib.decompress(packed))


_received: list[Work] = []


def _receive(packed: bytes) -> None:
    _received.append(_unpack(packed))


def _run_in_helper(task: Any) -> Any:
    return _received[-1](task)


def _run_on_cluster(work: Work, task: Any) -> Any:
    with threadpool_limits(1):
        return work(task)
