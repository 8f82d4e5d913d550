"""Where pieces are predicted: on this machine's cores or on a Dask cluster. Both run `Predictor.rows`."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from annotator.common.errors import UserError
from annotator.transfer.new_texts.predictor import Predictor

Key = TypeVar("Key")
CONNECT_SECONDS = 15
_in_this_process: Predictor


@dataclass(frozen=True)
class Engine:
    start: Callable[[pd.DataFrame], Callable[[], pd.DataFrame]]  # gives what waits for the piece's rows
    slots: Callable[[], int]

    def map(self, pieces: Iterable[tuple[Key, pd.DataFrame]]) -> Iterator[tuple[Key, pd.DataFrame]]:
        """The pieces' rows in order. Only two pieces for each slot are ever in memory."""
        running: deque[tuple[Key, Callable[[], pd.DataFrame]]] = deque()
        for key, piece in pieces:
            running.append((key, self.start(piece)))
            while len(running) >= 2 * self.slots():
                done, result = running.popleft()
                yield done, result()
        for done, result in running:
            yield done, result()


def _prepare(predictor: Predictor) -> None:
    global _in_this_process
    _in_this_process = predictor
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _rows(piece: pd.DataFrame) -> pd.DataFrame:
    return _in_this_process.rows(piece)


def _submit(pool: ProcessPoolExecutor, piece: pd.DataFrame) -> Callable[[], pd.DataFrame]:
    """This may start a process, which inherits the held-back Ctrl-C and so prints no traceback while it loads."""
    if sys.platform == "win32":
        return pool.submit(_rows, piece).result
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return pool.submit(_rows, piece).result
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def local(predictor: Predictor, cores: int | None = None) -> Iterator[Engine]:
    """A process for each core. With one, this process does the work."""
    count = cores or cpu_count()
    if count == 1:
        with threadpool_limits(1):
            yield Engine(lambda piece: lambda: predictor.rows(piece), lambda: 1)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _prepare, (predictor,))
    try:
        yield Engine(lambda piece: _submit(pool, piece), lambda: count)
    except BrokenExecutor:
        raise UserError(
            "A process ended midway, perhaps for lack of memory; try again with fewer cores.", "cores"
        ) from None
    except KeyboardInterrupt:  # The processes ignore Ctrl-C, and would first finish their pieces.
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _same(value: Any) -> Any:
    return value


@contextmanager
def cluster(predictor: Predictor, address: str) -> Iterator[Engine]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError('A cluster needs the `cluster` extra: install Intercoder as ".[cluster]".') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UserError(
            f"No Dask scheduler answers at {address}; check that it runs, and its address."
        ) from None
    with client:
        # A task's result is made again when its worker dies; scattered data would be lost.
        shared = client.submit(_same, predictor, pure=False)
        try:
            yield Engine(
                lambda piece: client.submit(Predictor.rows, shared, piece, pure=False).result,
                lambda: max(1, sum(client.nthreads().values())),
            )
        except KilledWorker:
            raise UserError(
                "Workers keep dying; check that they have this Intercoder and enough memory."
            ) from None
